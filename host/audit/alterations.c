#include "audit/alterations.h"

#include "text/text.h"

G_GNUC_PRINTF(4, 5) static void add(GArray *list, const LitPair *pair, LitAltered kind, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    LitAlteration alteration = {.kind = kind,
                                .thread = pair->thread,
                                .before = pair->before,
                                .after = pair->after,
                                .text = g_steal_pointer(&text)};
    alteration.cause = alteration.text;
    g_array_append_val(list, alteration);
}

/* Of the last one. A fault that strikes one built-in is likely to strike its kin. */
static void generalise(GArray *list, const char *cause)
{
    g_array_index(list, LitAlteration, list->len - 1).cause = cause;
}

static const char *noun(const LitNode *call)
{
    gboolean is_atomic = lit_node_is_atomic_access(call);
    switch (call->builtin->action) {
    case LIT_LOAD:
        return is_atomic ? "atomic load" : "plain load";
    case LIT_STORE:
        return is_atomic ? "atomic store" : "plain store";
    case LIT_FENCE:
        return "fence";
    case LIT_BARRIER:
        return call->builtin->scope == LIT_SUB_GROUP ? "sub-group barrier" : "barrier";
    default:
        return "read-modify-write";
    }
}

static gboolean is_weaker(LitOrder after, LitOrder before)
{
    return (before == LIT_SEQ_CST && after != LIT_SEQ_CST) || lit_order_acquires(after) < lit_order_acquires(before) ||
           lit_order_releases(after) < lit_order_releases(before);
}

static void compare_modes(GArray *list, const LitPair *pair)
{
    const LitNode *before = pair->before;
    const LitNode *after = pair->after;
    if (is_weaker(after->order, before->order))
        add(list, pair, LIT_ALTERED_ORDER, "order %s became %s", lit_orders[before->order].word,
            lit_orders[after->order].word);
    if (lit_builtin_compares(after->builtin) && is_weaker(after->failure_order, before->failure_order))
        add(list, pair, LIT_ALTERED_FAILURE_ORDER, "failure order %s became %s", lit_orders[before->failure_order].word,
            lit_orders[after->failure_order].word);
    if (after->scope < before->scope)
        add(list, pair, LIT_ALTERED_SCOPE, "scope %s became %s", lit_scopes[before->scope].word,
            lit_scopes[after->scope].word);
    if (before->flags & ~after->flags)
        add(list, pair, LIT_ALTERED_FLAGS, "%s lost %s", noun(before),
            lit_fence_flags_text(before->flags & ~after->flags));
}

static gboolean is_constant(const LitNode *node)
{
    return node && node->kind == LIT_NODE_CONSTANT;
}

/* An optimiser adds a negated constant for a subtraction, and exchanges one that decides the result. */
static void compare_operations(GArray *list, const LitPair *pair)
{
    const LitNode *before = pair->before;
    const LitNode *after = pair->after;
    LitOp op = before->builtin->op;
    LitOp new_op = after->builtin->op;
    LitType type = before->address->type;
    gboolean has_constants = is_constant(before->operand) && is_constant(after->operand);
    gboolean has_one_value =
        has_constants && lit_convert(before->operand->value, type) == lit_convert(after->operand->value, type);
    gboolean both_move =
        (op == LIT_OP_ADD || op == LIT_OP_SUBTRACT) && (new_op == LIT_OP_ADD || new_op == LIT_OP_SUBTRACT);
    if (after->builtin->traits & ~before->builtin->traits & LIT_IS_WEAK && lit_builtin_compares(before->builtin))
        add(list, pair, LIT_ALTERED_KIND, "a strong compare-exchange became a weak one");
    if (before->builtin->action != after->builtin->action)
        return;
    if (op != new_op && lit_node_does(before, LIT_MODIFY) && !(both_move && has_constants && !has_one_value))
        add(list, pair, LIT_ALTERED_OPERATION, "%s became %s", before->builtin->name, after->builtin->name);
    else if ((op == LIT_OP_MIN || op == LIT_OP_MAX) &&
             lit_types[type].is_signed != lit_types[after->address->type].is_signed)
        add(list, pair, LIT_ALTERED_OPERATION, "%s became %s", before->builtin->name,
            lit_types[type].is_signed ? "unsigned" : "signed");
    else if (op == new_op && has_constants && !has_one_value && before->operand->type == after->operand->type)
        add(list, pair, LIT_ALTERED_OPERATION, "the operand of %s %s changed",
            lit_node_is_atomic_access(before) && !lit_node_is_update(before) ? "an" : "a", noun(before));
}

/* Whether the nearest access to its location is the other half of a read-modify-write that was taken apart. */
static gboolean is_split(const GArray *pairs, guint index)
{
    const LitPair *pair = &g_array_index(pairs, LitPair, index);
    gboolean is_store = lit_node_does(pair->after, LIT_STORE);
    for (guint p = index; is_store ? p-- > 0 : ++p < pairs->len;) {
        const LitPair *other = &g_array_index(pairs, LitPair, p);
        if (other->thread != pair->thread || !other->after)
            return FALSE;
        if (other->after->address && other->after->address->index == pair->after->address->index)
            return (!other->before || other->is_copy) && lit_node_does(other->after, is_store ? LIT_LOAD : LIT_STORE);
    }
    return FALSE;
}

static void compare_update(GArray *list, const GArray *pairs, guint index)
{
    const LitPair *pair = &g_array_index(pairs, LitPair, index);
    const char *name = pair->before->builtin->name;
    gboolean is_load = lit_node_does(pair->after, LIT_LOAD);
    if (is_split(pairs, index)) {
        add(list, pair, LIT_ALTERED_ATOMICITY, "%s became a load and a store", name);
        generalise(list, "a read-modify-write became a load and a store");
    } else if (!lit_node_is_atomic_access(pair->after)) {
        add(list, pair, LIT_ALTERED_KIND, "%s became a %s", name, noun(pair->after));
        generalise(list,
                   is_load ? "a read-modify-write became a plain load" : "a read-modify-write became a plain store");
    } else {
        add(list, pair, LIT_ALTERED_KIND, "%s(%s) became a %s(%s)", name, lit_orders[pair->before->order].word,
            is_load ? "load" : "store", lit_orders[pair->after->order].word);
        generalise(list, is_load ? "a read-modify-write became a load" : "a read-modify-write became a store");
    }
}

static void compare(GArray *list, const GArray *pairs, guint index)
{
    const LitPair *pair = &g_array_index(pairs, LitPair, index);
    const LitNode *before = pair->before;
    const LitNode *after = pair->after;
    if (lit_node_is_update(before) && !lit_node_is_update(after)) {
        compare_update(list, pairs, index);
    } else if (lit_node_is_atomic_access(before) && !lit_node_is_atomic_access(after)) {
        add(list, pair, LIT_ALTERED_KIND, "an %s became a plain one", noun(before));
    } else if (lit_node_does(before, LIT_BARRIER) &&
               (!lit_node_does(after, LIT_BARRIER) || after->builtin->scope < before->builtin->scope)) {
        add(list, pair, LIT_ALTERED_KIND, "a %s became a %s", noun(before), noun(after));
    } else {
        if (!(before->builtin->traits & LIT_IS_PLAIN))
            compare_modes(list, pair);
        if (before->address)
            compare_operations(list, pair);
    }
}

static gboolean holds(LitNode *code, const LitNode *node)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(code);
    return g_ptr_array_find(nodes, node, NULL);
}

static gboolean are_alternatives(const LitThread *thread, const LitNode *first, const LitNode *second)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if ((node->kind == LIT_NODE_IF || node->kind == LIT_NODE_CHOICE) && holds(node->otherwise, second) &&
            holds(node->then, first))
            return TRUE;
    }
    return FALSE;
}

static gboolean must_stay_in_order(const LitNode *first, const LitNode *second)
{
    if (lit_order_acquires(first->order) && !lit_node_does(first, LIT_STORE))
        return TRUE;
    if (lit_order_releases(second->order) && !lit_node_does(second, LIT_LOAD))
        return TRUE;
    if (!first->address || !second->address)
        return lit_node_is_atomic_access(first) || lit_node_is_atomic_access(second);
    return first->address->index == second->address->index ||
           (first->order == LIT_SEQ_CST && second->order == LIT_SEQ_CST);
}

/* An optimiser moves much that nothing orders. */
static void find_swap(GArray *list, const LitTest *test, const GArray *pairs, const LitPair *moved)
{
    for (guint p = 0; p < pairs->len; p++) {
        const LitPair *other = &g_array_index(pairs, LitPair, p);
        if (other->thread != moved->thread || !other->before || !other->after || other->is_copy)
            continue;
        const LitPair *first = MAX(other, moved);
        const LitPair *second = MIN(other, moved);
        if (first->place < second->place && must_stay_in_order(first->before, second->before) &&
            !are_alternatives(test->threads[moved->thread], first->before, second->before)) {
            add(list, first, LIT_ALTERED_PLACE, "two accesses swapped");
            add(list, second, LIT_ALTERED_PLACE, "two accesses swapped");
            return;
        }
    }
}

static void alteration_clear(gpointer alteration)
{
    g_free(((LitAlteration *)alteration)->text);
}

GArray *lit_alterations_of(const LitAnalysis *original, const GArray *pairs)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(LitAlteration));
    g_array_set_clear_func(list, alteration_clear);
    for (guint p = 0; p < pairs->len; p++) {
        const LitPair *pair = &g_array_index(pairs, LitPair, p);
        const LitNode *before = pair->before;
        if (before && pair->is_moved)
            find_swap(list, original->test, pairs, pair);
        if (before && pair->after)
            compare(list, pairs, p);
        else if (before && lit_analysis_reaches(original, before))
            add(list, pair,
                !before->address                    ? LIT_ALTERED_FLAGS
                : lit_node_is_atomic_access(before) ? LIT_ALTERED_OPERATION
                                                    : LIT_ALTERED_OTHERWISE,
                "%s lost", noun(before));
        else if (!before && !lit_node_does(pair->after, LIT_FENCE))
            add(list, pair, LIT_ALTERED_OTHERWISE, "%s added", noun(pair->after));
    }
    return list;
}
