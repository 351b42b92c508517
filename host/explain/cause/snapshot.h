/* snapshot.h: one candidate execution, kept after the search that built it has moved on. It points into the test. */
#pragma once

#include "model/analysis.h"
#include "model/axioms.h"
#include "model/values.h"

typedef struct {
    const LitModel *model;
    LitGraph *g;
    LitExecution x; /* complete; relations made from it last as long as the snapshot */
    LitPath paths[LIT_MAX_THREADS];
    int source[LIT_MAX_EVENTS]; /* -1 for an event that does not read */
    LitValue read[LIT_MAX_EVENTS], written[LIT_MAX_EVENTS];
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
