/* Operations on values, in the terms that a litmus test has. */
#include "code/code.h"

static gboolean is_printable(Scalar type)
{
    return type.bits == 1 || type.bits == 8 || type.bits == 16 || type.bits == 32 || type.bits == 64;
}

static Value *define(const Cursor *at, Statement statement, Scalar type)
{
    statement.result = lift_register(type);
    statement.result->reg->definition = lift_emit(at, statement);
    return statement.result;
}

Value *lift_unknown(const Cursor *at, Scalar type, const char *why)
{
    return define(at, (Statement){.op = OP_UNKNOWN, .why = why}, type);
}

static Value *compute(const Cursor *at, Op op, Value *left, Value *right, Scalar type)
{
    Value *folded = lift_fold(op, left, right, type);
    if (folded)
        return folded;
    return define(at, (Statement){.op = op, .left = left, .right = right}, type);
}

/* What the value was computed from, if that was by this operation. */
static Value *operand_of(const Value *value, Op op)
{
    const Statement *definition = value->kind == VALUE_REGISTER ? value->reg->definition : NULL;
    return definition && definition->action == DO_COMPUTE && definition->op == op ? definition->left : NULL;
}

/* A number of another width exists only as the low bits of the long that it was cut from. */
static Value *as_long(const Cursor *at, Value *value, gboolean is_signed)
{
    Value *whole = lift_fold(OP_UCONVERT, value, NULL, INTEGER(64));
    whole = whole ? whole : operand_of(value, OP_UCONVERT);
    if (!whole)
        return lift_unknown(at, INTEGER(64), lift_text("a number of %d bits", value->type.bits));
    int spare = 64 - value->type.bits;
    return lift_operate_with(at, is_signed ? OP_SHIFT_RIGHT : OP_USHIFT_RIGHT,
                             lift_operate_with(at, OP_SHIFT_LEFT, whole, spare), spare);
}

Value *lift_as_scalar(const Cursor *at, Value *value, Scalar type)
{
    if (value->kind == VALUE_UNDEFINED)
        return lift_unknown(at, type, "a value that was never set");
    if (value->kind > VALUE_REGISTER || value->type.bits != type.bits)
        return lift_unknown(at, type, "the bits of a pointer");
    if (value->type.is_real == type.is_real)
        return value;
    Value *before = operand_of(value, OP_REINTERPRET);
    return before ? before : compute(at, OP_REINTERPRET, value, NULL, type);
}

static gboolean keeps_left(Op op, const Value *right)
{
    if (right->kind != VALUE_CONSTANT)
        return FALSE;
    if (op == OP_MULTIPLY || op == OP_DIVIDE || op == OP_UDIVIDE)
        return right->bits == 1;
    if (op == OP_AND)
        return lift_signed(right) == -1;
    return !right->bits && (op == OP_ADD || op == OP_SUBTRACT || op == OP_OR || op == OP_XOR ||
                            (op >= OP_SHIFT_LEFT && op <= OP_USHIFT_RIGHT));
}

/* NULL unless the operation is needless. */
static Value *simplify(const Cursor *at, Op op, Value *left, Value *right)
{
    gboolean commutes = op == OP_ADD || op == OP_MULTIPLY || (op >= OP_AND && op <= OP_XOR);
    if (commutes && left->kind == VALUE_CONSTANT && right->kind != VALUE_CONSTANT)
        return simplify(at, op, right, left);
    if (keeps_left(op, right))
        return left;
    if ((op == OP_AND || op == OP_MULTIPLY) && lift_is_constant(right, 0))
        return right;
    if (op == OP_UAT_MOST && lift_is_constant(left, 0))
        return lift_constant(INTEGER(1), 1);
    Value *truth = operand_of(left, OP_UCONVERT);
    if (truth && truth->type.bits == 1 && (op == OP_EQUAL || op == OP_UNEQUAL) && lift_is_constant(right, 0))
        return op == OP_EQUAL ? lift_not(at, truth) : truth;
    return NULL;
}

Value *lift_operate(const Cursor *at, Op op, Value *left, Value *right)
{
    left = lift_as_scalar(at, left, left->type);
    right = lift_as_scalar(at, right, left->type);
    Scalar type = op >= OP_EQUAL ? INTEGER(1) : left->type;
    Value *simple = lift_fold(op, left, right, type);
    simple = simple || left->type.is_real ? simple : simplify(at, op, left, right);
    if (simple)
        return simple;
    if (!is_printable(left->type)) {
        gboolean is_signed = op != OP_UDIVIDE && op != OP_UREMAINDER && op != OP_USHIFT_RIGHT;
        return lift_convert(at, OP_UCONVERT,
                            lift_operate(at, op, as_long(at, left, is_signed), as_long(at, right, is_signed)), type);
    }
    gboolean divides = op >= OP_DIVIDE && op <= OP_UREMAINDER;
    if (divides && type.is_real)
        return lift_unknown(at, type, "a floating-point division");
    if (divides && lift_is_constant(right, 0))
        return lift_unknown(at, type, "a division by zero");
    if (divides && (right->kind != VALUE_CONSTANT || lift_signed(right) <= 0))
        return lift_unknown(at, type, "a division by other than a positive constant");
    /* A truth is printed as the int 0 or 1, on which other operations would mean something else. */
    if (left->type.bits == 1 && !(op >= OP_AND && op <= OP_XOR) && op != OP_EQUAL && op != OP_UNEQUAL) {
        Value *wide = lift_operate(at, op, lift_convert(at, OP_CONVERT, left, INTEGER(32)),
                                   lift_convert(at, OP_CONVERT, right, INTEGER(32)));
        return lift_convert(at, OP_UCONVERT, wide, type);
    }
    return compute(at, op, left, right, type);
}

Value *lift_operate_with(const Cursor *at, Op op, Value *left, gint64 right)
{
    return lift_operate(at, op, left, lift_constant(left->type, (guint64)right));
}

Value *lift_not(const Cursor *at, Value *truth)
{
    return lift_operate_with(at, OP_XOR, truth, 1);
}

Value *lift_convert(const Cursor *at, Op op, Value *value, Scalar type)
{
    value = lift_as_scalar(at, value, value->type);
    if (value->type.bits == type.bits && value->type.is_real == type.is_real)
        return value;
    if (!is_printable(value->type))
        return lift_convert(at, op, as_long(at, value, op == OP_CONVERT), type);
    if (!is_printable(type))
        return compute(at, OP_UCONVERT, lift_convert(at, op, value, INTEGER(64)), NULL, type);
    for (Op earlier = OP_CONVERT; earlier <= OP_UCONVERT && !type.is_real && !value->type.is_real; earlier++) {
        Value *narrow = operand_of(value, earlier);
        if (narrow && !narrow->type.is_real && MAX(narrow->type.bits, type.bits) < value->type.bits)
            return lift_convert(at, earlier, narrow, type);
    }
    if (value->type.bits == 1 && op == OP_CONVERT) {
        Value *one = lift_convert(at, OP_UCONVERT, value, INTEGER(32));
        return lift_convert(at, op, lift_operate(at, OP_SUBTRACT, lift_constant(one->type, 0), one), type);
    }
    if (type.bits == 1 && !value->type.is_real)
        return lift_operate_with(at, OP_UNEQUAL, lift_operate_with(at, OP_AND, value, 1), 0);
    return compute(at, op, value, NULL, type);
}

Value *lift_extract(const Cursor *at, Value *whole, int first_bit, Scalar type)
{
    if (whole->type.bits == type.bits)
        return lift_as_scalar(at, whole, type);
    Value *bits = lift_as_scalar(at, whole, INTEGER(whole->type.bits));
    Value *part =
        lift_convert(at, OP_UCONVERT, lift_operate_with(at, OP_USHIFT_RIGHT, bits, first_bit), INTEGER(type.bits));
    return lift_as_scalar(at, part, type);
}

Value *lift_insert(const Cursor *at, Value *whole, int first_bit, Value *part)
{
    if (whole->type.bits == part->type.bits)
        return part;
    Value *wide = lift_convert(at, OP_UCONVERT, lift_as_scalar(at, part, INTEGER(part->type.bits)), whole->type);
    return lift_operate(at, OP_OR, whole, lift_operate_with(at, OP_SHIFT_LEFT, wide, first_bit));
}
