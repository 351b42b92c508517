#include "kernel/waits.h"

/* What a piece of code does. The first two are sets of registers, and the next two of locations. */
typedef struct {
    guint64 named, assigned;
    guint64 accessed, written;
    gboolean has_barrier;
} Uses;

static void add_uses(Uses *uses, const LitNode *code)
{
    for (const LitNode *node = code; node; node = node->next) {
        uses->named |= node->kind == LIT_NODE_REGISTER ? 1ULL << node->index : 0;
        uses->assigned |= node->kind == LIT_NODE_ASSIGN ? 1ULL << node->index : 0;
        uses->accessed |= node->kind == LIT_NODE_ADDRESS ? 1ULL << node->index : 0;
        uses->written |= lit_node_written_locations(node);
        uses->has_barrier |= lit_node_does(node, LIT_BARRIER);
        for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
            add_uses(uses, node->children[c]);
    }
}

static gboolean is_wait(const LitNode *loop, guint64 written_by_others)
{
    Uses head = {0};
    Uses body = {0};
    add_uses(&head, loop->condition);
    add_uses(&head, loop->step);
    add_uses(&body, loop->body);
    Uses condition = {0};
    add_uses(&condition, loop->condition);
    gboolean is_counted =
        (condition.named & head.assigned) && !(head.accessed & written_by_others) && !(head.named & body.assigned);
    return !is_counted && !body.has_barrier && ((head.accessed | body.accessed) & written_by_others);
}

static gboolean waits(const LitTest *test, int thread)
{
    Uses others = {0};
    for (int t = 0; t < test->n_threads; t++)
        add_uses(&others, t == thread ? NULL : test->threads[t]->code);
    g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[thread]->code);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_is_loop(nodes->pdata[n]) && is_wait(nodes->pdata[n], others.written))
            return TRUE;
    return FALSE;
}

int lit_waiting_threads(const LitTest *test)
{
    int count = 0;
    for (int t = 0; t < test->n_threads; t++)
        count += waits(test, t);
    return count;
}
