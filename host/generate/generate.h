/* generate.h: shapes crossed with styles, placements and types, as text. No two tests differ only by symmetry, and
 * the order is fixed. */
#pragma once

#include "syntax/test.h"

typedef enum { LIT_NO_SUITE, LIT_CORE_SUITE, LIT_FULL_SUITE } LitSuite;

typedef struct {
    const char *family, *name, *text;
    gboolean is_on_probation; /* it belongs to the suite only if lit_test_proves_something */
} LitGeneratedTest;

typedef void (*LitTestSink)(const LitGeneratedTest *generated, gpointer data);

/* The full suite starts with the core suite. */
void lit_generate_suite(LitSuite suite, LitTestSink sink, gpointer data);

/* The variations of one cycle (see cycle.h), as a family of that name. Fails if the words are no cycle. */
gboolean lit_generate_cycle(const char *cycle, const char *name, LitTestSink sink, gpointer data, GError **error);

/* Whether it has no race and its condition is forbidden, under the default model of OpenCL 3.0. */
gboolean lit_test_proves_something(const LitTest *test);
