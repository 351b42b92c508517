/* Makes calls of the machine of a program's loads and stores. */
#include "compiler/ir.h"

#include <llvm-c/Target.h>

typedef struct {
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef bits, integer, pointer, nothing;
} Lowering;

LLVMValueRef sim_call_machine(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                              unsigned n_arguments)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) {
        g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, n_arguments);
        for (guint a = 0; a < n_arguments; a++)
            types[a] = LLVMTypeOf(arguments[a]);
        function = LLVMAddFunction(module, name, LLVMFunctionType(result, types, n_arguments, FALSE));
    }
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, n_arguments, "");
}

#define CALL(l, name, result, ...)                                                                                     \
    sim_call_machine((l)->builder, name, result, (LLVMValueRef[]){__VA_ARGS__},                                        \
                     G_N_ELEMENTS(((LLVMValueRef[]){__VA_ARGS__})))

static gboolean may_be_shared(LLVMValueRef address)
{
    guint space = LLVMGetPointerAddressSpace(LLVMTypeOf(address));
    return space != SIM_PRIVATE_SPACE && space != SIM_CONSTANT_SPACE;
}

static LLVMValueRef generic(const Lowering *l, LLVMValueRef address)
{
    return LLVMBuildPointerCast(l->builder, address, l->pointer, "");
}

/* Whether it is a scalar that cannot straddle two words. */
static gboolean fits_word(const Lowering *l, LLVMValueRef access, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    guint64 size = LLVMStoreSizeOfType(l->layout, type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind &&
           size <= sizeof(guint64) && size <= LLVMGetAlignment(access);
}

static LLVMTypeRef integer_like(const Lowering *l, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(l->context, (guint)LLVMSizeOfTypeInBits(l->layout, type));
}

/* Private memory through which any other value is copied. */
static LLVMValueRef temporary(const Lowering *l, LLVMValueRef access, LLVMTypeRef type)
{
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInstructionParent(access)));
    LLVMPositionBuilderBefore(l->builder, LLVMGetFirstInstruction(start));
    LLVMValueRef room = LLVMBuildAlloca(l->builder, type, "");
    LLVMPositionBuilderBefore(l->builder, access);
    return room;
}

static void copy(const Lowering *l, LLVMValueRef to, LLVMValueRef from, LLVMValueRef size)
{
    to = generic(l, to);
    from = generic(l, from);
    size = LLVMBuildZExtOrBitCast(l->builder, size, l->bits, "");
    CALL(l, "sim_copy", l->nothing, LLVMConstNull(l->bits), to, from, size);
}

static LLVMValueRef size_of(const Lowering *l, LLVMTypeRef type, LLVMTypeRef as)
{
    return LLVMConstInt(as, LLVMStoreSizeOfType(l->layout, type), FALSE);
}

/* A volatile access is played as a relaxed one, and so is any store. Both that order and its scope are 0. */
static LLVMValueRef lower_load(const Lowering *l, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    LLVMValueRef address = generic(l, LLVMGetOperand(load, 0));
    if (!fits_word(l, load, type)) {
        LLVMValueRef room = temporary(l, load, type);
        copy(l, room, address, size_of(l, type, l->bits));
        return LLVMBuildLoad2(l->builder, type, room, "");
    }
    LLVMValueRef size = size_of(l, type, l->integer);
    LLVMValueRef zero = LLVMConstNull(l->integer);
    LLVMValueRef bits = LLVMGetVolatile(load)
                            ? CALL(l, "sim_atomic_load", l->bits, LLVMConstNull(l->bits), address, size, zero, zero)
                            : CALL(l, "sim_read", l->bits, address, size);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildIntToPtr(l->builder, bits, type, "");
    return LLVMBuildBitCast(l->builder, LLVMBuildTruncOrBitCast(l->builder, bits, integer_like(l, type), ""), type, "");
}

static void lower_store(const Lowering *l, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef address = generic(l, LLVMGetOperand(store, 1));
    if (!fits_word(l, store, type)) {
        LLVMValueRef room = temporary(l, store, type);
        LLVMBuildStore(l->builder, value, room);
        copy(l, address, room, size_of(l, type, l->bits));
        return;
    }
    value = LLVMGetTypeKind(type) == LLVMPointerTypeKind
                ? LLVMBuildPtrToInt(l->builder, value, l->bits, "")
                : LLVMBuildBitCast(l->builder, value, integer_like(l, type), "");
    value = LLVMBuildZExtOrBitCast(l->builder, value, l->bits, "");
    LLVMValueRef zero = LLVMConstNull(l->integer);
    CALL(l, "sim_atomic_store", l->nothing, LLVMConstNull(l->bits), address, size_of(l, type, l->integer), value, zero,
         zero);
}

/* Returns whether it was replaced. The back end takes these only in the host's own address space. */
static gboolean lower_memory_intrinsic(const Lowering *l, LLVMValueRef call)
{
    LLVMValueRef to = LLVMGetOperand(call, 0);
    LLVMValueRef from = LLVMGetOperand(call, 1);
    LLVMValueRef size = LLVMGetOperand(call, 2);
    gboolean fills = LLVMIsAMemSetInst(call) != NULL;
    if (!LLVMGetPointerAddressSpace(LLVMTypeOf(to)) && (fills || !LLVMGetPointerAddressSpace(LLVMTypeOf(from))))
        return FALSE;
    if (!fills) {
        copy(l, to, from, size);
        return TRUE;
    }
    to = generic(l, to);
    from = LLVMBuildZExt(l->builder, from, l->bits, "");
    size = LLVMBuildZExtOrBitCast(l->builder, size, l->bits, "");
    CALL(l, "sim_fill", l->nothing, LLVMConstNull(l->bits), to, from, size);
    return TRUE;
}

static LLVMValueRef splat(LLVMTypeRef type, LLVMValueRef scalar)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return scalar;
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, LLVMGetVectorSize(type));
    for (guint e = 0; e < LLVMGetVectorSize(type); e++)
        elements[e] = scalar;
    return LLVMConstVector(elements, LLVMGetVectorSize(type));
}

/* In OpenCL C, a division by 0 or one that overflows gives some value, where the host would trap. */
static void guard_division(const Lowering *l, LLVMValueRef division, gboolean is_signed)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMTypeRef element = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    LLVMValueRef traps = LLVMBuildIsNull(b, divisor, "");
    if (is_signed) {
        LLVMValueRef least = splat(type, LLVMConstInt(element, 1ULL << (LLVMGetIntTypeWidth(element) - 1), FALSE));
        LLVMValueRef is_least = LLVMBuildICmp(b, LLVMIntEQ, LLVMGetOperand(division, 0), least, "");
        LLVMValueRef negates = LLVMBuildICmp(b, LLVMIntEQ, divisor, LLVMConstAllOnes(type), "");
        traps = LLVMBuildOr(b, traps, LLVMBuildAnd(b, is_least, negates, ""), "");
    }
    LLVMSetOperand(division, 1, LLVMBuildSelect(b, traps, splat(type, LLVMConstInt(element, 1, FALSE)), divisor, ""));
}

/* clang's own atomic built-ins would go past the buffers and caches. */
static gboolean is_foreign(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    if (LLVMIsACallInst(instruction))
        return !LLVMIsAFunction(LLVMGetCalledValue(instruction));
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) || LLVMIsAFenceInst(instruction);
}

static void lower(const Lowering *l, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMPositionBuilderBefore(l->builder, instruction);
    if (opcode == LLVMLoad && may_be_shared(LLVMGetOperand(instruction, 0))) {
        LLVMReplaceAllUsesWith(instruction, lower_load(l, instruction));
        LLVMInstructionEraseFromParent(instruction);
    } else if (opcode == LLVMStore && may_be_shared(LLVMGetOperand(instruction, 1))) {
        lower_store(l, instruction);
        LLVMInstructionEraseFromParent(instruction);
    } else if (LLVMIsAMemIntrinsic(instruction) && lower_memory_intrinsic(l, instruction)) {
        LLVMInstructionEraseFromParent(instruction);
    } else if (opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMSDiv || opcode == LLVMSRem) {
        guard_division(l, instruction, opcode == LLVMSDiv || opcode == LLVMSRem);
    }
}

static gboolean lower_function(const Lowering *l, LLVMValueRef function, GString *log)
{
    SIM_EACH_BLOCK (block, function)
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;) {
            LLVMValueRef instruction = next;
            next = LLVMGetNextInstruction(instruction);
            if (is_foreign(instruction)) {
                char *text = LLVMPrintValueToString(instruction);
                g_string_append_printf(log, "error: the simulated GPU does not offer this instruction:\n%s\n", text);
                LLVMDisposeMessage(text);
                return FALSE;
            }
            lower(l, instruction);
        }
    return TRUE;
}

gboolean sim_lower_accesses(LLVMModuleRef module, GString *log)
{
    enum { GENERIC_SPACE = 4 };
    LLVMContextRef context = LLVMGetModuleContext(module);
    const Lowering lowering = {.context = context,
                               .builder = LLVMCreateBuilderInContext(context),
                               .layout = LLVMGetModuleDataLayout(module),
                               .bits = LLVMInt64TypeInContext(context),
                               .integer = LLVMInt32TypeInContext(context),
                               .pointer = LLVMPointerTypeInContext(context, GENERIC_SPACE),
                               .nothing = LLVMVoidTypeInContext(context)};
    gboolean ok = TRUE;
    SIM_EACH (function, Function, LLVMGetFirstFunction(module))
        ok = ok && lower_function(&lowering, function, log);
    LLVMDisposeBuilder(lowering.builder);
    return ok;
}
