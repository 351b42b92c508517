/* wrong_values.h: which of the many values of a forbidden state are to blame. */
#pragma once

#include "model/analysis.h"

/* "y[3]=-6.25 (allowed: 0)", for each value of the state that no allowed state has. NULL if there is none. */
char *lit_wrong_values(const LitAnalysis *analysis, const char *state);
