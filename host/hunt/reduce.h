/* reduce.h: makes a failing test as small as it can be while it fails in the same way. A test with a forbidden outcome
 * must keep one, one that a compiler breaks must keep its cause, and a test that breaks the driver must keep the
 * signature of its error. */
#pragma once

#include "hunt/tester.h"

typedef struct {
    LitTester *tester;
    LitJournal *journal; /* has the options and the deadline, and shows the progress; nothing is added to it */
    gint64 look_time;    /* the most time for seeing how often the test fails */
    void (*on_step)(int statements); /* may be NULL */
} LitReducer;

typedef struct {
    LitSubject *subject; /* the smallest test, whose text says how it failed, with the result of a last run */
    /* That result if it failed, and otherwise the last that did. It has the traits and the known bug only if the
     * reduction is whole. */
    LitResult *failure;
    gboolean is_whole; /* the test failed again, and neither the deadline nor a signal came first */
} LitReduction;

/* Whether the driver is to blame: for a forbidden outcome, a broken test, a crash, a hang, or a build or call that
 * failed. */
gboolean lit_is_finding(const LitResult *result);

/* Runs the test until it has failed a few times. Fails if it is too big to check. */
LitSubject *lit_reducer_look(const LitReducer *reducer, LitEntry *entry, gboolean omits_control, GError **error);

/* Whether the test can be printed and read again, as each step needs. */
gboolean lit_can_reduce(const LitTest *test);

/* doubt.c: a variation of the test that the pattern does not match, and that fails all the same; or NULL. */
LitSubject *lit_failure_without(const LitReducer *reducer, const LitSubject *failure, const char *pattern);

/* `failure` must be a finding. The reduced test gets this name, or one from its hash if that is NULL. */
LitReduction lit_reduce(const LitReducer *reducer, const LitSubject *failure, const char *name);
void lit_reduction_clear(LitReduction *reduction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitReduction, lit_reduction_clear)
