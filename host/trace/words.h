/* words.h: a traced run in sentences, for a reader who knows stores, loads, write buffers and caches. */
#pragma once

#include "model/analysis.h"
#include "trace/run.h"

/* steps.c. The caller owns each text. */

/* NULL for a move that another's sentence covers. */
char *lit_move_text(const LitTracedRun *run, int index);

char *lit_stored_words(const LitTracedRun *run, const LitMove *store); /* "x=1" */
char *lit_call_words(const LitTracedRun *run, const LitMove *move);    /* "P0's fence (line 3)" */

/* remarks.c: adds why the test's fences did not prevent the outcome, and what would have. */
void lit_add_remarks(GPtrArray *remarks, const LitTracedRun *run, const LitAnalysis *analysis);
