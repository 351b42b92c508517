/* Rewrites that put control flow around statements, or new statements between them. */
#include "rewrite/mutation.h"

static gboolean can_be_wrapped(const LitNode *node, gboolean is_in_loop)
{
    /* With other control flow around a barrier, the test would need a program of its own. */
    if (lit_node_does(node, LIT_BARRIER) ||
        (!is_in_loop && (node->kind == LIT_NODE_BREAK || node->kind == LIT_NODE_CONTINUE)))
        return FALSE;
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        for (const LitNode *child = node->children[c]; child; child = child->next)
            if (!can_be_wrapped(child, is_in_loop || lit_node_is_loop(node)))
                return FALSE;
    return TRUE;
}

static gboolean has_call(const LitMutation *m, const LitNode *node)
{
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        for (const LitNode *child = node->children[c]; child; child = child->next)
            if (has_call(m, child))
                return TRUE;
    return lit_is_worth_rewriting(m, node);
}

static gboolean is_site(const LitMutation *m, const LitNode *statement)
{
    return statement && can_be_wrapped(statement, FALSE) && has_call(m, statement);
}

/* Puts one statement, or a few in a row, in place of the pattern's $S. */
static gboolean wrap(LitMutation *m, const char *pattern)
{
    const LitNode *statement = NULL;
    int seen = 0;
    g_autoptr(GPtrArray) statements = lit_statements(m->thread);
    for (guint s = 0; s < statements->len; s++)
        if (is_site(m, statements->pdata[s]) && lit_mutation_roll(m, ++seen) == 0)
            statement = statements->pdata[s];
    if (!statement)
        return FALSE;
    LitSpan span = statement->spelling.statement;
    while (is_site(m, statement->next) && lit_mutation_roll(m, 3) == 0)
        statement = statement->next;
    span.to = statement->spelling.statement.to;
    return lit_splice(m, span, lit_expand(m, pattern, lit_source_of(m, span), span.from));
}

static const char *draw_fence(LitMutation *m, LitOrder order)
{
    unsigned flags = 1 + (unsigned)lit_mutation_roll(m, 3);
    return lit_mutation_text(m, "atomic_work_item_fence(%s, %s, %s);", lit_fence_flags_text(flags),
                             lit_orders[order].name,
                             lit_scopes[lit_mutation_roll(m, 3) ? LIT_DEVICE : LIT_WORK_GROUP].name);
}

static gboolean is_access(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return call->address && call->address->type != LIT_FLAG;
}

/* A stray store has a value that the test is unlikely to allow. */
static const char *draw_dead_statement(LitMutation *m)
{
    const LitNode *model = lit_draw_call(m, is_access);
    int kind = lit_mutation_roll(m, 6);
    if (!model || kind == 0)
        return draw_fence(m, (LitOrder)(LIT_ACQUIRE + lit_mutation_roll(m, LIT_ORDERS - LIT_ACQUIRE)));
    const char *address = lit_code_of(m, model->address);
    if (kind == 1)
        return lit_mutation_text(m, "%s;", lit_code_of(m, model));
    if (kind == 2 || !lit_node_is_atomic_access(model))
        return lit_mutation_text(m, "*%s = 77;", address);
    const char *modes =
        lit_mutation_text(m, "%s, %s", lit_orders[lit_mutation_roll(m, 2) ? LIT_RELAXED : LIT_SEQ_CST].name,
                          lit_scopes[model->scope].name);
    if (kind == 3)
        return lit_mutation_text(m, "while (atomic_load_explicit(%s, %s) != 77) { }", address, modes);
    return lit_mutation_text(m, "atomic_%s_explicit(%s, 77, %s);", kind == 4 ? "store" : "exchange", address, modes);
}

gboolean lit_add_dead_code(LitMutation *m)
{
    static const char *const around[][2] = {
        {"if ($F) { ", " } $S"},          {"$S if ($F) { ", " }"},
        {"if ($T) { $S } else { ", " }"}, {"if ($F) { ", " } else { $S }"},
        {"while ($F) { ", " } $S"},       {"$S int $i = 0; for (; $i < $0; $i += 1) { ", " }"},
    };
    const char *const *parts = LIT_DRAW_FROM(m, around);
    const char *first = draw_dead_statement(m);
    const char *second = lit_mutation_roll(m, 3) ? "" : draw_dead_statement(m);
    return wrap(m, lit_mutation_text(m, "%s%s %s%s", parts[0], first, second, parts[1]));
}

gboolean lit_add_branch(LitMutation *m)
{
    static const char *const patterns[] = {
        "if ($T) { $S }",
        "if ($F) { } else { $S }",
        "if ($T && $T) { $S }",
        "if ($F || $T) { $S }",
        "int $i = $T; if ($i) { $S } if (!$i) { $S }",
        "int $i = $1; if ($i == 0) { $S } else { if ($i == 1) { $S } }",
    };
    return wrap(m, LIT_DRAW_FROM(m, patterns));
}

gboolean lit_add_jump(LitMutation *m)
{
    static const char *const in_own_loop[] = {
        "do { if ($F) { break; } $S } while (0);",
        "do { if ($F) { continue; } $S } while ($F);",
        "int $i = 0; for (; $i < $1; $i += 1) { if ($F) { break; } $S }",
        "int $i = 0; for (; $i < $1; $i += 1) { $S if ($T) { continue; } $S }",
    };
    static const char *const outward[] = {"if ($F) { return; } $S", "$S if ($F) { return; }", "if ($F) { break; } $S",
                                          "if ($F) { continue; } $S"};
    /* A jump past a barrier changes the outline, and so costs a program. */
    if (lit_test_has_barriers(m->test) || lit_mutation_roll(m, 2))
        return wrap(m, LIT_DRAW_FROM(m, in_own_loop));
    return wrap(m, LIT_DRAW_FROM(m, outward));
}

gboolean lit_add_loop(LitMutation *m)
{
    static const char *const patterns[] = {
        "int $i = 0; for (; $i < $1; $i += 1) { $S }",
        "int $i = $1; while ($i > 0) { $S $i -= 1; }",
        "do { $S } while ($F);",
        "while (1) { $S if ($T) { break; } }",
        "int $i = 0; for (; $i < $3; $i += 1) { if ($i == $1) { $S } }",
        "int $i = 0; for (; $i < $2; $i += 1) { if ($i != $1) { continue; } $S }",
        "int $i = $2; do { if ($i == 2) { $S } $i -= 1; } while ($i > 0);",
        "int $i = 0; for (; $i < $1; $i += 1) { int $j = 0; for (; $j < $1; $j += 1) { $S } }",
        "int $i = 0; for (; $i < $2; $i += 1) { int $j = 0; while ($j < $i) { $S $j += 1; } }",
    };
    return wrap(m, LIT_DRAW_FROM(m, patterns));
}

gboolean lit_add_helper(LitMutation *m)
{
    static const char *const patterns[] = {"helper { $S }", "helper { $S }", "noinline helper { $S }",
                                           "noinline helper { helper { $S } }"};
    return wrap(m, LIT_DRAW_FROM(m, patterns));
}

/* On x86, only a seq_cst fence is an instruction, and it would hide what most tests ask. */
gboolean lit_add_fence(LitMutation *m)
{
    const char *fence =
        draw_fence(m, lit_mutation_roll(m, 10) ? (LitOrder)(LIT_ACQUIRE + lit_mutation_roll(m, 3)) : LIT_SEQ_CST);
    return wrap(m,
                lit_mutation_roll(m, 2) ? lit_mutation_text(m, "%s $S", fence) : lit_mutation_text(m, "$S %s", fence));
}

/* A barrier could part a wait from the store that ends it, or follow a return. */
static gboolean can_take_barriers(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (lit_node_is_loop(node) || node->kind == LIT_NODE_RETURN || lit_node_does(node, LIT_BARRIER))
            return FALSE;
    }
    return test->n_stages == 1 && !lit_test_hosts(test);
}

static LitPos draw_outermost_gap(LitMutation *m, const LitThread *thread)
{
    LitPos gap = thread->body.to;
    int seen = 1;
    for (const LitNode *node = thread->code; node; node = node->next)
        gap = lit_mutation_roll(m, ++seen) == 0 ? node->spelling.statement.from : gap;
    return gap;
}

/* Every thread gets the same, from a few fixed shapes, so that many mutants share a program. */
gboolean lit_add_barriers(LitMutation *m)
{
    static const char barrier[] = "barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);";
    if (!m->input || !can_take_barriers(m->test))
        return FALSE;
    const char *i = lit_fresh_name(m, 'b');
    const char *const shapes[] = {
        barrier,
        barrier,
        lit_mutation_text(m, "helper { %s }", barrier),
        lit_mutation_text(m, "if (*%s > 0) { %s }", m->input, barrier),
        lit_mutation_text(m, "int %s = 0; for (; %s < *%s; %s += 1) { %s }", i, i, m->input, i, barrier),
    };
    const char *shape = LIT_DRAW_FROM(m, shapes);
    for (int t = m->test->n_threads - 1; t >= 0; t--) {
        LitPos gap = draw_outermost_gap(m, m->test->threads[t]);
        lit_splice(m, (LitSpan){gap, gap}, shape);
    }
    return TRUE;
}
