/* expectations.h: what a team already knows of its drivers. docs/reports.md has the format:
 *   fail  TEST 'STATE' LINK    where the state is * for all outcomes
 *   error TEST ['PART OF THE REASON'] LINK
 *   never TEST LINK
 *   like  'TRAITS' ['PART OF THE REASON'] LINK   for what a hunt finds: a failure, or with a reason an error
 *   broken TEST 'CAUSE' LINK   for an audit; the cause is a pattern
 *   device PATTERN          the lines below are for matching devices alone
 *   driver PLATFORM VERSION [DEVICE]   the same, where each of these must match
 *   compiler PATTERN, or compiler NAME VERSION [TARGET]   the same for audits, which the two above never match */
#pragma once

#include "record/result.h"

typedef enum { LIT_EXPECT_FAIL, LIT_EXPECT_ERROR, LIT_EXPECT_NEVER, LIT_EXPECT_KINDS } LitExpectKind;

/* A `like` line gives an entry of one of the first two kinds, and a `broken` line one of the first. */
#define LIT_EXPECT_LIKE LIT_EXPECT_KINDS
#define LIT_EXPECT_BROKEN (LIT_EXPECT_KINDS + 1)

extern const char *const lit_expect_words[LIT_EXPECT_BROKEN + 1];

/* Globs: the first alone, or the others, of which the name may be NULL. */
typedef struct {
    char *any; /* of the device's name, platform, driver and labels, and of a compiler's command */
    char *platform, *driver, *name;
    gboolean is_of_audits; /* and not of runs */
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
    gboolean is_like;               /* `test` is a pattern of traits instead */
    gboolean is_broken;             /* `detail` is a pattern of causes */
    char *detail;                   /* the state, or the part of the reason; NULL for any */
    char *link;                     /* any text; only an http or https address may be made a hyperlink */
    const LitExpectationSource *source;
    guint line;
} LitExpectation;

typedef struct {
    GArray *entries;              /* LitExpectation */
    GPtrArray *sources, *devices; /* what those point to */
    GStrv paths;                  /* as the user gave them, or NULL */
} LitExpectations;

/* In the place of a state. */
#define LIT_ALL_OUTCOMES "*"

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

/* As records have it, whatever the order and the spelling of its pairs. NULL if the text is no state. */
char *lit_canonical_state(const char *text);

/* expectations_match.c. The second overlooks letter case and pasted characters. */
gboolean lit_expectation_is_for(const LitExpectation *entry, const LitRun *run);
gboolean lit_expectation_is_nearly_for(const LitExpectation *entry, const LitRun *run);

/* Whether it is a `fail` line for all outcomes. */
gboolean lit_expectation_covers_all(const LitExpectation *entry);

/* Whether that symptom, or that reason of an error, is the line's. */
gboolean lit_expectation_has_detail(const LitExpectation *entry, const char *detail);

gboolean lit_expectation_names(const LitExpectation *entry, const LitResult *result);

/* The entry of that kind for the result's test and device, or NULL. `detail` is one of its symptoms, the reason of an
 * error, or "". NULL expectations expect nothing. */
const LitExpectation *lit_expectation_of(const LitExpectations *expectations, const LitResult *result,
                                         LitExpectKind kind, const char *detail);
