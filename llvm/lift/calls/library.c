/* The functions that only compute, under the names of OpenCL C, SPIR-V and LLVM. What is not here is unknown, which
 * matters only if something needs it. */
#include "calls/calls.h"

#include <math.h>
#include <string.h>

/* One element of a call. */
typedef struct {
    Walk *w;
    const Cursor *at;
    const char *name;
    gboolean is_unsigned, is_vector;
    Value *a, *b, *c;
    Scalar type;
} Element;

static Value *extreme(const Element *e, Op op, Value *a, Value *b)
{
    return lift_operate(e->at, op + (e->is_unsigned && !a->type.is_real), a, b);
}

static Value *minimum(const Element *e)
{
    return extreme(e, OP_MIN, e->a, e->b);
}

static Value *maximum(const Element *e)
{
    return extreme(e, OP_MAX, e->a, e->b);
}

static Value *clamp(const Element *e)
{
    return extreme(e, OP_MIN, maximum(e), e->c);
}

static Value *absolute(const Element *e)
{
    Value *negated = lift_operate(e->at, OP_SUBTRACT, lift_constant(e->type, 0), e->a);
    return e->is_unsigned ? e->a : lift_operate(e->at, OP_MAX, e->a, negated);
}

static Value *real_absolute(const Element *e)
{
    Value *bits = lift_as_scalar(e->at, e->a, INTEGER(e->type.bits));
    return lift_as_scalar(e->at, lift_operate_with(e->at, OP_AND, bits, G_MAXINT64 >> (64 - e->type.bits)), e->type);
}

static Value *product(const Element *e)
{
    return lift_operate(e->at, OP_MULTIPLY, e->a, e->b);
}

static Value *multiply_add(const Element *e)
{
    return lift_operate(e->at, OP_ADD, product(e), e->c);
}

static Value *quotient(const Element *e)
{
    return lift_operate(e->at, OP_DIVIDE, e->a, e->b);
}

static Value *first_argument(const Element *e)
{
    return e->a;
}

static Value *selection(const Element *e)
{
    return lift_select(e->w, lift_operate_with(e->at, e->is_vector ? OP_LESS : OP_UNEQUAL, e->c, 0), e->b, e->a);
}

/* The upper half of `high` and `low` together, shifted left. */
static Value *funnel(const Element *e, Value *high, Value *low, Value *count)
{
    int last = e->type.bits - 1;
    count = lift_operate_with(e->at, OP_AND, count, last);
    Value *rest = lift_operate(e->at, OP_USHIFT_RIGHT, lift_operate_with(e->at, OP_USHIFT_RIGHT, low, 1),
                               lift_operate_with(e->at, OP_XOR, count, last));
    return lift_operate(e->at, OP_OR, lift_operate(e->at, OP_SHIFT_LEFT, high, count), rest);
}

static Value *rotation(const Element *e)
{
    return funnel(e, e->a, e->a, e->b);
}

static Value *funnel_left(const Element *e)
{
    return funnel(e, e->a, e->b, e->c);
}

static Value *count_ones(const Element *e, Value *bits)
{
    Value *sum = lift_constant(e->type, 0);
    for (int bit = 0; bit < e->type.bits; bit++) {
        Value *shifted = lift_operate_with(e->at, OP_USHIFT_RIGHT, bits, bit);
        sum = lift_operate(e->at, OP_ADD, sum, lift_operate_with(e->at, OP_AND, shifted, 1));
    }
    return sum;
}

static Value *population(const Element *e)
{
    return count_ones(e, e->a);
}

static Value *leading_zeros(const Element *e)
{
    Value *smeared = e->a;
    for (int shift = 1; shift < e->type.bits; shift *= 2)
        smeared = lift_operate(e->at, OP_OR, smeared, lift_operate_with(e->at, OP_USHIFT_RIGHT, smeared, shift));
    return count_ones(e, lift_operate_with(e->at, OP_XOR, smeared, -1));
}

static Value *trailing_zeros(const Element *e)
{
    Value *below = lift_operate_with(e->at, OP_SUBTRACT, e->a, 1);
    return count_ones(e, lift_operate(e->at, OP_AND, lift_operate_with(e->at, OP_XOR, e->a, -1), below));
}

/* "convert_uint4_sat", or "ConvertFToU_Ruint_sat". A litmus test saturates a floating-point value anyway. */
static Value *conversion(const Element *e)
{
    gboolean to_unsigned = strstr(e->name, "_u") || strstr(e->name, "_Ru");
    gboolean has_real = e->a->type.is_real || e->type.is_real;
    if (has_real && strstr(e->name, "_rt") && !strstr(e->name, e->type.is_real ? "_rte" : "_rtz"))
        return NULL;
    Value *value = e->a;
    if (!has_real && strstr(e->name, "_sat")) {
        int from = value->type.bits - !e->is_unsigned;
        int to = e->type.bits - !to_unsigned;
        if (!e->is_unsigned && (to_unsigned || to < from))
            value = lift_operate_with(e->at, OP_MAX, value, to_unsigned ? 0 : -((gint64)1 << to));
        if (to < from)
            value = extreme(e, OP_MIN, value, lift_constant(value->type, ((guint64)1 << to) - 1));
    }
    return lift_convert(e->at, OP_CONVERT + (e->a->type.is_real ? to_unsigned : e->is_unsigned), value, e->type);
}

static double reciprocal_root(double number)
{
    return 1 / sqrt(number);
}

static const struct {
    const char *name;
    double (*of)(double);
} real_functions[] = {
    {"sqrt", sqrt}, {"rsqrt", reciprocal_root}, {"floor", floor}, {"ceil", ceil}, {"trunc", trunc},
    {"rint", rint}, {"round", round},           {"exp", exp},     {"exp2", exp2}, {"log", log},
    {"log2", log2}, {"log10", log10},           {"sin", sin},     {"cos", cos},
};

static Value *real_function(const Element *e)
{
    if (!e->type.is_real || !lift_is_foldable_real(e->a))
        return NULL;
    for (size_t f = 0; f < G_N_ELEMENTS(real_functions); f++)
        if (strcmp(e->name, real_functions[f].name) == 0)
            return lift_real_constant(e->type, real_functions[f].of(lift_real_of(e->a)));
    return lift_is_foldable_real(e->b) && strcmp(e->name, "pow") == 0
               ? lift_real_constant(e->type, pow(lift_real_of(e->a), lift_real_of(e->b)))
               : NULL;
}

typedef Value *(*Function)(const Element *e);

static const struct {
    Function function;
    const char *names;
} functions[] = {
    {minimum, " min fmin smin umin minnum fmin_common "},
    {maximum, " max fmax smax umax maxnum fmax_common "},
    {clamp, " clamp fclamp "},
    {absolute, " abs "},
    {real_absolute, " fabs "},
    {product, " mul24 "},
    {multiply_add, " mad mad24 fma fmuladd "},
    {quotient, " divide "},
    {first_argument, " expect "},
    {selection, " select "},
    {rotation, " rotate "},
    {funnel_left, " fshl "},
    {population, " popcount ctpop "},
    {leading_zeros, " clz ctlz "},
    {trailing_zeros, " ctz cttz "},
};

static const char *without_prefix(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}

static Function find_function(Element *e)
{
    static const char *const prefixes[] = {"llvm.", "__spirv_", "ocl_", "native_", "half_", "s_"};
    for (size_t p = 0; p < G_N_ELEMENTS(prefixes); p++)
        e->name = without_prefix(e->name, prefixes[p]);
    e->is_unsigned |= g_str_has_prefix(e->name, "u_") || g_str_has_prefix(e->name, "um") ||
                      g_str_has_prefix(e->name, "UConvert") || g_str_has_prefix(e->name, "ConvertUTo");
    e->name = without_prefix(e->name, "u_");
    e->name = lift_text("%.*s", (int)strcspn(e->name, "."), e->name);
    if (g_str_has_prefix(e->name, "convert_") || (strstr(e->name, "Convert") && strstr(e->name, "_R")))
        return conversion;
    for (size_t f = 0; f < G_N_ELEMENTS(functions); f++)
        if (strstr(functions[f].names, lift_text(" %s ", e->name)))
            return functions[f].function;
    return real_function;
}

static gboolean call_on_elements(Walk *w, Call *call)
{
    Element e = {.w = w, .at = &w->at, .name = call->name, .is_unsigned = call->is_unsigned};
    int count = lift_count_items(call->type);
    for (unsigned a = 0; a < call->count; a++)
        if (LLVMGetTypeKind(lift_argument_type(call, a)) == LLVMPointerTypeKind ||
            (call->arguments[a]->kind == VALUE_AGGREGATE && call->arguments[a]->count != count))
            return FALSE;
    if (!call->count || LLVMGetTypeKind(call->type) == LLVMVoidTypeKind ||
        LLVMGetTypeKind(call->type) == LLVMStructTypeKind)
        return FALSE;
    Function function = find_function(&e);
    e.type = lift_scalar_of(w, call->type);
    e.is_vector = count >= 0;
    Value *whole = lift_aggregate(ABS(count));
    for (int i = 0; i < whole->count; i++) {
        Value **arguments[] = {&e.a, &e.b, &e.c};
        for (unsigned a = 0; a < G_N_ELEMENTS(arguments); a++)
            *arguments[a] = lift_item(call->arguments[MIN(a, call->count - 1)], i);
        whole->items[i] = function(&e);
        if (!whole->items[i])
            return FALSE;
    }
    call->result = e.is_vector ? whole : whole->items[0];
    return TRUE;
}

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
    const char *name = without_prefix(call->name, "llvm.vector.reduce.");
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
           call_space_test(w, call) || call_on_elements(w, call);
}
