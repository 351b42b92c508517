/* merge.h: many result files as one set of results. Counts are added only for the same test, model, device and driver
 * build, and no run counts twice. */
#pragma once

#include "review/configuration.h"

typedef struct {
    GPtrArray *stations; /* LitStation; never empty */
    GPtrArray *warnings; /* char *: cut lines, and runs that were given twice */
} LitMerged;

/* A folder stands for the .jsonl files directly in it. Fails with LIT_READ_ERROR. */
LitMerged *lit_merge(const char *const *paths, GError **error);
void lit_merged_free(LitMerged *merged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitMerged, lit_merged_free)
