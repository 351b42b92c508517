/* The functions that work element by element, under the names of OpenCL C, SPIR-V and LLVM. What is not here is
 * unknown, which matters only if something needs it. */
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

static Value *bit_selection(const Element *e)
{
    Scalar bits = INTEGER(e->type.bits);
    Value *a = lift_as_scalar(e->at, e->a, bits);
    Value *change = lift_operate(e->at, OP_AND, lift_operate(e->at, OP_XOR, a, e->b), e->c);
    return lift_as_scalar(e->at, lift_operate(e->at, OP_XOR, a, change), e->type);
}

static Value *difference(const Element *e)
{
    return lift_operate(e->at, OP_SUBTRACT, maximum(e), minimum(e));
}

/* hadd rounds down, and rhadd up. */
static Value *mean(const Element *e)
{
    gboolean rounds_up = *e->name == 'r';
    Value *half = lift_operate_with(e->at, OP_SHIFT_RIGHT + e->is_unsigned, lift_operate(e->at, OP_XOR, e->a, e->b), 1);
    return lift_operate(e->at, rounds_up ? OP_SUBTRACT : OP_ADD,
                        lift_operate(e->at, rounds_up ? OP_OR : OP_AND, e->a, e->b), half);
}

/* In 64 bits, where narrower operands cannot overflow. */
static Value *exactly(const Element *e, Op op)
{
    return lift_operate(e->at, op, lift_convert(e->at, OP_CONVERT + e->is_unsigned, e->a, INTEGER(64)),
                        lift_convert(e->at, OP_CONVERT + e->is_unsigned, e->b, INTEGER(64)));
}

static Value *high_product(const Element *e)
{
    return e->type.bits < 64 ? lift_extract(e->at, exactly(e, OP_MULTIPLY), e->type.bits, e->type) : NULL;
}

static Value *saturated(const Element *e)
{
    if (e->type.bits == 64)
        return NULL;
    gint64 most = G_MAXINT64 >> (64 - e->type.bits - e->is_unsigned);
    Value *value = lift_operate_with(e->at, OP_MIN, exactly(e, *e->name == 'a' ? OP_ADD : OP_SUBTRACT), most);
    return lift_convert(e->at, OP_UCONVERT, lift_operate_with(e->at, OP_MAX, value, e->is_unsigned ? 0 : -most - 1),
                        e->type);
}

/* isnan, isinf and isfinite. In a vector, true is -1. */
static Value *classification(const Element *e)
{
    int width = e->a->type.bits;
    int fraction = width == 16 ? 10 : width == 32 ? 23 : 52;
    gint64 magnitude = G_MAXINT64 >> (64 - width);
    Value *infinity = lift_constant(INTEGER(width), (guint64)magnitude >> fraction << fraction);
    Value *size = lift_operate_with(e->at, OP_AND, lift_as_scalar(e->at, e->a, INTEGER(width)), magnitude);
    Value *holds = strcmp(e->name, "isnan") == 0
                       ? lift_operate(e->at, OP_LESS, infinity, size)
                       : lift_operate(e->at, strcmp(e->name, "isinf") == 0 ? OP_EQUAL : OP_LESS, size, infinity);
    return lift_convert(e->at, e->is_vector ? OP_CONVERT : OP_UCONVERT, holds, e->type);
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
    gboolean rounds_constant = !e->type.is_real && lift_is_foldable_real(e->a) && strstr(e->name, "_rt");
    if (rounds_constant) {
        char mode = strstr(e->name, "_rt")[3];
        double (*rounded)(double) = mode == 'n' ? floor : mode == 'p' ? ceil : mode == 'e' ? rint : trunc;
        return lift_convert(e->at, OP_CONVERT + to_unsigned,
                            lift_real_constant(e->a->type, rounded(lift_real_of(e->a))), e->type);
    }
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
    {bit_selection, " bitselect "},
    {difference, " abs_diff "},
    {mean, " hadd rhadd "},
    {high_product, " mul_hi "},
    {saturated, " add_sat sub_sat "},
    {classification, " isnan isinf isfinite "},
    {rotation, " rotate "},
    {funnel_left, " fshl "},
    {population, " popcount ctpop "},
    {leading_zeros, " clz ctlz "},
    {trailing_zeros, " ctz cttz "},
};

static Function find_function(Element *e)
{
    static const char *const prefixes[] = {"llvm.", "__spirv_", "ocl_", "native_", "half_", "s_"};
    for (size_t p = 0; p < G_N_ELEMENTS(prefixes); p++)
        e->name = lift_without_prefix(e->name, prefixes[p]);
    e->is_unsigned |= g_str_has_prefix(e->name, "u_") || g_str_has_prefix(e->name, "um") ||
                      g_str_has_prefix(e->name, "UConvert") || g_str_has_prefix(e->name, "ConvertUTo");
    e->name = lift_without_prefix(e->name, "u_");
    e->name = lift_text("%.*s", (int)strcspn(e->name, "."), e->name);
    if (g_str_has_prefix(e->name, "convert_") || (strstr(e->name, "Convert") && strstr(e->name, "_R")))
        return conversion;
    for (size_t f = 0; f < G_N_ELEMENTS(functions); f++)
        if (strstr(functions[f].names, lift_text(" %s ", e->name)))
            return functions[f].function;
    return real_function;
}

gboolean lift_call_on_elements(Walk *w, Call *call)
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
