/* read.h: a result file, read back. Records of unknown kinds are ignored. Failures are LIT_RECORD_ERROR. */
#pragma once

#include "record/result.h"

/* All that a file holds of one run. */
typedef struct {
    LitRun *header;
    const char *path;     /* the file's */
    GPtrArray *results;   /* LitResult. A `progress` record stays only if no later record replaces it */
    GPtrArray *incidents; /* LitIncident */
    GPtrArray *programs;  /* LitProgramRecord */
    GPtrArray *parts;     /* LitRunPart: those of a merged run, or else one for the run itself */
    gboolean has_summary; /* as the last that the run wrote */
    guint64 not_run;      /* these two are that summary's */
    double seconds;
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

/* Whether the file holds results, even damaged ones or those of a newer format. */
gboolean lit_is_result_file(const char *path);

/* Whether it is that of a run which was stopped before its first record was whole. */
gboolean lit_result_file_is_blank(const char *path);

/* Of the tests with this hash, one that failed, or else one with an error, or else the one with the most
 * instances. NULL if there is none. */
const LitResult *lit_result_file_find(const LitResultFile *file, const char *hash);

/* The same for a name, or the first 8 or more digits of a hash. Fails if no test answers to it, or several hashes. */
const LitResult *lit_result_file_named(const LitResultFile *file, const char *name, GError **error);

/* The program in which the test failed, or NULL. */
const LitProgramRecord *lit_result_file_program(const LitResultFile *file, const LitResult *result);
