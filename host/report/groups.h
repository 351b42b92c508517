/* groups.h: failures, grouped by their known bug, or else by their cause or the feature that they share. */
#pragma once

#include "review/review.h"

typedef struct {
    const char *bug;     /* the ID of the known bug that accounts for them, or NULL */
    const char *cause;   /* of broken tests that no bug accounts for, or NULL */
    char *feature;       /* a word of `list --coverage`, or NULL for the above and those that share none */
    guint tried;         /* results with that feature that ran on the same configurations, these failures among them */
    gboolean stands_out; /* enough of those failed, and some other result lacks the feature */
    GPtrArray *findings; /* const LitFinding *: new failures first, and then the smallest test first */
} LitFailureGroup;

/* LitFailureGroup, each failure in one. Groups with a new failure come first, and then the largest. */
GArray *lit_failure_groups(const LitReview *review);

/* Its bug, its cause, its feature, or words that say that it has none. */
const char *lit_failure_group_name(const LitFailureGroup *group);

/* Those of its tests, which are all of runs or all of audits. */
const LitWords *lit_failure_group_words(const LitFailureGroup *group);
