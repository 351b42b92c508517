/* palette.h: a one-byte code for each value that a test is expected to give, where those are too big to be their
 * own codes. The kernel and the tally both find it by a perfect hash. */
#pragma once

#include "kernel/plan.h"

typedef struct {
    LitValue values[LIT_PALETTE_VALUES]; /* a value's code is its index plus 1 */
    int n_values;
} LitPalette;

/* Whether the test's own numbers suggest that it needs one. */
gboolean lit_wants_palette(const LitTest *test);

/* Past its room, a value is left out, and is then counted more slowly. */
void lit_palette_add(LitPalette *palette, LitValue value);

/* Fills in the plan's hash table. */
void lit_palette_plan(const LitPalette *palette, LitPlan *plan);

static inline guint8 lit_palette_code(const LitPlan *plan, LitValue value)
{
    size_t slot = (guint64)value * plan->multiplier >> (64 - LIT_PALETTE_BITS);
    return plan->known[slot] == (guint64)value ? (guint8)plan->codes[slot] : LIT_ESCAPE;
}
