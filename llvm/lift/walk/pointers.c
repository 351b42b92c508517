/* A pointer is an object and an offset, also after a cast to an integer. */
#include "walk/walk.h"

#include <string.h>

Value *lift_move_pointer(Walk *w, Value *pointer, Value *steps, gint64 size)
{
    if (pointer->kind == VALUE_CHOICE) {
        Value *moved = lift_value(*pointer);
        moved->items = lift_new(Value *, pointer->count);
        for (int i = 0; i < pointer->count; i++)
            moved->items[i] = lift_move_pointer(w, pointer->items[i], steps, size);
        return moved;
    }
    if (pointer->kind != VALUE_POINTER || lift_is_constant(steps, 0) || !size)
        return pointer;
    Value *moved = lift_value(*pointer);
    if (steps->kind == VALUE_CONSTANT) {
        moved->offset = (gint64)((guint64)moved->offset + (guint64)lift_signed(steps) * (guint64)size);
        return moved;
    }
    steps = lift_convert(&w->at, OP_CONVERT, steps, INTEGER(64));
    /* An optimiser counts in bytes, and shifts the index instead. */
    const Statement *scaling = steps->reg->definition;
    if (scaling && scaling->action == DO_COMPUTE && (scaling->op == OP_SHIFT_LEFT || scaling->op == OP_MULTIPLY) &&
        scaling->right->kind == VALUE_CONSTANT && scaling->right->bits > 0 && scaling->right->bits < 32)
        return lift_move_pointer(w, pointer, scaling->left,
                                 scaling->op == OP_MULTIPLY ? size * (gint64)scaling->right->bits
                                                            : size << scaling->right->bits);
    moved->scale = lift_gcd(pointer->scale, size);
    moved->index = lift_operate_with(&w->at, OP_MULTIPLY, steps, size / moved->scale);
    if (pointer->index)
        moved->index =
            lift_operate(&w->at, OP_ADD, moved->index,
                         lift_operate_with(&w->at, OP_MULTIPLY, pointer->index, pointer->scale / moved->scale));
    return moved;
}

/* Otherwise it is only an address, which may lie just past its array. */
static gboolean is_accessed(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef callee = LLVMIsACallInst(user) ? LLVMGetCalledValue(user) : NULL;
        gboolean leads_within =
            LLVMIsAAddrSpaceCastInst(user) || (LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) > 2);
        if (LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
            (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == pointer) ||
            (callee && LLVMIsDeclaration(callee) && strstr(lift_name_of(callee), "atom")) ||
            (leads_within && is_accessed(user)))
            return TRUE;
    }
    return FALSE;
}

/* An array of one element may end a struct, and stand for a longer one. */
static gboolean is_inner_array(const Walk *w, const Value *pointer, LLVMTypeRef type)
{
    gboolean is_whole =
        pointer->kind == VALUE_POINTER && pointer->object && pointer->object->size <= lift_size_of(w, type);
    return lift_count_items(type) > 1 && !is_whole;
}

Value *lift_element_pointer(Walk *w, LLVMValueRef instruction)
{
    if (lift_count_items(LLVMTypeOf(instruction)) >= 0)
        REFUSE(w, "a vector holds pointers");
    LLVMTypeRef type = LLVMGetGEPSourceElementType(instruction);
    Value *pointer = lift_operand(w, instruction, 0);
    for (unsigned o = 1; o < (unsigned)LLVMGetNumOperands(instruction); o++) {
        Value *index = lift_operand(w, instruction, o);
        if (o > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            Value *offset = lift_constant(INTEGER(64), (guint64)lift_item_offset(w, type, (int)index->bits));
            pointer = lift_move_pointer(w, pointer, offset, 1);
            type = lift_item_type(type, (int)index->bits);
        } else {
            if (o > 1 && LLVMIsAInstruction(instruction) && is_inner_array(w, pointer, type) &&
                is_accessed(instruction))
                lift_check_index(w, index, lift_count_items(type));
            type = o > 1 ? LLVMGetElementType(type) : type;
            pointer = lift_move_pointer(w, pointer, index, lift_size_of(w, type));
        }
    }
    return pointer;
}

Value *lift_cast_pointer(Value *pointer, LLVMTypeRef type)
{
    /* SPIR, AMD and NVIDIA agree on these numbers. */
    enum { GLOBAL_MEMORY = 1, LOCAL_MEMORY = 3 };
    const Object *object = pointer->kind == VALUE_POINTER ? pointer->object : NULL;
    if (!object || !lift_is_shared(object))
        return pointer;
    gboolean is_local = object->space == SPACE_LOCAL;
    if (LLVMGetPointerAddressSpace(type) != (is_local ? GLOBAL_MEMORY : LOCAL_MEMORY))
        return pointer;
    const char *name = lift_text("'%s' as if it were in %s memory", object->name, is_local ? "global" : "local");
    return lift_pointer(lift_object(name, SPACE_FOREIGN, 0, INTEGER(8)), 0);
}

static Value *offset_of(Walk *w, const Value *pointer)
{
    Value *index = pointer->index ? pointer->index : lift_constant(INTEGER(64), 0);
    return lift_operate_with(&w->at, OP_ADD, lift_operate_with(&w->at, OP_MULTIPLY, index, pointer->scale),
                             pointer->offset);
}

typedef struct {
    Op op;
    Value *other;
    gboolean is_swapped;
} Operation;

static Value *operate(Walk *w, Value *pointer, gconstpointer data)
{
    const Operation *o = data;
    if (o->other->kind == VALUE_CHOICE)
        return lift_for_each_pointer(w, o->other, operate, &(Operation){o->op, pointer, !o->is_swapped});
    Value *left = o->is_swapped ? o->other : pointer;
    Value *right = o->is_swapped ? pointer : o->other;
    gboolean compares = o->op >= OP_EQUAL;
    if (left->kind == VALUE_POINTER && right->kind == VALUE_POINTER) {
        /* No object lies at address 0, so an offset just before one is still less than its start. */
        Op op = o->op == OP_ULESS ? OP_LESS : o->op == OP_UAT_MOST ? OP_AT_MOST : o->op;
        if (left->object == right->object && (compares || op == OP_SUBTRACT))
            return lift_operate(&w->at, op, offset_of(w, left), offset_of(w, right));
        if (op == OP_EQUAL || op == OP_UNEQUAL)
            return lift_constant(INTEGER(1), op == OP_UNEQUAL);
    }
    return lift_unknown(&w->at, INTEGER(compares ? 1 : 64), "the bits of a pointer");
}

Value *lift_operate_on_pointers(Walk *w, Op op, Value *left, Value *right)
{
    if (op == OP_ADD && lift_is_pointer(left) != lift_is_pointer(right))
        return lift_is_pointer(left) ? lift_move_pointer(w, left, right, 1) : lift_move_pointer(w, right, left, 1);
    if (op == OP_SUBTRACT && !lift_is_pointer(right))
        return lift_move_pointer(w, left, lift_operate(&w->at, op, lift_constant(right->type, 0), right), 1);
    return lift_for_each_pointer(w, left, operate, &(Operation){op, right, FALSE});
}
