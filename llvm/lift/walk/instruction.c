/* The instructions that compute. Each works on a vector element by element. */
#include "calls/calls.h"

static const Op operations[] = {
    [LLVMAdd] = OP_ADD,        [LLVMFAdd] = OP_ADD,          [LLVMSub] = OP_SUBTRACT,     [LLVMFSub] = OP_SUBTRACT,
    [LLVMMul] = OP_MULTIPLY,   [LLVMFMul] = OP_MULTIPLY,     [LLVMUDiv] = OP_UDIVIDE,     [LLVMSDiv] = OP_DIVIDE,
    [LLVMFDiv] = OP_DIVIDE,    [LLVMURem] = OP_UREMAINDER,   [LLVMSRem] = OP_REMAINDER,   [LLVMFRem] = OP_REMAINDER,
    [LLVMShl] = OP_SHIFT_LEFT, [LLVMLShr] = OP_USHIFT_RIGHT, [LLVMAShr] = OP_SHIFT_RIGHT, [LLVMAnd] = OP_AND,
    [LLVMOr] = OP_OR,          [LLVMXor] = OP_XOR,           [LLVMTrunc] = OP_UCONVERT,   [LLVMZExt] = OP_UCONVERT,
    [LLVMSExt] = OP_CONVERT,   [LLVMFPToUI] = OP_UCONVERT,   [LLVMFPToSI] = OP_CONVERT,   [LLVMUIToFP] = OP_UCONVERT,
    [LLVMSIToFP] = OP_CONVERT, [LLVMFPTrunc] = OP_CONVERT,   [LLVMFPExt] = OP_CONVERT,
};

static const struct {
    Op op;
    gboolean swaps;
} comparisons[] = {
    [LLVMIntEQ] = {OP_EQUAL, FALSE},    [LLVMIntNE] = {OP_UNEQUAL, FALSE}, [LLVMIntUGT] = {OP_ULESS, TRUE},
    [LLVMIntUGE] = {OP_UAT_MOST, TRUE}, [LLVMIntULT] = {OP_ULESS, FALSE},  [LLVMIntULE] = {OP_UAT_MOST, FALSE},
    [LLVMIntSGT] = {OP_LESS, TRUE},     [LLVMIntSGE] = {OP_AT_MOST, TRUE}, [LLVMIntSLT] = {OP_LESS, FALSE},
    [LLVMIntSLE] = {OP_AT_MOST, FALSE},
};

static Value *operate(Walk *w, Op op, Value *left, Value *right)
{
    return lift_is_pointer(left) || lift_is_pointer(right) ? lift_operate_on_pointers(w, op, left, right)
                                                           : lift_operate(&w->at, op, left, right);
}

static Value *compare_reals(const Cursor *at, LLVMRealPredicate predicate, Value *a, Value *b)
{
    switch (predicate) {
    case LLVMRealPredicateFalse:
        return lift_constant(INTEGER(1), 0);
    case LLVMRealOEQ:
        return lift_operate(at, OP_EQUAL, a, b);
    case LLVMRealOGT:
        return lift_operate(at, OP_LESS, b, a);
    case LLVMRealOGE:
        return lift_operate(at, OP_AT_MOST, b, a);
    case LLVMRealOLT:
        return lift_operate(at, OP_LESS, a, b);
    case LLVMRealOLE:
        return lift_operate(at, OP_AT_MOST, a, b);
    case LLVMRealONE:
    case LLVMRealORD: {
        Value *is_less = lift_operate(at, predicate == LLVMRealONE ? OP_LESS : OP_AT_MOST, a, b);
        return lift_operate(at, OP_OR, is_less, lift_operate(at, OP_LESS, b, a));
    }
    default:
        return lift_not(at, compare_reals(at, LLVMRealPredicateTrue - predicate, a, b));
    }
}

Value *lift_select(Walk *w, Value *condition, Value *if_true, Value *if_false)
{
    condition = lift_as_scalar(&w->at, condition, INTEGER(1));
    if (condition->kind == VALUE_CONSTANT)
        return condition->bits ? if_true : if_false;
    Statement *branch = lift_emit_if(&w->at, condition);
    return lift_join_values((Value *[]){if_true, if_false}, (Code *[]){branch->body, branch->otherwise}, w->at.site);
}

static Value *compute(Walk *w, LLVMValueRef instruction, LLVMOpcode opcode, Value *const *operands)
{
    Value *a = operands[0];
    Scalar type = lift_scalar_of(w, LLVMTypeOf(instruction));
    switch (opcode) {
    case LLVMICmp: {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        gboolean swaps = comparisons[predicate].swaps;
        return operate(w, comparisons[predicate].op, operands[swaps], operands[!swaps]);
    }
    case LLVMFCmp:
        return compare_reals(&w->at, LLVMGetFCmpPredicate(instruction), a, operands[1]);
    case LLVMFNeg:
        return lift_operate(&w->at, OP_SUBTRACT, lift_constant(type, (guint64)1 << (type.bits - 1)), a);
    case LLVMSelect:
        return lift_select(w, a, operands[1], operands[2]);
    case LLVMFreeze:
        return a->kind == VALUE_UNDEFINED ? lift_constant(type, JUNK) : a;
    case LLVMIntToPtr:
        return lift_is_constant(a, 0) ? lift_pointer(NULL, 0) : a;
    case LLVMPtrToInt:
        return a;
    case LLVMAddrSpaceCast:
        return lift_cast_pointer(a, LLVMTypeOf(instruction));
    default: {
        Value *result = operands[1] ? operate(w, operations[opcode], a, operands[1]) : a;
        return lift_is_pointer(result) ? result : lift_convert(&w->at, operations[opcode], result, type);
    }
    }
}

static Value *compute_each(Walk *w, LLVMValueRef instruction, LLVMOpcode opcode)
{
    Value *operands[3] = {0};
    int n_operands = MIN(LLVMGetNumOperands(instruction), 3);
    for (int o = 0; o < n_operands; o++)
        operands[o] = lift_operand(w, instruction, (unsigned)o);
    g_assert(operands[0]);
    int count = lift_count_items(LLVMTypeOf(instruction));
    if (opcode == LLVMSelect && operands[0]->kind != VALUE_AGGREGATE)
        return lift_select(w, operands[0], operands[1], operands[2]);
    if (count < 0)
        return compute(w, instruction, opcode, operands);
    Value *whole = lift_aggregate(count);
    for (int i = 0; i < count; i++) {
        Value *items[3] = {0};
        for (int o = 0; o < n_operands; o++)
            items[o] = lift_item(operands[o], i);
        whole->items[i] = compute(w, instruction, opcode, items);
    }
    return whole;
}

static Value *cast_bits(Walk *w, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    Value *value = lift_operand(w, instruction, 0);
    Scalar from = lift_scalar_of(w, LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    Scalar to = lift_scalar_of(w, type);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return value;
    if (from.bits % 8 || to.bits % 8)
        return lift_unknown_of(w, type, "a vector of bits");
    Value *bytes = lift_blank_bytes(lift_size_of(w, type));
    for (int i = 0; i < (value->kind == VALUE_AGGREGATE ? value->count : 1); i++)
        lift_write_bytes(bytes, (gint64)i * from.bits / 8, from.bits / 8, lift_item(value, i));
    Value *whole = lift_aggregate(ABS(lift_count_items(type)));
    for (int i = 0; i < whole->count; i++)
        whole->items[i] = lift_read_bytes(&w->at, bytes, (gint64)i * to.bits / 8, to);
    return lift_count_items(type) < 0 ? whole->items[0] : whole;
}

static Value *with_item(const Value *whole, const unsigned *indices, unsigned depth, Value *item)
{
    Value *copy = lift_aggregate(whole->count);
    for (unsigned i = 0; i < (unsigned)whole->count; i++)
        copy->items[i] = i != *indices ? whole->items[i]
                         : depth > 1   ? with_item(whole->items[i], indices + 1, depth - 1, item)
                                       : item;
    return copy;
}

static Value *extract_or_insert_element(Walk *w, LLVMValueRef instruction, gboolean inserts)
{
    Value *vector = lift_operand(w, instruction, 0);
    Value *index = lift_operand(w, instruction, inserts ? 2 : 1);
    lift_check_index(w, index, vector->count);
    Value *result = inserts ? lift_aggregate(vector->count) : vector->items[0];
    for (int i = 0; i < vector->count; i++) {
        Value *is_meant = lift_operate_with(&w->at, OP_EQUAL, index, i);
        if (inserts)
            result->items[i] = lift_select(w, is_meant, lift_operand(w, instruction, 1), vector->items[i]);
        else
            result = lift_select(w, is_meant, vector->items[i], result);
    }
    return result;
}

static Value *shuffle(Walk *w, LLVMValueRef instruction)
{
    Value *vectors[] = {lift_operand(w, instruction, 0), lift_operand(w, instruction, 1)};
    Value *result = lift_aggregate((int)LLVMGetNumMaskElements(instruction));
    for (int i = 0; i < result->count; i++) {
        int source = LLVMGetMaskValue(instruction, (unsigned)i);
        result->items[i] =
            source == LLVMGetUndefMaskElem()
                ? lift_value((Value){.kind = VALUE_UNDEFINED, .type = lift_scalar_of(w, LLVMTypeOf(instruction))})
                : vectors[source / vectors[0]->count]->items[source % vectors[0]->count];
    }
    return result;
}

static Value *allocate(Walk *w, LLVMValueRef instruction)
{
    Value *count = lift_operand(w, instruction, 0);
    if (count->kind != VALUE_CONSTANT || count->bits > G_MAXINT)
        REFUSE(w, "a private array has no fixed size");
    return lift_new_private(w, w->frame.base + lift_slot(w->frame.graph, instruction) + 1,
                            (gint64)count->bits * lift_size_of(w, LLVMGetAllocatedType(instruction)));
}

Value *lift_execute(Walk *w, LLVMValueRef instruction, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMAlloca:
        return allocate(w, instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMFence:
        return lift_memory_instruction(w, instruction, opcode);
    case LLVMGetElementPtr:
        return lift_element_pointer(w, instruction);
    case LLVMCall:
        return lift_call(w, instruction);
    case LLVMBitCast:
        return cast_bits(w, instruction);
    case LLVMExtractElement:
    case LLVMInsertElement:
        return extract_or_insert_element(w, instruction, opcode == LLVMInsertElement);
    case LLVMShuffleVector:
        return shuffle(w, instruction);
    case LLVMExtractValue: {
        Value *part = lift_operand(w, instruction, 0);
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            part = part->items[LLVMGetIndices(instruction)[i]];
        return part;
    }
    case LLVMInsertValue:
        return with_item(lift_operand(w, instruction, 0), LLVMGetIndices(instruction), LLVMGetNumIndices(instruction),
                         lift_operand(w, instruction, 1));
    case LLVMUnreachable:
        REFUSE(w, "the code may come to a place that its compiler calls unreachable");
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMFNeg:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMIntToPtr:
    case LLVMPtrToInt:
    case LLVMAddrSpaceCast:
        return compute_each(w, instruction, opcode);
    default:
        if ((size_t)opcode >= G_N_ELEMENTS(operations) || !operations[opcode])
            REFUSE(w, "this kind of instruction is not modelled");
        return compute_each(w, instruction, opcode);
    }
}
