/* read.h: a result file, read back. Records and fields of unknown kinds are ignored. Every string is valid UTF-8 and
 * otherwise as the file has it, so whoever shows one must make it harmless. */
#pragma once

#include "record/result.h"

#define LIT_READ_ERROR (lit_read_error_quark())
GQuark lit_read_error_quark(void);

typedef enum { LIT_READ_ERROR_FILE, LIT_READ_ERROR_DAMAGED, LIT_READ_ERROR_NEWER } LitReadError;

typedef struct {
    const char *state;
    const char *class; /* may be NULL */
    guint64 count;
} LitSavedOutcome;

/* A `test` or `progress` record. Its strings point into the two records, of which it holds a reference each. */
typedef struct {
    json_t *record, *device;
    const char *name, *hash;
    const char *reason, *log; /* each may be NULL */
    const char *device_name;
    const char *platform; /* may be NULL */
    gboolean is_on_cpu;
    gboolean is_finished;  /* not a `progress` record */
    gboolean is_unclaimed; /* tried with features that the device does not claim */
    LitVerdict verdict;
    guint64 instances; /* the sum of the counts */
    GArray *outcomes;  /* LitSavedOutcome */
} LitSavedTest;

/* `device` is the object of that name in a `run` record. Fails, naming the field, if either is malformed. */
LitSavedTest *lit_saved_test_new(json_t *record, json_t *device, GError **error);
void lit_saved_test_free(LitSavedTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSavedTest, lit_saved_test_free)

typedef struct {
    char *path;       /* as it is shown in messages */
    json_t *runs;     /* the `run` records: at least one, and more if files were joined */
    GPtrArray *tests; /* LitSavedTest. A `progress` record stays only if no later record of that run replaces it */
    char *warning;    /* "path:line: text" if the last line was cut off, or NULL */
} LitResultFile;

/* An error in the contents reads "path:line: cause". CRLF, a byte-order mark and empty lines are accepted. */
LitResultFile *lit_result_file_read(const char *path, GError **error);
void lit_result_file_free(LitResultFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitResultFile, lit_result_file_free)

/* Of the tests with this hash, one that failed, or else the one with the most instances. NULL if there is none. */
const LitSavedTest *lit_result_file_find(const LitResultFile *file, const char *hash);
