/* The functions of the library that take a pointer or a whole vector. */
#include "calls/calls.h"

#include <math.h>
#include <string.h>

/* vload4(offset, p), vstore4(value, offset, p), and those of halves. */
static gboolean call_vector_access(Walk *w, Call *call)
{
    gboolean stores = g_str_has_prefix(call->name, "vstore");
    if ((!stores && !g_str_has_prefix(call->name, "vload")) || call->count != 2U + stores)
        return FALSE;
    LLVMTypeRef type = stores ? lift_argument_type(call, 0) : call->type;
    Scalar given = lift_scalar_of(w, type);
    Scalar kept = strstr(call->name, "_half") ? (Scalar){.bits = 16, .is_real = TRUE} : given;
    int count = ABS(lift_count_items(type));
    gint64 stride = count == 3 && strstr(call->name, "a_half") ? 4 : count;
    Value *first = lift_move_pointer(w, call->arguments[1 + stores], call->arguments[stores], stride * kept.bits / 8);
    Value *whole = lift_aggregate(count);
    for (int i = 0; i < count; i++) {
        Value *pointer = lift_move_pointer(w, first, lift_constant(INTEGER(64), (guint64)i), kept.bits / 8);
        Value *stored = stores ? lift_convert(&w->at, OP_CONVERT, lift_item(call->arguments[0], i), kept) : NULL;
        Value *loaded =
            lift_access(w, pointer, (Statement){.action = stores ? DO_STORE : DO_LOAD, .type = kept, .left = stored});
        whole->items[i] = stores ? NULL : lift_convert(&w->at, OP_CONVERT, loaded, given);
    }
    call->result = stores ? NULL : lift_count_items(type) < 0 ? whole->items[0] : whole;
    return TRUE;
}

/* Those that give a second result through their last argument. */
static gboolean call_with_second_result(Walk *w, Call *call)
{
    gboolean gives_int = strstr(" frexp lgamma_r remquo ", lift_text(" %s ", call->name)) != NULL;
    if (call->count < 2 || (!gives_int && !strstr(" sincos fract modf ", lift_text(" %s ", call->name))))
        return FALSE;
    const char *why = lift_text("the result of '%s'", call->name);
    LLVMTypeRef type = gives_int ? LLVMInt32TypeInContext(LLVMGetTypeContext(call->type)) : call->type;
    if (gives_int && lift_count_items(call->type) >= 0)
        type = LLVMVectorType(type, LLVMGetVectorSize(call->type));
    lift_store(w, call->arguments[call->count - 1], type, lift_unknown_of(w, type, why), (Mode){0});
    call->result = lift_unknown_of(w, call->type, why);
    return TRUE;
}

static gboolean call_reduction(Walk *w, Call *call)
{
    static const struct {
        const char *name;
        Op op;
    } reductions[] = {{"any", OP_OR},  {"all", OP_AND}, {"or", OP_OR},
                      {"and", OP_AND}, {"xor", OP_XOR}, {"add", OP_ADD}};
    const char *name = lift_without_prefix(call->name, "llvm.vector.reduce.");
    gboolean takes_signs = name == call->name;
    name = lift_text("%.*s", (int)strcspn(name, "."), name);
    for (size_t r = 0; r < G_N_ELEMENTS(reductions) && call->count == 1; r++) {
        if (strcmp(name, reductions[r].name) != 0)
            continue;
        Value *all = NULL;
        for (int i = 0; i < ABS(lift_count_items(lift_argument_type(call, 0))); i++) {
            Value *item = lift_item(call->arguments[0], i);
            item = takes_signs ? lift_operate_with(&w->at, OP_LESS, item, 0) : item;
            all = all ? lift_operate(&w->at, reductions[r].op, all, item) : item;
        }
        call->result = lift_convert(&w->at, OP_UCONVERT, all, lift_scalar_of(w, call->type));
        return TRUE;
    }
    return FALSE;
}

/* dot, length and distance. A root is known only of a constant. */
static gboolean call_geometry(Walk *w, Call *call)
{
    const char *name = lift_without_prefix(call->name, "fast_");
    gboolean is_dot = strcmp(name, "dot") == 0;
    gboolean is_distance = strcmp(name, "distance") == 0;
    if ((!is_dot && !is_distance && strcmp(name, "length") != 0) || call->count != 1U + (is_dot || is_distance) ||
        !lift_scalar_of(w, call->type).is_real)
        return FALSE;
    Value *sum = lift_constant(lift_scalar_of(w, call->type), 0);
    for (int i = 0; i < ABS(lift_count_items(lift_argument_type(call, 0))); i++) {
        Value *a = lift_item(call->arguments[0], i);
        Value *b = lift_item(call->arguments[call->count - 1], i);
        if (is_distance)
            a = b = lift_operate(&w->at, OP_SUBTRACT, a, b);
        Value *term = lift_operate(&w->at, OP_MULTIPLY, a, b);
        sum = i ? lift_operate(&w->at, OP_ADD, sum, term) : term;
    }
    call->result = is_dot                       ? sum
                   : lift_is_foldable_real(sum) ? lift_real_constant(sum->type, sqrt(lift_real_of(sum)))
                                                : NULL;
    return call->result != NULL;
}

static Value *is_in_space(Walk *w, Value *pointer, gconstpointer space)
{
    if (pointer->kind != VALUE_POINTER)
        REFUSE(w, "it is not known which memory a pointer leads to");
    return lift_constant(INTEGER(1), pointer->object && pointer->object->space == *(const Space *)space);
}

static gboolean call_space_test(Walk *w, Call *call)
{
    static const struct {
        const char *name;
        Space space;
    } tests[] = {{"__to_global", SPACE_GLOBAL},
                 {"__to_local", SPACE_LOCAL},
                 {"__to_private", SPACE_PRIVATE},
                 {"llvm.amdgcn.is.shared", SPACE_LOCAL},
                 {"llvm.amdgcn.is.private", SPACE_PRIVATE}};
    for (size_t t = 0; t < G_N_ELEMENTS(tests) && call->count == 1; t++) {
        if (strcmp(call->name, tests[t].name) != 0)
            continue;
        call->result = lift_for_each_pointer(w, call->arguments[0], is_in_space, &tests[t].space);
        if (LLVMGetTypeKind(call->type) == LLVMPointerTypeKind)
            call->result = lift_select(w, call->result, call->arguments[0], lift_pointer(NULL, 0));
        return TRUE;
    }
    return FALSE;
}

gboolean lift_call_library(Walk *w, Call *call)
{
    return call_vector_access(w, call) || call_with_second_result(w, call) || call_reduction(w, call) ||
           call_geometry(w, call) || call_space_test(w, call) || lift_call_on_elements(w, call);
}
