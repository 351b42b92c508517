/* run_record.h: the records that say what a run is, and whether a saved run is the same one. */
#pragma once

#include "cli/run.h"

/* The SHA-256 of the distinct hashes of these LitEntry, sorted, each with a line end. */
char *selection_digest(const GPtrArray *entries);

json_t *run_record(const Run *run, const GPtrArray *subjects);

/* What a resumed run may change. */
json_t *resume_record(const json_t *run);

/* The first difference that forbids going on from the saved run, or NULL. */
char *run_difference(const json_t *saved, const json_t *run);
