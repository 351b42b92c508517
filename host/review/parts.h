/* parts.h: which runs a set of results is made of, and which it lacks. A part is an object with a run's `id`, `shard`,
 * `selection`, and whether it `finished`. A merged run lists its parts, so it can be merged again. */
#pragma once

#include "record/read.h"

/* A run, and the file that holds it. */
typedef struct {
    const LitSavedRun *run;
    const char *path;
    json_t *parts;
} LitFiledRun;

/* The run and the path must outlive the array. */
GArray *lit_filed_runs_new(void);
void lit_filed_runs_add(GArray *runs, const LitSavedRun *run, const char *path);

/* Of a run that is given twice the fuller copy stays, and `warnings` says so. Fails if runs overlap so that none can
 * be left out without loss. */
gboolean lit_filed_runs_drop_copies(GArray *runs, GPtrArray *warnings, GError **error);

/* Adds a sentence for each unfinished part, and for each set of shards that lacks some. */
void lit_parts_gaps(const json_t *parts, GPtrArray *gaps);
