/* repro_try.h: what a reproducer shows when it is built and run. */
#pragma once

#include "repro/repro.h"

typedef struct {
    gboolean was_tried; /* FALSE without a compiler or the device */
    guint64 failing_launches;
    char *words; /* the rate, the error, or why it was not tried. The caller frees it */
} ReproTrial;

/* Builds and runs the reproducer in a folder of its own. */
ReproTrial repro_try(const LitRepro *repro, LitReproForm form, double seconds);
