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

static guint64 registers_in(const LitNode *code, gboolean is_tested)
{
    guint64 registers = 0;
    for (const LitNode *node = code; node; node = node->next) {
        registers |= is_tested && node->kind == LIT_NODE_REGISTER ? 1ULL << node->index : 0;
        for (int c = 0; c < 3; c++)
            registers |= registers_in(node->children[c], is_tested || (c == 0 && node->kind == LIT_NODE_IF));
    }
    return registers;
}

guint64 lit_tested_registers(const LitNode *loop)
{
    return registers_in(loop->condition, TRUE) | registers_in(loop->body, FALSE);
}

/* Atomics cannot race on a location if they all have one scope, and that holds every thread that accesses it. */
guint64 lit_risky_locations(const LitTest *test)
{
    guint64 risky = 0;
    const LitNode *earlier[LIT_MAX_LOCATIONS] = {0};
    LitScope spans[LIT_MAX_LOCATIONS] = {0};
    for (int l = 0; l < test->n_locations; l++)
        spans[l] = lit_threads_span(test, test->locations[l].accessors);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        risky |= lit_node_plain_locations(node);
        if (!lit_node_is_atomic_access(node))
            continue;
        int location = node->address->index;
        if (test->n_devices > 1 || (earlier[location] && earlier[location]->scope != node->scope) ||
            node->scope < spans[location])
            risky |= 1ULL << location;
        earlier[location] = node;
    }
    return risky;
}

static gboolean has_choice(const LitNode *node)
{
    gboolean has = (node->kind > LIT_NODE_CALL || node->kind == LIT_NODE_CHOICE) ||
                   (node->kind == LIT_NODE_OPERATOR && (node->op == LIT_OP_AND_THEN || node->op == LIT_OP_OR_ELSE)) ||
                   (node->kind == LIT_NODE_CALL && node->expected) ||
                   (node->kind == LIT_NODE_ADDRESS && node->element && node->element->kind != LIT_NODE_CONSTANT);
    for (int c = 0; c < 3 && !has; c++)
        has = node->children[c] && has_choice(node->children[c]);
    return has;
}

typedef struct {
    guint64 accessed, written;
    guint64 unordered; /* written in one operand, and accessed in another */
} Use;

static Use use_of(const LitNode *code)
{
    Use all = {0};
    for (const LitNode *node = code; node; node = node->next) {
        gboolean has_operands = node->kind == LIT_NODE_OPERATOR || node->kind == LIT_NODE_CALL;
        Use below = {0};
        for (int c = 0; c < 3; c++) {
            Use use = use_of(node->children[c]);
            all.unordered |= use.unordered;
            all.unordered |= has_operands ? (use.written & below.accessed) | (use.accessed & below.written) : 0;
            below.accessed |= use.accessed;
            below.written |= use.written;
        }
        all.accessed |= below.accessed | (node->kind == LIT_NODE_ADDRESS ? 1ULL << node->index : 0);
        all.written |= below.written | lit_node_written_locations(node);
    }
    return all;
}

static const LitNode *first_choice(const LitThread *thread)
{
    const LitNode *statement = thread->code;
    while (statement && !has_choice(statement))
        statement = statement->next;
    return statement;
}

gboolean lit_may_choose(const LitTest *test)
{
    for (int t = 0; t < test->n_threads; t++)
        if (first_choice(test->threads[t]))
            return TRUE;
    return FALSE;
}

guint64 lit_uncertainly_written(const LitTest *test)
{
    guint64 written = 0;
    for (int t = 0; t < test->n_threads; t++)
        written |= lit_written_locations(first_choice(test->threads[t]));
    return written;
}

void lit_find_own_locations(const LitTest *test, guint64 own[LIT_MAX_THREADS])
{
    for (int t = 0; t < test->n_threads; t++)
        own[t] = G_MAXUINT64;
    for (int writer = 0; writer < test->n_threads; writer++) {
        Use use = use_of(test->threads[writer]->code);
        for (int t = 0; t < test->n_threads; t++)
            own[t] &= ~(t == writer ? use.unordered : use.written);
    }
}
