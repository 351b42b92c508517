/* Expressions, with C's precedence and types. Pointers exist only as the address of an access. */
#include "syntax/parse/grammar.h"
#include "syntax/real.h"

static LitNode *parse_unary(LitParser *p);
static LitNode *parse_binary(LitParser *p, int lowest_precedence);

/* Where an update starts, and its operator and its value; the last is 0 for "++" and "--". */
typedef struct {
    LitPos start, sign, value;
} UpdatePos;

static LitNode *make_update(LitParser *p, UpdatePos pos, LitNode *target, LitNode *value)
{
    if (target->kind == LIT_NODE_REGISTER)
        return lit_make_assignment(p, target->pos, target->index, value);
    if (target->builtin != &lit_plain_load) {
        lit_lex_fail(&p->lex, pos.sign, "only a register or '*location' can be assigned to");
        return target;
    }
    LitNode *store = lit_make_plain_access(p, target->pos, target->address, value);
    store->spelling.whole.from = pos.start;
    store->spelling.arguments[0] = target->spelling.whole;
    store->spelling.arguments[1] = (LitSpan){pos.value, pos.value ? p->lex.previous_end : 0};
    return store;
}

static gboolean has_effects(const LitNode *node)
{
    return node && (node->kind == LIT_NODE_CALL || node->kind == LIT_NODE_ASSIGN || has_effects(node->children[0]) ||
                    has_effects(node->children[1]) || has_effects(node->children[2]));
}

/* `a op= b` becomes `a = a op b`, which evaluates an index twice. */
static LitNode *make_compound_update(LitParser *p, UpdatePos pos, LitOp op, LitNode *target, LitNode *operand)
{
    const LitNode *element = target->builtin == &lit_plain_load ? target->address->element : NULL;
    if (element && has_effects(element))
        lit_lex_fail(&p->lex, element->pos, "put this index in a register first");
    LitNode *update = make_update(p, pos, target, lit_make_operator(p, pos.sign, op, target, operand));
    if (update->builtin == &lit_plain_store) {
        update->spelling.update = op;
        update->spelling.partner = target;
        target->spelling.partner = update;
    }
    return update;
}

static void fail_unknown_name(LitParser *p, LitPos pos, const char *name)
{
    if (lit_find_parameter(p->test, p->thread, name))
        lit_lex_fail(&p->lex, pos, "'%s' is a pointer; write '*%s' or use an atomic function on it", name, name);
    else if (lit_find_location(p->test, name) >= 0)
        lit_lex_fail(&p->lex, pos, "'%s' is not a parameter of this thread", name);
    lit_lex_fail_unsupported(&p->lex, pos, name, NULL);
    if (p->lex.token.kind == LIT_TOKEN_WORD)
        lit_lex_fail(&p->lex, pos, "'%s' is no known type; write one such as int, uint, long or float", name);
    lit_lex_fail(&p->lex, pos, "'%s' is not declared; declare it as a register or parameter, or write its value", name);
}

static void add_offset(LitParser *p, LitNode *address, LitOp op, LitNode *offset)
{
    if (lit_is_real(offset->type))
        lit_lex_fail(&p->lex, offset->pos, "an index must be an integer");
    if (address->element)
        address->element = lit_make_operator(p, offset->pos, op, address->element, offset);
    else
        address->element = op == LIT_OP_ADD ? offset : lit_make_operator(p, offset->pos, LIT_OP_NEGATE, offset, NULL);
    lit_finish_node(p, address);
}

static LitNode *parse_location(LitParser *p)
{
    LitNode *address = lit_node_new(p->test, LIT_NODE_ADDRESS, LIT_INT, p->lex.token.pos);
    const char *name = lit_parse_name(p, "a location");
    const LitParameter *parameter = lit_find_parameter(p->test, p->thread, name);
    if (!parameter) {
        lit_lex_fail(&p->lex, address->pos,
                     lit_find_register(p->thread, name) >= 0
                         ? "'%s' is a register, not a location; a compare-exchange takes its address with a bare '&'"
                         : "'%s' is not a parameter of this thread",
                     name);
        return address;
    }
    LitLocation *location = &p->test->locations[parameter->location];
    location->accessors |= LIT_THREAD(p->test->n_threads - 1);
    address->index = parameter->location;
    address->type = location->type;
    address->is_atomic = parameter->is_atomic;
    address->is_volatile = parameter->is_volatile;
    address->is_generic = parameter->is_generic;
    return address;
}

/* subscript = "[" expression "]" */
static LitNode *parse_subscript(LitParser *p, LitNode *address)
{
    lit_lex_expect(&p->lex, "[");
    add_offset(p, address, LIT_OP_ADD, lit_parse_value(p));
    lit_lex_expect(&p->lex, "]");
    return address;
}

static void cast_pointer(LitParser *p, LitPos pos, LitNode *address, LitSpecifiers cast)
{
    const LitLocation *location = &p->test->locations[address->index];
    if (cast.has_space && cast.space != location->space)
        lit_lex_fail(&p->lex, pos, "'%s' is in %s memory", location->name, lit_spaces[location->space].name);
    if (cast.type != location->type && MIN(cast.type, location->type) <= LIT_FLAG)
        lit_lex_fail(&p->lex, pos, "a pointer cannot be cast to or from a bool or an atomic_flag");
    if (lit_types[cast.type].bytes != lit_types[location->type].bytes)
        lit_lex_fail(&p->lex, pos,
                     "'%s' has %d bits, and a cast of its pointer must keep that size; give each part a location of "
                     "its own, or take it out of the whole with shifts",
                     location->name, 8 * lit_types[location->type].bytes);
    p->test->reads_real_bits |= lit_is_real(cast.type) != lit_is_real(location->type);
    address->type = cast.type;
    address->is_atomic = cast.is_atomic;
    address->is_volatile = cast.is_volatile;
    address->is_generic = cast.is_generic || (address->is_generic && !cast.has_space);
}

/* pointer = name | "&" name subscript? | "(" specifiers star ")" pointer | "(" address ")" */
static LitNode *parse_pointer(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    if (lit_lex_accept(&p->lex, "&")) {
        /* A kernel takes the address of its variable; here the name already is that address. */
        gboolean is_enclosed = lit_lex_accept(&p->lex, "(");
        LitNode *address = parse_location(p);
        if (lit_lex_at(&p->lex, "["))
            parse_subscript(p, address);
        else if (!p->lex.error)
            lit_note_liberty(p, pos, "'%s' is a pointer already; remove the '&'",
                             p->test->locations[address->index].name);
        if (is_enclosed)
            lit_lex_expect(&p->lex, ")");
        return address;
    }
    if (!lit_lex_accept(&p->lex, "("))
        return parse_location(p);

    lit_descend(p);
    LitNode *address = NULL;
    if (lit_at_specifiers(p)) {
        LitSpecifiers cast = lit_parse_specifiers(p);
        lit_parse_pointer_star(p);
        lit_lex_expect(&p->lex, ")");
        address = parse_pointer(p);
        cast_pointer(p, pos, address, cast);
    } else {
        address = lit_parse_address(p);
        lit_lex_expect(&p->lex, ")");
    }
    lit_ascend(p);
    return address;
}

/* address = pointer (("+" | "-") term)* */
LitNode *lit_parse_address(LitParser *p)
{
    LitNode *address = parse_pointer(p);
    while (lit_lex_at(&p->lex, "+") || lit_lex_at(&p->lex, "-")) {
        LitOp op = lit_lex_at(&p->lex, "+") ? LIT_OP_ADD : LIT_OP_SUBTRACT;
        lit_lex_next(&p->lex);
        add_offset(p, address, op, lit_with_value(p, parse_binary(p, lit_ops[LIT_OP_MULTIPLY].precedence)));
    }
    return address;
}

static LitNode *parse_register(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    const char *name = lit_parse_name(p, "an expression");
    int index = lit_find_register(p->thread, name);
    if (index < 0 && lit_lex_at(&p->lex, "=") && lit_find_location(p->test, name) < 0) {
        /* herd's files may leave the declaration out. */
        g_autofree char *warning = g_strdup_printf("'%s' is not declared; it is taken as an int register", name);
        g_ptr_array_add(p->test->warnings, lit_source_locate(p->test->source, pos, warning));
        lit_note_liberty(p, pos, "'%s' is not declared", name);
        index = lit_declare_register(p, pos, name, LIT_INT);
    }
    if (index < 0) {
        fail_unknown_name(p, pos, name);
        return lit_make_constant(p, pos, 0, LIT_INT);
    }
    LitNode *node = lit_node_new(p->test, LIT_NODE_REGISTER, p->thread->registers[index].type, pos);
    node->index = index;
    return node;
}

/* primary = number | call | name subscript | register */
static LitNode *parse_primary(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    if (lit_lex_at(&p->lex, "&"))
        lit_lex_fail(&p->lex, pos, "a pointer can stand only after '*' or as the address in an atomic function");
    if (lit_at_literal(p)) {
        LitLiteral literal = lit_parse_literal(p);
        return lit_make_constant(p, pos, literal.value, literal.type);
    }
    if (p->lex.token.kind == LIT_TOKEN_WORD && lit_lex_next_is(&p->lex, "("))
        return lit_parse_call(p);
    if (p->lex.token.kind == LIT_TOKEN_WORD && lit_lex_next_is(&p->lex, "["))
        return lit_make_plain_access(p, pos, parse_subscript(p, parse_location(p)), NULL);
    return parse_register(p);
}

/* postfix = operand ("++" | "--")? */
static LitNode *parse_postfix(LitParser *p, LitPos start, LitNode *operand)
{
    LitPos pos = p->lex.token.pos;
    gboolean adds = lit_lex_at(&p->lex, "++");
    if (!lit_lex_accept(&p->lex, "++") && !lit_lex_accept(&p->lex, "--"))
        return operand;
    if (operand->type == LIT_BOOL)
        lit_lex_fail(&p->lex, pos, "a bool cannot be counted up or down");
    LitNode *one = lit_make_constant(p, pos, 1, LIT_INT);
    LitNode *update = make_compound_update(p, (UpdatePos){.start = start, .sign = pos},
                                           adds ? LIT_OP_ADD : LIT_OP_SUBTRACT, operand, one);
    /* The old value is the new one with the step undone. */
    if (update->type == LIT_VOID)
        return update;
    LitNode *old = lit_make_operator(p, pos, adds ? LIT_OP_SUBTRACT : LIT_OP_ADD, update, one);
    return lit_is_narrow(update->type) ? lit_make_cast(p, pos, old, update->type) : old;
}

static gboolean at_pointer_cast(const LitParser *p)
{
    LitParser ahead = {.lex = p->lex, .test = p->test};
    gboolean is_cast = !p->lex.error && lit_lex_accept(&ahead.lex, "(") && lit_at_specifiers(&ahead);
    while (is_cast && lit_at_specifiers(&ahead))
        lit_lex_next(&ahead.lex);
    is_cast = is_cast && lit_lex_at(&ahead.lex, "*");
    if (!p->lex.error)
        g_clear_error(&ahead.lex.error); /* the real cursor meets it again */
    return is_cast;
}

/* after "(": specifiers ")" unary | "void" ")" unary | address ")" subscript | expression ")" */
static LitNode *parse_parenthesised(LitParser *p, LitPos pos)
{
    if (at_pointer_cast(p)) {
        LitNode *address = lit_parse_address(p);
        lit_lex_expect(&p->lex, ")");
        return parse_postfix(p, pos, lit_make_plain_access(p, pos, parse_subscript(p, address), NULL));
    }
    if (lit_lex_accept(&p->lex, "void")) {
        lit_lex_expect(&p->lex, ")");
        return parse_unary(p);
    }
    if (!lit_at_specifiers(p)) {
        LitNode *inner = lit_parse_expression(p);
        lit_lex_expect(&p->lex, ")");
        return parse_postfix(p, pos, inner);
    }
    LitSpecifiers cast = lit_parse_specifiers(p);
    if (cast.is_atomic || lit_lex_at(&p->lex, "*"))
        lit_lex_fail(&p->lex, pos, "a pointer can stand only after '*' or as the address in an atomic function");
    lit_lex_expect(&p->lex, ")");
    return lit_make_cast(p, pos, parse_unary(p), cast.type);
}

/* after "*": pointer */
static LitNode *parse_dereference(LitParser *p, LitPos pos)
{
    LitNode *access = lit_make_plain_access(p, pos, parse_pointer(p), NULL);
    if (lit_lex_at(&p->lex, "++") || lit_lex_at(&p->lex, "--"))
        lit_lex_fail(&p->lex, p->lex.token.pos,
                     "this would move the pointer; write '(*x)++' to count, or 'x[i]' for another element");
    return access;
}

/* unary = ("!" | "-" | "~" | "+" | "++" | "--") unary | "*" pointer | "(" parenthesised | primary postfix */
static LitNode *parse_prefixed(LitParser *p)
{
    LitPos pos = p->lex.token.pos;
    for (LitOp op = LIT_OP_NOT; op <= LIT_OP_COMPLEMENT; op++)
        if (lit_lex_accept(&p->lex, lit_ops[op].symbol))
            return lit_make_operator(p, pos, op, parse_unary(p), NULL);
    if (lit_lex_accept(&p->lex, "+"))
        return lit_with_value(p, parse_unary(p));
    gboolean adds = lit_lex_at(&p->lex, "++");
    if (lit_lex_accept(&p->lex, "++") || lit_lex_accept(&p->lex, "--"))
        return make_compound_update(p, (UpdatePos){.start = pos, .sign = pos}, adds ? LIT_OP_ADD : LIT_OP_SUBTRACT,
                                    parse_unary(p), lit_make_constant(p, pos, 1, LIT_INT));
    if (lit_lex_accept(&p->lex, "*"))
        return parse_dereference(p, pos);
    if (lit_lex_accept(&p->lex, "("))
        return parse_parenthesised(p, pos);
    return parse_postfix(p, pos, parse_primary(p));
}

static LitNode *parse_unary(LitParser *p)
{
    lit_descend(p);
    LitNode *node = parse_prefixed(p);
    lit_ascend(p);
    return node;
}

/* The binary operator whose symbol, followed by `suffix`, is the current token; or LIT_OPS. */
static LitOp operator_at(const LitParser *p, const char *suffix)
{
    if (p->lex.token.kind != LIT_TOKEN_SYMBOL)
        return LIT_OPS;
    for (LitOp op = 0; lit_ops[op].precedence; op++) {
        char symbol[4];
        g_stpcpy(g_stpcpy(symbol, lit_ops[op].symbol), suffix);
        if (lit_lex_at(&p->lex, symbol))
            return op;
    }
    return LIT_OPS;
}

/* binary = unary (operator binary)*, by precedence */
static LitNode *parse_binary(LitParser *p, int lowest_precedence)
{
    LitNode *left = parse_unary(p);
    for (LitOp op; (op = operator_at(p, "")) != LIT_OPS && lit_ops[op].precedence >= lowest_precedence;) {
        LitPos pos = p->lex.token.pos;
        lit_lex_next(&p->lex);
        left = lit_make_operator(p, pos, op, left, parse_binary(p, lit_ops[op].precedence + 1));
    }
    return left;
}

/* after "?": expression ":" expression */
static LitNode *parse_choice(LitParser *p, LitPos pos, LitNode *condition)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_CHOICE, LIT_INT, pos);
    node->condition = lit_coerce(p, lit_with_value(p, condition), LIT_BOOL);
    node->then = lit_parse_value(p);
    lit_lex_expect(&p->lex, ":");
    node->otherwise = lit_parse_value(p);
    node->type = lit_operation_type(LIT_OP_REPLACE, node->then->type, node->otherwise->type);
    node->then = lit_coerce(p, node->then, node->type);
    node->otherwise = lit_coerce(p, node->otherwise, node->type);
    return lit_finish_node(p, node);
}

/* expression = binary ("?" choice | "=" expression | operator"=" expression)? */
LitNode *lit_parse_expression(LitParser *p)
{
    LitPos start = p->lex.token.pos;
    LitNode *node = parse_binary(p, 1);
    LitPos pos = p->lex.token.pos;
    LitOp compound = operator_at(p, "=");
    lit_descend(p);
    if (lit_lex_accept(&p->lex, "?")) {
        node = parse_choice(p, pos, node);
    } else if (lit_lex_accept(&p->lex, "=")) {
        UpdatePos at = {.start = start, .sign = pos, .value = p->lex.token.pos};
        node = make_update(p, at, node, lit_parse_value(p));
    } else if (compound != LIT_OPS) {
        lit_lex_next(&p->lex);
        UpdatePos at = {.start = start, .sign = pos, .value = p->lex.token.pos};
        node = make_compound_update(p, at, compound, node, lit_parse_value(p));
    }
    lit_ascend(p);
    return node;
}

LitNode *lit_parse_value(LitParser *p)
{
    return lit_with_value(p, lit_parse_expression(p));
}

LitNode *lit_parse_truth(LitParser *p)
{
    return lit_coerce(p, lit_parse_value(p), LIT_BOOL);
}
