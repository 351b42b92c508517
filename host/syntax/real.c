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
    return (Format){fraction_bits, (int)(sign >> fraction_bits) / 2 - 1, sign, sign - (1ULL << fraction_bits)};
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
    guint64 magnitude = isnan(number) ? f.sign - 1 : f.infinity;
    if (isfinite(number) && ilogb(number) <= f.bias) {
        /* The significand's leading bit, and any carry from rounding, add to the exponent field. */
        int exponent = MAX(ilogb(number), 1 - f.bias);
        magnitude = ((guint64)(exponent + f.bias - 1) << f.fraction_bits) +
                    (guint64)nearbyint(ldexp(fabs(number), f.fraction_bits - exponent));
    }
    return (LitValue)(signbit(number) ? magnitude | f.sign : magnitude);
}

gboolean lit_real_is_ordinary(LitValue bits, LitType type)
{
    Format f = format_of(type);
    guint64 magnitude = (guint64)bits & (f.sign - 1);
    return magnitude == 0 || (magnitude >> f.fraction_bits > 0 && magnitude < f.infinity);
}

static LitRealResult to_real(double number, LitType type, gboolean is_exact)
{
    LitValue bits = lit_real_bits(number, type);
    return (LitRealResult){bits, is_exact && lit_real_number(bits, type) == number && lit_real_is_ordinary(bits, type)};
}

static LitRealResult from_integer(LitValue value, LitType from, LitType to)
{
    gboolean is_negative = lit_types[from].is_signed && value < 0;
    guint64 magnitude = is_negative ? -(guint64)value : (guint64)value;
    gboolean fits = !magnitude || magnitude >> __builtin_ctzll(magnitude) >> DBL_MANT_DIG == 0;
    return to_real(is_negative ? -(double)magnitude : (double)magnitude, to, fits);
}

static LitRealResult to_integer(double number, LitType type)
{
    if (type == LIT_BOOL || type == LIT_FLAG)
        return (LitRealResult){number != 0, TRUE};
    gboolean is_signed = lit_types[type].is_signed;
    double end = ldexp(1, lit_types[type].bytes * 8 - is_signed);
    if (!(number < end && trunc(number) >= (is_signed ? -end : 0)))
        return (LitRealResult){0, FALSE};
    return (LitRealResult){is_signed ? (LitValue)number : (LitValue)(guint64)trunc(number), TRUE};
}

static LitRealResult compute(LitOp op, LitType to, double a, double b)
{
    switch (op) {
    case LIT_OP_EQUAL:
    case LIT_OP_UNEQUAL:
        return (LitRealResult){(a == b) == (op == LIT_OP_EQUAL), TRUE};
    case LIT_OP_LESS:
    case LIT_OP_AT_LEAST:
        return (LitRealResult){(a < b) == (op == LIT_OP_LESS), TRUE};
    case LIT_OP_GREATER:
    case LIT_OP_AT_MOST:
        return (LitRealResult){(a > b) == (op == LIT_OP_GREATER), TRUE};
    case LIT_OP_ADD:
        return to_real(a + b, to, a + b - a == b && a + b - b == a);
    case LIT_OP_SUBTRACT:
        return compute(LIT_OP_ADD, to, a, -b);
    case LIT_OP_MULTIPLY:
        return to_real(a * b, to, fma(a, b, -(a * b)) == 0);
    case LIT_OP_NEGATE:
        return to_real(-a, to, TRUE);
    case LIT_OP_MIN:
    case LIT_OP_MAX:
        /* Of two zeros, either may win. */
        return to_real((a < b) == (op == LIT_OP_MIN) ? a : b, to, a != b || !signbit(a) == !signbit(b));
    default:
        return lit_is_real(to) ? to_real(a, to, TRUE) : to_integer(a, to);
    }
}

LitRealResult lit_apply_real(LitOp op, LitType from, LitType to, LitValue left, LitValue right)
{
    if (!lit_is_real(from))
        return from_integer(left, from, to);
    LitRealResult result = compute(op, to, lit_real_number(left, from), lit_real_number(right, from));
    result.is_exact = result.is_exact && lit_real_is_ordinary(left, from) && lit_real_is_ordinary(right, from);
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
