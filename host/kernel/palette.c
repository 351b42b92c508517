#include "kernel/palette.h"

enum { TRIES = 4096 };

static gboolean is_big(LitValue value)
{
    return (guint64)value >= LIT_ESCAPE - 1;
}

gboolean lit_wants_palette(const LitTest *test)
{
    gboolean wants = FALSE;
    for (int cell = 0; cell < test->n_cells; cell++)
        wants |= is_big(test->cells[cell].initial);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        wants |= is_big(((const LitNode *)nodes->pdata[n])->value);
    return wants;
}

void lit_palette_add(LitPalette *palette, LitValue value)
{
    for (int v = 0; v < palette->n_values; v++)
        if (palette->values[v] == value)
            return;
    if (palette->n_values < LIT_PALETTE_VALUES)
        palette->values[palette->n_values++] = value;
}

/* Returns whether each value has a slot of its own. */
static gboolean place_values(const LitPalette *palette, LitPlan *plan)
{
    gboolean is_perfect = TRUE;
    for (size_t slot = 0; slot < G_N_ELEMENTS(plan->codes); slot++)
        plan->codes[slot] = LIT_ESCAPE;
    for (int v = 0; v < palette->n_values; v++) {
        size_t slot = (guint64)palette->values[v] * plan->multiplier >> (64 - LIT_PALETTE_BITS);
        is_perfect &= plan->codes[slot] == LIT_ESCAPE;
        plan->known[slot] = (guint64)palette->values[v];
        plan->codes[slot] = (guint)v + 1;
    }
    return is_perfect;
}

void lit_palette_plan(const LitPalette *palette, LitPlan *plan)
{
    plan->multiplier = 1;
    for (int tries = 0; tries == 0 || (!place_values(palette, plan) && tries < TRIES); tries++)
        plan->multiplier *= 0x9e3779b97f4a7c15;
}
