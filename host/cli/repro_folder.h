/* repro_folder.h: a reproducer's files on disk, and what they show when they are built and run. */
#pragma once

#include "kernel/repro.h"

typedef enum { REPRO_PROGRAM, REPRO_KERNEL, REPRO_NOTE, REPRO_FILES } ReproFile;

/* Fails if one of the files is there already, or if the path is not that of a folder. */
gboolean repro_folder_is_free(const char *folder, GError **error);

/* Writes the files up to the first NULL text: all or none, and never over another. */
gboolean repro_folder_write(const char *folder, const char *const texts[REPRO_FILES], GError **error);

typedef struct {
    gboolean was_tried; /* FALSE without a compiler or the device */
    guint64 failing_launches;
    char *words; /* the rate, the error, or why it was not tried. The caller frees it */
} ReproTrial;

/* Builds and runs the reproducer in a folder of its own. */
ReproTrial repro_try(const LitRepro *repro, LitReproForm form, double seconds);
