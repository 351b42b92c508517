/* snapshot.h: one candidate execution, kept after the search that built it has moved on. It points into the test. */
#pragma once

#include "model/analysis.h"
#include "model/axioms.h"
#include "model/values.h"

typedef struct {
    const LitModel *model;
    LitGraph *g;
    LitExecution x; /* complete; relations made from it last as long as the snapshot */
    int *source;    /* of each event; -1 for one that does not read */
    LitValue *read, *written;
    LitValue stray_index[LIT_MAX_THREADS]; /* where the path has one */
    LitValue state[LIT_MAX_OBSERVED];
} LitSnapshot;

/* Every read of `x` must have its source, and every term its value. */
LitSnapshot *lit_snapshot_new(const LitModel *model, const LitExecution *x, const LitValues *values,
                              const LitValue *state);
void lit_snapshot_free(LitSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSnapshot, lit_snapshot_free)

/* A bit for each reading of the model that accepts the execution, whose rb and eco must be set. */
unsigned lit_accepting_readings(const LitModel *model, LitExecution *x);
const LitReading *lit_lenient_reading(const LitModel *model);

/* witness.c: a consistent execution behind something that an analysis found. Each of these repeats the analysis's
 * search as far as it must. The caller owns the result, which is NULL if the search meets no such execution. */

/* One that ends in a listed state. It is sequential or an interleaving if the state's class says that one is. */
LitSnapshot *lit_witness_of_state(const LitAnalysis *analysis, const LitState *state);

/* One with a data race that meets `goal`, if that is not NULL and one is soon found. Otherwise the one in which
 * analysis->race was found. Never NULL for a racy test, since the search goes the same way again. */
LitSnapshot *lit_witness_of_race(const LitAnalysis *analysis, const LitProp *goal);

/* One in which some thread waits in a loop, with the others as far on as they get. */
LitSnapshot *lit_witness_of_wait(const LitAnalysis *analysis);

/* One that hangs. The `ending` and `last_loop` of its paths say where each thread stands. */
LitSnapshot *lit_witness_of_hang(const LitAnalysis *analysis);
