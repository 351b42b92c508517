#include "syntax/test.h"

#include "syntax/author.h"
#include "syntax/real.h"

LitTest *lit_test_new(LitSource *source)
{
    LitTest *test = g_new0(LitTest, 1);
    test->source = source;
    test->description = "";
    test->warnings = g_ptr_array_new_with_free_func(g_free);
    test->allocations = g_ptr_array_new_with_free_func(g_free);
    return test;
}

void lit_test_free(LitTest *test)
{
    lit_source_free(test->source);
    g_ptr_array_unref(test->warnings);
    g_ptr_array_unref(test->allocations);
    g_free(test->cells);
    g_free(test->observed);
    g_free(test);
}

gpointer lit_test_own(LitTest *test, gpointer memory)
{
    g_ptr_array_add(test->allocations, memory);
    return memory;
}

LitNode *lit_node_new(LitTest *test, LitNodeKind kind, LitType type, LitPos pos)
{
    LitNode *node = lit_test_own(test, g_new0(LitNode, 1));
    node->kind = kind;
    node->type = type;
    node->pos = pos;
    return node;
}

static void collect_nodes(LitNode *code, GPtrArray *nodes)
{
    for (LitNode *node = code; node; node = node->next) {
        g_ptr_array_add(nodes, node);
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
            collect_nodes(node->children[c], nodes);
    }
}

GPtrArray *lit_nodes(LitNode *code)
{
    GPtrArray *nodes = g_ptr_array_sized_new(64);
    collect_nodes(code, nodes);
    return nodes;
}

GPtrArray *lit_test_nodes(const LitTest *test)
{
    GPtrArray *nodes = g_ptr_array_sized_new(128);
    for (int t = 0; t < test->n_threads; t++)
        collect_nodes(test->threads[t]->code, nodes);
    return nodes;
}

gboolean lit_node_does(const LitNode *node, LitAction action)
{
    return node->kind == LIT_NODE_CALL && node->builtin->action == action;
}

gboolean lit_node_is_loop(const LitNode *node)
{
    return node->kind == LIT_NODE_WHILE || node->kind == LIT_NODE_DO;
}

gboolean lit_node_has_block(const LitNode *node)
{
    return node->kind == LIT_NODE_IF || lit_node_is_loop(node);
}

gboolean lit_node_is_function(const LitNode *node)
{
    return node->kind == LIT_NODE_OPERATOR && !lit_ops[node->op].symbol && node->op != LIT_OP_CONVERT;
}

gboolean lit_node_is_access(const LitNode *node)
{
    return node->kind == LIT_NODE_CALL && node->address;
}

gboolean lit_node_is_atomic_access(const LitNode *node)
{
    return lit_node_is_access(node) && !(node->builtin->traits & LIT_IS_PLAIN);
}

gboolean lit_node_is_update(const LitNode *node)
{
    return lit_node_is_access(node) && !lit_node_does(node, LIT_LOAD) && !lit_node_does(node, LIT_STORE);
}

gboolean lit_node_is_dereference(const LitNode *node)
{
    return node->builtin == &lit_plain_load || node->builtin == &lit_plain_store;
}

LitNode lit_as_opencl_fence(const LitNode *call)
{
    LitNode fence = {.kind = LIT_NODE_CALL,
                     .builtin = lit_builtin_find("atomic_work_item_fence"),
                     .arguments = "fos",
                     .order = call->order,
                     .scope = call->scope,
                     .flags = call->flags};
    g_strlcpy(fence.runtime, call->runtime, sizeof fence.runtime);
    return fence;
}

guint64 lit_node_written_locations(const LitNode *node)
{
    if (!lit_node_is_access(node) || lit_node_does(node, LIT_LOAD))
        return 0;
    gboolean updates_expected = node->expected && node->expected->kind == LIT_NODE_ADDRESS;
    return 1ULL << node->address->index | (updates_expected ? 1ULL << node->expected->index : 0);
}

guint64 lit_written_locations(const LitNode *code)
{
    guint64 written = 0;
    for (const LitNode *node = code; node; node = node->next) {
        written |= lit_node_written_locations(node);
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
            written |= lit_written_locations(node->children[c]);
    }
    return written;
}

guint64 lit_node_plain_locations(const LitNode *node)
{
    if (!lit_node_is_access(node))
        return 0;
    if (!lit_node_is_atomic_access(node))
        return 1ULL << node->address->index;
    return node->expected && node->expected->kind == LIT_NODE_ADDRESS ? 1ULL << node->expected->index : 0;
}

gboolean lit_test_has_barriers(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_does(nodes->pdata[n], LIT_BARRIER))
            return TRUE;
    return FALSE;
}

gboolean lit_test_has_runtime_modes(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (*((const LitNode *)nodes->pdata[n])->runtime)
            return TRUE;
    return FALSE;
}

gboolean lit_test_has_plain_access(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_plain_locations(nodes->pdata[n]))
            return TRUE;
    return FALSE;
}

gboolean lit_test_has_local(const LitTest *test)
{
    for (int l = 0; l < test->n_locations; l++)
        if (test->locations[l].space == LIT_LOCAL)
            return TRUE;
    return FALSE;
}

LitScope lit_call_scope(const LitThread *thread, const LitNode *call)
{
    return thread->on_host ? LIT_ALL_DEVICES : call->scope;
}

gboolean lit_barriers_match(const LitNode *a, const LitNode *b)
{
    return a->builtin->scope == b->builtin->scope && a->flags == b->flags && a->scope == b->scope &&
           g_strcmp0(a->label, b->label) == 0;
}

LitScope lit_threads_distance(const LitTest *test, int a, int b)
{
    const LitThread *first = test->threads[a];
    const LitThread *second = test->threads[b];
    if (a == b)
        return LIT_WORK_ITEM;
    if (first->sub_group == second->sub_group)
        return LIT_SUB_GROUP;
    if (first->work_group == second->work_group)
        return LIT_WORK_GROUP;
    return first->device == second->device ? LIT_DEVICE : LIT_ALL_DEVICES;
}

LitScope lit_threads_span(const LitTest *test, LitThreads threads)
{
    LitScope span = LIT_WORK_ITEM;
    int first = lit_first_thread(threads);
    for (int t = 0; t < test->n_threads; t++)
        if (threads >> t & 1)
            span = MAX(span, lit_threads_distance(test, first, t));
    return span;
}

gboolean lit_test_spans_groups(const LitTest *test)
{
    LitThreads members[LIT_MAX_THREADS] = {0};
    for (int t = 0; t < test->n_threads; t++)
        members[test->threads[t]->stage] |= LIT_THREAD(t);
    for (int stage = 0; stage < test->n_stages; stage++)
        for (int l = 0; l < test->n_locations; l++)
            if (lit_threads_span(test, test->locations[l].accessors & members[stage]) > LIT_WORK_GROUP)
                return TRUE;
    return FALSE;
}

int lit_test_hosts(const LitTest *test)
{
    int hosts = 0;
    for (int t = 0; t < test->n_threads; t++)
        hosts += test->threads[t]->on_host;
    return hosts;
}

gboolean lit_test_shares_sub_group(const LitTest *test)
{
    /* Sub-groups are numbered in order of first use. */
    for (int t = 0; t < test->n_threads; t++)
        if (test->threads[t]->sub_group != t)
            return TRUE;
    return FALSE;
}

const LitLocation *lit_cell_location(const LitTest *test, int cell)
{
    return &test->locations[test->cells[cell].location];
}

char *lit_cell_name(const LitTest *test, int cell)
{
    if (test->source->author)
        return g_strdup(test->source->author->cells->pdata[cell]);
    const LitLocation *location = lit_cell_location(test, cell);
    return location->is_array ? g_strdup_printf("%s[%d]", location->name, cell - location->first_cell)
                              : g_strdup(location->name);
}

LitValue lit_observed_value(const LitTest *test, int observed, LitValue bits)
{
    LitType type = test->observed[observed].type;
    LitValue value = lit_convert(bits, type);
    return test->computes_reals ? lit_real_without_payload(value, type) : value;
}

static char *failures_text(const LitTest *test, const LitValue *state)
{
    const GPtrArray *assertions = test->source->author->assertions;
    GString *text = g_string_new(NULL);
    for (guint a = 0; a < assertions->len; a++) {
        g_autofree char *threads = lit_threads_text(test, lit_failing_threads(test, state, a));
        if (*threads)
            g_string_append_printf(text, "%s of the assertion at %s in %s", text->len ? ", and" : "a failure",
                                   ((const LitPlace *)assertions->pdata[a])->name, threads);
    }
    return g_string_free(g_string_append(text, text->len ? "" : "no failed assertion"), FALSE);
}

char *lit_state_text(const LitTest *test, const LitValue *state)
{
    if (test->source->author)
        return failures_text(test, state);
    GString *text = g_string_new(NULL);
    for (int o = 0; o < test->n_observed; o++) {
        if (o)
            g_string_append_c(text, ' ');
        g_string_append(text, test->observed[o].name);
        g_string_append_c(text, '=');
        lit_append_value(text, state[o], test->observed[o].type);
    }
    return g_string_free(text, FALSE);
}

typedef enum { FAILS, HOLDS, UNDECIDED } Truth;

static Truth evaluate(const LitProp *prop, const LitValue *state, const gboolean *is_known)
{
    if (prop->kind == LIT_PROP_TRUE)
        return HOLDS;
    if (prop->kind == LIT_PROP_EQUALS)
        return is_known && !is_known[prop->observed] ? UNDECIDED : state[prop->observed] == prop->value ? HOLDS : FAILS;
    Truth left = evaluate(prop->left, state, is_known);
    if (prop->kind == LIT_PROP_NOT)
        return left == UNDECIDED ? UNDECIDED : left == HOLDS ? FAILS : HOLDS;
    Truth decisive = prop->kind == LIT_PROP_OR ? HOLDS : FAILS;
    Truth right = left == decisive ? left : evaluate(prop->right, state, is_known);
    return right == decisive ? right : MAX(left, right);
}

gboolean lit_prop_holds(const LitProp *prop, const LitValue *state)
{
    return evaluate(prop, state, NULL) == HOLDS;
}

gboolean lit_prop_may_hold(const LitProp *prop, const LitValue *state, const gboolean *is_known)
{
    return evaluate(prop, state, is_known) != FAILS;
}

gboolean lit_state_satisfies(const LitTest *test, const LitValue *state)
{
    return !test->proposition || lit_prop_holds(test->proposition, state);
}

gboolean lit_state_is_sought(const LitTest *test, const LitValue *state)
{
    return test->proposition && lit_prop_holds(test->proposition, state) != (test->quantifier == LIT_FORALL);
}
