/* known_bugs.h: the confirmed driver bugs of results/bugs/, which the program carries. */
#pragma once

#include "review/expectations.h"

/* In the source tree, and among the installed documents. */
#define LIT_BUGS_FOLDER "results/bugs"

typedef struct {
    const char *id, *title;
    const char *lines; /* expectations */
} LitKnownBug;

/* Written by cmake/embed.cmake. It ends with a NULL id. */
extern const LitKnownBug lit_known_bugs[];

/* The ID of the bug that the test met. NULL if nothing went wrong, or if any symptom or error is no bug's. */
const char *lit_known_bug_of(const LitResult *test);

/* The same for one of the causes of a broken test. */
const char *lit_known_bug_with_cause(const LitResult *broken, const char *cause);

/* The IDs of the bugs of the run's driver whose pattern, for a failure or for an error, matches the traits. */
GPtrArray *lit_known_bugs_like(const LitRun *run, const char *traits, LitExpectKind kind);

/* Copies of those patterns of one bug. */
GPtrArray *lit_known_bug_patterns(const LitRun *run, const char *id);

gboolean lit_known_bug_may_hang(const char *id);

/* Whether some driver's bug is known to show in the test. */
gboolean lit_is_known_bug_test(const char *hash);

/* NULL if this version does not know the ID. */
const char *lit_known_bug_title(const char *id);

/* Where their reports lie on this machine; relative if that is below the current folder. If the program was copied
 * without them, their place in the source. */
char *lit_bug_folder(void);
