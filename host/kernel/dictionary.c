#include "kernel/dictionary.h"

enum { TRIES = 4096 };

static gboolean is_big(LitValue value)
{
    return (guint64)value >= LIT_ESCAPE - 1;
}

gboolean lit_wants_dictionary(const LitTest *test)
{
    gboolean wants = FALSE;
    for (int cell = 0; cell < test->n_cells; cell++)
        wants |= is_big(test->cells[cell].initial);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        wants |= is_big(((const LitNode *)nodes->pdata[n])->value);
    return wants;
}

void lit_dictionary_add(LitDictionary *dictionary, LitValue value)
{
    for (int v = 0; v < dictionary->n_values; v++)
        if (dictionary->values[v] == value)
            return;
    if (dictionary->n_values < LIT_DICTIONARY_VALUES)
        dictionary->values[dictionary->n_values++] = value;
}

/* Returns whether each value has a bucket of its own. */
static gboolean place_values(const LitDictionary *dictionary, LitPlan *plan)
{
    gboolean is_perfect = TRUE;
    for (size_t bucket = 0; bucket < G_N_ELEMENTS(plan->codes); bucket++)
        plan->codes[bucket] = LIT_ESCAPE;
    for (int v = 0; v < dictionary->n_values; v++) {
        size_t bucket = (guint64)dictionary->values[v] * plan->multiplier >> (64 - LIT_DICTIONARY_BITS);
        is_perfect &= plan->codes[bucket] == LIT_ESCAPE;
        plan->known[bucket] = (guint64)dictionary->values[v];
        plan->codes[bucket] = (guint)v + 1;
    }
    return is_perfect;
}

void lit_dictionary_plan(const LitDictionary *dictionary, LitPlan *plan)
{
    plan->multiplier = 1;
    for (int tries = 0; tries == 0 || (!place_values(dictionary, plan) && tries < TRIES); tries++)
        plan->multiplier *= 0x9e3779b97f4a7c15;
}
