/* Calls of built-ins: their arguments, and which orders and scopes each may take. */
#include "syntax/parse/grammar.h"
#include "syntax/parse/remedies.h"
#include "syntax/real.h"

#include <string.h>

static const char explicit_suffix[] = "_explicit";

static LitOrder parse_order(LitParser *p)
{
    for (LitOrder order = 0; order < LIT_ORDERS; order++)
        if (lit_lex_accept(&p->lex, lit_orders[order].name))
            return order;
    if (lit_lex_at(&p->lex, "memory_order_consume"))
        lit_lex_fail(&p->lex, p->lex.token.pos, "OpenCL has no memory_order_consume; write memory_order_acquire");
    lit_lex_fail_expected(&p->lex, "memory_order_relaxed, _acquire, _release, _acq_rel or _seq_cst");
    return LIT_RELAXED;
}

/* A driver may compile a wrong order silently as another one, so it must not get that far. */
static LitOrder parse_legal_order(LitParser *p, const char *subject, gboolean reads, gboolean writes)
{
    LitPos pos = p->lex.token.pos;
    LitOrder order = parse_order(p);
    if (order != LIT_SEQ_CST && ((lit_order_acquires(order) && !reads) || (lit_order_releases(order) && !writes)))
        lit_lex_fail(&p->lex, pos, "%s cannot have the order %s", subject, lit_orders[order].name);
    return order;
}

static LitOrder parse_failure_order(LitParser *p, LitOrder success)
{
    LitPos pos = p->lex.token.pos;
    LitOrder failure = parse_legal_order(p, "a failed compare-exchange", TRUE, FALSE);
    if (failure > success && !p->lex.source->is_lifted)
        lit_lex_fail(&p->lex, pos, "the failure order %s is stronger than the success order %s",
                     lit_orders[failure].name, lit_orders[success].name);
    return failure;
}

static LitScope parse_scope(LitParser *p)
{
    if (lit_lex_at(&p->lex, lit_scopes[LIT_WORK_ITEM].name))
        lit_lex_fail(&p->lex, p->lex.token.pos,
                     "memory_scope_work_item is only for image fences; an atomic access or a memory fence needs "
                     "a wider scope");
    for (LitScope scope = 0; scope < LIT_SCOPES; scope++)
        if (lit_lex_accept(&p->lex, lit_scopes[scope].name))
            return scope;
    if (!lit_lex_accept(&p->lex, "memory_scope_all_devices"))
        lit_lex_fail_expected(&p->lex, "memory_scope_sub_group, _work_group, _device or _all_svm_devices");
    return LIT_ALL_DEVICES;
}

/* flags = flag ("|" flag)*, where flag = "CLK_GLOBAL_MEM_FENCE" | "CLK_LOCAL_MEM_FENCE" | "0" | "(" flags ")" */
static unsigned parse_flags(LitParser *p)
{
    unsigned flags = 0;
    lit_descend(p);
    do {
        if (lit_lex_accept(&p->lex, lit_spaces[LIT_GLOBAL].fence_flag)) {
            flags |= 1U << LIT_GLOBAL;
        } else if (lit_lex_accept(&p->lex, lit_spaces[LIT_LOCAL].fence_flag)) {
            flags |= 1U << LIT_LOCAL;
        } else if (lit_lex_accept(&p->lex, "(")) {
            flags |= parse_flags(p);
            lit_lex_expect(&p->lex, ")");
        } else if (!lit_lex_accept(&p->lex, "0")) {
            lit_lex_fail_expected(&p->lex, "CLK_GLOBAL_MEM_FENCE or CLK_LOCAL_MEM_FENCE");
        }
    } while (lit_lex_accept(&p->lex, "|"));
    if (lit_lex_at(&p->lex, "+") || lit_lex_at(&p->lex, "||") || lit_lex_at(&p->lex, "&"))
        lit_lex_fail_expected(&p->lex, "'|' between flags");
    lit_ascend(p);
    return flags;
}

/* To the model it is the access that is atomic or not. To a compiler it is the pointer. */
static void match_pointer(LitParser *p, const LitNode *address, const char *user, gboolean takes_atomic)
{
    if (p->lex.error || address->is_atomic == takes_atomic)
        return;
    lit_note_liberty(p, address->pos, "%s needs a pointer to %s, and '%s' points to %s", user,
                     lit_type_name(address->type, takes_atomic), p->test->locations[address->index].name,
                     lit_type_name(address->type, address->is_atomic));
}

/* expected = "&" register | address */
static LitNode *parse_expected(LitParser *p, const LitNode *address)
{
    LitNode *expected = NULL;
    gboolean takes_address = lit_lex_accept(&p->lex, "&");
    g_autofree char *name = lit_lex_text(&p->lex);
    if (p->lex.token.kind == LIT_TOKEN_NUMBER)
        lit_lex_fail(&p->lex, p->lex.token.pos,
                     "the expected value is passed by address; put it in a register and write '&register'");
    if (lit_find_register(p->thread, name) < 0) {
        if (takes_address)
            lit_lex_from(&p->lex, p->lex.previous_end - 1);
        expected = lit_parse_address(p);
    } else {
        expected = lit_parse_value(p);
        if (!takes_address || expected->kind != LIT_NODE_REGISTER)
            lit_lex_fail(&p->lex, expected->pos, "the expected value is passed by address; write '&%s'", name);
    }
    if (expected->type != address->type)
        lit_lex_fail(&p->lex, expected->pos, "the expected value must have the type of the location, %s",
                     lit_types[address->type].name);
    if (expected->kind == LIT_NODE_ADDRESS &&
        lit_is_real(expected->type) != lit_is_real(p->test->locations[expected->index].type))
        lit_lex_fail(&p->lex, expected->pos,
                     "this cast breaks C's aliasing rule; keep the expected value in a register");
    if (expected->kind == LIT_NODE_ADDRESS)
        match_pointer(p, expected, "the expected value", FALSE);
    return expected;
}

static void parse_argument(LitParser *p, LitNode *call, int index)
{
    LitAction action = call->builtin->action;
    LitPos start = p->lex.token.pos;
    LitArgument argument = (LitArgument)call->arguments[index];
    gboolean is_runtime = lit_argument_is_mode(argument) && lit_lex_accept(&p->lex, "runtime");
    if (is_runtime) {
        lit_lex_expect(&p->lex, "(");
        call->runtime[strlen(call->runtime)] = (char)argument;
    }
    switch (argument) {
    case LIT_ARG_ADDRESS:
        if (lit_lex_at(&p->lex, "*"))
            lit_lex_fail(&p->lex, start, "an atomic function takes the address; remove the '*'");
        call->address = lit_parse_address(p);
        break;
    case LIT_ARG_VALUE:
        call->operand = lit_parse_value(p);
        break;
    case LIT_ARG_EXPECTED:
        call->expected = parse_expected(p, call->address);
        break;
    case LIT_ARG_COMPARAND:
        call->expected = lit_parse_value(p);
        break;
    case LIT_ARG_FLAGS:
        call->flags = parse_flags(p);
        break;
    case LIT_ARG_ORDER:
        call->order =
            parse_legal_order(p, action == LIT_LOAD ? "a load" : "a store", action != LIT_STORE, action != LIT_LOAD);
        break;
    case LIT_ARG_FAILURE_ORDER:
        call->failure_order = parse_failure_order(p, call->order);
        break;
    case LIT_ARG_SCOPE:
        call->scope = parse_scope(p);
        break;
    }
    if (is_runtime)
        lit_lex_expect(&p->lex, ")");
    call->spelling.arguments[index] = (LitSpan){start, p->lex.previous_end};
}

static void parse_arguments(LitParser *p, LitNode *call, const char *name, gboolean is_explicit)
{
    const LitBuiltin *builtin = call->builtin;
    char *end = g_stpcpy(call->arguments, builtin->arguments);
    if (is_explicit)
        end = g_stpcpy(end, builtin->action == LIT_COMPARE_EXCHANGE ? "oO" : "o");
    int required = (int)(end - call->arguments);
    gboolean may_take_scope = is_explicit || builtin->traits & LIT_MAY_TAKE_SCOPE;

    lit_lex_expect(&p->lex, "(");
    for (int i = 0; i < required; i++) {
        if (lit_lex_at(&p->lex, ")"))
            lit_lex_fail(&p->lex, p->lex.token.pos, "too few arguments: '%s' needs %d", name, required);
        if (i)
            lit_lex_expect(&p->lex, ",");
        parse_argument(p, call, i);
    }
    if (may_take_scope && lit_lex_accept(&p->lex, ",")) {
        *end = LIT_ARG_SCOPE;
        parse_argument(p, call, required);
    }
    if (lit_lex_at(&p->lex, ","))
        lit_lex_fail(&p->lex, p->lex.token.pos, "too many arguments for '%s'%s", name,
                     builtin->traits & LIT_HAS_EXPLICIT && !is_explicit ? "; its _explicit form takes an order" : "");
    lit_lex_expect(&p->lex, ")");
}

static LitNode *finish_access(LitParser *p, LitNode *call)
{
    const LitBuiltin *builtin = call->builtin;
    LitType type = call->address->type;
    if ((type == LIT_FLAG) != ((builtin->traits & LIT_ON_FLAG) != 0))
        lit_lex_fail(&p->lex, call->address->pos,
                     "atomic_flag_test_and_set and atomic_flag_clear work on an atomic_flag, and nothing else does");
    if (builtin->traits & LIT_IS_LEGACY && (type == LIT_LONG || type == LIT_ULONG) &&
        g_str_has_prefix(builtin->name, "atomic_"))
        lit_lex_fail(&p->lex, call->pos, "'%s' works on 32 bits; write 'atom_%s'", builtin->name,
                     builtin->name + strlen("atomic_"));
    if (lit_is_narrow(type) && !lit_builtin_takes(builtin, type))
        lit_lex_fail(&p->lex, call->pos, "OpenCL has no '%s' for the type %s; access it plainly, or make it an int",
                     builtin->name, lit_types[type].name);
    if (!lit_builtin_takes(builtin, type))
        lit_lex_fail(&p->lex, call->pos, "there is no '%s' for the type %s", builtin->name, lit_types[type].name);
    if (builtin->traits & LIT_IS_LEGACY && call->address->is_generic)
        lit_lex_fail(&p->lex, call->address->pos, "'%s' takes a global or local pointer, not a generic one",
                     builtin->name);
    gboolean is_dereference = lit_node_is_dereference(call);
    match_pointer(p, call->address, is_dereference ? "a plain access" : builtin->name,
                  !is_dereference && !(builtin->traits & LIT_IS_LEGACY));
    if (builtin->action != LIT_LOAD)
        call->operand = call->operand ? lit_coerce(p, call->operand, type)
                                      : lit_make_constant(p, call->pos, builtin->implied_value, LIT_INT);
    if (builtin->action == LIT_COMPARE_SWAP)
        call->expected = lit_coerce(p, call->expected, type);

    if (builtin->action == LIT_STORE)
        call->type = LIT_VOID;
    else
        call->type = builtin->action == LIT_COMPARE_EXCHANGE || type == LIT_FLAG ? LIT_BOOL : type;
    return lit_finish_node(p, call);
}

static LitNode *new_call(LitParser *p, LitPos pos, const LitBuiltin *builtin)
{
    LitNode *call = lit_node_new(p->test, LIT_NODE_CALL, LIT_VOID, pos);
    call->builtin = builtin;
    call->order = builtin->order;
    call->failure_order = builtin->action == LIT_COMPARE_EXCHANGE ? builtin->order : LIT_RELAXED;
    call->scope = builtin->scope;
    call->flags = 1U << LIT_GLOBAL;
    return call;
}

LitNode *lit_make_plain_access(LitParser *p, LitPos pos, LitNode *address, LitNode *stored)
{
    LitNode *call = new_call(p, pos, stored ? &lit_plain_store : &lit_plain_load);
    g_strlcpy(call->arguments, call->builtin->arguments, sizeof call->arguments);
    call->address = address;
    call->operand = stored;
    call->spelling.whole = call->spelling.arguments[0] = (LitSpan){pos, p->lex.previous_end};
    return finish_access(p, call);
}

static void parse_values(LitParser *p, const char *name, LitNode **values, int count)
{
    lit_lex_expect(&p->lex, "(");
    for (int i = 0; i < count; i++) {
        if (lit_lex_at(&p->lex, ")"))
            lit_lex_fail(&p->lex, p->lex.token.pos, "too few arguments: '%s' needs %d", name, count);
        if (i)
            lit_lex_expect(&p->lex, ",");
        values[i] = lit_parse_value(p);
    }
    if (lit_lex_at(&p->lex, ","))
        lit_lex_fail(&p->lex, p->lex.token.pos, "too many arguments for '%s'", name);
    lit_lex_expect(&p->lex, ")");
}

/* The functions that touch no memory are operators. Returns NULL if `name` is none of them. */
static LitNode *parse_arithmetic(LitParser *p, LitPos pos, const char *name)
{
    LitNode *values[2];
    for (LitOp op = LIT_OP_MIN; op <= LIT_OP_MAX; op++) {
        if (strcmp(name, lit_ops[op].name) == 0) {
            parse_values(p, name, values, 2);
            return lit_make_extremum(p, pos, op, values[0], values[1]);
        }
    }
    for (LitType type = LIT_CHAR; type < LIT_TYPES && g_str_has_prefix(name, "as_"); type++) {
        if (strcmp(name + strlen("as_"), lit_types[type].name) == 0) {
            parse_values(p, name, values, 1);
            return lit_make_reinterpretation(p, pos, values[0], type);
        }
    }
    return NULL;
}

/* call = name "(" arguments ")" */
LitNode *lit_parse_call(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    const char *name = lit_parse_name(p, "an expression");
    LitNode *arithmetic = parse_arithmetic(p, pos, name);
    if (arithmetic)
        return arithmetic;
    gboolean is_explicit = g_str_has_suffix(name, explicit_suffix);
    g_autofree char *stem = g_strndup(name, strlen(name) - (is_explicit ? strlen(explicit_suffix) : 0));
    const LitBuiltin *builtin = lit_builtin_find(stem);
    if (!builtin || (is_explicit && !(builtin->traits & LIT_HAS_EXPLICIT))) {
        lit_lex_fail(&p->lex, pos, "'%s' is not supported; %s", name, p->lex.error ? "" : lit_remedy_for_call(name));
        return lit_make_constant(p, pos, 0, LIT_INT);
    }
    if (builtin->traits & LIT_IS_FOREIGN)
        lit_note_liberty(p, pos, "there is no '%s'; write atomic_work_item_fence", name);
    LitNode *call = new_call(p, pos, builtin);
    parse_arguments(p, call, name, is_explicit);
    call->spelling.whole = (LitSpan){pos, p->lex.previous_end};
    return call->address ? finish_access(p, call) : call;
}
