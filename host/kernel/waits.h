/* waits.h: which threads of a test may spin until another lets them go on. Errs towards those that may. */
#pragma once

#include "syntax/test.h"

/* A loop with a barrier is no such wait: it lets the rest of the work-group run. */
int lit_waiting_threads(const LitTest *test);
