/* launch.h: launches and their settings, as a result holds them. */
#pragma once

#include "kernel/launch.h"
#include "record/result.h"

/* What it takes to plan this launch again, for an outcome or an error to keep. */
json_t *lit_launch_json(const LitTest *test, const LitLaunch *launch, const LitSettings *settings,
                        const LitSizing *sizing);

/* The other way, but for the dictionary. A field that is missing or out of range gives the nearest valid value. */
void lit_launch_read(const json_t *json, LitSettings *settings, LitSizing *sizing);

/* Counts the launch under the threads that each of its work-groups plays, such as "P0 P2 | P1 P3". */
void lit_result_count_multiplexing(LitResult *result, const LitTest *test, const LitLaunch *launch);

/* `settings` is a result's. Only the most used stay listed. */
void lit_count_settings(json_t **settings, const LitSettings *used, guint64 launches);

/* The rules for merging those two. Neither changes the JSON that a member held before. */
void lit_add_multiplexings(gpointer sum, gconstpointer part);
void lit_add_settings(gpointer sum, gconstpointer part);
