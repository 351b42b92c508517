/* judge.h: a test and what was read of its compiled code to a judgement. Any thread may call these. */
#pragma once

#include "audit/judgement.h"

/* Takes the reason. */
LitJudgement *lit_judgement_new(const LitTest *test, LitJudged verdict, char *reason);

/* `original` has no race. Takes `lifted`. */
LitJudgement *lit_judge_lifted(const LitAnalysis *original, LitLifted *lifted);
