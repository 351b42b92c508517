/* samples.h: the values of generated tests. For LIT_VOID they are small. For a type they fill it, so that a torn
 * access, a truncation, a lost carry or a wrong sign gives a value that the test forbids. */
#pragma once

#include "syntax/language.h"

/* The n-th value stored to a location, from 1; 0 gives 0. No two share a byte. */
LitValue lit_sample(LitType type, int n);

/* For threads that each update one location once: its first value, and each thread's operand. */
LitValue lit_update_initial(LitType type, const LitBuiltin *update);
LitValue lit_update_operand(LitType type, const LitBuiltin *update, int thread);
