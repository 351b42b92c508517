/* batch.h: tests that share a program, and how that is built in a worker. */
#pragma once

#include "campaign/subject.h"
#include "worker/worker.h"

typedef struct {
    LitSubject **subjects;
    guint length;
    gboolean is_opening; /* its tests have no controls yet, and get only a glance */
} LitBatch;

gboolean lit_can_share_program(const LitSubject *a, const LitSubject *b);

/* Other finished tests stay in, so that the program need not be built again. */
void lit_batch_drop_errors(LitBatch *batch);

/* Where a subject is in a program. */
typedef struct {
    LitSubject *subject;
    LitCompiledTest test, control; /* the control's `test` is NULL if there is none */
    const LitProgramRecord *program;
} LitLoadedTest;

/* The source of the batch's kernel. Fills in a LitLoadedTest for each subject, but for its `program`. */
char *lit_batch_source(LitBatch batch, LitGeometry geometry, const LitTarget *target, LitLoadedTest *tests);

/* The bytes that its tests add to the source. */
gsize lit_batch_size(LitBatch batch, const LitTarget *target);

/* How many of its first tests make a program of at most that size; at least one. */
guint lit_batch_fitting(LitBatch batch, const LitTarget *target, gsize size);

/* Cuts that batch down to the tests that fit, and inserts the rest after it, unless it is of the opening. */
void lit_batches_fit(GArray *batches, guint index, const LitTarget *target, gsize size);

typedef struct {
    LitBatch batch;
    LitGeometry geometry;
    gboolean is_unclaimed;
    LitWorker *worker;
    const LitRunOptions *options;

    LitLoadedTest *tests; /* one for each subject */
    LitProgramRecord *program;
    GError *error;
    gboolean is_built;   /* so that an error is its launch's */
    LitSubject *culprit; /* whose own kernel that launch was, or NULL */
    gint64 build_time;   /* or that of the first launch if it was longer, as a driver may compile only then */
} LitLoad;

LitLoad lit_load_of(LitBatch batch, LitWorker *worker, const LitRunOptions *options);

/* Builds each program in its own worker, all at the same time, and makes its first launch. Under a deadline, the worker
 * keeps the program for a later pass. */
void lit_load(LitLoad *const *loads, guint count);

void lit_load_clear(LitLoad *load);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitLoad, lit_load_clear)
