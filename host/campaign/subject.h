/* subject.h: a test in a run: its allowed outcomes, its control, what stands in its way, and its result so far. */
#pragma once

#include "device/info.h"
#include "kernel/dictionary.h"
#include "kernel/settings.h"
#include "record/result.h"
#include "rewrite/control.h"
#include "suite/entry.h"

typedef struct {
    const LitDeviceInfo *device;
    gboolean is_audit;    /* nothing is launched; see audit/ledger.h */
    const char *compiler; /* the command for which `device` stands, or NULL */
    LitTarget target;
    LitRules rules;
    gboolean tries_unclaimed;
    guint64 iterations;        /* the least for each test */
    gint64 time_per_test;      /* the same, in microseconds */
    gboolean is_effort_stated; /* by the user. If not, a test of values gets few instances */
    double confidence;         /* if above 0, a test ends before its time once its control gives this much */
    LitFixedSettings fixed;
    guint64 seed;
    LitCompilePath compile;
    const char *build_options;        /* or NULL */
    gint64 deadline;                  /* the monotonic time at which the budget is spent, or 0 */
    gboolean is_one_pass;             /* the deadline only cuts the run short; the time is not spread over the tests */
    guint64 enough_failures;          /* if above 0, a test ends once this many launches have failed */
    double most_seconds;              /* if above 0, a test ends after this long, with the evidence that it has */
    gint64 build_limit, launch_limit; /* if above 0, each shortens the timeout */
    gboolean omits_controls;
    gboolean omits_analysis; /* of an audit, which makes its own */
} LitRunOptions;

/* Orders and scopes can be tried by compiling them. The rest need support outside the compiler. */
#define LIT_TRIABLE_FEATURES                                                                                           \
    (LIT_FEATURE(ATOMIC_ACQ_REL) | LIT_FEATURE(ATOMIC_SEQ_CST) | LIT_FEATURE(ATOMIC_DEVICE) |                          \
     LIT_FEATURE(ATOMIC_ALL_DEVICES) | LIT_FEATURE(FENCE_SEQ_CST) | LIT_FEATURE(FENCE_DEVICE) |                        \
     LIT_FEATURE(FENCE_ALL_DEVICES))

typedef struct {
    LitEntry *entry;
    LitAnalysis *analysis;
    LitControl *control; /* NULL if none was sought; it runs only if the result has counts for it */
    gboolean awaits_control;
    LitGeometry geometry;
    LitFeatures unclaimed;   /* what it is tried with all the same */
    const char *obstacle;    /* what the harness lacks for it, or NULL */
    gboolean can_run;        /* or be audited; if not, its result is final from the start */
    gboolean has_run_before; /* it was started over */
    LitResult *result;
    gconstpointer judgement;   /* of an audit: its LitJudgement, or NULL */
    LitProgramRecord *program; /* that first showed a forbidden outcome or had the error, or NULL */
    gboolean is_announced;     /* that outcome */
    gboolean is_cut_off;       /* a link was lost during its turn */
    gboolean is_qualified;     /* its caveat has been sought */
} LitSubject;

/* Fails if the test is too big to check. */
LitSubject *lit_subject_new(LitEntry *entry, const LitRunOptions *options, GError **error);

/* The same in two steps. The second takes most of the time, and is needed only before the test is built or restored. */
LitSubject *lit_subject_check(LitEntry *entry, const LitRunOptions *options, GError **error);
void lit_subject_seek_control(LitSubject *subject, const LitRunOptions *options);

/* Back to where lit_subject_check left it, with no counts. */
void lit_subject_start_over(LitSubject *subject, const LitRunOptions *options);

void lit_subject_free(LitSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSubject, lit_subject_free)

/* The values that its outcomes and those of its control should have. */
LitDictionary lit_subject_dictionary(const LitSubject *subject);

/* `link` is that of the expectation which keeps it from being launched. */
void lit_subject_exclude(LitSubject *subject, const char *link);

/* Gives the result its caveat, if it is a failure that has one. */
void lit_subject_qualify_failure(LitSubject *subject);

/* The result names the first program that it is given, which may be NULL. */
void lit_subject_keep_program(LitSubject *subject, const LitProgramRecord *program);

/* Puts a LIT_RUN_ERROR of that program into the result. A racy test answers for its own crash or time-out. */
void lit_subject_blame(LitSubject *subject, const LitProgramRecord *program, const GError *error);
