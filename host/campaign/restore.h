/* restore.h: a saved test, turned back into the result that a run can add to. */
#pragma once

#include "record/read.h"

/* The record of the program in which the test failed, or NULL. */
json_t *lit_program_of(const LitResultFile *file, const LitSavedTest *test);

/* `result` is that of the same test before any launch. If the test is finished, it then has the saved verdict. */
void lit_result_restore(LitResult *result, const LitResultFile *file, const LitSavedTest *saved);
