/* lines.h: records as JSON Lines, on a stream or in a result file. */
#pragma once

#include "record/result.h"

#include <stdio.h>

enum { LIT_RECORD_FORMAT = 1 };

/* With its line end. */
char *lit_record_line(const json_t *record);

/* Writes one line and flushes it, so that a run that is killed keeps it. Returns FALSE with errno set. */
gboolean lit_record_write(FILE *stream, const json_t *record);

/* Opens a file to append to, and locks it against other runs until it is closed. It must be new unless `resumes`.
 * Fails with G_FILE_ERROR, whose code is G_FILE_ERROR_EXIST if the file is taken. */
FILE *lit_result_file_open(const char *path, gboolean resumes, GError **error);

/* A new name in the user's state folder, which this makes if it can. */
char *lit_result_file_default(const char *run_id);
