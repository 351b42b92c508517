/* LLVM's types and constants. */
#include "calls/calls.h"

enum { MAX_ITEMS = 4096 };

int lift_count_items(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return (int)LLVMGetVectorSize(type);
    case LLVMArrayTypeKind:
        return (int)MIN(LLVMGetArrayLength2(type), G_MAXINT);
    case LLVMStructTypeKind:
        return (int)LLVMCountStructElementTypes(type);
    default:
        return -1;
    }
}

LLVMTypeRef lift_item_type(LLVMTypeRef type, int item)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, (unsigned)item)
                                                       : LLVMGetElementType(type);
}

gint64 lift_size_of(const Walk *w, LLVMTypeRef type)
{
    return (gint64)LLVMABISizeOfType(w->layout, type);
}

gint64 lift_item_offset(const Walk *w, LLVMTypeRef type, int item)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? (gint64)LLVMOffsetOfElement(w->layout, type, (unsigned)item)
                                                       : item * lift_size_of(w, LLVMGetElementType(type));
}

Value *lift_item(Value *value, int item)
{
    return value->kind == VALUE_AGGREGATE ? value->items[item] : value;
}

Scalar lift_scalar_of(const Walk *w, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return lift_scalar_of(w, LLVMGetElementType(type));
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) <= 64)
            return INTEGER((int)LLVMGetIntTypeWidth(type));
        break;
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return (Scalar){.bits = (int)LLVMSizeOfTypeInBits(w->layout, type), .is_real = TRUE};
    case LLVMPointerTypeKind:
    case LLVMTargetExtTypeKind:
        return INTEGER((int)LLVMSizeOfTypeInBits(w->layout, type));
    default:
        break;
    }
    REFUSE(w, "a value has a type that OpenCL C lacks");
}

Value *lift_unknown_of(Walk *w, LLVMTypeRef type, const char *why)
{
    if (lift_count_items(type) < 0)
        return lift_unknown(&w->at, lift_scalar_of(w, type), why);
    Value *whole = lift_aggregate(lift_count_items(type));
    for (int i = 0; i < whole->count; i++)
        whole->items[i] = lift_unknown_of(w, lift_item_type(type, i), why);
    return whole;
}

static void initialise(Walk *w, Object *object, gint64 offset, LLVMValueRef constant);

static Value *variable(Walk *w, LLVMValueRef global)
{
    Object *object = lift_built_in_variable(w, global);
    if (object)
        return lift_pointer(object, 0);
    object = w->program->find_variable(w->program->data, global, lift_group_number(&w->item));
    LLVMValueRef initializer = LLVMGetInitializer(global);
    if (initializer && !object->initial && !LLVMIsNull(initializer)) {
        object->initial = lift_new(guint8, object->size);
        initialise(w, object, 0, initializer);
    }
    return lift_pointer(object, 0);
}

static Value *constant_value(Walk *w, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAConstantExpr(constant))
        return lift_execute(w, constant, LLVMGetConstOpcode(constant));
    if (lift_count_items(type) > MAX_ITEMS)
        REFUSE(w, "a constant has more than the limit of %d elements", MAX_ITEMS);
    if (lift_count_items(type) >= 0) {
        Value *whole = lift_aggregate(lift_count_items(type));
        for (int i = 0; i < whole->count; i++)
            whole->items[i] = lift_evaluate(w, LLVMGetAggregateElement(constant, (unsigned)i));
        return whole;
    }
    Scalar scalar = lift_scalar_of(w, type);
    if (LLVMIsUndef(constant))
        return lift_value((Value){.kind = VALUE_UNDEFINED, .type = scalar});
    if (LLVMIsAConstantFP(constant))
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), (unsigned)scalar.bits));
    if (LLVMIsAConstantInt(constant))
        return lift_constant(scalar, LLVMConstIntGetZExtValue(constant));
    if (LLVMIsAGlobalVariable(constant))
        return variable(w, constant);
    return LLVMIsNull(constant) ? lift_pointer(NULL, 0) : lift_value((Value){.kind = VALUE_LOST, .type = scalar});
}

static void initialise(Walk *w, Object *object, gint64 offset, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    for (int i = 0; i < lift_count_items(type); i++)
        initialise(w, object, offset + lift_item_offset(w, type, i), LLVMGetAggregateElement(constant, (unsigned)i));
    if (lift_count_items(type) >= 0)
        return;
    Value *value = constant_value(w, constant);
    if (lift_is_pointer(value) && !LLVMIsNull(constant))
        REFUSE(w, "'%s' starts with a pointer in it", object->name);
    if (!lift_is_pointer(value))
        lift_set_initial(object, offset, value->kind == VALUE_CONSTANT ? value : lift_constant(value->type, JUNK));
}

Value *lift_evaluate(Walk *w, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value)) {
        Value *known = w->state->slots[w->frame.base + lift_slot(w->frame.graph, value)];
        if (!known)
            REFUSE(w, "a value is used where it is not defined");
        return known;
    }
    if (!LLVMIsAConstant(value))
        return lift_value((Value){.kind = VALUE_UNDEFINED, .type = INTEGER(32)});
    Value *known = g_hash_table_lookup(w->constants, value);
    if (known)
        return known;
    guint length = w->at.code->len;
    known = constant_value(w, value);
    if (w->at.code->len == length)
        g_hash_table_insert(w->constants, value, known);
    return known;
}

Value *lift_operand(Walk *w, LLVMValueRef instruction, unsigned place)
{
    return lift_evaluate(w, LLVMGetOperand(instruction, place));
}
