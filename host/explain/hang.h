/* hang.h: an execution in which some thread waits for ever, however fair the scheduler. */
#pragma once

#include "model/analysis.h"

/* Who waits where, and for what, in one sentence. NULL if the test cannot hang. The caller owns it. */
char *lit_hang_text(const LitAnalysis *analysis);
