/* Rewrites of one call: its values, its modes, and the built-in that does its work. */
#include "rewrite/mutation.h"

#include "syntax/real.h"

#include <string.h>

static gboolean takes(const LitNode *call, LitArgument argument)
{
    return strchr(call->arguments, (int)argument) != NULL;
}

static gboolean is_integer(LitType type)
{
    return type > LIT_FLAG && !lit_is_real(type);
}

static gboolean replace(LitMutation *m, const LitNode *call, const LitNode *by)
{
    return lit_splice(m, call->spelling.whole, lit_code_of(m, by));
}

/* The statement that is only this call, or only assigns its result. NULL if there is none. */
static const LitNode *statement_of(const LitMutation *m, const LitNode *call)
{
    g_autoptr(GPtrArray) statements = lit_statements(m->thread);
    for (guint s = 0; s < statements->len; s++) {
        const LitNode *statement = statements->pdata[s];
        if (statement == call || (statement->kind == LIT_NODE_ASSIGN && statement->left == call))
            return statement;
    }
    return NULL;
}

static gboolean stands_alone(const LitMutation *m, const LitNode *call)
{
    return statement_of(m, call) != NULL;
}

static gboolean put_before(LitMutation *m, const LitNode *call, const char *code)
{
    LitPos start = statement_of(m, call)->spelling.statement.from;
    return lit_splice(m, (LitSpan){start, start}, code);
}

/* Private arithmetic. */

static const char *draw_identity(LitMutation *m, const LitNode *value)
{
    static const char *const patterns[] = {
        "($S) + $0",        "($S) ^ $0",
        "($S) * $1",        "($S) | $0",
        "($S) & ~$0",       "($S) << $0",
        "(($S) + $3) - $3", "(($S) ^ $2) ^ $2",
        "~(-($S)) + $1",    "$1 - (1 - ($S))",
        "$T ? ($S) : 77",   "$F ? 77 : ($S)",
        "(ulong)($S) + $0", "(($S) - INT_MAX) + INT_MAX",
    };
    const char *pattern = LIT_DRAW_FROM(m, patterns);
    return lit_mutation_text(m, "((%s)(%s))", lit_types[value->type].name,
                             lit_expand(m, pattern, lit_code_of(m, value), 0));
}

static gboolean has_integer_operand(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return takes(call, LIT_ARG_VALUE) && is_integer(call->operand->type);
}

static gboolean replace_operand(LitMutation *m, const LitNode *call, const char *text)
{
    LitNode operand = lit_verbatim(text);
    LitNode changed = *call;
    changed.operand = &operand;
    return replace(m, call, &changed);
}

gboolean lit_compute_operand(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, has_integer_operand);
    return call && replace_operand(m, call, draw_identity(m, call->operand));
}

static gboolean is_access(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return lit_node_is_access(call);
}

static gboolean replace_address(LitMutation *m, const LitNode *call, LitNode *address)
{
    LitNode changed = *call;
    changed.address = address;
    return replace(m, call, &changed);
}

gboolean lit_compute_index(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, is_access);
    if (!call)
        return FALSE;
    LitNode address = *call->address;
    LitNode zero = {.kind = LIT_NODE_CONSTANT, .type = LIT_INT};
    LitNode element = lit_verbatim(draw_identity(m, address.element ? address.element : &zero));
    address.element = &element;
    return replace_address(m, call, &address);
}

static gboolean gives_used_integer(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return is_integer(call->type) && !call->spelling.statement.to;
}

gboolean lit_compute_result(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, gives_used_integer);
    return call && lit_splice(m, call->spelling.whole, draw_identity(m, call));
}

static gboolean has_value_to_copy(const LitMutation *m, const LitNode *call)
{
    return (takes(call, LIT_ARG_VALUE) || call->type != LIT_VOID) && stands_alone(m, call);
}

gboolean lit_copy_through_register(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, has_value_to_copy);
    if (!call)
        return FALSE;
    const LitNode *value = takes(call, LIT_ARG_VALUE) ? call->operand : call;
    const char *name = lit_fresh_name(m, 't');
    if (value == call)
        lit_splice(m, call->spelling.whole, name);
    else
        replace_operand(m, call, name);
    return put_before(m, call,
                      lit_mutation_text(m, "%s %s = %s; ", lit_types[value->type].name, name, lit_code_of(m, value)));
}

/* Modes. */

static gboolean has_explicit_form(const LitNode *call)
{
    return (call->builtin->traits & LIT_HAS_EXPLICIT) != 0;
}

/* The call as another built-in, or the same one, with every mode written out. */
static LitNode spelled_out(const LitNode *call, const char *name)
{
    LitNode full = *call;
    full.builtin = lit_builtin_find(name);
    g_stpcpy(g_stpcpy(full.arguments, full.builtin->arguments), lit_builtin_compares(full.builtin) ? "oOs" : "os");
    return full;
}

/* Only loads and updates become seq_cst often: on x86 that changes no instruction. */
static LitOrder draw_stronger_order(LitMutation *m, const LitNode *call)
{
    gboolean loads = lit_node_does(call, LIT_LOAD);
    gboolean stores = lit_node_does(call, LIT_STORE);
    if (lit_mutation_roll(m, stores || !call->address ? 10 : 3) == 0 || call->order == LIT_SEQ_CST)
        return LIT_SEQ_CST;
    return loads ? LIT_ACQUIRE : stores ? LIT_RELEASE : LIT_ACQ_REL;
}

static gboolean names_order(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return takes(call, LIT_ARG_ORDER);
}

gboolean lit_strengthen_order(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, names_order);
    if (!call)
        return FALSE;
    LitNode stronger = *call;
    stronger.order = draw_stronger_order(m, call);
    return stronger.order != call->order && replace(m, call, &stronger);
}

gboolean lit_copy_into_arms(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, stands_alone);
    if (!call)
        return FALSE;
    LitSpan span = statement_of(m, call)->spelling.statement;
    LitNode other = *call;
    if (takes(call, LIT_ARG_ORDER) && lit_mutation_roll(m, 2))
        other.order = draw_stronger_order(m, call);
    const char *arms[] = {lit_source_of(m, span),
                          lit_mutation_text(m, "%s%s;",
                                            lit_source_of(m, (LitSpan){span.from, call->spelling.whole.from}),
                                            lit_code_of(m, &other))};
    int first = lit_mutation_roll(m, 2);
    const char *condition = lit_expand(m, lit_mutation_roll(m, 2) ? "$T" : "$F", NULL, span.from);
    return lit_splice(m, span,
                      lit_mutation_text(m, "if (%s) { %s } else { %s }", condition, arms[first], arms[!first]));
}

/* Before OpenCL 3.1 scopes must be equal to match, so every use of one widens, or none. */
static gboolean widen_scope(LitMutation *m, LitScope scope)
{
    const LitThread *own = m->thread;
    gboolean can_widen = scope < LIT_ALL_DEVICES;
    for (int t = m->test->n_threads - 1; t >= 0 && can_widen; t--) {
        m->thread = m->test->threads[t];
        g_autoptr(GPtrArray) nodes = lit_nodes(m->thread->code);
        LitPos edited = m->thread->body.to;
        for (guint n = nodes->len; n-- > 0 && can_widen;) {
            const LitNode *call = nodes->pdata[n];
            if (call->kind != LIT_NODE_CALL || call->scope != scope)
                continue;
            can_widen = (has_explicit_form(call) || (lit_node_does(call, LIT_FENCE) && takes(call, LIT_ARG_SCOPE))) &&
                        call->spelling.whole.to <= edited;
            if (!can_widen)
                break;
            LitNode wider = has_explicit_form(call) ? spelled_out(call, call->builtin->name) : *call;
            wider.scope = scope + 1;
            replace(m, call, &wider);
            edited = call->spelling.whole.from;
        }
    }
    m->thread = own;
    return can_widen;
}

static gboolean has_modes(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return has_explicit_form(call) || lit_node_does(call, LIT_FENCE);
}

gboolean lit_widen_modes(LitMutation *m)
{
    static const unsigned both_flags = (1U << LIT_SPACES) - 1;
    const LitNode *call = lit_draw_call(m, has_modes);
    if (!call || !takes(call, LIT_ARG_FLAGS) || call->flags == both_flags)
        return call && widen_scope(m, call->scope);
    LitNode wider = *call;
    wider.flags = both_flags;
    return replace(m, call, &wider);
}

gboolean lit_hide_mode(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, has_modes);
    if (!call)
        return FALSE;
    LitNode hidden = has_explicit_form(call) ? spelled_out(call, call->builtin->name) : *call;
    const char *modes = hidden.arguments + strcspn(hidden.arguments, "fo");
    char mode = modes[lit_mutation_roll(m, (int)strlen(modes))];
    if (strchr(hidden.runtime, mode))
        return FALSE;
    hidden.runtime[strlen(hidden.runtime)] = mode;
    return replace(m, call, &hidden);
}

gboolean lit_cast_address(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, is_access);
    if (!call)
        return FALSE;
    LitNode address = *call->address;
    gboolean *qualifier = lit_mutation_roll(m, 2) ? &address.is_volatile : &address.is_generic;
    *qualifier = !*qualifier;
    return replace_address(m, call, &address);
}

/* Other built-ins. */

static gboolean has_fixed_address(const LitNode *call)
{
    return !call->address->element || call->address->element->kind == LIT_NODE_CONSTANT;
}

/* A new access of this scope then races with nothing. */
static gboolean is_freely_atomic(const LitMutation *m, const LitNode *call)
{
    if (!has_explicit_form(call) || call->address->type == LIT_FLAG || !has_fixed_address(call))
        return FALSE;
    int location = call->address->index;
    g_autoptr(GPtrArray) nodes = lit_test_nodes(m->test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (lit_node_plain_locations(node) >> location & 1 ||
            (lit_node_is_access(node) && node->address->index == location && node->scope != call->scope))
            return FALSE;
    }
    return call->scope >= lit_threads_span(m->test, m->test->locations[location].accessors) && stands_alone(m, call);
}

static gboolean is_free_integer(const LitMutation *m, const LitNode *call)
{
    return is_freely_atomic(m, call) && is_integer(call->address->type);
}

/* A seq_cst load may do more with a weaker copy of a seq_cst store than with the store itself. */
static LitOrder order_of_rewriting(const LitMutation *m, const LitNode *call, LitOrder least)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(m->test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (lit_node_is_access(node) && node->address->index == call->address->index && node->order == LIT_SEQ_CST)
            return LIT_SEQ_CST;
    }
    return least;
}

gboolean lit_add_load(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, is_freely_atomic);
    if (!call)
        return FALSE;
    LitNode load = spelled_out(call, "atomic_load");
    load.order = lit_mutation_roll(m, 2) ? LIT_RELAXED : LIT_ACQUIRE;
    return put_before(m, call, lit_mutation_text(m, "%s; ", lit_code_of(m, &load)));
}

static const char *draw_idle_update(LitMutation *m, const LitNode *call, LitOrder least)
{
    static const char *const names[] = {"atomic_fetch_add", "atomic_fetch_sub", "atomic_fetch_xor"};
    LitNode update = spelled_out(call, LIT_DRAW_FROM(m, names));
    LitNode zero = lit_verbatim(lit_expand(m, "$0", NULL, 0));
    update.operand = &zero;
    update.order = order_of_rewriting(m, call, least);
    return lit_code_of(m, &update);
}

gboolean lit_add_update(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, is_free_integer);
    return call && put_before(m, call, lit_mutation_text(m, "%s; ", draw_idle_update(m, call, LIT_RELAXED)));
}

static gboolean is_atomic_store(const LitMutation *m G_GNUC_UNUSED, const LitNode *call)
{
    return call->builtin == lit_builtin_find("atomic_store");
}

gboolean lit_store_by_exchange(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, is_atomic_store);
    if (!call)
        return FALSE;
    LitNode exchange = *call;
    exchange.builtin = lit_builtin_find("atomic_exchange");
    return replace(m, call, &exchange);
}

static gboolean is_free_load(const LitMutation *m, const LitNode *call)
{
    return lit_node_does(call, LIT_LOAD) && is_free_integer(m, call);
}

gboolean lit_load_by_update(LitMutation *m)
{
    const LitNode *call = lit_draw_call(m, is_free_load);
    if (!call || lit_mutation_roll(m, 2))
        return call && lit_splice(m, call->spelling.whole, draw_idle_update(m, call, call->order));
    const char *name = lit_fresh_name(m, 't');
    const char *guess = lit_mutation_text(m, "%d", lit_mutation_roll(m, 3));
    LitNode expected = lit_verbatim(lit_mutation_text(m, "&%s", name));
    LitNode desired = lit_verbatim(guess);
    LitNode update =
        spelled_out(call, lit_mutation_roll(m, 2) ? "atomic_compare_exchange_strong" : "atomic_compare_exchange_weak");
    update.expected = &expected;
    update.operand = &desired;
    update.failure_order = call->order;
    update.order = order_of_rewriting(m, call, call->order);
    lit_splice(m, call->spelling.whole, name);
    return put_before(
        m, call,
        lit_mutation_text(m, "%s %s = %s; %s; ", lit_types[call->type].name, name, guess, lit_code_of(m, &update)));
}
