/* results.h: whether what a test computes depends on timing. Its results are what it observes for its condition, the
 * global memory that it writes, and the registers that it sets and never uses; without any of those, the local memory
 * that it writes. */
#pragma once

#include "model/analysis.h"

/* The caller owns both. Both are NULL if the test has no results, or if they are too many to check. */
typedef struct {
    char *fixed;   /* "total=4 1:r0=1", if every execution ends so */
    char *varying; /* "total can end as 3 or as 4", if not */
} LitResults;

/* Makes the test observe all its results. */
LitResults lit_results_of(LitTest *test, LitRules rules);
