/* SPIR-V's atomics and barriers, which the translator gives as calls with the instruction's own operands. */
#include "calls/calls.h"

#include <string.h>

enum {
    SEMANTICS_ACQUIRE = 0x2,
    SEMANTICS_RELEASE = 0x4,
    SEMANTICS_ACQUIRE_RELEASE = 0x8,
    SEMANTICS_SEQUENTIALLY_CONSISTENT = 0x10,
    SEMANTICS_WORKGROUP_MEMORY = 0x100,
    SEMANTICS_CROSS_WORKGROUP_MEMORY = 0x200,
};

typedef struct {
    const char *name; /* after "__spirv_Atomic" */
    Action action;
    Op op;
    int implied; /* the operand of an instruction that has none, plus 1 */
} Atomic;

/* The specification gives the weak compare-exchange the meaning of the strong one. */
static const Atomic atomics[] = {
    {"Load", DO_LOAD, OP_COPY, 0},
    {"Store", DO_STORE, OP_COPY, 0},
    {"Exchange", DO_UPDATE, OP_COPY, 0},
    {"CompareExchange", DO_COMPARE_EXCHANGE, OP_COPY, 0},
    {"CompareExchangeWeak", DO_COMPARE_EXCHANGE, OP_COPY, 0},
    {"IIncrement", DO_UPDATE, OP_ADD, 2},
    {"IDecrement", DO_UPDATE, OP_SUBTRACT, 2},
    {"IAdd", DO_UPDATE, OP_ADD, 0},
    {"ISub", DO_UPDATE, OP_SUBTRACT, 0},
    {"SMin", DO_UPDATE, OP_MIN, 0},
    {"UMin", DO_UPDATE, OP_UMIN, 0},
    {"SMax", DO_UPDATE, OP_MAX, 0},
    {"UMax", DO_UPDATE, OP_UMAX, 0},
    {"And", DO_UPDATE, OP_AND, 0},
    {"Or", DO_UPDATE, OP_OR, 0},
    {"Xor", DO_UPDATE, OP_XOR, 0},
    {"FAddEXT", DO_UPDATE, OP_ADD, 0},
    {"FMinEXT", DO_UPDATE, OP_MIN, 0},
    {"FMaxEXT", DO_UPDATE, OP_MAX, 0},
    {"FlagTestAndSet", DO_UPDATE, OP_COPY, 2},
    {"FlagClear", DO_STORE, OP_COPY, 1},
};

static Scope scope_operand(Walk *w, const Call *call, unsigned place)
{
    guint64 number = lift_constant_argument(w, call, place, "the scope");
    if (number > ALL_DEVICES)
        REFUSE(w, "the scope of '%s' is none of OpenCL's", call->name);
    return (Scope)(ALL_DEVICES - number);
}

static Mode semantics_operand(Walk *w, const Call *call, unsigned place)
{
    guint64 bits = lift_constant_argument(w, call, place, "the memory semantics");
    Order order = bits & SEMANTICS_SEQUENTIALLY_CONSISTENT ? SEQ_CST
                  : bits & SEMANTICS_ACQUIRE_RELEASE
                      ? ACQ_REL
                      : (bits & SEMANTICS_ACQUIRE ? ACQUIRE : RELAXED) + (bits & SEMANTICS_RELEASE ? RELEASE : RELAXED);
    return (Mode){.order = order,
                  .flags = (bits & SEMANTICS_WORKGROUP_MEMORY ? LOCAL_FLAG : 0) |
                           (bits & SEMANTICS_CROSS_WORKGROUP_MEMORY ? GLOBAL_FLAG : 0)};
}

/* The operands are the pointer, the scope, the semantics (two if it compares), the value and the comparator. */
static Value *call_atomic(Walk *w, const Call *call, const Atomic *atomic)
{
    gboolean compares = atomic->action == DO_COMPARE_EXCHANGE;
    gboolean on_flag = g_str_has_prefix(atomic->name, "Flag");
    unsigned value = 3 + compares;
    gboolean has_value = atomic->action != DO_LOAD && !atomic->implied;
    if (call->count != value + has_value + compares)
        REFUSE(w, "'%s' has the wrong number of operands", call->name);
    Statement access = {.action = atomic->action, .op = atomic->op, .mode = semantics_operand(w, call, 2)};
    /* An atomic orders its pointer's own storage class, named or not. */
    access.mode.flags = access.mode.flags == BOTH_FLAGS ? BOTH_FLAGS : 0;
    access.mode.scope = scope_operand(w, call, 1);
    access.type = on_flag ? INTEGER(32) : lift_scalar_of(w, has_value ? lift_argument_type(call, value) : call->type);
    access.left = has_value ? call->arguments[value] : NULL;
    if (atomic->implied)
        access.left = lift_constant(access.type, (guint64)atomic->implied - 1);
    if (compares) {
        access.mode.failure_order = semantics_operand(w, call, 3).order;
        access.right = call->arguments[value + 1];
    }
    Value *old = lift_atomic(w, call->arguments[0], access);
    return !old ? NULL : on_flag ? lift_operate_with(&w->at, OP_UNEQUAL, old, 0) : lift_item(old, 0);
}

static void control_barrier(Walk *w, const Call *call)
{
    Mode mode = semantics_operand(w, call, 2);
    mode.scope = scope_operand(w, call, 1);
    mode.group = scope_operand(w, call, 0);
    if (mode.group != SUB_GROUP && mode.group != WORK_GROUP)
        REFUSE(w, "a barrier is for neither a work-group nor a sub-group");
    if (mode.order >= ACQ_REL) {
        lift_barrier(w, mode);
        return;
    }
    if (mode.order == RELEASE)
        lift_fence(w, mode);
    lift_barrier(w, (Mode){.scope = mode.scope, .group = mode.group});
    if (mode.order == ACQUIRE)
        lift_fence(w, mode);
}

gboolean lift_call_spirv(Walk *w, Call *call)
{
    if (strcmp(call->name, "__spirv_ControlBarrier") == 0) {
        control_barrier(w, call);
        return TRUE;
    }
    if (strcmp(call->name, "__spirv_MemoryBarrier") == 0) {
        Mode mode = semantics_operand(w, call, 1);
        mode.scope = scope_operand(w, call, 0);
        lift_fence(w, mode);
        return TRUE;
    }
    for (size_t a = 0; g_str_has_prefix(call->name, "__spirv_Atomic") && a < G_N_ELEMENTS(atomics); a++)
        if (strcmp(call->name + strlen("__spirv_Atomic"), atomics[a].name) == 0) {
            call->result = call_atomic(w, call, &atomics[a]);
            return TRUE;
        }
    return FALSE;
}
