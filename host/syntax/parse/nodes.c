/* The nodes of expressions, typed as C types them. Every conversion to or from a floating-point type becomes a
 * node of its own, so later stages need to know only the conversions between integers. */
#include "syntax/parse/grammar.h"
#include "syntax/real.h"

LitNode *lit_finish_node(LitParser *p, LitNode *node)
{
    gboolean computes = (node->kind == LIT_NODE_OPERATOR && node->op != LIT_OP_REINTERPRET) ||
                        (lit_node_does(node, LIT_MODIFY) && node->builtin->op != LIT_OP_REPLACE);
    p->test->computes_reals |= computes && lit_is_real(node->type);
    for (size_t c = 0; c < G_N_ELEMENTS(node->children); c++)
        if (node->children[c])
            node->height = MAX(node->height, node->children[c]->height + 1);
    if (node->height > LIT_MAX_NESTING)
        lit_lex_fail_limit(&p->lex, node->pos, "nesting is deeper than the limit of %d", LIT_MAX_NESTING);
    return node;
}

LitNode *lit_make_constant(LitParser *p, LitPos pos, LitValue value, LitType type)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_CONSTANT, type, pos);
    node->value = value;
    return node;
}

LitNode *lit_with_value(LitParser *p, LitNode *node)
{
    if (node->builtin == &lit_plain_store)
        lit_lex_fail(&p->lex, node->pos,
                     "using the value of an assignment to memory is not supported; use two statements");
    if (node->type == LIT_VOID)
        lit_lex_fail(&p->lex, node->pos, "this has no value to use");
    return node;
}

static LitNode *new_operator(LitParser *p, LitPos pos, LitOp op, LitType type, LitNode *left, LitNode *right)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_OPERATOR, type, pos);
    node->op = op;
    node->left = left;
    node->right = right;
    return lit_finish_node(p, node);
}

LitNode *lit_make_cast(LitParser *p, LitPos pos, LitNode *value, LitType type)
{
    if (lit_with_value(p, value)->kind == LIT_NODE_CONSTANT && lit_is_real(type))
        return lit_make_constant(
            p, pos, lit_literal_as_real(p, pos, (LitLiteral){.value = value->value, .type = value->type}, type), type);
    return new_operator(p, pos, LIT_OP_CONVERT, type, value, NULL);
}

LitNode *lit_coerce(LitParser *p, LitNode *value, LitType type)
{
    gboolean needs_cast = value->type != type && (lit_is_real(value->type) || lit_is_real(type));
    return needs_cast ? lit_make_cast(p, value->pos, value, type) : value;
}

LitNode *lit_make_reinterpretation(LitParser *p, LitPos pos, LitNode *value, LitType type)
{
    const LitTypeInfo *from = &lit_types[value->type];
    const LitTypeInfo *to = &lit_types[type];
    if (value->type == LIT_BOOL || from->bytes != to->bytes)
        lit_lex_fail(&p->lex, pos, "'as_%s' takes a value of %d bits, and this one has the type %s", to->name,
                     8 * to->bytes, from->name);
    p->test->reads_real_bits |= lit_is_real(value->type) && !lit_is_real(type);
    return new_operator(p, pos, LIT_OP_REINTERPRET, type, value, NULL);
}

/* OpenCL C overloads them for two values of one type, so a kernel needs even the casts between integers. */
LitNode *lit_make_extremum(LitParser *p, LitPos pos, LitOp op, LitNode *left, LitNode *right)
{
    gboolean agree = left->type == right->type && left->type != LIT_BOOL;
    LitType type = agree ? left->type : lit_operation_type(op, left->type, right->type);
    left = left->type == type ? left : lit_make_cast(p, left->pos, left, type);
    right = right->type == type ? right : lit_make_cast(p, right->pos, right, type);
    return new_operator(p, pos, op, type, left, right);
}

/* Sets `*value` if the expression is made of integer constants. */
static gboolean is_constant(const LitNode *node, LitValue *value)
{
    LitValue left = 0;
    LitValue right = 1;
    *value = node->value;
    if (node->kind != LIT_NODE_OPERATOR)
        return node->kind == LIT_NODE_CONSTANT && !lit_is_real(node->type);
    if (lit_is_real(node->type) || !is_constant(node->left, &left) ||
        (node->right && !is_constant(node->right, &right)))
        return FALSE;
    LitType type = lit_operation_type(node->op, node->left->type, node->right ? node->right->type : LIT_VOID);
    *value = lit_convert(lit_apply(node->op, type, left, right), node->type);
    return TRUE;
}

LitNode *lit_make_operator(LitParser *p, LitPos pos, LitOp op, LitNode *left, LitNode *right)
{
    gboolean is_logical = op == LIT_OP_NOT || op == LIT_OP_AND_THEN || op == LIT_OP_OR_ELSE;
    LitType right_type = right ? lit_with_value(p, right)->type : LIT_VOID;
    LitType type = is_logical ? LIT_BOOL : lit_operation_type(op, lit_with_value(p, left)->type, right_type);
    if (op == LIT_OP_NEGATE && left->kind == LIT_NODE_CONSTANT)
        return lit_make_constant(p, pos, lit_negated((LitLiteral){.value = left->value, .type = type}).value, type);
    if (lit_is_real(MAX(left->type, right_type)) && !lit_ops[op].gives_truth && !lit_ops[op].takes_reals)
        lit_lex_fail(&p->lex, pos, "'%s' is not supported on floating-point values", lit_ops[op].symbol);
    LitValue divisor = 0;
    if (right && (op == LIT_OP_DIVIDE || op == LIT_OP_REMAINDER) && (!is_constant(right, &divisor) || divisor <= 0)) {
        lit_lex_fail(&p->lex, right->pos, "a divisor must be a positive constant");
        return left;
    }
    return new_operator(p, pos, op, lit_ops[op].gives_truth ? LIT_INT : type,
                        lit_coerce(p, lit_with_value(p, left), type), right ? lit_coerce(p, right, type) : NULL);
}

LitNode *lit_make_assignment(LitParser *p, LitPos pos, int reg, LitNode *value)
{
    LitNode *node = lit_node_new(p->test, LIT_NODE_ASSIGN, p->thread->registers[reg].type, pos);
    node->index = reg;
    node->left = lit_coerce(p, value, node->type);
    return lit_finish_node(p, node);
}
