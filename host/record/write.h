/* write.h: records as JSON Lines, on a stream or in a result file. Failures are LIT_RECORD_ERROR. */
#pragma once

#include "record/fields.h"

#include <stdio.h>

/* Every record of a simulated device says so, since a script may keep one and drop its run. Returns the record. */
json_t *lit_json_mark(json_t *record, gboolean is_simulated);

/* With its line end. */
char *lit_json_line(const json_t *record);

/* Writes one line and flushes it, so that a run that is killed keeps it. Returns FALSE with errno set. */
gboolean lit_json_write(FILE *stream, const json_t *record);

typedef struct {
    char *path;
    FILE *file;
    gboolean is_blank; /* it was made here, and has no whole record yet */
    gint64 synced_at;
    GError *error; /* the first; nothing is written after it, since that could leave a cut line in the middle */
} LitWriter;

/* Opens a file to append to, and locks it against other runs. It must be new unless `resumes`. A NULL path gives a new
 * one in the user's state folder. */
gboolean lit_writer_open(LitWriter *writer, const char *path, const char *run_id, gboolean resumes, GError **error);

/* Keeps only the first bytes of the file. */
gboolean lit_writer_cut(LitWriter *writer, gint64 bytes, gboolean adds_line_end, GError **error);

/* A driver can take the machine down with it, so a record reaches the disk within a second, or at once if urgent. */
void lit_writer_add(LitWriter *writer, const json_t *record, gboolean is_urgent);

/* Removes a new file whose first record could not be written. */
void lit_writer_close(LitWriter *writer);
void lit_writer_clear(LitWriter *writer);
