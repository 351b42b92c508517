#include "model/values.h"

#include <string.h>

static const LitTerm *term_at(const LitValues *values, int term)
{
    return &g_array_index(values->graph->terms, LitTerm, term);
}

static LitRealResult compute_real(const LitValues *values, const LitTerm *term)
{
    return lit_term_apply_real(values->graph->test, term, values->value[term->left], values->value[term->right]);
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

static void make_known(LitValues *values, int term, LitValue value)
{
    values->value[term] = value;
    values->is_known[term] = TRUE;
    if (values->ruled_out[term] >> (value != 0) & 1 ||
        (term_at(values, term)->is_predicted && value != term_at(values, term)->value))
        values->n_possible = MIN(values->n_possible, values->n_known);
    values->trail[values->n_known++] = term;
}

static void try_term(LitValues *values, int term)
{
    LitValue result = 0;
    values->work += 3;
    if (!values->is_known[term] && compute(values, term_at(values, term), &result))
        make_known(values, term, result);
}

/* Works out all that follows from the terms that became known since `mark`. */
static void propagate(LitValues *values, int mark)
{
    for (int i = mark; i < values->n_known; i++)
        for (int u = values->first_user[values->trail[i]]; u >= 0; u = values->users[u].next)
            try_term(values, values->users[u].term);
}

static void add_user(LitValues *values, int used, int user)
{
    values->users[values->n_users] = (LitUser){.term = user, .next = values->first_user[used]};
    values->first_user[used] = values->n_users++;
}

void lit_values_reset(LitValues *values, const LitGraph *graph)
{
    gsize n_terms = graph->terms->len;
    lit_values_clear(values);
    *values = (LitValues){.graph = graph,
                          .source = g_new(int, graph->n_events),
                          .value = g_new(LitValue, n_terms),
                          .is_known = g_new0(gboolean, n_terms),
                          .trail = g_new(int, n_terms),
                          .n_possible = G_MAXINT,
                          .ruled_out = g_new0(guint8, n_terms),
                          .first_user = g_new(int, n_terms),
                          .users = g_new(LitUser, 2 * n_terms),
                          .work = values->work + 60};
    for (int e = 0; e < graph->n_events; e++)
        values->source[e] = -1;
    for (guint i = 0; i < graph->guards->len; i++) {
        const LitGuard *guard = &g_array_index(graph->guards, LitGuard, i);
        values->ruled_out[guard->term] |= guard->is_true ? 1 : 2;
    }
    for (int t = 0; t < (int)n_terms; t++) {
        values->first_user[t] = -1;
        if (lit_term_is_operator(term_at(values, t))) {
            add_user(values, term_at(values, t)->left, t);
            add_user(values, term_at(values, t)->right, t);
        }
        try_term(values, t);
    }
}

void lit_values_clear(LitValues *values)
{
    g_free(values->source);
    g_free(values->value);
    g_free(values->is_known);
    g_free(values->trail);
    g_free(values->ruled_out);
    g_free(values->first_user);
    g_free(values->users);
}

gboolean lit_values_fit(const LitValues *values)
{
    return values->n_possible >= values->n_known;
}

void lit_values_guess(LitValues *values, int term, LitValue value)
{
    make_known(values, term, value);
    propagate(values, values->n_known - 1);
}

void lit_values_undo(LitValues *values, int mark)
{
    while (values->n_known > mark)
        values->is_known[values->trail[--values->n_known]] = FALSE;
    values->n_possible = values->n_possible < mark ? values->n_possible : G_MAXINT;
}

void lit_values_link(LitValues *values, int read, int source)
{
    const LitEvent *events = values->graph->events;
    int mark = values->n_known;
    values->source[read] = source;
    add_user(values, events[source].written, events[read].read);
    try_term(values, events[read].read);
    propagate(values, mark);
}

void lit_values_unlink(LitValues *values, int read, int mark)
{
    values->first_user[values->graph->events[values->source[read]].written] = values->users[--values->n_users].next;
    values->source[read] = -1;
    lit_values_undo(values, mark);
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

/* The term of an observed value; LIT_NO_TERM for a cell that is untouched, or whose history is open. */
static int final_term(const LitGraph *g, const int *last_write, const LitObserved *observed)
{
    if (observed->thread >= 0)
        return g->first_term[observed->thread] + g->paths[observed->thread]->registers[observed->index];
    gboolean is_written = g->initial_write[observed->index] >= 0 && last_write[observed->index] >= 0;
    return is_written ? g->events[last_write[observed->index]].written : LIT_NO_TERM;
}

/* For each term, the inexact operation that it depends on. */
static const LitNode **trace_inexact(const LitValues *values)
{
    const LitGraph *g = values->graph;
    const LitNode **roots = g_new0(const LitNode *, g->terms->len);
    for (int i = 0; i < values->n_known; i++) {
        int t = values->trail[i];
        const LitTerm *term = term_at(values, t);
        if (term->kind == LIT_TERM_READ)
            roots[t] = roots[g->events[values->source[term->event]].written];
        else if (lit_term_is_operator(term))
            roots[t] = roots[term->left] ? roots[term->left] : roots[term->right];
        if (term->kind == LIT_TERM_REAL_OPERATOR && !roots[t] && !compute_real(values, term).is_exact)
            roots[t] = term->node;
    }
    return roots;
}

/* Arithmetic may give any NaN, and a compare-exchange would tell one from another. */
static const LitNode *compared_nan(const LitValues *values, const LitNode *gives_nan)
{
    SET_EACH (read, values->graph->reads) {
        const LitEvent *event = &values->graph->events[read];
        if (lit_node_does(event->node, LIT_COMPARE_EXCHANGE) &&
            lit_real_is_nan(values->value[event->read], event->node->address->type))
            return gives_nan;
    }
    return NULL;
}

gboolean lit_values_inexact(const LitValues *values, const int *last_write, LitInexact *inexact)
{
    const LitGraph *g = values->graph;
    const LitNode *gives_nan = NULL;
    gboolean has_inexact = FALSE;
    for (int t = 0; t < (int)g->terms->len; t++) {
        const LitTerm *term = term_at(values, t);
        if (term->kind != LIT_TERM_REAL_OPERATOR)
            continue;
        has_inexact |= !compute_real(values, term).is_exact;
        gives_nan = lit_real_is_nan(values->value[t], term->type) ? term->node : gives_nan;
    }
    if (!has_inexact && !gives_nan)
        return FALSE;

    g_autofree const LitNode **roots = trace_inexact(values);
    LitInexact found = {.branch = gives_nan ? compared_nan(values, gives_nan) : NULL};
    for (guint i = 0; i < g->guards->len && !found.branch; i++)
        found.branch = roots[g_array_index(g->guards, LitGuard, i).term];
    gboolean matters = found.branch != NULL;
    for (int o = 0; o < g->test->n_observed && !g->is_unfinished; o++) {
        int term = final_term(g, last_write, &g->test->observed[o]);
        found.observed[o] = term == LIT_NO_TERM ? NULL : roots[term];
        matters |= found.observed[o] != NULL;
    }
    if (matters)
        *inexact = found;
    return matters;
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
        gboolean is_untouched = observed->thread < 0 && g->initial_write[observed->index] < 0;
        int term = final_term(g, last_write, observed);
        is_known[o] = is_untouched || (term != LIT_NO_TERM && values->is_known[term]);
        if (!is_known[o])
            continue;
        state[o] = lit_observed_value(g->test, o,
                                      is_untouched ? g->test->cells[observed->index].initial : values->value[term]);
    }
}
