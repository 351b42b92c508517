/* Values as expressions of C, with the casts that give each operation its sign and width. */
#include "code/print.h"

#include <math.h>
#include <string.h>

typedef enum { EITHER_SIGN, SIGNED, UNSIGNED } Sign;

static const struct {
    const char *symbol; /* or the name of a function */
    Sign sign;
} ops[OPS] = {
    [OP_ADD] = {"+", EITHER_SIGN},      [OP_SUBTRACT] = {"-", EITHER_SIGN},
    [OP_MULTIPLY] = {"*", EITHER_SIGN}, [OP_DIVIDE] = {"/", SIGNED},
    [OP_UDIVIDE] = {"/", UNSIGNED},     [OP_REMAINDER] = {"%", SIGNED},
    [OP_UREMAINDER] = {"%", UNSIGNED},  [OP_SHIFT_LEFT] = {"<<", EITHER_SIGN},
    [OP_SHIFT_RIGHT] = {">>", SIGNED},  [OP_USHIFT_RIGHT] = {">>", UNSIGNED},
    [OP_AND] = {"&", EITHER_SIGN},      [OP_OR] = {"|", EITHER_SIGN},
    [OP_XOR] = {"^", EITHER_SIGN},      [OP_MIN] = {"min", SIGNED},
    [OP_UMIN] = {"min", UNSIGNED},      [OP_MAX] = {"max", SIGNED},
    [OP_UMAX] = {"max", UNSIGNED},      [OP_EQUAL] = {"==", EITHER_SIGN},
    [OP_UNEQUAL] = {"!=", EITHER_SIGN}, [OP_LESS] = {"<", SIGNED},
    [OP_ULESS] = {"<", UNSIGNED},       [OP_AT_MOST] = {"<=", SIGNED},
    [OP_UAT_MOST] = {"<=", UNSIGNED},   [OP_CONVERT] = {NULL, SIGNED},
    [OP_UCONVERT] = {NULL, UNSIGNED},
};

typedef struct {
    const char *text;
    Scalar type;
    gboolean is_bare; /* it needs parentheses to be an operand */
} Expression;

static Expression computed(const Statement *statement);

static const char *enclosed(Expression e)
{
    return e.is_bare ? lift_text("(%s)", e.text) : e.text;
}

static Expression cast(Expression e, Scalar type)
{
    if (strcmp(lift_type_name(e.type), lift_type_name(type)) == 0)
        return e;
    return (Expression){lift_text("(%s)%s", lift_type_name(type), enclosed(e)), type, FALSE};
}

static Expression reinterpreted(Expression e, Scalar type)
{
    return (Expression){lift_text("as_%s(%s)", lift_type_name(type), e.text), type, FALSE};
}

const char *lift_number(const Value *constant)
{
    if (!constant->type.is_real)
        return constant->type.is_unsigned || constant->type.bits == 1
                   ? lift_text("%" G_GUINT64_FORMAT, constant->bits)
                   : lift_text("%" G_GINT64_FORMAT, lift_signed(constant));
    double number = lift_is_foldable_real(constant) ? lift_real_of(constant) : 0;
    if (!isfinite(number))
        return isnan(number) ? "NAN" : number < 0 ? "-INFINITY" : "INFINITY";
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, constant->type.bits == 32 ? "%.9g" : "%.17g", number);
    return lift_text("%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static Expression literal(guint64 bits, Scalar type)
{
    Value *value = lift_constant(type, bits);
    if (type.is_real && (!lift_is_foldable_real(value) || !isfinite(lift_real_of(value))))
        return reinterpreted(literal(bits, (Scalar){.bits = type.bits, .is_unsigned = TRUE}), type);
    const char *number = lift_number(value);
    if (type.is_real)
        return (Expression){lift_text("%s%s", number, type.bits == 32 ? "f" : ""), type, *number == '-'};
    /* The most negative number has no literal of its own type. */
    if (type.bits >= 32 && !type.is_unsigned && value->bits == (guint64)1 << (type.bits - 1))
        return (Expression){type.bits == 32 ? "INT_MIN" : "LONG_MIN", type, FALSE};
    if (type.bits < 32)
        return cast((Expression){number, INTEGER(32), *number == '-'}, type);
    return (Expression){lift_text("%s%s%s", number, type.is_unsigned ? "u" : "", type.bits == 64 ? "L" : ""), type,
                        *number == '-'};
}

static Expression as_it_is(const Value *value)
{
    if (value->kind == VALUE_CONSTANT)
        return literal(value->bits, value->type);
    return value->reg->is_inlined ? computed(value->reg->definition)
                                  : (Expression){value->reg->name, value->type, FALSE};
}

/* The type differs from the value's at most in its sign. */
static Expression in_type(const Value *value, Scalar type)
{
    return value->kind == VALUE_CONSTANT ? literal(value->bits, type) : cast(as_it_is(value), type);
}

static Scalar with_sign(Scalar type, Sign sign)
{
    type.is_unsigned = type.bits > 1 && (sign == EITHER_SIGN ? type.is_unsigned : sign == UNSIGNED);
    return type;
}

static Expression converted(const Statement *statement)
{
    Scalar from = statement->left->type;
    Scalar to = statement->result->type;
    Sign sign = ops[statement->op].sign;
    Expression source = to.bits < from.bits && !to.is_real ? as_it_is(statement->left)
                                                           : in_type(statement->left, with_sign(from, sign));
    return cast(source, from.is_real ? with_sign(to, sign) : to);
}

static Expression computed(const Statement *statement)
{
    g_assert(statement);
    Op op = statement->op;
    if (op == OP_COPY)
        return in_type(statement->left, statement->result->type);
    if (op == OP_REINTERPRET)
        return reinterpreted(as_it_is(statement->left), statement->result->type);
    if (!statement->right)
        return converted(statement);
    if (op == OP_XOR && statement->left->type.bits == 1 && lift_is_constant(statement->right, 1))
        return (Expression){lift_text("!%s", enclosed(as_it_is(statement->left))), INTEGER(1), FALSE};

    const Value *typed = statement->left->kind == VALUE_CONSTANT ? statement->right : statement->left;
    Scalar type = with_sign(typed->type, ops[op].sign);
    Expression left = in_type(statement->left, type);
    gboolean divides = op >= OP_DIVIDE && op <= OP_UREMAINDER;
    Expression right = in_type(statement->right, divides && type.bits < 32 ? INTEGER(32) : type);
    Expression e =
        g_ascii_isalpha(*ops[op].symbol)
            ? (Expression){lift_text("%s(%s, %s)", ops[op].symbol, left.text, right.text), type, FALSE}
            : (Expression){lift_text("%s %s %s", enclosed(left), ops[op].symbol, enclosed(right)), type, TRUE};
    /* C promotes narrow operands, and a comparison gives an int. */
    if (op >= OP_EQUAL || (type.bits < 32 && !type.is_real))
        e.type = INTEGER(32);
    return op >= OP_EQUAL ? e : cast(e, type);
}

const char *lift_expression(const Value *value, Scalar type)
{
    return in_type(value, type).text;
}

const char *lift_computation(const Statement *statement)
{
    return computed(statement).text;
}

const char *lift_condition(const Value *truth, gboolean is_negated)
{
    const Statement *test = truth->kind == VALUE_REGISTER && truth->reg->is_inlined ? truth->reg->definition : NULL;
    if (is_negated && test && (test->op == OP_EQUAL || test->op == OP_UNEQUAL)) {
        Statement opposite = *test;
        opposite.op = test->op == OP_EQUAL ? OP_UNEQUAL : OP_EQUAL;
        return computed(&opposite).text;
    }
    return is_negated ? lift_text("!%s", enclosed(as_it_is(truth))) : as_it_is(truth).text;
}

const char *lift_element(const Statement *access)
{
    if (!access->index)
        return lift_text("%" G_GINT64_FORMAT, access->offset);
    Expression index = in_type(access->index, INTEGER(64));
    if (!access->offset)
        return index.text;
    return lift_text("%s %c %" G_GINT64_FORMAT, enclosed(index), access->offset < 0 ? '-' : '+', ABS(access->offset));
}
