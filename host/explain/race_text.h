/* race_text.h: a race in one sentence, for `check` and for the result of a racy test. */
#pragma once

#include "model/analysis.h"

/* The two accesses, their lines, and why nothing orders them. NULL if the test has no race. The caller owns it. */
char *lit_race_text(const LitAnalysis *analysis);
