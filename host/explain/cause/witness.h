/* witness.h: a consistent execution behind something that an analysis found. Each of these repeats the analysis's
 * search as far as it must. The caller owns the result, which is NULL if the search meets no such execution. */
#pragma once

#include "explain/cause/snapshot.h"

/* One that ends in a listed state. It is sequential or an interleaving if the state's class says that one is. */
LitSnapshot *lit_witness_of_state(const LitAnalysis *analysis, const LitState *state);

/* The one in which analysis->race was found. Never NULL for a racy test, since the search goes the same way again. */
LitSnapshot *lit_witness_of_race(const LitAnalysis *analysis);

/* One in which some thread waits in a loop, with the others as far on as they get. */
LitSnapshot *lit_witness_of_wait(const LitAnalysis *analysis);
