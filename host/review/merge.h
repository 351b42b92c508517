/* merge.h: many result files as one set of results. Counts are added only for the same test, model, device and driver
 * build, and no run counts twice. */
#pragma once

#include "review/configuration.h"

typedef struct {
    GPtrArray *configs; /* LitConfiguration; never empty */
} LitMerged;

/* A folder stands for the .jsonl files directly in it. Adds a sentence to `warnings` for each cut line,
 * and for each run that is given twice. */
LitMerged *lit_merge(const char *const *paths, GPtrArray *warnings, GError **error);
void lit_merged_free(LitMerged *merged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitMerged, lit_merged_free)
