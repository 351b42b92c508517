/* Lists the steps of a test. Each leads to something plainer, so a chain of them ends. */
#include "rewrite/shrink/shrink.h"

#include <string.h>

typedef struct {
    GArray *steps;
    LitShrinkKind first, last;
    LitThreads threads;
} Lister;

static void offer(const Lister *lister, LitShrinkKind kind, int target, int choice, int gain)
{
    LitShrinkStep step = {.kind = kind, .threads = lister->threads, .target = target, .choice = choice, .gain = gain};
    if (kind >= lister->first && kind <= lister->last)
        g_array_append_val(lister->steps, step);
}

static int size_of_code(LitNode *code)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(code);
    return (int)nodes->len;
}

static int size_of(LitNode *node)
{
    return size_of_code(node) - size_of_code(node->next);
}

static gboolean has_call(LitNode *expression)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(expression);
    for (guint n = 0; n < nodes->len; n++)
        if (((const LitNode *)nodes->pdata[n])->kind == LIT_NODE_CALL)
            return TRUE;
    return FALSE;
}

static void offer_for_statement(const Lister *lister, LitNode *node, int n)
{
    offer(lister, LIT_STEP_STATEMENT, n, 0, size_of(node));
    for (int c = 0; c < 3 && lit_node_has_block(node); c++) {
        gboolean is_step_of_loop = c == 2 && node->kind != LIT_NODE_IF;
        if (node->children[c] && !is_step_of_loop && (c > 0 || has_call(node->condition)))
            offer(lister, LIT_STEP_UNWRAP, n, c, size_of(node) - size_of_code(node->children[c]));
    }
    if (node->kind == LIT_NODE_ASSIGN && has_call(node->left))
        offer(lister, LIT_STEP_UNWRAP, n, 0, 1);
}

static void offer_for_value(const Lister *lister, LitNode *node, int n, gboolean is_operand)
{
    gboolean is_constant = node->kind == LIT_NODE_CONSTANT;
    /* A compiler may treat an operand of 0 specially, so 1 is the plainer there. */
    gboolean is_plain = is_constant && node->type == LIT_INT && (node->value == 1 || (node->value == 0 && !is_operand));
    if (!is_plain)
        offer(lister, LIT_STEP_CONSTANT, n, 1, size_of(node) - 1);
    if (!is_plain && !(is_constant && is_operand))
        offer(lister, LIT_STEP_CONSTANT, n, 0, size_of(node) - 1);
    if (is_constant ? node->type != LIT_INT : node->kind != LIT_NODE_CALL || lit_node_does(node, LIT_LOAD))
        offer(lister, LIT_STEP_FOLD, n, 0, size_of(node) - 1);
    for (int c = 0; c < 3 && (node->kind == LIT_NODE_OPERATOR || node->kind == LIT_NODE_CHOICE); c++)
        if (node->children[c] && node->children[c]->kind != LIT_NODE_CONSTANT)
            offer(lister, LIT_STEP_CHILD, n, c, size_of(node) - size_of(node->children[c]));
}

static void offer_for_call(const Lister *lister, const LitNode *call, int n, gboolean is_statement)
{
    const LitBuiltin *builtin = call->builtin;
    if (lit_node_is_update(call)) {
        offer(lister, LIT_STEP_BUILTIN, n, is_statement ? LIT_STORE : LIT_LOAD, 0);
        if (strcmp(builtin->name, "atomic_fetch_add") != 0)
            offer(lister, LIT_STEP_BUILTIN, n, LIT_MODIFY, 0);
    }
    if (lit_node_does(call, LIT_BARRIER) && builtin->traits & LIT_MAY_TAKE_SCOPE)
        offer(lister, LIT_STEP_BUILTIN, n, LIT_BARRIER, 0);
    if (*call->runtime || builtin->traits & LIT_IS_WEAK ||
        (builtin->traits & LIT_IS_LEGACY && builtin->action == LIT_MODIFY))
        offer(lister, LIT_STEP_MODES, n, 0, 0);
    if (!(builtin->traits & LIT_HAS_EXPLICIT) && !strchr(builtin->arguments, LIT_ARG_ORDER))
        return;
    for (LitOrder order = 0; order < call->order; order++)
        if (order == LIT_RELAXED || call->order >= LIT_ACQ_REL)
            offer(lister, LIT_STEP_ORDER, n, (int)order, 0);
}

static void add_statements(GHashTable *statements, LitNode *code)
{
    for (; code; code = code->next) {
        g_hash_table_add(statements, code);
        add_statements(statements, lit_node_has_block(code) ? code->then : NULL);
        add_statements(statements, code->kind == LIT_NODE_IF ? code->otherwise : NULL);
    }
}

static void offer_for_thread(const Lister *lister, const LitThread *thread)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) operands = g_hash_table_new(NULL, NULL);
    add_statements(statements, thread->code);
    for (int n = 0; n < (int)nodes->len; n++) {
        LitNode *node = nodes->pdata[n];
        gboolean is_statement = g_hash_table_contains(statements, node);
        if (is_statement)
            offer_for_statement(lister, node, n);
        if (node->kind == LIT_NODE_CALL) {
            g_hash_table_add(operands, node->operand);
            offer_for_call(lister, node, n, is_statement);
        }
        if (is_statement && node->kind == LIT_NODE_OPERATOR)
            for (int c = 0; c < 2 && node->children[c]; c++)
                offer(lister, LIT_STEP_CHILD, n, c, size_of(node) - size_of(node->children[c]));
        if (!is_statement && node->kind != LIT_NODE_ADDRESS && node->kind != LIT_NODE_ASSIGN)
            offer_for_value(lister, node, n, g_hash_table_contains(operands, node));
    }
    for (int r = 0; r < thread->n_registers; r++)
        if (thread->registers[r].type != LIT_INT)
            offer(lister, LIT_STEP_REGISTER_TYPE, r, 0, 0);
}

static gboolean have_one_shape(const LitThread *a, const LitThread *b)
{
    g_autoptr(GPtrArray) of_a = lit_nodes(a->code);
    g_autoptr(GPtrArray) of_b = lit_nodes(b->code);
    gboolean agree = of_a->len == of_b->len && a->n_registers == b->n_registers;
    for (guint n = 0; agree && n < of_a->len; n++) {
        const LitNode *x = of_a->pdata[n];
        const LitNode *y = of_b->pdata[n];
        agree = x->kind == y->kind && x->builtin == y->builtin && !x->next == !y->next;
        for (int c = 0; c < 3; c++)
            agree &= !x->children[c] == !y->children[c];
    }
    return agree;
}

static void offer_for_threads(Lister *lister, const LitTest *test)
{
    LitThreads done = 0;
    for (int t = 0; t < test->n_threads; t++) {
        lister->threads = 0;
        for (int other = t; other < test->n_threads && !(done & LIT_THREAD(t)); other++)
            lister->threads |= have_one_shape(test->threads[t], test->threads[other]) ? LIT_THREAD(other) : 0;
        done |= lister->threads;
        gboolean is_alone = lister->threads == LIT_THREAD(t);
        if (lister->threads)
            offer_for_thread(lister, test->threads[t]);
        lister->threads = LIT_THREAD(t);
        /* Work-items that share their code are one kernel, which is the smaller test while they keep sharing it. */
        if (!is_alone && !test->is_direct)
            offer_for_thread(lister, test->threads[t]);
    }
    for (int t = test->n_threads - 1; t >= 0 && test->n_threads > 1; t--) {
        lister->threads = LIT_THREAD(t);
        offer(lister, LIT_STEP_THREAD, 0, 0, size_of_code(test->threads[t]->code) + 1);
    }
}

static int by_gain(gconstpointer a, gconstpointer b)
{
    const LitShrinkStep *x = a;
    const LitShrinkStep *y = b;
    return y->gain * __builtin_popcountll(y->threads) - x->gain * __builtin_popcountll(x->threads);
}

GArray *lit_shrink_steps(const LitTest *test, LitShrinkKind first, LitShrinkKind last)
{
    Lister lister = {.steps = g_array_new(FALSE, FALSE, sizeof(LitShrinkStep)), .first = first, .last = last};
    for (int o = 0; o < test->n_observed; o++)
        offer(&lister, LIT_STEP_OBSERVED, o, 0, 0);
    if (test->is_direct)
        offer(&lister, LIT_STEP_HARNESS, 0, 0, 0);
    if (test->n_stages > 1)
        offer(&lister, LIT_STEP_COMMANDS, 0, 0, 0);
    offer(&lister, LIT_STEP_SCOPES, 0, 0, 0);
    for (int l = 0; l < test->n_locations; l++)
        for (LitShrinkKind kind = LIT_STEP_LOCATION_TYPE; kind <= LIT_STEP_SCALAR; kind++)
            for (int is_space = 0; is_space <= (kind == LIT_STEP_POINTER); is_space++)
                offer(&lister, kind, l, is_space, 0);
    offer_for_threads(&lister, test);
    g_array_sort(lister.steps, by_gain);
    return lister.steps;
}

int lit_count_statements(const LitTest *test)
{
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    for (int t = 0; t < test->n_threads; t++)
        add_statements(statements, test->threads[t]->code);
    return (int)g_hash_table_size(statements);
}
