/* repro_folder.h: a reproducer's files on disk. */
#pragma once

#include <glib.h>

typedef enum { REPRO_PROGRAM, REPRO_KERNEL, REPRO_NOTE, REPRO_FILES } ReproFile;

/* Fails if one of the files is there already, or if the path is not that of a folder. */
gboolean repro_folder_is_free(const char *folder, GError **error);

/* Writes the files up to the first NULL text: all or none, and never over another. */
gboolean repro_folder_write(const char *folder, const char *const texts[REPRO_FILES], GError **error);

/* With the program that was built in it. */
void repro_folder_remove(const char *folder);
