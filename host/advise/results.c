#include "advise/results.h"

#include "model/search.h"

/* Takes the name. */
static void observe(LitTest *test, char *name, LitType type, int thread, int index)
{
    lit_test_own(test, name);
    for (int o = 0; o < test->n_observed; o++)
        if (test->observed[o].thread == thread && test->observed[o].index == index)
            return;
    if (test->n_observed < LIT_MAX_OBSERVED)
        test->observed[test->n_observed++] =
            (LitObserved){.name = name, .type = type, .thread = thread, .index = index};
}

static void observe_memory(LitTest *test, LitSpace space)
{
    guint64 written = 0;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        written |= lit_node_is_access(node) && !lit_node_does(node, LIT_LOAD) ? 1ULL << node->address->index : 0;
    }
    for (int cell = 0; cell < test->n_cells; cell++)
        if (written >> test->cells[cell].location & 1 && lit_cell_location(test, cell)->space == space)
            observe(test, lit_cell_name(test, cell), lit_cell_location(test, cell)->type, -1, cell);
}

/* A register that is only added to, as in `sum += *x`, is not used. */
static guint64 registers_used(const LitNode *code, guint64 assigned)
{
    guint64 used = 0;
    for (const LitNode *node = code; node; node = node->next) {
        used |= node->kind == LIT_NODE_REGISTER ? 1ULL << node->index & ~assigned : 0;
        guint64 within = node->kind == LIT_NODE_ASSIGN ? 1ULL << node->index
                         : node->kind == LIT_NODE_CALL ? 0
                                                       : assigned;
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
            used |= registers_used(node->children[c], within);
    }
    return used;
}

static void observe_results(LitTest *test)
{
    test->observed = g_renew(LitObserved, test->observed, LIT_MAX_OBSERVED);
    /* Without a condition a test observes everything, loop counters too. */
    test->n_observed = test->proposition ? test->n_observed : 0;
    observe_memory(test, LIT_GLOBAL);
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        guint64 used = registers_used(thread->code, 0);
        for (int r = 0; r < thread->n_registers; r++)
            if (!(used >> r & 1))
                observe(test, g_strdup_printf("%d:%s", t, thread->registers[r].name), thread->registers[r].type, t, r);
    }
    if (!test->n_observed)
        observe_memory(test, LIT_LOCAL);
}

/* Returns how many it found. */
static int find_two_states(const LitAnalysis *analysis, const LitState *states[2])
{
    int count = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, analysis->index);
    for (LitState *state; count < 2 && g_hash_table_iter_next(&iterator, (gpointer *)&state, NULL);)
        if (state->readings & LIT_BY_MODEL)
            states[count++] = state;
    return count;
}

static gboolean see_second_state(LitWatcher *watcher G_GNUC_UNUSED, const LitAnalysis *so_far,
                                 const LitExecution *x G_GNUC_UNUSED, const LitValues *values G_GNUC_UNUSED,
                                 const LitValue *state G_GNUC_UNUSED)
{
    return find_two_states(so_far, (const LitState *[2]){0}) == 2;
}

static char *describe_difference(const LitTest *test, const LitValue *a, const LitValue *b)
{
    int o = 0;
    while (a[o] == b[o])
        o++;
    GString *text = g_string_new(test->observed[o].name);
    lit_append_value(g_string_append(text, " can end as "), MIN(a[o], b[o]), test->observed[o].type);
    lit_append_value(g_string_append(text, " or as "), MAX(a[o], b[o]), test->observed[o].type);
    return g_string_free(text, FALSE);
}

/* NULL if there are none. */
static char *exact_values(const LitAnalysis *analysis, const LitState *state)
{
    const LitTest *test = analysis->test;
    GString *text = g_string_new(NULL);
    for (int o = 0; o < test->n_observed; o++) {
        if (analysis->is_inexact[o])
            continue;
        g_string_append_printf(text, "%s%s=", text->len ? " " : "", test->observed[o].name);
        lit_append_value(text, state->values[o], test->observed[o].type);
    }
    return g_string_free(text, !text->len);
}

LitResults lit_results_of(LitTest *test, LitRules rules)
{
    observe_results(test);
    if (!test->n_observed)
        return (LitResults){0};
    g_autoptr(LitAnalysis) analysis = lit_analysis_new(test, rules);
    gboolean is_whole = lit_search(analysis, &(LitWatcher){.see = see_second_state}, NULL);
    const LitState *states[2];
    int count = find_two_states(analysis, states);
    if (count == 2)
        return (LitResults){.varying = describe_difference(test, states[0]->values, states[1]->values)};
    is_whole &= count == 1 && !lit_analysis_may_miss_executions(analysis);
    return (LitResults){.fixed = is_whole ? exact_values(analysis, states[0]) : NULL};
}
