/* describe.h: launches and their settings, as the records have them. */
#pragma once

#include "campaign/tune/tuner.h"
#include "kernel/launch.h"
#include "record/result.h"

/* "P0 P2 | P1 P3": the threads that each unit plays. */
char *lit_describe_fold(const LitTest *test, const LitLaunch *launch);

json_t *lit_describe_launch(const LitTest *test, const LitLaunch *launch, const LitSettings *settings,
                            const LitSizing *sizing);

/* The other way, but for the palette. A field that is missing or out of range gives the nearest valid value. */
void lit_read_launch(const json_t *description, LitSettings *settings, LitSizing *sizing);

/* `uses` lists settings, each with its `launches`. */
void lit_uses_add(json_t *uses, const LitSettings *settings, guint64 launches);

/* The most used of those and of the tuner's together. */
json_t *lit_describe_uses(const json_t *uses, const LitTuner *tuner);
