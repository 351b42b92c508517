#include "syntax/value.h"

#include "syntax/real.h"

const LitTypeInfo lit_types[LIT_TYPES] = {
    [LIT_VOID] = {"void", NULL, "", 0, .is_signed = FALSE},
    [LIT_BOOL] = {"bool", NULL, "", 4, .is_signed = FALSE},
    [LIT_FLAG] = {"int", "atomic_flag", "", 4, .is_signed = FALSE},
    [LIT_CHAR] = {"char", NULL, "", 1, .is_signed = TRUE},
    [LIT_UCHAR] = {"uchar", NULL, "", 1, .is_signed = FALSE},
    [LIT_SHORT] = {"short", NULL, "", 2, .is_signed = TRUE},
    [LIT_USHORT] = {"ushort", NULL, "", 2, .is_signed = FALSE},
    [LIT_INT] = {"int", "atomic_int", "", 4, .is_signed = TRUE},
    [LIT_UINT] = {"uint", "atomic_uint", "u", 4, .is_signed = FALSE},
    [LIT_LONG] = {"long", "atomic_long", "L", 8, .is_signed = TRUE},
    [LIT_INTPTR] = {"intptr_t", "atomic_intptr_t", "L", 8, .is_signed = TRUE, .is_address_sized = TRUE},
    [LIT_PTRDIFF] = {"ptrdiff_t", "atomic_ptrdiff_t", "L", 8, .is_signed = TRUE, .is_address_sized = TRUE},
    [LIT_ULONG] = {"ulong", "atomic_ulong", "uL", 8, .is_signed = FALSE},
    [LIT_UINTPTR] = {"uintptr_t", "atomic_uintptr_t", "uL", 8, .is_address_sized = TRUE},
    [LIT_SIZE] = {"size_t", "atomic_size_t", "uL", 8, .is_address_sized = TRUE},
    [LIT_HALF] = {"half", "atomic_half", "h", 2, .fraction_bits = 10},
    [LIT_FLOAT] = {"float", "atomic_float", "f", 4, .fraction_bits = 23},
    [LIT_DOUBLE] = {"double", "atomic_double", "", 8, .fraction_bits = 52},
};

const LitOpInfo lit_ops[LIT_OPS] = {
    [LIT_OP_OR_ELSE] = {"or-else", "||", 1, .gives_truth = TRUE},
    [LIT_OP_AND_THEN] = {"and-then", "&&", 2, .gives_truth = TRUE},
    [LIT_OP_OR] = {"or", "|", .precedence = 3},
    [LIT_OP_XOR] = {"xor", "^", .precedence = 4},
    [LIT_OP_AND] = {"and", "&", .precedence = 5},
    [LIT_OP_EQUAL] = {"equal", "==", 6, .gives_truth = TRUE},
    [LIT_OP_UNEQUAL] = {"unequal", "!=", 6, .gives_truth = TRUE},
    [LIT_OP_LESS] = {"less", "<", 7, .gives_truth = TRUE},
    [LIT_OP_GREATER] = {"greater", ">", 7, .gives_truth = TRUE},
    [LIT_OP_AT_MOST] = {"at-most", "<=", 7, .gives_truth = TRUE},
    [LIT_OP_AT_LEAST] = {"at-least", ">=", 7, .gives_truth = TRUE},
    [LIT_OP_SHIFT_LEFT] = {"shift-left", "<<", 8, .overflows = TRUE},
    [LIT_OP_SHIFT_RIGHT] = {"shift-right", ">>", .precedence = 8},
    [LIT_OP_ADD] = {"add", "+", 9, .overflows = TRUE, .takes_reals = TRUE},
    [LIT_OP_SUBTRACT] = {"subtract", "-", 9, .overflows = TRUE, .takes_reals = TRUE},
    [LIT_OP_MULTIPLY] = {"multiply", "*", 10, .overflows = TRUE, .takes_reals = TRUE},
    [LIT_OP_DIVIDE] = {"divide", "/", .precedence = 10},
    [LIT_OP_REMAINDER] = {"remainder", "%", .precedence = 10},
    [LIT_OP_NOT] = {"not", "!", .gives_truth = TRUE},
    [LIT_OP_NEGATE] = {"negate", "-", .overflows = TRUE, .takes_reals = TRUE},
    [LIT_OP_COMPLEMENT] = {.name = "complement", .symbol = "~"},
    [LIT_OP_CONVERT] = {.name = "convert"},
    [LIT_OP_REINTERPRET] = {.name = "reinterpret"},
    [LIT_OP_MIN] = {"min", .takes_reals = TRUE},
    [LIT_OP_MAX] = {"max", .takes_reals = TRUE},
    [LIT_OP_REPLACE] = {"replace", .takes_reals = TRUE},
};

gboolean lit_is_narrow(LitType type)
{
    return type >= LIT_CHAR && type <= LIT_USHORT;
}

const char *lit_type_name(LitType type, gboolean is_atomic)
{
    return is_atomic && lit_types[type].atomic_name ? lit_types[type].atomic_name : lit_types[type].name;
}

LitValue lit_convert(LitValue value, LitType type)
{
    switch (type) {
    case LIT_BOOL:
    case LIT_FLAG:
        return value != 0;
    case LIT_CHAR:
        return ((value & 0xff) ^ 0x80) - 0x80;
    case LIT_UCHAR:
        return (guint8)value;
    case LIT_SHORT:
        return (gint16)value;
    case LIT_INT:
        return (gint32)value;
    case LIT_UINT:
    case LIT_FLOAT:
        return (guint32)value;
    case LIT_USHORT:
    case LIT_HALF:
        return (guint16)value;
    default:
        return value;
    }
}

LitType lit_operation_type(LitOp op, LitType left, LitType right)
{
    gboolean shifts = op == LIT_OP_SHIFT_LEFT || op == LIT_OP_SHIFT_RIGHT;
    return MAX(shifts ? left : MAX(left, right), LIT_INT);
}

static LitValue compute(LitOp op, const LitTypeInfo *type, LitValue left, LitValue right)
{
    guint64 a = (guint64)left;
    guint64 b = (guint64)right;
    gboolean less = type->is_signed ? left < right : a < b;
    guint64 shift = b & (guint64)(type->bytes * 8 - 1); /* OpenCL C masks the count */

    switch (op) {
    case LIT_OP_OR_ELSE:
        return a || b;
    case LIT_OP_AND_THEN:
        return a && b;
    case LIT_OP_OR:
        return left | right;
    case LIT_OP_XOR:
        return left ^ right;
    case LIT_OP_AND:
        return left & right;
    case LIT_OP_EQUAL:
        return a == b;
    case LIT_OP_UNEQUAL:
        return a != b;
    case LIT_OP_LESS:
        return less;
    case LIT_OP_GREATER:
        return !less && a != b;
    case LIT_OP_AT_MOST:
        return less || a == b;
    case LIT_OP_AT_LEAST:
        return !less;
    case LIT_OP_SHIFT_LEFT:
        return (LitValue)(a << shift);
    case LIT_OP_SHIFT_RIGHT:
        return type->is_signed ? left >> shift : (LitValue)(a >> shift);
    case LIT_OP_ADD:
        return (LitValue)(a + b);
    case LIT_OP_SUBTRACT:
        return (LitValue)(a - b);
    case LIT_OP_MULTIPLY:
        return (LitValue)(a * b);
    case LIT_OP_DIVIDE:
        g_assert(b != 0);
        return type->is_signed ? left / right : (LitValue)(a / b);
    case LIT_OP_REMAINDER:
        g_assert(b != 0);
        return type->is_signed ? left % right : (LitValue)(a % b);
    case LIT_OP_NOT:
        return !a;
    case LIT_OP_NEGATE:
        return (LitValue)-a;
    case LIT_OP_COMPLEMENT:
        return ~left;
    case LIT_OP_MIN:
        return less ? left : right;
    case LIT_OP_MAX:
        return less ? right : left;
    case LIT_OP_REPLACE:
        return right;
    default:
        return left;
    }
}

LitValue lit_apply(LitOp op, LitType type, LitValue left, LitValue right)
{
    return lit_convert(compute(op, &lit_types[type], lit_convert(left, type), lit_convert(right, type)), type);
}

void lit_append_value(GString *out, LitValue value, LitType type)
{
    if (lit_is_real(type)) {
        lit_append_real(out, value, type);
        return;
    }
    char digits[24];
    if (lit_types[type].is_signed)
        g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, value);
    else
        g_snprintf(digits, sizeof digits, "%" G_GUINT64_FORMAT, (guint64)value);
    g_string_append(out, digits);
}
