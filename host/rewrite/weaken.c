/* Each control is a fresh parse of the test, changed in place, printed, and parsed again to validate it. */
#include "rewrite/weaken.h"

#include "syntax/parse/parse.h"
#include "syntax/print.h"

/* Replaces the statement at `*link`, and returns the link to the statement that follows. */
typedef LitNode **(*Rewrite)(LitTest *test, LitThread *thread, LitNode **link);

static void rewrite_code(LitTest *test, LitThread *thread, LitNode **link, Rewrite rewrite)
{
    while (*link) {
        LitNode *statement = *link;
        if (lit_node_has_block(statement))
            rewrite_code(test, thread, &statement->then, rewrite);
        if (statement->kind == LIT_NODE_IF)
            rewrite_code(test, thread, &statement->otherwise, rewrite);
        link = rewrite(test, thread, link);
    }
}

static LitNode **drop_fence(LitTest *test G_GNUC_UNUSED, LitThread *thread G_GNUC_UNUSED, LitNode **link)
{
    if (!lit_node_does(*link, LIT_FENCE) && !lit_node_does(*link, LIT_BARRIER))
        return &(*link)->next;
    *link = (*link)->next;
    return link;
}

/* Those of the first `n_threads` threads. */
static GPtrArray *accesses_of(const LitTest *test, int n_threads)
{
    GPtrArray *accesses = g_ptr_array_new();
    for (int t = 0; t < n_threads; t++) {
        g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[t]->code);
        for (guint n = 0; n < nodes->len; n++)
            if (lit_node_is_access(nodes->pdata[n]))
                g_ptr_array_add(accesses, nodes->pdata[n]);
    }
    return accesses;
}

static void call_relaxed(LitNode *call, const LitBuiltin *builtin)
{
    call->builtin = builtin;
    *call->runtime = '\0';
    call->order = call->failure_order = LIT_RELAXED;
    const char *modes = builtin->traits & LIT_IS_LEGACY ? "" : builtin->action == LIT_COMPARE_EXCHANGE ? "oOs" : "os";
    g_stpcpy(g_stpcpy(call->arguments, builtin->arguments), modes);
}

static LitTest *relaxed_copy(const LitTest *original, int n_threads)
{
    LitTest *test = lit_parse_text(original->source->path, original->source->text, NULL);
    g_autoptr(GPtrArray) accesses = accesses_of(test, n_threads);

    /* A plain access takes the scope of the location's atomics, so as not to race with them. */
    LitScope scopes[LIT_MAX_LOCATIONS];
    for (int l = 0; l < test->n_locations; l++)
        scopes[l] = MAX(LIT_WORK_GROUP, lit_threads_span(test, test->locations[l].accessors));
    for (guint a = 0; a < accesses->len; a++) {
        const LitNode *call = accesses->pdata[a];
        if (lit_node_is_atomic_access(call))
            scopes[call->address->index] = call->scope;
    }
    for (guint a = 0; a < accesses->len; a++) {
        LitNode *call = accesses->pdata[a];
        if (lit_node_is_atomic_access(call)) {
            call_relaxed(call, call->builtin);
        } else if (!lit_is_narrow(call->address->type)) {
            call->scope = scopes[call->address->index];
            call_relaxed(call, lit_builtin_find(call->operand ? "atomic_store" : "atomic_load"));
        }
    }
    for (int t = 0; t < n_threads; t++)
        rewrite_code(test, test->threads[t], &test->threads[t]->code, drop_fence);
    return test;
}

static LitTest *reparse(const LitTest *test)
{
    g_autofree char *text = lit_print_test(test);
    return lit_parse_text(test->source->path, text, NULL);
}

LitTest *lit_control_relaxed(const LitTest *test)
{
    g_autoptr(LitTest) copy = relaxed_copy(test, test->n_threads);
    return reparse(copy);
}

static LitNode *make(LitTest *test, LitNode fields)
{
    return lit_test_own(test, g_memdup2(&fields, sizeof fields));
}

static LitNode *make_operator(LitTest *test, LitOp op, LitNode *left, LitNode *right)
{
    return make(test, (LitNode){.kind = LIT_NODE_OPERATOR, .op = op, .left = left, .right = right});
}

static LitNode *make_assignment(LitTest *test, const LitNode *reg, LitNode *value)
{
    return make(test, (LitNode){.kind = LIT_NODE_ASSIGN, .type = reg->type, .index = reg->index, .left = value});
}

static LitNode *make_register(LitTest *test, LitThread *thread, LitType type)
{
    int reg = thread->n_registers++;
    thread->registers[reg] = (LitRegister){.name = lit_test_own(test, g_strdup_printf("old_%d", reg)), .type = type};
    return make(test, (LitNode){.kind = LIT_NODE_REGISTER, .type = type, .index = reg});
}

/* Makes the call a relaxed load, or a store if it has an operand. */
static void make_access(LitTest *test, LitNode *call, gboolean uses_1x)
{
    static const char *const functions[][2] = {
        {"atomic_load", "atomic_store"}, {"atomic_add", "atomic_xchg"}, {"atom_add", "atom_xchg"}};
    int kind = uses_1x ? lit_types[call->address->type].bytes / 4 : 0;
    call_relaxed(call, lit_builtin_find(functions[kind][call->operand != NULL]));
    if (!call->operand)
        call->operand = make(test, (LitNode){.kind = LIT_NODE_CONSTANT, .type = LIT_INT});
}

/* One half of `update`. A device may lack every atomic but those of OpenCL 1.x, so their halves stay among them. */
static LitNode *make_half(LitTest *test, const LitNode *update, LitNode *stored)
{
    LitNode *half = make(test, (LitNode){.kind = LIT_NODE_CALL,
                                         .type = update->address->type,
                                         .scope = update->scope,
                                         .address = update->address,
                                         .operand = stored});
    make_access(test, half, update->builtin->traits & LIT_IS_LEGACY && update->address->type != LIT_FLOAT);
    return half;
}

/* The statement that follows the load of `old`. */
static LitNode *make_write_back(LitTest *test, const LitNode *update, LitNode *old)
{
    LitOp op = update->builtin->op;
    LitNode *value = update->operand;
    if (!lit_node_does(update, LIT_MODIFY)) {
        LitNode *equal = make_operator(test, LIT_OP_EQUAL, old, update->expected);
        return make(test, (LitNode){.kind = LIT_NODE_IF, .condition = equal, .then = make_half(test, update, value)});
    }
    if (op == LIT_OP_MIN || op == LIT_OP_MAX) {
        LitNode *wins = make_operator(test, op == LIT_OP_MIN ? LIT_OP_LESS : LIT_OP_GREATER, value, old);
        value = make(test, (LitNode){.kind = LIT_NODE_CHOICE, .condition = wins, .then = value, .otherwise = old});
    } else if (op != LIT_OP_REPLACE) {
        value = make_operator(test, op, old, value);
    }
    return make_half(test, update, value);
}

static gboolean can_be_repeated(const LitNode *node)
{
    return !node || node->kind == LIT_NODE_CONSTANT || node->kind == LIT_NODE_REGISTER ||
           (lit_node_does(node, LIT_LOAD) && !node->address->element);
}

static LitNode **append(LitNode **end, LitNode *statement)
{
    *end = statement;
    return &statement->next;
}

static LitNode **split_update(LitTest *test, LitThread *thread, LitNode **link)
{
    LitNode *statement = *link;
    const LitNode *update = statement->kind == LIT_NODE_ASSIGN ? statement->left : statement;
    if (!lit_node_is_update(update) || !can_be_repeated(update->operand) || !can_be_repeated(update->expected) ||
        !can_be_repeated(update->address->element) || thread->n_registers == LIT_MAX_REGISTERS)
        return &statement->next;

    LitNode *old = make_register(test, thread, update->address->type);
    gboolean gives_success = lit_node_does(update, LIT_COMPARE_EXCHANGE);
    LitNode **end = append(link, make_assignment(test, old, make_half(test, update, NULL)));
    end = append(end, make_write_back(test, update, old));
    if (statement != update) {
        LitNode *result = gives_success ? make_operator(test, LIT_OP_EQUAL, old, update->expected) : old;
        end = append(end, make_assignment(test, statement, result));
    }
    if (gives_success)
        end = append(end, make_assignment(test, update->expected, old));
    *end = statement->next;
    return end;
}

/* An atomic_flag has no load. */
static void make_flags_integers(LitTest *test)
{
    g_autoptr(GPtrArray) accesses = accesses_of(test, test->n_threads);
    for (guint a = 0; a < accesses->len; a++) {
        LitNode *call = accesses->pdata[a];
        if (!(call->builtin->traits & LIT_ON_FLAG))
            continue;
        test->locations[call->address->index].type = call->address->type = LIT_INT;
        call_relaxed(call, lit_builtin_find(lit_node_does(call, LIT_STORE) ? "atomic_store" : "atomic_exchange"));
    }
}

LitTest *lit_control_split(const LitTest *test)
{
    g_autoptr(LitTest) copy = relaxed_copy(test, test->n_threads);
    make_flags_integers(copy);
    for (int t = 0; t < copy->n_threads; t++)
        rewrite_code(copy, copy->threads[t], &copy->threads[t]->code, split_update);
    return reparse(copy);
}

static LitNode **demote_update(LitTest *test, LitThread *thread G_GNUC_UNUSED, LitNode **link)
{
    LitNode *statement = *link;
    LitNode *update = statement->kind == LIT_NODE_ASSIGN ? statement->left : statement;
    if (!lit_node_is_update(update) || !can_be_repeated(update->expected))
        return &statement->next;
    gboolean stores = statement == update && lit_node_does(update, LIT_MODIFY) && update->builtin->op == LIT_OP_REPLACE;
    gboolean gives_success = lit_node_does(update, LIT_COMPARE_EXCHANGE) && statement != update;
    call_relaxed(update, lit_builtin_find(stores ? "atomic_store" : "atomic_load"));
    if (gives_success)
        statement->left = make_operator(test, LIT_OP_EQUAL, update, update->expected);
    return &statement->next;
}

LitTest *lit_control_demoted(const LitTest *test, int n_threads)
{
    g_autoptr(LitTest) copy = relaxed_copy(test, n_threads);
    make_flags_integers(copy);
    for (int t = 0; t < n_threads; t++)
        rewrite_code(copy, copy->threads[t], &copy->threads[t]->code, demote_update);
    return reparse(copy);
}

/* Around a narrow store to a constant element, loads the element beside it and stores that back. */
static LitNode **widen_store(LitTest *test, LitThread *thread, LitNode **link)
{
    LitNode *store = *link;
    if (store->builtin != &lit_plain_store || !lit_is_narrow(store->address->type))
        return &store->next;
    const LitNode *element = store->address->element;
    LitValue beside = (element ? element->value : 0) ^ 1;
    if ((element && element->kind != LIT_NODE_CONSTANT) || beside >= test->locations[store->address->index].length ||
        thread->n_registers == LIT_MAX_REGISTERS)
        return &store->next;

    LitNode *address = make(test, *store->address);
    address->element = make(test, (LitNode){.kind = LIT_NODE_CONSTANT, .type = LIT_INT, .value = beside});
    LitNode *old = make_register(test, thread, address->type);
    LitNode access = {.kind = LIT_NODE_CALL, .type = address->type, .builtin = &lit_plain_load, .address = address};
    LitNode *rest = store->next;
    LitNode **end = append(append(link, make_assignment(test, old, make(test, access))), store);
    access.builtin = &lit_plain_store;
    access.operand = old;
    access.next = rest;
    return append(end, make(test, access));
}

/* OpenCL has no narrow atomics, so each narrow element gets an int of its own. */
LitTest *lit_control_widened(const LitTest *test)
{
    g_autoptr(LitTest) copy = lit_parse_text(test->source->path, test->source->text, NULL);
    gboolean has_widened = FALSE;
    for (int t = 0; t < copy->n_threads; t++) {
        rewrite_code(copy, copy->threads[t], &copy->threads[t]->code, widen_store);
        has_widened |= copy->threads[t]->n_registers > test->threads[t]->n_registers;
    }
    g_autoptr(GPtrArray) accesses = accesses_of(copy, copy->n_threads);
    for (guint a = 0; a < accesses->len; a++) {
        LitNode *call = accesses->pdata[a];
        const LitLocation *location = &test->locations[call->address->index];
        if (!lit_is_narrow(location->type))
            continue;
        /* A load through a cast would need its sign changed. */
        if (lit_is_narrow(call->address->type) && call->address->type != location->type)
            return NULL;
        if (call->operand) {
            call->operand = make_operator(copy, LIT_OP_CONVERT, call->operand, NULL);
            call->operand->type = location->type;
        }
        copy->locations[call->address->index].type = call->address->type = LIT_INT;
        call->scope = MAX(LIT_WORK_GROUP, lit_threads_span(test, location->accessors));
        make_access(copy, call, FALSE);
    }
    return has_widened ? reparse(copy) : NULL;
}

/* The location of a statement that is one access, or -1. */
static int location_accessed(const LitNode *statement)
{
    const LitNode *call = statement->kind == LIT_NODE_ASSIGN ? statement->left : statement;
    return lit_node_is_access(call) ? call->address->index : -1;
}

LitTest *lit_control_swapped(const LitTest *test, int thread)
{
    g_autoptr(LitTest) copy = relaxed_copy(test, test->n_threads);
    for (LitNode **link = &copy->threads[thread]->code; *link && (*link)->next; link = &(*link)->next) {
        LitNode *first = *link;
        LitNode *second = first->next;
        if (location_accessed(first) >= 0 && location_accessed(first) == location_accessed(second)) {
            first->next = second->next;
            second->next = first;
            *link = second;
            return reparse(copy);
        }
    }
    return NULL;
}

LitTest *lit_control_reversed(const LitTest *test)
{
    g_autoptr(LitTest) copy = lit_parse_text(test->source->path, test->source->text, NULL);
    for (int t = 0; t < copy->n_threads; t++)
        copy->threads[t]->stage = copy->n_stages - 1 - copy->threads[t]->stage;
    return reparse(copy);
}

/* OpenCL 1.x can exchange a float, but read one only as an integer. */
static void make_legacy(LitTest *test, LitNode *call)
{
    if (call->operand || call->address->type != LIT_FLOAT) {
        make_access(test, call, TRUE);
        return;
    }
    LitNode *load = make(test, *call);
    load->type = load->address->type = LIT_INT;
    make_access(test, load, TRUE);
    *call = (LitNode){.kind = LIT_NODE_OPERATOR,
                      .op = LIT_OP_REINTERPRET,
                      .type = LIT_FLOAT,
                      .left = load,
                      .next = g_steal_pointer(&load->next)};
}

LitTest *lit_control_without_device_scope(const LitTest *control)
{
    g_autoptr(LitTest) copy = lit_parse_text(control->source->path, control->source->text, NULL);
    g_autoptr(GPtrArray) accesses = accesses_of(copy, copy->n_threads);
    /* In global memory, an atomic of OpenCL 1.x would race with one of work-group scope. */
    gboolean is_wide[LIT_MAX_LOCATIONS] = {0};
    for (guint a = 0; a < accesses->len; a++) {
        const LitNode *call = accesses->pdata[a];
        const LitLocation *location = &copy->locations[call->address->index];
        is_wide[call->address->index] |= lit_threads_span(copy, location->accessors) > LIT_WORK_GROUP ||
                                         (call->builtin->traits & LIT_IS_LEGACY && location->space == LIT_GLOBAL);
    }
    for (guint a = 0; a < accesses->len; a++) {
        LitNode *call = accesses->pdata[a];
        if (call->scope != LIT_DEVICE || call->builtin->traits & (LIT_IS_LEGACY | LIT_IS_PLAIN))
            continue;
        if (!is_wide[call->address->index])
            call->scope = LIT_WORK_GROUP;
        else if (lit_node_is_update(call) || lit_types[call->address->type].bytes < 4)
            return NULL;
        else
            make_legacy(copy, call);
    }
    return reparse(copy);
}
