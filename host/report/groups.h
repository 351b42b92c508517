/* groups.h: failures, grouped by their known bug, or else by the feature that they share. */
#pragma once

#include "review/review.h"

typedef struct {
    const char *bug;     /* the ID of the known bug that accounts for them, or NULL */
    char *feature;       /* a word of `list --coverage`, or NULL for a bug's failures and those that share none */
    guint tried;         /* results with that feature that ran on the same configurations, these failures among them */
    gboolean stands_out; /* enough of those failed, and some other result lacks the feature */
    GPtrArray *findings; /* const LitFinding *: new failures first, and then the smallest test first */
} LitFailureGroup;

/* LitFailureGroup, each failure in one. Groups with a new failure come first, and then the largest. */
GArray *lit_failure_groups(const LitReview *review);

/* Its bug, its feature, or words that say that it has neither. */
const char *lit_failure_group_name(const LitFailureGroup *group);
