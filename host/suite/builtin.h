/* builtin.h: the tests that the program carries: the files of litmus/, and the generated ones. */
#pragma once

#include "generate/generate.h"
#include "suite/entry.h"

typedef struct {
    const char *path, *text;
} LitEmbedded;

/* Written by cmake/embed.cmake. Each is sorted by path, and ends with a NULL path. */
extern const LitEmbedded lit_embedded_tests[], lit_embedded_course[];

/* For a text that the program carries or generates, in which a mistake is a bug. */
LitTest *lit_parse_built_in(const char *path, const char *text);

/* LitEntry, family by family, for the tests of the suite whose name matches the glob or whose family it is. Where a
 * file and a generated test have the same name or are the same test, the file stays. */
GPtrArray *lit_built_in_tests(LitSuite suite, const char *pattern);

/* For many questions in a row: it reads the files and generates each suite once, when first asked. */
typedef struct LitCatalogue LitCatalogue;

LitCatalogue *lit_catalogue_new(void);
void lit_catalogue_free(LitCatalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitCatalogue, lit_catalogue_free)

/* As lit_built_in_tests. */
GPtrArray *lit_catalogue_tests(LitCatalogue *catalogue, LitSuite suite, const char *pattern);

/* The same among the files of either suite, which is quick, as nothing is generated. */
GPtrArray *lit_catalogue_files(LitCatalogue *catalogue, const char *pattern);

/* Adds a copy of each name of a test or a family that is near what was typed (see suggest.h). */
void lit_catalogue_add_near(LitCatalogue *catalogue, const char *typed, GPtrArray *names);

/* The generated tests alone: of a suite, or of a cycle of edges. The latter fails if the words are no cycle. */
GPtrArray *lit_generated_tests(LitSuite suite);
GPtrArray *lit_cycle_tests(const char *cycle, const char *name, GError **error);
