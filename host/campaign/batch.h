/* batch.h: tests that share a program, and loading that program into a worker. */
#pragma once

#include "campaign/trial.h"

typedef struct {
    LitSubject *const *subjects;
    guint length;
    gboolean is_half; /* of a batch that failed, though the harness alone did not */
} LitBatch;

gboolean lit_can_share_program(const LitSubject *a, const LitSubject *b);

/* Reorders the subjects into batches of at most `limit`, and returns those as LitBatch. The commonest shapes come
 * first, so neighbours take about as long to build. */
GArray *lit_batches(GPtrArray *subjects, guint limit);

/* The source of their kernel. Fills in a casting for each, but for its `program`. */
char *lit_batch_source(LitBatch batch, const LitTarget *target, LitCasting *castings);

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
