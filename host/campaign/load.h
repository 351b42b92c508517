/* load.h: building the program of a batch in a worker, so that it can be launched. */
#pragma once

#include "campaign/batch.h"

typedef struct {
    LitBatch batch; /* a length of 0 loads the harness alone, in the first subject's shape or else the plainest */
    LitWorker *worker;
    const LitRunOptions *options;

    LitCasting *castings; /* one for each test */
    json_t *program;      /* its record */
    GError *error;
    gboolean is_built; /* so that an error is its launch's */
    gint64 time_taken;
} LitLoad;

/* Builds each program in its own worker, all at the same time, and makes its first launch. Under a deadline, the worker
 * keeps the program for a later turn. */
void lit_load(LitLoad *loads, int count);

void lit_load_clear(LitLoad *load);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitLoad, lit_load_clear)
