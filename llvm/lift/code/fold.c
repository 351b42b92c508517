/* Arithmetic on constants. */
#include "code/code.h"

#include <math.h>

typedef union {
    guint32 bits;
    float number;
} Float;

typedef union {
    guint64 bits;
    double number;
} Double;

gboolean lift_is_foldable_real(const Value *value)
{
    return value->kind == VALUE_CONSTANT && value->type.is_real && value->type.bits >= 32;
}

double lift_real_of(const Value *constant)
{
    return constant->type.bits == 32 ? (Float){.bits = (guint32)constant->bits}.number
                                     : (Double){.bits = constant->bits}.number;
}

Value *lift_real_constant(Scalar type, double number)
{
    return lift_constant(type,
                         type.bits == 32 ? (Float){.number = (float)number}.bits : (Double){.number = number}.bits);
}

static Value *fold_reals(Op op, double a, double b, Scalar type)
{
    switch (op) {
    case OP_ADD:
        return lift_real_constant(type, a + b);
    case OP_SUBTRACT:
        return lift_real_constant(type, a - b);
    case OP_MULTIPLY:
        return lift_real_constant(type, a * b);
    case OP_DIVIDE:
        return lift_real_constant(type, a / b);
    case OP_REMAINDER:
        return lift_real_constant(type, fmod(a, b));
    case OP_MIN:
        return lift_real_constant(type, fmin(a, b));
    case OP_MAX:
        return lift_real_constant(type, fmax(a, b));
    case OP_EQUAL:
    case OP_UNEQUAL:
        return lift_constant(type, (a == b) == (op == OP_EQUAL));
    case OP_LESS:
        return lift_constant(type, a < b);
    case OP_AT_MOST:
        return lift_constant(type, a <= b);
    default:
        return NULL;
    }
}

static Value *fold_division(Op op, const Value *left, const Value *right)
{
    gint64 a = lift_signed(left);
    gint64 b = lift_signed(right);
    if (!b)
        return NULL;
    if (op == OP_UDIVIDE || op == OP_UREMAINDER)
        return lift_constant(left->type, op == OP_UDIVIDE ? left->bits / right->bits : left->bits % right->bits);
    if (b == -1)
        return lift_constant(left->type, op == OP_DIVIDE ? -left->bits : 0);
    return lift_constant(left->type, (guint64)(op == OP_DIVIDE ? a / b : a % b));
}

static guint64 fold_integers(Op op, const Value *left, const Value *right)
{
    guint64 a = left->bits;
    guint64 b = right->bits;
    guint64 count = b % (guint64)left->type.bits;
    gboolean is_less = lift_signed(left) < lift_signed(right);
    const guint64 results[OPS] = {
        [OP_ADD] = a + b,
        [OP_SUBTRACT] = a - b,
        [OP_MULTIPLY] = a * b,
        [OP_SHIFT_LEFT] = a << count,
        [OP_SHIFT_RIGHT] = (guint64)(lift_signed(left) >> count),
        [OP_USHIFT_RIGHT] = a >> count,
        [OP_AND] = a & b,
        [OP_OR] = a | b,
        [OP_XOR] = a ^ b,
        [OP_MIN] = is_less ? a : b,
        [OP_UMIN] = MIN(a, b),
        [OP_MAX] = is_less ? b : a,
        [OP_UMAX] = MAX(a, b),
        [OP_EQUAL] = a == b,
        [OP_UNEQUAL] = a != b,
        [OP_LESS] = is_less,
        [OP_ULESS] = a < b,
        [OP_AT_MOST] = is_less || a == b,
        [OP_UAT_MOST] = a <= b,
    };
    return results[op];
}

static Value *fold_conversion(gboolean is_signed, const Value *value, Scalar type)
{
    if (!value->type.is_real && !type.is_real)
        return lift_constant(type, is_signed ? (guint64)lift_signed(value) : value->bits);
    if ((type.is_real && type.bits < 32) || (value->type.is_real && !lift_is_foldable_real(value)))
        return NULL;
    if (!value->type.is_real)
        return lift_real_constant(type, is_signed ? (double)lift_signed(value) : (double)value->bits);
    double number = lift_real_of(value);
    if (type.is_real)
        return lift_real_constant(type, number);
    double limit = ldexp(1, type.bits - is_signed);
    if (!(trunc(number) >= (is_signed ? -limit : 0) && number < limit))
        return NULL;
    return lift_constant(type, is_signed ? (guint64)(gint64)number : (guint64)number);
}

Value *lift_fold(Op op, const Value *left, const Value *right, Scalar type)
{
    if (left->kind != VALUE_CONSTANT || (right && right->kind != VALUE_CONSTANT) ||
        MAX(left->type.bits, type.bits) > 64)
        return NULL;
    if (!right)
        return op == OP_REINTERPRET ? lift_constant(type, left->bits) : fold_conversion(op == OP_CONVERT, left, type);
    if (left->type.is_real)
        return lift_is_foldable_real(left) ? fold_reals(op, lift_real_of(left), lift_real_of(right), type) : NULL;
    if (op >= OP_DIVIDE && op <= OP_UREMAINDER)
        return fold_division(op, left, right);
    return lift_constant(type, fold_integers(op, left, right));
}
