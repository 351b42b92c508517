/* The atomics, fences and barriers of OpenCL C, with the constants of clang's header. */
#include "calls/calls.h"

#include <string.h>

typedef enum {
    IS_LEGACY = 1 << 0, /* of OpenCL 1.x, which has no order and gives the old value of a compare-exchange */
    IS_WEAK = 1 << 1,
    IS_PLAIN = 1 << 2,
    ON_FLAG = 1 << 3,
} Trait;

typedef struct {
    const char *name; /* after "atomic_" or "atom_", and before "_explicit" */
    Action action;
    Op op;
    unsigned traits;
    int implied; /* the operand of a call that has none, plus 1 */
} Atomic;

/* clang-format off */
static const Atomic atomics[] = {
    {"load",                    DO_LOAD,             OP_COPY,     0,         0},
    {"store",                   DO_STORE,            OP_COPY,     0,         0},
    {"init",                    DO_STORE,            OP_COPY,     IS_PLAIN,  0},
    {"exchange",                DO_UPDATE,           OP_COPY,     0,         0},
    {"fetch_add",               DO_UPDATE,           OP_ADD,      0,         0},
    {"fetch_sub",               DO_UPDATE,           OP_SUBTRACT, 0,         0},
    {"fetch_and",               DO_UPDATE,           OP_AND,      0,         0},
    {"fetch_or",                DO_UPDATE,           OP_OR,       0,         0},
    {"fetch_xor",               DO_UPDATE,           OP_XOR,      0,         0},
    {"fetch_min",               DO_UPDATE,           OP_MIN,      0,         0},
    {"fetch_max",               DO_UPDATE,           OP_MAX,      0,         0},
    {"compare_exchange_strong", DO_COMPARE_EXCHANGE, OP_COPY,     0,         0},
    {"compare_exchange_weak",   DO_COMPARE_EXCHANGE, OP_COPY,     IS_WEAK,   0},
    {"flag_test_and_set",       DO_UPDATE,           OP_COPY,     ON_FLAG,   2},
    {"flag_clear",              DO_STORE,            OP_COPY,     ON_FLAG,   1},
    {"add",                     DO_UPDATE,           OP_ADD,      IS_LEGACY, 0},
    {"sub",                     DO_UPDATE,           OP_SUBTRACT, IS_LEGACY, 0},
    {"inc",                     DO_UPDATE,           OP_ADD,      IS_LEGACY, 2},
    {"dec",                     DO_UPDATE,           OP_SUBTRACT, IS_LEGACY, 2},
    {"xchg",                    DO_UPDATE,           OP_COPY,     IS_LEGACY, 0},
    {"cmpxchg",                 DO_COMPARE_EXCHANGE, OP_COPY,     IS_LEGACY, 0},
    {"and",                     DO_UPDATE,           OP_AND,      IS_LEGACY, 0},
    {"or",                      DO_UPDATE,           OP_OR,       IS_LEGACY, 0},
    {"xor",                     DO_UPDATE,           OP_XOR,      IS_LEGACY, 0},
    {"min",                     DO_UPDATE,           OP_MIN,      IS_LEGACY, 0},
    {"max",                     DO_UPDATE,           OP_MAX,      IS_LEGACY, 0},
};

/* A barrier has a group. */
static const struct {
    const char *name;
    Mode mode;
} fences[] = {
    {"atomic_work_item_fence", {.order = RELAXED}},
    {"mem_fence",              {.order = ACQ_REL, .scope = WORK_GROUP}},
    {"read_mem_fence",         {.order = ACQUIRE, .scope = WORK_GROUP}},
    {"write_mem_fence",        {.order = RELEASE, .scope = WORK_GROUP}},
    {"barrier",                {.order = ACQ_REL, .scope = WORK_GROUP, .group = WORK_GROUP}},
    {"work_group_barrier",     {.order = ACQ_REL, .scope = WORK_GROUP, .group = WORK_GROUP}},
    {"sub_group_barrier",      {.order = ACQ_REL, .scope = SUB_GROUP,  .group = SUB_GROUP}},
};
/* clang-format on */

static Order order_argument(Walk *w, const Call *call, unsigned place)
{
    guint64 number = lift_constant_argument(w, call, place, "the order");
    if (number == 1 || number > 5)
        REFUSE(w, "the order of '%s' is none of OpenCL's", call->name);
    return (Order)(number ? number - 1 : 0);
}

static Scope scope_argument(Walk *w, const Call *call, unsigned place)
{
    static const Scope scopes[] = {WORK_ITEM, WORK_GROUP, DEVICE, ALL_DEVICES, SUB_GROUP};
    guint64 number = lift_constant_argument(w, call, place, "the scope");
    if (number >= G_N_ELEMENTS(scopes))
        REFUSE(w, "the scope of '%s' is none of OpenCL's", call->name);
    return scopes[number];
}

static void call_fence(Walk *w, const Call *call, Mode mode)
{
    enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2 };
    guint64 flags = lift_constant_argument(w, call, 0, "the first argument");
    mode.flags = (flags & CLK_LOCAL_MEM_FENCE ? LOCAL_FLAG : 0) | (flags & CLK_GLOBAL_MEM_FENCE ? GLOBAL_FLAG : 0);
    if (call->count > 2)
        mode.order = order_argument(w, call, 1);
    if (call->count > 1)
        mode.scope = scope_argument(w, call, call->count - 1);
    (mode.group ? lift_barrier : lift_fence)(w, mode);
}

static Mode mode_arguments(Walk *w, const Call *call, const Atomic *atomic, unsigned place)
{
    gboolean compares = atomic->action == DO_COMPARE_EXCHANGE;
    Order implied = atomic->traits & IS_LEGACY ? RELAXED : SEQ_CST;
    Mode mode = {.scope = DEVICE, .is_weak = (atomic->traits & IS_WEAK) != 0};
    mode.order = place < call->count ? order_argument(w, call, place++) : implied;
    if (compares)
        mode.failure_order = place < call->count ? order_argument(w, call, place++) : implied;
    if (place < call->count)
        mode.scope = scope_argument(w, call, place);
    return mode;
}

static Value *store_found(Walk *w, Value *pointer, gconstpointer data)
{
    const Statement *access = data;
    Statement store = {.action = DO_STORE, .type = access->type, .left = access->result};
    Cursor outer = w->at;
    /* After a success, the value that was found is the one that is there. Only shared memory could tell. */
    if (pointer->kind == VALUE_POINTER && pointer->object && lift_is_shared(pointer->object))
        w->at.code = lift_emit_if(&outer, access->succeeds)->otherwise;
    lift_access(w, pointer, store);
    w->at = outer;
    return NULL;
}

static Value *compare_exchange(Walk *w, const Call *call, const Atomic *atomic, Statement access)
{
    Value *expected = call->arguments[1];
    gboolean is_legacy = (atomic->traits & IS_LEGACY) != 0;
    access.right = is_legacy ? expected : lift_access(w, expected, (Statement){.action = DO_LOAD, .type = access.type});
    Value *both = lift_atomic(w, call->arguments[0], access);
    if (is_legacy)
        return both->items[0];
    access.result = both->items[0];
    access.succeeds = both->items[1];
    lift_for_each_pointer(w, expected, store_found, &access);
    return lift_convert(&w->at, OP_UCONVERT, access.succeeds, lift_scalar_of(w, call->type));
}

static Value *call_atomic(Walk *w, const Call *call, const Atomic *atomic)
{
    unsigned operands = atomic->action == DO_COMPARE_EXCHANGE ? 2 : atomic->action != DO_LOAD && !atomic->implied;
    if (call->count <= operands)
        REFUSE(w, "'%s' has too few arguments", call->name);
    Statement access = {
        .action = atomic->action, .op = atomic->op, .mode = mode_arguments(w, call, atomic, operands + 1)};
    access.op += call->is_unsigned && (atomic->op == OP_MIN || atomic->op == OP_MAX);
    access.type = atomic->traits & ON_FLAG
                      ? INTEGER(32)
                      : lift_scalar_of(w, operands ? lift_argument_type(call, operands) : call->type);
    access.left = operands ? call->arguments[operands] : NULL;
    if (atomic->implied)
        access.left = lift_constant(access.type, (guint64)atomic->implied - 1);
    if (atomic->traits & IS_PLAIN) {
        access.mode = (Mode){0};
        return lift_access(w, call->arguments[0], access);
    }
    if (atomic->action == DO_COMPARE_EXCHANGE)
        return compare_exchange(w, call, atomic, access);
    Value *old = lift_atomic(w, call->arguments[0], access);
    if (old && atomic->traits & ON_FLAG)
        return lift_convert(&w->at, OP_UCONVERT, lift_operate_with(&w->at, OP_UNEQUAL, old, 0),
                            lift_scalar_of(w, call->type));
    return old;
}

gboolean lift_call_opencl(Walk *w, Call *call)
{
    for (size_t f = 0; f < G_N_ELEMENTS(fences); f++)
        if (strcmp(call->name, fences[f].name) == 0) {
            call_fence(w, call, fences[f].mode);
            return TRUE;
        }
    if (!g_str_has_prefix(call->name, "atomic_") && !g_str_has_prefix(call->name, "atom_"))
        return FALSE;
    char *name = lift_text("%s", strchr(call->name, '_') + 1);
    if (g_str_has_suffix(name, "_explicit"))
        *strrchr(name, '_') = '\0';
    for (size_t a = 0; a < G_N_ELEMENTS(atomics); a++)
        if (strcmp(name, atomics[a].name) == 0) {
            call->result = call_atomic(w, call, &atomics[a]);
            return TRUE;
        }
    return FALSE;
}
