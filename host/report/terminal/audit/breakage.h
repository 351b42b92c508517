/* breakage.h: a test beside its compiled code, on standard output. */
#pragma once

#include "audit/judgement.h"

/* The judgement has a lifted test. */
void lit_compiled_code_print(const LitJudgement *judgement);

/* The same for a broken test, with the accesses that changed and the execution that is now allowed. */
void lit_breakage_print(const LitJudgement *judgement);
