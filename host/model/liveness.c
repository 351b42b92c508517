#include "model/usage.h"

/* A backward analysis of live registers, repeated until no loop's set grows. */
typedef struct {
    GHashTable *at_heads;
    gboolean grew;
    guint64 at_break, at_continue, at_return;
} Flow;

static guint64 live_before(Flow *flow, const LitNode *node, guint64 after);
static guint64 live_before_statements(Flow *flow, const LitNode *code, guint64 after);

static guint64 live_before_round(Flow *flow, const LitNode *loop, guint64 next_round, guint64 after_loop)
{
    Flow outer = *flow;
    gboolean tests_last = loop->kind == LIT_NODE_DO;
    flow->at_break = after_loop;
    flow->at_continue = tests_last ? live_before(flow, loop->condition, next_round | after_loop)
                                   : live_before_statements(flow, loop->step, next_round);
    guint64 live = live_before_statements(flow, loop->body, flow->at_continue);
    flow->at_break = outer.at_break;
    flow->at_continue = outer.at_continue;
    return live;
}

static guint64 live_before_loop(Flow *flow, const LitNode *loop, guint64 after)
{
    guint64 *at_head = g_hash_table_lookup(flow->at_heads, loop);
    guint64 live = live_before_round(flow, loop, *at_head, after);
    if (loop->kind == LIT_NODE_WHILE)
        live = live_before(flow, loop->condition, live | after);
    flow->grew |= (live & ~*at_head) != 0;
    *at_head |= live;
    return live;
}

static guint64 live_before(Flow *flow, const LitNode *node, guint64 after)
{
    if (!node)
        return after;
    switch (node->kind) {
    case LIT_NODE_REGISTER:
        return after | 1ULL << node->index;
    case LIT_NODE_ASSIGN:
        return live_before(flow, node->left, after & ~(1ULL << node->index));
    case LIT_NODE_IF:
        return live_before(flow, node->condition,
                           live_before_statements(flow, node->then, after) |
                               live_before_statements(flow, node->otherwise, after));
    case LIT_NODE_CHOICE:
        return live_before(flow, node->condition,
                           live_before(flow, node->then, after) | live_before(flow, node->otherwise, after));
    case LIT_NODE_WHILE:
    case LIT_NODE_DO:
        return live_before_loop(flow, node, after);
    case LIT_NODE_BREAK:
        return flow->at_break;
    case LIT_NODE_CONTINUE:
        return flow->at_continue;
    case LIT_NODE_RETURN:
        return flow->at_return;
    default:
        break;
    }
    if (node->kind == LIT_NODE_OPERATOR && (node->op == LIT_OP_AND_THEN || node->op == LIT_OP_OR_ELSE))
        return live_before(flow, node->left, after | live_before(flow, node->right, after));
    for (int c = G_N_ELEMENTS(node->children) - 1; c >= 0; c--)
        after = live_before(flow, node->children[c], after);
    return after;
}

/* Whether it only sets registers that are not `live`, as `spins++` does. What it reads is then no use of them. */
static gboolean is_needless(const LitNode *node, guint64 live)
{
    gboolean is_so = node->kind == LIT_NODE_ASSIGN ? !(live >> node->index & 1)
                                                   : node->kind < LIT_NODE_CALL || node->kind == LIT_NODE_IF;
    for (int c = 0; c < 3; c++)
        for (const LitNode *child = node->children[c]; child && is_so; child = child->next)
            is_so = is_needless(child, live);
    return is_so;
}

static guint64 live_before_statements(Flow *flow, const LitNode *code, guint64 after)
{
    g_autoptr(GSList) reversed = NULL;
    for (const LitNode *node = code; node; node = node->next)
        reversed = g_slist_prepend(reversed, (gpointer)node);
    for (const GSList *link = reversed; link; link = link->next)
        after = is_needless(link->data, after) ? after : live_before(flow, link->data, after);
    return after;
}

GHashTable *lit_live_at_loops(const LitTest *test, int thread)
{
    Flow flow = {.at_heads = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[thread]->code);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_is_loop(nodes->pdata[n]))
            g_hash_table_insert(flow.at_heads, nodes->pdata[n], g_new0(guint64, 1));

    for (int o = 0; o < test->n_observed; o++)
        if (test->observed[o].thread == thread)
            flow.at_return |= 1ULL << test->observed[o].index;
    for (flow.grew = g_hash_table_size(flow.at_heads) > 0; flow.grew;) {
        flow.grew = FALSE;
        live_before_statements(&flow, test->threads[thread]->code, flow.at_return);
    }
    return flow.at_heads;
}
