/* saved.h: one test's record, read back. Every string is valid UTF-8 and otherwise as the file has it, so whoever shows
 * one must make it harmless. */
#pragma once

#include "record/result.h"

#define LIT_READ_ERROR (lit_read_error_quark())
GQuark lit_read_error_quark(void);

typedef enum { LIT_READ_ERROR_FILE, LIT_READ_ERROR_DAMAGED, LIT_READ_ERROR_NEWER } LitReadError;

/* Sets LIT_READ_ERROR_DAMAGED, and returns FALSE. */
gboolean lit_damaged(GError **error, const char *cause);

/* NULL unless the object has a string of that name. */
const char *lit_json_text(const json_t *object, const char *key);

/* 0 unless the object has a positive integer of that name. */
guint64 lit_json_count(const json_t *object, const char *key);

/* Whether the word is 8 or more of the hash's first digits. */
gboolean lit_hash_starts_with(const char *hash, const char *word);

typedef struct {
    const char *state;
    const char *class; /* may be NULL */
    guint64 count, launches;
    gboolean is_forbidden, is_disputed; /* and seen */
} LitSavedOutcome;

/* A `test` or `progress` record. Its strings point into the two records, of which it holds a reference each. */
typedef struct {
    json_t *record, *run;
    const char *name, *hash;
    const char *family;               /* "other" if the record has none */
    const char *source, *description; /* these and the rest may be NULL, but for the device's name */
    const char *reason, *log;
    const char *excluded;  /* the link of the expectation that kept it from being launched */
    const char *known_bug; /* the ID of the one that accounts for its failure or error */
    const char *device_name, *platform;
    const char *layout;
    gboolean is_on_cpu;
    gboolean is_finished;  /* not a `progress` record */
    gboolean is_unclaimed; /* tried with features that the device does not claim */
    gboolean forbids, is_folded, needs_overlap, is_incomplete;
    LitVerdict verdict; /* a forbidden outcome makes it LIT_FAIL, whatever the record says */
    LitEvidence evidence;
    guint64 instances, forbidden, disputed; /* sums of the counts */
    guint64 failing_launches;               /* that showed a forbidden outcome */
    GArray *outcomes;                       /* LitSavedOutcome */
} LitSavedTest;

/* `run` needs only its `device`. Fails, naming the field, if either record is malformed. */
LitSavedTest *lit_saved_test_new(json_t *saved, json_t *run, GError **error);
LitSavedTest *lit_saved_test_ref(LitSavedTest *test);
void lit_saved_test_unref(LitSavedTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSavedTest, lit_saved_test_unref)

/* Those of its runs that passed; a merged record may hold others too. */
guint64 lit_passing_instances(const LitSavedTest *test);

/* NULL if the test did not show that state. */
const LitSavedOutcome *lit_saved_outcome(const LitSavedTest *test, const char *state);
