#include "model/values.h"

#include <math.h>
#include <string.h>

void lit_values_reset(LitValues *values, const LitGraph *graph)
{
    guint n_terms = graph->terms->len;
    values->graph = graph;
    values->value = g_renew(LitValue, values->value, n_terms);
    values->is_known = g_renew(gboolean, values->is_known, n_terms);
    values->trail = g_renew(int, values->trail, n_terms);
    values->n_known = 0;
    memset(values->is_known, 0, n_terms * sizeof *values->is_known);
    for (int e = 0; e < graph->n_events; e++)
        values->source[e] = -1;
}

void lit_values_clear(LitValues *values)
{
    g_free(values->value);
    g_free(values->is_known);
    g_free(values->trail);
}

void lit_values_guess(LitValues *values, int term, LitValue value)
{
    values->value[term] = value;
    values->is_known[term] = TRUE;
    values->trail[values->n_known++] = term;
}

void lit_values_undo(LitValues *values, int mark)
{
    while (values->n_known > mark)
        values->is_known[values->trail[--values->n_known]] = FALSE;
}

static LitRealResult compute_real(const LitValues *values, const LitTerm *term)
{
    LitValue left = values->value[term->left];
    LitValue right = values->value[term->right];
    LitType from = term->node->children[0]->type;
    LitRealResult result = lit_apply_real(term->op, from, term->type, left, right);
    /* Unlike the atomics, min and max are undefined at an infinity or a NaN. */
    if (term->node->kind == LIT_NODE_OPERATOR && (term->op == LIT_OP_MIN || term->op == LIT_OP_MAX))
        result.is_exact &= isfinite(lit_real_number(left, from)) && isfinite(lit_real_number(right, from));
    for (int v = 0; v < result.count && values->graph->test->reads_real_bits; v++)
        result.is_exact &= !lit_real_is_nan(result.values[v], term->type);
    result.count = result.is_exact ? result.count : 1;
    return result;
}

static gboolean compute(const LitValues *values, const LitTerm *term, LitValue *result)
{
    if (term->kind == LIT_TERM_CONSTANT) {
        *result = term->value;
    } else if (term->kind == LIT_TERM_READ) {
        int source = values->source[term->event];
        if (source < 0 || !values->is_known[values->graph->events[source].written])
            return FALSE;
        *result = lit_convert(values->value[values->graph->events[source].written], term->type);
    } else if (!values->is_known[term->left] || !values->is_known[term->right]) {
        return FALSE;
    } else if (term->kind == LIT_TERM_REAL_OPERATOR) {
        LitRealResult real = compute_real(values, term);
        *result = real.values[0];
        return real.count == 1;
    } else {
        *result = lit_apply(term->op, term->type, values->value[term->left], values->value[term->right]);
    }
    return TRUE;
}

int lit_values_open_term(const LitValues *values, LitRealResult *results)
{
    const GArray *terms = values->graph->terms;
    for (int t = 0; t < (int)terms->len && values->n_known < (int)terms->len; t++) {
        const LitTerm *term = &g_array_index(terms, LitTerm, t);
        if (term->kind == LIT_TERM_REAL_OPERATOR && !values->is_known[t] && values->is_known[term->left] &&
            values->is_known[term->right]) {
            *results = compute_real(values, term);
            return t;
        }
    }
    results->count = 0;
    return LIT_NO_TERM;
}

gboolean lit_values_propagate(LitValues *values)
{
    const GArray *terms = values->graph->terms;
    for (int before = -1; before != values->n_known && values->n_known < (int)terms->len;) {
        before = values->n_known;
        values->work += terms->len;
        for (int t = 0; t < (int)terms->len; t++) {
            LitValue result = 0;
            if (!values->is_known[t] && compute(values, &g_array_index(terms, LitTerm, t), &result))
                lit_values_guess(values, t, result);
        }
    }
    for (guint i = 0; i < values->graph->guards->len; i++) {
        const LitGuard *guard = &g_array_index(values->graph->guards, LitGuard, i);
        if (values->is_known[guard->term] && (values->value[guard->term] != 0) != guard->is_true)
            return FALSE;
    }
    return TRUE;
}

gboolean lit_values_agree(const LitValues *values)
{
    SET_EACH (read, values->graph->reads) {
        int term = values->graph->events[read].read;
        LitValue result = 0;
        compute(values, &g_array_index(values->graph->terms, LitTerm, term), &result);
        if (result != values->value[term])
            return FALSE;
    }
    return TRUE;
}

const LitNode *lit_values_inexact(const LitValues *values)
{
    const LitGraph *g = values->graph;
    const LitNode *gives_nan = NULL;
    for (guint t = 0; t < g->terms->len; t++) {
        const LitTerm *term = &g_array_index(g->terms, LitTerm, t);
        if (term->kind != LIT_TERM_REAL_OPERATOR)
            continue;
        if (!compute_real(values, term).is_exact)
            return term->node;
        gives_nan = lit_real_is_nan(values->value[t], term->type) ? term->node : gives_nan;
    }
    /* A compare-exchange would tell one NaN from another. */
    SET_EACH (read, gives_nan ? g->reads : LIT_NOTHING) {
        const LitEvent *event = &g->events[read];
        if (lit_node_does(event->node, LIT_COMPARE_EXCHANGE) &&
            lit_real_is_nan(values->value[event->read], event->node->address->type))
            return gives_nan;
    }
    return NULL;
}

static void add_guess(GArray *guesses, LitValue value)
{
    for (guint i = 0; i < guesses->len; i++)
        if (g_array_index(guesses, LitValue, i) == value)
            return;
    g_array_append_val(guesses, value);
}

void lit_add_compared_values(GArray *guesses, const LitProp *prop)
{
    if (!prop)
        return;
    add_guess(guesses, prop->value);
    lit_add_compared_values(guesses, prop->left);
    lit_add_compared_values(guesses, prop->right);
}

GArray *lit_guesses(const LitTest *test)
{
    GArray *guesses = g_array_new(FALSE, FALSE, sizeof(LitValue));
    add_guess(guesses, 0);
    lit_add_compared_values(guesses, test->proposition);
    for (int c = 0; c < test->n_cells; c++)
        add_guess(guesses, test->cells[c].initial);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        add_guess(guesses, ((const LitNode *)nodes->pdata[n])->value);
    return guesses;
}

void lit_values_final_state(const LitValues *values, const int *last_write, LitValue *state, gboolean *is_known)
{
    const LitGraph *g = values->graph;
    for (int o = 0; o < g->test->n_observed; o++) {
        const LitObserved *observed = &g->test->observed[o];
        int t = observed->thread;
        gboolean is_untouched = t < 0 && g->initial_write[observed->index] < 0;
        int term = LIT_NO_TERM;
        if (t >= 0)
            term = g->first_term[t] + g->paths[t]->registers[observed->index];
        else if (!is_untouched && last_write[observed->index] >= 0)
            term = g->events[last_write[observed->index]].written;
        is_known[o] = is_untouched || (term != LIT_NO_TERM && values->is_known[term]);
        if (!is_known[o])
            continue;
        state[o] = lit_observed_value(g->test, o,
                                      is_untouched ? g->test->cells[observed->index].initial : values->value[term]);
    }
}
