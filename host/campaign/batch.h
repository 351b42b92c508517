/* batch.h: tests that share a program. */
#pragma once

#include "campaign/trial.h"

typedef struct {
    LitSubject *const *subjects;
    guint length;
    gboolean is_half; /* of a batch that failed, though the harness alone did not */
} LitBatch;

gboolean lit_can_share_program(const LitSubject *a, const LitSubject *b);

/* Reorders the subjects into batches, and returns those as LitBatch. The commonest shapes come first, so neighbours
 * take about as long to build. */
GArray *lit_batches(GPtrArray *subjects);

/* Of their kernel, within the target's work-groups. */
LitGeometry lit_batch_shape(LitBatch batch, const LitTarget *target);

/* The source of their kernel. Fills in a casting for each, but for its `program`. */
char *lit_batch_source(LitBatch batch, const LitTarget *target, LitCasting *castings);
