/* alterations.h: how the compiled code is weaker than the test, or just different, in words. */
#pragma once

#include "audit/alignment.h"
#include "audit/judgement.h"

/* LitAlteration, of the LitPair of lit_align. What has only become stronger is none, nor is the loss of dead code. */
GArray *lit_alterations_of(const LitAnalysis *original, const GArray *pairs);

/* cause.c: decides which alterations of a broken test matter, and words the cause. */
void lit_find_cause(LitJudgement *judgement, const LitAnalysis *original);

/* Another test of the same text, whose nodes may be changed. */
LitTest *lit_test_copy(const LitTest *test);
