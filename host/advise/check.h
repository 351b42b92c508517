/* check.h: whether a test is right. It agrees with lit_answer, but stops at the first sign of a fault. */
#pragma once

#include "model/analysis.h"

typedef enum {
    LIT_TRIAL_FAILS,
    LIT_TRIAL_PASSES,
    LIT_TRIAL_NEVER_ENDS,
    LIT_TRIAL_UNKNOWN, /* the test is too big to check */
} LitTrial;

LitTrial lit_try_test(const LitTest *test, LitRules rules);
