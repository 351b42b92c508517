#include "calls/calls.h"

#include <string.h>

enum { MAX_ASSERTIONS = 64 };

static const char *const without_effect[] = {
    "llvm.lifetime.",  "llvm.dbg.", "llvm.assume",     "llvm.experimental.noalias.", "llvm.donothing",
    "llvm.sideeffect", "prefetch",  "llvm.invariant.", "llvm.amdgcn.s.sleep",
};

/* What a function is for, if that is something that a litmus test lacks. */
static const struct {
    const char *prefix, *kind;
} foreign[] = {
    {"read_image", "images"},
    {"write_image", "images"},
    {"get_image_", "images"},
    {"__translate_sampler", "images"},
    {"__read_pipe", "pipes"},
    {"__write_pipe", "pipes"},
    {"__reserve_", "pipes"},
    {"__commit_", "pipes"},
    {"__get_pipe", "pipes"},
    {"__enqueue_kernel", "kernels that enqueue kernels"},
    {"get_default_queue", "kernels that enqueue kernels"},
    {"async_work_group", "asynchronous copies"},
};

LLVMTypeRef lift_argument_type(const Call *call, unsigned place)
{
    return LLVMTypeOf(LLVMGetOperand(call->instruction, place));
}

guint64 lift_constant_argument(Walk *w, const Call *call, unsigned place, const char *what)
{
    if (place >= call->count || call->arguments[place]->kind != VALUE_CONSTANT)
        REFUSE(w, "%s of '%s' is not a constant", what, call->name);
    return call->arguments[place]->bits;
}

/* After "_Z" come the name's length and the name, and then the types of the arguments. */
static void demangle(Call *call)
{
    if (!g_str_has_prefix(call->name, "_Z"))
        return;
    char *rest = NULL;
    guint64 length = g_ascii_strtoull(call->name + 2, &rest, 10);
    length = MIN(length, strlen(rest));
    call->name = lift_text("%.*s", (int)length, rest);
    for (rest += length; *rest && strchr("PVKU", *rest); rest += MIN(length, strlen(rest)))
        length = *rest == 'U' ? g_ascii_strtoull(rest + 1, &rest, 10) : 1;
    if (g_str_has_prefix(rest, "Dv") && strchr(rest, '_'))
        rest = strchr(rest, '_') + 1;
    call->is_unsigned = *rest && strchr("htjm", *rest);
}

static gboolean call_memory_intrinsic(Walk *w, const Call *call)
{
    gboolean fills = g_str_has_prefix(call->name, "llvm.memset.");
    if (!fills && !g_str_has_prefix(call->name, "llvm.memcpy.") && !g_str_has_prefix(call->name, "llvm.memmove."))
        return FALSE;
    gint64 size = (gint64)MIN(lift_constant_argument(w, call, 2, "the length"), G_MAXINT);
    (fills ? lift_fill_memory : lift_copy_memory)(w, call->arguments[0], call->arguments[1], size);
    return TRUE;
}

/* One bit for each assertion in the source, so that the checker need not branch. */
static gboolean call_assertion(Walk *w, const Call *call)
{
    if (strcmp(call->name, "__litmus_assert") != 0 || !w->program->assertions || call->count != 1)
        return FALSE;
    gpointer site = (gpointer)lift_intern_site(w->at.site);
    guint bit = w->program->assertions->len;
    if (!g_ptr_array_find(w->program->assertions, site, &bit))
        g_ptr_array_add(w->program->assertions, site);
    if (bit == MAX_ASSERTIONS)
        REFUSE(w, "the kernel has more than the limit of %d assertions", MAX_ASSERTIONS);
    Value *fails = lift_operate_with(&w->at, OP_EQUAL, call->arguments[0], 0);
    w->state->slots[SLOT_FAILED] = lift_insert(&w->at, w->state->slots[SLOT_FAILED], (int)bit, fails);
    return TRUE;
}

/* All of the group must reach it, as they must a barrier, but it orders no memory. */
static gboolean call_collective(Walk *w, Call *call)
{
    Scope group = g_str_has_prefix(call->name, "work_group_")  ? WORK_GROUP
                  : g_str_has_prefix(call->name, "sub_group_") ? SUB_GROUP
                                                               : WORK_ITEM;
    if (group == WORK_ITEM || LLVMGetTypeKind(call->type) == LLVMVoidTypeKind)
        return FALSE;
    lift_barrier(w, (Mode){.order = ACQ_REL, .scope = group, .group = group});
    call->result = lift_unknown_of(w, call->type, lift_text("the result of '%s'", call->name));
    return TRUE;
}

static gboolean is_without_effect(Walk *w, Call *call)
{
    gboolean is_so = strcmp(call->name, "printf") == 0;
    for (size_t n = 0; n < G_N_ELEMENTS(without_effect); n++)
        is_so |= g_str_has_prefix(call->name, without_effect[n]);
    if (is_so && LLVMGetTypeKind(call->type) != LLVMVoidTypeKind)
        call->result = lift_unknown_of(w, call->type, lift_text("the result of '%s'", call->name));
    return is_so;
}

static gboolean accesses_no_memory(LLVMValueRef function)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("memory", sizeof "memory" - 1);
    LLVMAttributeRef memory = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

Value *lift_call(Walk *w, LLVMValueRef instruction)
{
    LLVMValueRef function = LLVMGetCalledValue(instruction);
    while (LLVMIsAGlobalAlias(function))
        function = LLVMAliasGetAliasee(function);
    if (LLVMIsAInlineAsm(function))
        REFUSE(w, "assembly language is not modelled: %s", lift_instruction_text(instruction));
    if (!LLVMIsAFunction(function))
        REFUSE(w, "a call goes through a pointer");
    Call call = {.instruction = instruction,
                 .name = lift_name_of(function),
                 .count = LLVMGetNumArgOperands(instruction),
                 .type = LLVMTypeOf(instruction)};
    call.arguments = lift_new(Value *, call.count);
    for (unsigned a = 0; a < call.count; a++)
        call.arguments[a] = lift_operand(w, instruction, a);
    if (LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(function))
        REFUSE(w, "the call does not match the declaration of '%s'", call.name);
    if (!LLVMIsDeclaration(function))
        return lift_walk_function(w, function, call.arguments);

    demangle(&call);
    if (lift_call_id(w, &call) || lift_call_opencl(w, &call) || lift_call_spirv(w, &call) ||
        lift_call_target(w, &call) || call_memory_intrinsic(w, &call) || call_assertion(w, &call) ||
        call_collective(w, &call) || is_without_effect(w, &call) || lift_call_library(w, &call))
        return call.result;
    for (size_t f = 0; f < G_N_ELEMENTS(foreign); f++)
        if (g_str_has_prefix(call.name, foreign[f].prefix))
            REFUSE(w, "%s, such as '%s' here, are not modelled", foreign[f].kind, call.name);
    if (!accesses_no_memory(function) || LLVMGetTypeKind(call.type) == LLVMVoidTypeKind)
        REFUSE(w, "it is not known what '%s' does", call.name);
    return lift_unknown_of(w, call.type, lift_text("the result of '%s'", call.name));
}
