/* generate.h: shapes crossed with styles, placements and types, as text. No two tests differ only by symmetry, and
 * the order is fixed. */
#pragma once

#include "syntax/test.h"

typedef enum { LIT_NO_SUITE, LIT_CORE_SUITE, LIT_FULL_SUITE } LitSuite;

/* Where tests go. */
typedef struct LitTestSink LitTestSink;
struct LitTestSink {
    void (*put)(const LitTestSink *sink, const char *family, const char *name, const char *text);
    gpointer data;
    gboolean needs_check; /* set by the generator: the test belongs only if lit_test_proves_something */
};

/* The full suite starts with the core suite. */
void lit_generate_suite(LitSuite suite, LitTestSink sink);

/* The variations of one cycle (see cycle.h), as a family of that name. Fails if the words are no cycle. */
gboolean lit_generate_cycle(const char *cycle, const char *name, LitTestSink sink, GError **error);

/* Whether it has no race and its condition is forbidden, under the default model of OpenCL 3.0. */
gboolean lit_test_proves_something(const LitTest *test);
