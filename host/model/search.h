/* search.h: the search through a test's executions that fills in an analysis. A watcher can follow it. */
#pragma once

#include "model/analysis.h"
#include "model/axioms.h"
#include "model/values.h"

enum { LIT_MAX_STATES = 100000 };

/* The bits of LitState.readings. */
enum {
    LIT_BY_MODEL = (1 << LIT_MAX_READINGS) - 1,
    LIT_BY_INTERLEAVING = 1 << LIT_MAX_READINGS,
    LIT_BY_SEQUENCE = 2 << LIT_MAX_READINGS,
    LIT_BY_PHASES = 4 << LIT_MAX_READINGS,        /* only in a test with barriers */
    LIT_BY_STORE_BUFFERS = 8 << LIT_MAX_READINGS, /* only if the rules ask */
};

/* Is shown each whole execution that some reading may accept, once the analysis has taken it in. It must leave the
 * execution as it was. Returning TRUE ends the search, as if it had run out of steps. */
typedef struct LitWatcher LitWatcher;
struct LitWatcher {
    gboolean (*see)(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x, const LitValues *values,
                    const LitValue *state);
};

/* Puts the states in analysis->index, and sets the race and the reasons for incompleteness. `watcher` may be NULL. */
gboolean lit_search(LitAnalysis *analysis, LitWatcher *watcher, GError **error);

/* analysis.c: an analysis with no states yet. */
LitAnalysis *lit_analysis_new(const LitTest *test, LitRules rules);

/* The state with these values in analysis->index, or NULL. */
LitState *lit_state_find(const LitAnalysis *analysis, const LitValue *values);
LitState *lit_state_add(LitAnalysis *analysis, const LitValue *values);
