/* expectations.h: what a team already knows of its drivers. docs/expectations.md has the format:
 *   fail  TEST 'STATE' LINK
 *   error TEST ['PART OF THE REASON'] LINK
 *   never TEST LINK
 *   device PATTERN          the lines below are for matching devices alone
 *   driver PLATFORM VERSION [DEVICE]   the same, where each of these must match
 * Each query takes the `run` record, or at least its `device` and `labels`. NULL expectations expect nothing. */
#pragma once

#include "record/saved.h"

typedef enum { LIT_EXPECT_FAIL, LIT_EXPECT_ERROR, LIT_EXPECT_NEVER, LIT_EXPECT_KINDS } LitExpectKind;

extern const char *const lit_expect_words[LIT_EXPECT_KINDS];

/* Globs: the first alone, or the others, of which the name may be NULL. */
typedef struct {
    char *any; /* of the device's name, platform, driver and labels */
    char *platform, *driver, *name;
} LitDevicePattern;

/* Where lines come from. */
typedef struct {
    char *name;      /* a file's path, as messages show it, or a known bug's ID */
    gboolean is_bug; /* in a catalogue, which is kept for all drivers and tests, so a line that is not met is no news */
} LitExpectationSource;

typedef struct {
    LitExpectKind kind;
    const LitDevicePattern *device; /* NULL for all */
    char *test;                     /* a name, a glob, or the start of a hash */
    char *detail;                   /* the state, or the part of the reason; may be NULL for an error */
    char *link;                     /* any text; only an http or https address may be made a hyperlink */
    const LitExpectationSource *source;
    guint line;
} LitExpectation;

typedef struct {
    GArray *entries;              /* LitExpectation */
    GPtrArray *sources, *devices; /* what those point to */
} LitExpectations;

/* The file of a bug's folder that holds its lines. */
#define LIT_BUG_LINES "expectations.txt"

LitExpectations *lit_expectations_new(void);

/* The text is UTF-8. An error reads "name:line: cause". */
gboolean lit_expectations_parse(LitExpectations *expectations, const char *text, const char *name, gboolean is_bug,
                                GError **error);

/* Each path is a file, a bug's folder, or a folder of those. */
LitExpectations *lit_expectations_read(const char *const *paths, GError **error);
void lit_expectations_free(LitExpectations *expectations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitExpectations, lit_expectations_free)

gboolean lit_expectation_names(const LitExpectation *entry, const json_t *run, const char *name, const char *hash);

/* The entry that forbids launching the test, or NULL. */
const LitExpectation *lit_expects_never(const LitExpectations *expectations, const json_t *run, const char *name,
                                        const char *hash);

/* The entry that lists this forbidden state of the test, or NULL. */
const LitExpectation *lit_expects_state(const LitExpectations *expectations, const LitSavedTest *test,
                                        const char *state);

/* The entry that lists this error of the test, or NULL. */
const LitExpectation *lit_expects_error(const LitExpectations *expectations, const LitSavedTest *test,
                                        const char *reason);

/* Whether the test failed, and each of its forbidden outcomes is listed. */
gboolean lit_expects_failure(const LitExpectations *expectations, const LitSavedTest *test);
