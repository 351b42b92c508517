/* dictionary.h: a one-byte code for each value that a test is expected to give, where those are too big to be their
 * own codes. The kernel and the tally both find it by a perfect hash. */
#pragma once

#include "kernel/plan.h"

typedef struct {
    LitValue values[LIT_DICTIONARY_VALUES]; /* a value's code is its index plus 1 */
    int n_values;
} LitDictionary;

/* Whether the test's own numbers suggest that it needs one. */
gboolean lit_wants_dictionary(const LitTest *test);

/* Past its room, a value is left out, and is then counted more slowly. */
void lit_dictionary_add(LitDictionary *dictionary, LitValue value);

/* Fills in the plan's hash table. */
void lit_dictionary_plan(const LitDictionary *dictionary, LitPlan *plan);

static inline guint8 lit_dictionary_code(const LitPlan *plan, LitValue value)
{
    size_t bucket = (guint64)value * plan->multiplier >> (64 - LIT_DICTIONARY_BITS);
    return plan->known[bucket] == (guint64)value ? (guint8)plan->codes[bucket] : LIT_ESCAPE;
}
