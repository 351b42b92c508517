/* herd.h: the log layouts of herd7 and litmus7, which mcompare7 reads. Both print to standard output. */
#pragma once

#include "model/analysis.h"
#include "record/result.h"

/* Lists disputed states too, since a device may show them. Witnesses count states, not executions. */
void lit_herd_print_states(const LitAnalysis *analysis, double seconds);

void lit_herd_print_histogram(const LitTest *test, const LitResult *result);
