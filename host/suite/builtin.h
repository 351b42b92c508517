/* builtin.h: the tests that the program carries: the files of litmus/, and the generated ones. */
#pragma once

#include "derive/generate.h"
#include "suite/entry.h"

typedef struct {
    const char *path, *text;
} LitEmbedded;

/* Written by cmake/embed.cmake. Each is sorted by path, and ends with a NULL path. */
extern const LitEmbedded lit_embedded_tests[], lit_embedded_lessons[], lit_embedded_lesson_tests[];

/* LitEntry, family by family, for the tests of the suite whose name matches the glob or whose family it is. Where a
 * file and a generated test have the same name or are the same test, the file stays. */
GPtrArray *lit_built_in_tests(LitSuite suite, const char *pattern);

/* The generated tests alone: of a suite, or of a cycle of edges. The latter fails if the words are no cycle. */
GPtrArray *lit_generated_tests(LitSuite suite);
GPtrArray *lit_cycle_tests(const char *cycle, const char *name, GError **error);
