/* LLVM's own atomics and fences, and the barriers of its targets. Its C API has no scopes before release 20, so those
 * and the orders of fences come from the instruction's text. */
#include "calls/calls.h"

#include <string.h>

/* Of AMD, NVIDIA and SPIR-V. */
static const struct {
    const char *name;
    Scope scope;
} scopes[] = {
    {"", ALL_DEVICES},        {"all_svm_devices", ALL_DEVICES}, {"agent", DEVICE},
    {"device", DEVICE},       {"workgroup", WORK_GROUP},        {"block", WORK_GROUP},
    {"wavefront", SUB_GROUP}, {"subgroup", SUB_GROUP},          {"singlethread", WORK_ITEM},
    {"work_item", WORK_ITEM},
};

static const struct {
    const char *name;
    Op op;
} updates[] = {
    {"xchg", OP_COPY}, {"add", OP_ADD},  {"sub", OP_SUBTRACT}, {"and", OP_AND},       {"or", OP_OR},
    {"xor", OP_XOR},   {"max", OP_MAX},  {"min", OP_MIN},      {"umax", OP_UMAX},     {"umin", OP_UMIN},
    {"fadd", OP_ADD},  {"fmax", OP_MAX}, {"fmin", OP_MIN},     {"fsub", OP_SUBTRACT},
};

static const struct {
    const char *name;
    Action action;
    Mode mode;
} targets[] = {
    {"llvm.amdgcn.s.barrier", DO_BARRIER, {.group = WORK_GROUP, .scope = WORK_GROUP}},
    {"llvm.amdgcn.wave.barrier", DO_BARRIER, {.group = SUB_GROUP, .scope = SUB_GROUP}},
    {"llvm.nvvm.barrier0",
     DO_BARRIER,
     {.group = WORK_GROUP, .scope = WORK_GROUP, .order = ACQ_REL, .flags = BOTH_FLAGS}},
    {"pocl.barrier", DO_BARRIER, {.group = WORK_GROUP, .scope = WORK_GROUP, .order = ACQ_REL, .flags = BOTH_FLAGS}},
    {"llvm.nvvm.membar.cta", DO_FENCE, {.scope = WORK_GROUP, .order = SEQ_CST, .flags = BOTH_FLAGS}},
    {"llvm.nvvm.membar.gl", DO_FENCE, {.scope = DEVICE, .order = SEQ_CST, .flags = BOTH_FLAGS}},
    {"llvm.nvvm.membar.sys", DO_FENCE, {.scope = ALL_DEVICES, .order = SEQ_CST, .flags = BOTH_FLAGS}},
};

/* The language has no scope of a work-item, but a sub-group of one is the same. */
static Scope expressible(const Walk *w, Scope scope)
{
    if (scope == WORK_ITEM && w->item.shares_sub_group)
        REFUSE(w, "an atomic has the scope of one work-item");
    return MAX(scope, SUB_GROUP);
}

Value *lift_atomic(Walk *w, Value *pointer, Statement access)
{
    Mode *mode = &access.mode;
    gboolean acquires = mode->order == ACQUIRE || mode->order == ACQ_REL;
    gboolean releases = mode->order == RELEASE || mode->order == ACQ_REL;
    if ((access.action == DO_LOAD && releases) || (access.action == DO_STORE && acquires))
        REFUSE(w, "an atomic %s has an order that OpenCL does not allow it",
               access.action == DO_LOAD ? "load" : "store");
    if (mode->failure_order == RELEASE || mode->failure_order == ACQ_REL)
        REFUSE(w, "a compare-exchange has an order on failure that OpenCL does not allow it");
    if (access.type.bits != 32 && access.type.bits != 64 && !(access.type.is_real && !access.right)) {
        /* LLVM moves a half as an integer. */
        if (access.type.bits != 16 || access.op != OP_COPY || access.right)
            REFUSE(w, "OpenCL has no such atomic of %d bits", access.type.bits);
        Scalar bits = access.type;
        access.type.is_real = TRUE;
        Value *result = lift_atomic(w, pointer, access);
        return result ? lift_as_scalar(&w->at, result, bits) : NULL;
    }
    mode->is_atomic = TRUE;
    mode->scope = expressible(w, mode->scope);
    return lift_access(w, pointer, access);
}

void lift_fence(Walk *w, Mode mode)
{
    if (mode.scope != WORK_ITEM && mode.order != RELAXED && mode.flags)
        lift_emit(&w->at, (Statement){.action = DO_FENCE, .mode = mode});
}

void lift_barrier(Walk *w, Mode mode)
{
    mode.scope = expressible(w, mode.scope);
    const char *rounds = "";
    for (const Round *round = w->round; round && rounds; round = round->outer)
        rounds = round->number < 0 ? NULL : lift_text("%s %d", rounds, round->number);
    lift_emit(&w->at, (Statement){.action = DO_BARRIER, .mode = mode, .rounds = rounds});
}

gboolean lift_call_target(Walk *w, Call *call)
{
    for (size_t t = 0; t < G_N_ELEMENTS(targets); t++)
        if (strcmp(call->name, targets[t].name) == 0) {
            (targets[t].action == DO_FENCE ? lift_fence : lift_barrier)(w, targets[t].mode);
            return TRUE;
        }
    return FALSE;
}

static Order order_of(const Walk *w, LLVMAtomicOrdering ordering)
{
    static const Order orders[] = {[LLVMAtomicOrderingAcquire] = ACQUIRE,
                                   [LLVMAtomicOrderingRelease] = RELEASE,
                                   [LLVMAtomicOrderingAcquireRelease] = ACQ_REL,
                                   [LLVMAtomicOrderingSequentiallyConsistent] = SEQ_CST};
    if (ordering == LLVMAtomicOrderingUnordered)
        REFUSE(w, "an unordered atomic is weaker than any of OpenCL");
    return orders[ordering];
}

/* An atomic or a fence orders every address space together, unless its scope ends in AMD's "one-as". */
static Mode mode_of(const Walk *w, LLVMValueRef instruction)
{
    const char *named = strstr(lift_instruction_text(instruction), " syncscope(\"");
    named = named ? strchr(named, '"') + 1 : "";
    char *name = lift_text("%.*s", (int)strcspn(named, "\""), named);
    gboolean is_one_space = g_str_has_suffix(name, "one-as");
    if (is_one_space)
        name[MAX(strlen(name), strlen("-one-as")) - strlen("-one-as")] = '\0';
    for (size_t s = 0; s < G_N_ELEMENTS(scopes); s++)
        if (strcmp(name, scopes[s].name) == 0)
            return (Mode){.scope = scopes[s].scope, .flags = is_one_space ? 0 : BOTH_FLAGS};
    REFUSE(w, "the scope '%s' is not known", name);
}

/* Metadata may limit one of AMD's fences to some address spaces. */
static unsigned fenced_spaces(LLVMValueRef fence)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(fence));
    LLVMValueRef tags = LLVMGetMetadata(fence, LLVMGetMDKindIDInContext(context, "mmra", sizeof "mmra" - 1));
    GPtrArray *nodes = lift_list();
    if (tags)
        g_ptr_array_add(nodes, tags);
    unsigned flags = 0;
    LLVMValueRef node = NULL;
    LIFT_EACH (node, nodes) {
        const char *word = LLVMGetMDString(node, &(unsigned){0});
        flags |= g_strcmp0(word, "global") == 0 ? GLOBAL_FLAG : g_strcmp0(word, "local") == 0 ? LOCAL_FLAG : 0;
        for (int o = 0; !word && o < LLVMGetNumOperands(node); o++)
            g_ptr_array_add(nodes, LLVMGetOperand(node, (unsigned)o));
        lift_spend(1);
    }
    return flags ? flags : BOTH_FLAGS;
}

static void fence_instruction(Walk *w, LLVMValueRef instruction)
{
    static const char *const orders[] = {
        [ACQUIRE] = "acquire", [RELEASE] = "release", [ACQ_REL] = "acq_rel", [SEQ_CST] = "seq_cst"};
    Mode mode = mode_of(w, instruction);
    mode.order = ACQUIRE;
    while (mode.order < SEQ_CST && !g_str_has_suffix(lift_instruction_text(instruction), orders[mode.order]))
        mode.order++;
    unsigned spaces = fenced_spaces(instruction);
    const unsigned fences[] = {mode.flags ? spaces : spaces & GLOBAL_FLAG, mode.flags ? 0 : spaces & LOCAL_FLAG};
    for (size_t f = 0; f < G_N_ELEMENTS(fences); f++) {
        mode.flags = fences[f];
        lift_fence(w, mode);
    }
}

static Op update_of(const Walk *w, LLVMValueRef instruction)
{
    const char *name = strstr(lift_instruction_text(instruction), "atomicrmw ") + strlen("atomicrmw ");
    name += g_str_has_prefix(name, "volatile ") ? strlen("volatile ") : 0;
    name = lift_text("%.*s", (int)strcspn(name, " "), name);
    for (size_t u = 0; u < G_N_ELEMENTS(updates); u++)
        if (strcmp(name, updates[u].name) == 0)
            return updates[u].op;
    REFUSE(w, "OpenCL has no atomic '%s'", name);
}

Value *lift_memory_instruction(Walk *w, LLVMValueRef instruction, LLVMOpcode opcode)
{
    if (opcode == LLVMFence) {
        fence_instruction(w, instruction);
        return NULL;
    }
    gboolean compares = opcode == LLVMAtomicCmpXchg;
    Value *pointer = lift_operand(w, instruction, opcode == LLVMStore);
    LLVMValueRef written = opcode == LLVMLoad ? NULL : LLVMGetOperand(instruction, (opcode != LLVMStore) + compares);
    LLVMTypeRef type = LLVMTypeOf(written ? written : instruction);
    LLVMAtomicOrdering ordering = compares ? LLVMGetCmpXchgSuccessOrdering(instruction) : LLVMGetOrdering(instruction);
    if (ordering == LLVMAtomicOrderingNotAtomic) {
        Mode mode = {.is_volatile = LLVMGetVolatile(instruction)};
        if (!written)
            return lift_load(w, pointer, type, mode);
        lift_store(w, pointer, type, lift_evaluate(w, written), mode);
        return NULL;
    }
    if (lift_count_items(type) >= 0)
        REFUSE(w, "an atomic access is made on a vector");
    Statement access = {.action = compares                  ? DO_COMPARE_EXCHANGE
                                  : opcode == LLVMAtomicRMW ? DO_UPDATE
                                  : written                 ? DO_STORE
                                                            : DO_LOAD,
                        .op = opcode == LLVMAtomicRMW ? update_of(w, instruction) : OP_COPY,
                        .type = lift_scalar_of(w, type),
                        .left = written ? lift_evaluate(w, written) : NULL,
                        .mode = mode_of(w, instruction)};
    access.mode.order = order_of(w, ordering);
    if (compares) {
        access.right = lift_operand(w, instruction, 1);
        access.mode.failure_order = order_of(w, LLVMGetCmpXchgFailureOrdering(instruction));
        access.mode.is_weak = LLVMGetWeak(instruction);
    }
    return lift_atomic(w, pointer, access);
}
