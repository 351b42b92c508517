#include "syntax/real.h"

#include <float.h>
#include <math.h>

typedef struct {
    int fraction_bits, bias;
    guint64 sign, infinity;
} Format;

static Format format_of(LitType type)
{
    int fraction_bits = lit_types[type].fraction_bits;
    guint64 sign = 1ULL << (lit_types[type].bytes * 8 - 1);
    return (Format){.fraction_bits = fraction_bits,
                    .bias = (int)(sign >> fraction_bits) / 2 - 1,
                    .sign = sign,
                    .infinity = sign - (1ULL << fraction_bits)};
}

gboolean lit_is_real(LitType type)
{
    return lit_types[type].fraction_bits > 0;
}

double lit_real_number(LitValue bits, LitType type)
{
    Format f = format_of(type);
    guint64 magnitude = (guint64)bits & (f.sign - 1);
    int exponent = MAX((int)(magnitude >> f.fraction_bits), 1);
    guint64 significand = magnitude - ((guint64)(exponent - 1) << f.fraction_bits);
    double number = magnitude < f.infinity    ? ldexp((double)significand, exponent - f.bias - f.fraction_bits)
                    : magnitude == f.infinity ? INFINITY
                                              : NAN;
    return (guint64)bits & f.sign ? -number : number;
}

LitValue lit_real_bits(double number, LitType type)
{
    Format f = format_of(type);
    if (isnan(number))
        return (LitValue)(f.infinity | 1ULL << (f.fraction_bits - 1));
    guint64 magnitude = f.infinity;
    if (isfinite(number) && ilogb(number) <= f.bias) {
        /* The significand's leading bit, and any carry from rounding, add to the exponent field. */
        int exponent = MAX(ilogb(number), 1 - f.bias);
        magnitude = ((guint64)(exponent + f.bias - 1) << f.fraction_bits) +
                    (guint64)nearbyint(ldexp(fabs(number), f.fraction_bits - exponent));
    }
    return (LitValue)(signbit(number) ? magnitude | f.sign : magnitude);
}

gboolean lit_real_is_nan(LitValue bits, LitType type)
{
    return lit_is_real(type) && isnan(lit_real_number(bits, type));
}

gboolean lit_is_subnormal(LitValue bits, LitType type)
{
    Format f = format_of(type);
    guint64 magnitude = (guint64)bits & (f.sign - 1);
    return magnitude > 0 && magnitude >> f.fraction_bits == 0;
}

LitValue lit_flip_sign(LitValue bits, LitType type)
{
    return lit_convert((LitValue)((guint64)bits ^ format_of(type).sign), type);
}

LitValue lit_real_without_payload(LitValue bits, LitType type)
{
    return lit_real_is_nan(bits, type) ? lit_real_bits(NAN, type) : bits;
}

static void add_value(LitRealResult *result, LitValue value)
{
    for (int v = 0; v < result->count; v++)
        if (result->values[v] == value)
            return;
    g_assert(result->count < LIT_MAX_REAL_RESULTS);
    result->values[result->count++] = value;
}

/* Fills in the number and, if it is subnormal, both zeros. Returns how many that is. */
static int with_flushes(LitValue bits, LitType type, double numbers[3])
{
    numbers[0] = lit_real_number(bits, type);
    numbers[1] = 0.0;
    numbers[2] = -0.0;
    return lit_is_subnormal(bits, type) ? 3 : 1;
}

static void add_real(LitRealResult *result, double number, LitType type, gboolean is_exact)
{
    double numbers[3];
    int count = with_flushes(lit_real_bits(number, type), type, numbers);
    result->is_exact &= is_exact && (numbers[0] == number || isnan(number));
    for (int n = 0; n < count; n++)
        add_value(result, lit_real_bits(numbers[n], type));
}

static void add_integer(LitRealResult *result, LitValue value, LitType from, LitType to)
{
    gboolean is_negative = lit_types[from].is_signed && value < 0;
    guint64 magnitude = is_negative ? -(guint64)value : (guint64)value;
    gboolean fits = !magnitude || magnitude >> __builtin_ctzll(magnitude) >> DBL_MANT_DIG == 0;
    add_real(result, is_negative ? -(double)magnitude : (double)magnitude, to, fits);
}

/* A number out of range saturates and a NaN gives 0, as in the kernels of `run`. A bare cast need not. */
static void add_truncated(LitRealResult *result, double number, LitType type)
{
    gboolean is_signed = lit_types[type].is_signed;
    double end = ldexp(1, lit_types[type].bytes * 8 - is_signed);
    gboolean fits = number < end && trunc(number) >= (is_signed ? -end : 0);
    result->is_exact &= fits;
    LitValue greatest = (LitValue)(G_MAXUINT64 >> (64 - lit_types[type].bytes * 8 + is_signed));
    if (fits)
        add_value(result, is_signed ? (LitValue)number : (LitValue)(guint64)trunc(number));
    else
        add_value(result, number > 0 ? greatest : number < 0 && is_signed ? ~greatest : 0);
}

static void add_sum(LitRealResult *result, double a, double b, LitType type)
{
    double sum = a + b;
    double rounded = lit_real_number(lit_real_bits(sum, type), type);
    if (!isfinite(a) || !isfinite(b) || !isinf(rounded)) {
        add_real(result, sum, type, !isfinite(sum) || (sum - a == b && sum - b == a));
        return;
    }
    /* Rounding toward zero stops at the greatest finite number, whose bits come just before. */
    add_real(result, rounded, type, TRUE);
    add_value(result, lit_real_bits(rounded, type) - 1);
}

static gboolean is_signalling(LitValue bits, LitType type)
{
    return lit_real_is_nan(bits, type) && !(bits >> (lit_types[type].fraction_bits - 1) & 1);
}

/* As cl_ext_float_atomics has it for quiet NaNs. */
static gboolean may_win(LitOp op, double candidate, double other)
{
    return isnan(other) || (op == LIT_OP_MIN ? candidate <= other : candidate >= other);
}

static gboolean compare(LitOp op, double a, double b)
{
    switch (op) {
    case LIT_OP_LESS:
        return a < b;
    case LIT_OP_AT_LEAST:
        return a >= b;
    case LIT_OP_GREATER:
        return a > b;
    case LIT_OP_AT_MOST:
        return a <= b;
    default:
        return (a == b) == (op == LIT_OP_EQUAL);
    }
}

/* `seen` holds the operands as the device takes them, and `given` as they were. */
static void add_results(LitRealResult *result, LitOp op, LitType to, const double seen[2], const double given[2])
{
    double a = seen[0];
    double b = seen[1];
    if (lit_ops[op].gives_truth) {
        add_value(result, compare(op, a, b));
    } else if (op == LIT_OP_ADD || op == LIT_OP_SUBTRACT) {
        add_sum(result, a, op == LIT_OP_ADD ? b : -b, to);
    } else if (op == LIT_OP_MULTIPLY) {
        gboolean underflows = a != 0 && b != 0 && fabs(a * b) < DBL_MIN;
        add_real(result, a * b, to, !isfinite(a) || !isfinite(b) || (fma(a, b, -(a * b)) == 0 && !underflows));
    } else if (op == LIT_OP_MIN || op == LIT_OP_MAX) {
        for (int side = 0; side < 2; side++)
            if (may_win(op, seen[side], seen[!side]))
                add_real(result, given[side], to, TRUE);
    } else if (lit_is_real(to)) {
        add_real(result, op == LIT_OP_NEGATE ? -a : a, to, TRUE);
    } else if (to == LIT_BOOL || to == LIT_FLAG) {
        add_value(result, a != 0);
    } else {
        add_truncated(result, a, to);
    }
}

LitRealResult lit_apply_real(LitOp op, LitType from, LitType to, LitValue left, LitValue right)
{
    LitRealResult result = {.is_exact = TRUE};
    if (op == LIT_OP_REINTERPRET) {
        add_value(&result, lit_convert(left, to));
        return result;
    }
    if (!lit_is_real(from)) {
        add_integer(&result, left, from, to);
        return result;
    }
    double a[3];
    double b[3];
    int n_a = with_flushes(left, from, a);
    int n_b = with_flushes(right, from, b);
    for (int i = 0; i < n_a * n_b; i++)
        add_results(&result, op, to, (double[]){a[i / n_b], b[i % n_b]}, (double[]){a[0], b[0]});
    /* No specification says which of a signalling NaN and a number is the least. */
    if (op == LIT_OP_MIN || op == LIT_OP_MAX)
        result.is_exact &= !is_signalling(left, from) && !is_signalling(right, from);
    result.count = result.is_exact ? result.count : 1;
    return result;
}

void lit_append_real(GString *out, LitValue bits, LitType type)
{
    double number = lit_real_number(bits, type);
    if (isnan(number)) {
        g_string_append_printf(out, "nan(%#" G_GINT64_MODIFIER "x)", bits);
        return;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    /* Fewer digits than the whole part has would turn 100 into 1e+02. */
    int whole_digits = fabs(number) >= 1 && fabs(number) < 1e7 ? (int)log10(fabs(number)) + 1 : 1;
    for (int digits = whole_digits; digits <= DBL_DECIMAL_DIG; digits++) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        if (lit_real_bits(g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, number), NULL), type) == bits)
            break;
    }
    g_string_append(out, text);
}
