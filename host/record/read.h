/* read.h: a result file, read back. Records and fields of unknown kinds are ignored. */
#pragma once

#include "record/saved.h"

typedef struct {
    json_t *record;
    json_t *summary;              /* NULL unless a `summary` record is the last that the run wrote */
    json_t *incidents, *programs; /* the records of those types */
    GPtrArray *tests;             /* LitSavedTest. A `progress` record stays only if no later record replaces it */
} LitSavedRun;

typedef struct {
    char *path;              /* as it is shown in messages */
    GPtrArray *runs;         /* LitSavedRun: at least one, and more if files were joined */
    char *warning;           /* "path:line: text" if the last line was cut off, or NULL */
    gint64 whole_bytes;      /* without such a line */
    gboolean lacks_line_end; /* after those bytes */
} LitResultFile;

/* An error in the contents reads "path:line: cause". CRLF, a byte-order mark and empty lines are accepted. */
LitResultFile *lit_result_file_read(const char *path, GError **error);
void lit_result_file_free(LitResultFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitResultFile, lit_result_file_free)

/* Of the tests with this hash, one that failed, or else the one with the most instances. NULL if there is none. */
const LitSavedTest *lit_result_file_find(const LitResultFile *file, const char *hash);

/* The same for a name, or the first 8 or more digits of a hash. Fails with G_OPTION_ERROR if no test answers to it,
 * or if several hashes do. */
const LitSavedTest *lit_result_file_named(const LitResultFile *file, const char *name, GError **error);
