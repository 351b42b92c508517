/* compiler_tests.h: the families that test a compiler and its built-ins.
 * Each function gives only what the suite adds to the one before it. */
#pragma once

#include "generate/compiler/builder.h"

#define LIT_VALUES_FAMILY "values"

/* `values`: what each built-in gives at special values, in one thread. */
void lit_generate_values(LitSuite suite, const LitTestSink *sink);

/* `operands`: a read-modify-write with a special operand still orders, and is still atomic. */
void lit_generate_operands(LitSuite suite, const LitTestSink *sink);

/* `neighbours` and `run-time`: code that invites merging, and modes that the compiler cannot know. */
void lit_generate_neighbours(LitSuite suite, const LitTestSink *sink);

/* `direct`: everyday kernels with barriers and divergent loops, which run without the harness. */
void lit_generate_direct(LitSuite suite, const LitTestSink *sink);
