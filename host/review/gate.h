/* gate.h: whether a failure or an error is new, and what that makes of a set of results. A run, a report and a diff
 * all end by these rules. */
#pragma once

#include "review/expectations.h"

/* What the expectations and the past make of one test's failure and errors. */
typedef struct {
    gboolean is_new_failure;       /* without a baseline or expectations, every claimed failure is */
    const LitOutcome *new_outcome; /* that makes it new; NULL if its record has no forbidden one */
    gboolean is_unlisted_failure;  /* new, or known from the baseline alone */
    const char *unknown_error;     /* the reason of an error that no expectation lists, or NULL */
    const char *link;              /* of the expectation that lists its failure or error, or excludes it; or NULL */
    guint covered;                 /* forbidden outcomes that a line for all outcomes excuses */
} LitStanding;

/* `parts` are the LitResult that `result` is the sum of, or NULL. `earlier_states` are the symptoms of a failure
 * that is still open, or NULL if there is none. The expectations may be NULL too. */
LitStanding lit_standing(const LitResult *result, const GPtrArray *parts, GHashTable *earlier_states,
                         const LitExpectations *expectations);

/* Its link, and how many outcomes a line for all of them covers. NULL without a link. */
char *lit_standing_excuse(const LitStanding *standing);

/* Of tests with claimed features. */
typedef struct {
    guint new_failures, known_failures, unknown_errors, known_errors;
    guint new_errors, new_skips;         /* against a baseline */
    guint unresolved, unresolved_unseen; /* earlier failures that no expectation lists: seen again, and not seen */
    guint gaps;                          /* whatever else keeps the results from being whole */
    guint empty;                         /* configurations that show nothing */
    guint losses;                        /* configurations that have lost most of their evidence */
} LitGateCounts;

void lit_gate_count(LitGateCounts *counts, const LitResult *result, const LitStanding *standing);

typedef struct {
    gboolean is_strict;     /* only an expectation excuses a failure or an error, and lost evidence fails */
    gboolean is_difference; /* as `diff` judges: the baseline excuses errors too, and failures alone show something */
} LitGateRules;

/* In the order in which they apply. The last three let the results through. */
typedef enum {
    LIT_GATE_FAILED,
    LIT_GATE_INCOMPLETE,
    LIT_GATE_NOTHING_SHOWN,
    LIT_GATE_LOST_EVIDENCE,  /* most of the baseline's, under the strict rules */
    LIT_GATE_OTHER_FAILURE,  /* of a replay: its error is gone, but the test has a forbidden outcome */
    LIT_GATE_UNRESOLVED,     /* nothing is new, but an earlier failure is open that no expectation lists */
    LIT_GATE_LOSS_TOLERATED, /* the same loss of evidence, under the other rules */
    LIT_GATE_OK,
} LitGate;

LitGate lit_gate(const LitGateCounts *counts, LitGateRules rules);
