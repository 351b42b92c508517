/* merge.h: many result files as one set of results. Counts are added only for the same test, model, device and driver
 * build, and no run counts twice. */
#pragma once

#include "review/configuration.h"

/* Returns LitConfiguration, at least one. A folder stands for the .jsonl files directly in it. Adds a sentence to
 * `warnings` for each cut line, and for each run that is given twice. */
GPtrArray *lit_merge(const char *const *paths, GPtrArray *warnings, GError **error);
