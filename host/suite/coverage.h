/* coverage.h: how many tests use each word of syntax/uses.h. */
#pragma once

#include "syntax/test.h"

typedef struct {
    guint tests;
    guint forbidding; /* those that are race-free and forbid something */
    guint on_x86;     /* those whose control can show the forbidden outcome on an x86 CPU */
} LitCover;

typedef struct {
    GHashTable *covers; /* word to LitCover */
    LitCover total;
} LitCoverage;

LitCoverage *lit_coverage_new(void);
void lit_coverage_free(LitCoverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitCoverage, lit_coverage_free)

/* Fails if the test is too big to check. */
gboolean lit_coverage_add(LitCoverage *coverage, const LitTest *test, GError **error);

LitCover lit_coverage_of(const LitCoverage *coverage, const char *word);
