#include "model/usage.h"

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
