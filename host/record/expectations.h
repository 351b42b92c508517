/* expectations.h: what a team already knows of its drivers. docs/expectations.md has the format:
 *   fail  TEST 'STATE' LINK
 *   error TEST ['PART OF THE REASON'] LINK
 *   never TEST LINK
 *   device PATTERN          the lines below are for matching devices alone
 * Each query takes the `run` record, or at least its `device` and `labels`. NULL expectations expect nothing. */
#pragma once

#include "record/saved.h"

typedef enum { LIT_EXPECT_FAIL, LIT_EXPECT_ERROR, LIT_EXPECT_NEVER, LIT_EXPECT_KINDS } LitExpectKind;

extern const char *const lit_expect_words[LIT_EXPECT_KINDS];

typedef struct {
    LitExpectKind kind;
    char *device; /* a glob, or NULL for all */
    char *test;   /* a name, a glob, or the start of a hash */
    char *detail; /* the state, or the part of the reason; may be NULL for an error */
    char *link;   /* any text; only an http or https address may be made a hyperlink */
    guint line;
} LitExpectation;

typedef struct {
    char *path;
    GArray *entries; /* LitExpectation */
} LitExpectations;

/* An error in the contents reads "path:line: cause". */
LitExpectations *lit_expectations_read(const char *path, GError **error);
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
