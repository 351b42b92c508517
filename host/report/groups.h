/* groups.h: failures, grouped by the feature that they share. */
#pragma once

#include "review/review.h"

typedef struct {
    char *feature;       /* a word of `list --coverage`, or NULL for failures that share none */
    guint tried;         /* results with that feature that ran on the same configurations, these failures among them */
    GPtrArray *findings; /* const LitFinding *: new failures first, and then the smallest test first */
} LitFailureGroup;

/* LitFailureGroup, each failure in one. Groups with a new failure come first, and then the largest. */
GArray *lit_failure_groups(const LitReview *review);
