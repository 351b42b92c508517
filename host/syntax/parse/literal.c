/* Numbers: their types, and the values that they give in other types. */
#include "syntax/parse/grammar.h"
#include "syntax/real.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    LitValue value;
    LitType type;
    gboolean is_reserved;
} named_numbers[] = {
    {"false", 0, LIT_INT, TRUE},
    {"true", 1, LIT_INT, TRUE},
    {"CHAR_MIN", G_MININT8, LIT_INT, FALSE},
    {"CHAR_MAX", G_MAXINT8, LIT_INT, FALSE},
    {"SCHAR_MIN", G_MININT8, LIT_INT, FALSE},
    {"SCHAR_MAX", G_MAXINT8, LIT_INT, FALSE},
    {"UCHAR_MAX", G_MAXUINT8, LIT_INT, FALSE},
    {"SHRT_MIN", G_MININT16, LIT_INT, FALSE},
    {"SHRT_MAX", G_MAXINT16, LIT_INT, FALSE},
    {"USHRT_MAX", G_MAXUINT16, LIT_INT, FALSE},
    {"INT_MIN", G_MININT32, LIT_INT, TRUE},
    {"INT_MAX", G_MAXINT32, LIT_INT, TRUE},
    {"UINT_MAX", G_MAXUINT32, LIT_UINT, TRUE},
    {"LONG_MIN", G_MININT64, LIT_LONG, TRUE},
    {"LONG_MAX", G_MAXINT64, LIT_LONG, TRUE},
    {"ULONG_MAX", -1, LIT_ULONG, TRUE},
    {"ATOMIC_FLAG_INIT", 0, LIT_INT, TRUE},
    {"NAN", 0x7fc00000, LIT_FLOAT, FALSE},
    {"INFINITY", 0x7f800000, LIT_FLOAT, FALSE},
    {"FLT_MAX", 0x7f7fffff, LIT_FLOAT, FALSE},
    {"FLT_MIN", 0x00800000, LIT_FLOAT, FALSE},
    {"DBL_MAX", 0x7fefffffffffffff, LIT_DOUBLE, FALSE},
    {"DBL_MIN", 0x0010000000000000, LIT_DOUBLE, FALSE},
    {"HALF_MAX", 0x7bff, LIT_HALF, FALSE},
    {"HALF_MIN", 0x0400, LIT_HALF, FALSE},
};

/* As in C: the first type that holds the value, and for a decimal number a signed one if possible. */
static LitType integer_type(guint64 value, gboolean is_decimal, gboolean is_unsigned, gboolean is_long)
{
    if (!is_long && !is_unsigned && value <= G_MAXINT32)
        return LIT_INT;
    if (!is_long && (is_unsigned || !is_decimal) && value <= G_MAXUINT32)
        return LIT_UINT;
    return !is_unsigned && value <= G_MAXINT64 ? LIT_LONG : LIT_ULONG;
}

static LitLiteral read_integer(LitParser *p, const char *text)
{
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu", NULL};
    char *end = NULL;
    errno = 0;
    guint64 value = g_ascii_strtoull(text, &end, 0);
    if (errno == ERANGE)
        lit_lex_fail(&p->lex, p->lex.token.pos, "'%s' does not fit in 64 bits", text);
    g_autofree char *suffix = g_ascii_strdown(end, -1);
    if (!g_strv_contains(suffixes, suffix))
        lit_lex_fail(&p->lex, p->lex.token.pos, "'%s' is not an integer; write one such as 10, 10u or 0xaUL", text);
    return (LitLiteral){
        .value = (LitValue)value,
        .type = integer_type(value, text[0] != '0', strchr(suffix, 'u') != NULL, strchr(suffix, 'l') != NULL)};
}

static LitValue round_to(LitParser *p, LitPos pos, double number, LitType type)
{
    LitValue bits = lit_real_bits(number, type);
    double rounded = lit_real_number(bits, type);
    if ((isfinite(number) && !isfinite(rounded)) || (number != 0 && rounded == 0))
        lit_lex_fail(&p->lex, pos, "this lies outside the range of a %s", lit_types[type].name);
    return isnan(number) && signbit(number) ? lit_flip_sign(bits, type) : bits;
}

static LitLiteral read_real(LitParser *p, const char *text)
{
    char *suffix = NULL;
    double number = g_ascii_strtod(text, &suffix);
    if (errno == ERANGE && (number == 0 || isinf(number)))
        lit_lex_fail(&p->lex, p->lex.token.pos, "this lies outside the range of a double");
    for (LitType type = LIT_HALF; type <= LIT_DOUBLE; type++)
        if (g_ascii_strcasecmp(suffix, lit_types[type].suffix) == 0)
            return (LitLiteral){.value = round_to(p, p->lex.token.pos, number, type), .type = type};
    lit_lex_fail(&p->lex, p->lex.token.pos, "'%s' is not a number", text);
    return (LitLiteral){.value = 0, .type = LIT_INT};
}

gboolean lit_at_literal(const LitParser *p)
{
    for (size_t n = 0; n < G_N_ELEMENTS(named_numbers); n++)
        if (lit_lex_at(&p->lex, named_numbers[n].name))
            return !p->thread || (lit_find_register(p->thread, named_numbers[n].name) < 0 &&
                                  !lit_find_parameter(p->test, p->thread, named_numbers[n].name));
    return p->lex.token.kind == LIT_TOKEN_NUMBER;
}

gboolean lit_at_reserved_number(const LitParser *p)
{
    for (size_t n = 0; n < G_N_ELEMENTS(named_numbers); n++)
        if (lit_lex_at(&p->lex, named_numbers[n].name))
            return named_numbers[n].is_reserved;
    return FALSE;
}

LitLiteral lit_parse_literal(LitParser *p)
{
    for (size_t n = 0; n < G_N_ELEMENTS(named_numbers); n++)
        if (lit_lex_accept(&p->lex, named_numbers[n].name))
            return (LitLiteral){.value = named_numbers[n].value, .type = named_numbers[n].type};
    LitLiteral literal = {.value = 0, .type = LIT_INT};
    if (p->lex.token.kind != LIT_TOKEN_NUMBER) {
        lit_lex_fail_expected(&p->lex, "a number");
        return literal;
    }
    g_autofree char *text = lit_lex_text(&p->lex);
    gboolean is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    literal = strpbrk(text, is_hex ? ".pP" : ".eE") ? read_real(p, text) : read_integer(p, text);
    lit_lex_next(&p->lex);
    return literal;
}

LitLiteral lit_negated(LitLiteral literal)
{
    LitType type = literal.type;
    return (LitLiteral){.value = lit_is_real(type) ? lit_flip_sign(literal.value, type)
                                                   : lit_apply(LIT_OP_NEGATE, type, literal.value, 0),
                        .type = type};
}

LitLiteral lit_parse_signed_literal(LitParser *p)
{
    if (!lit_lex_accept(&p->lex, "-"))
        return lit_parse_literal(p);
    LitLiteral literal = lit_parse_literal(p);
    return lit_is_real(literal.type)
               ? lit_negated(literal)
               : (LitLiteral){.value = (LitValue) - (guint64)literal.value, .type = LIT_LONG, .is_negated = TRUE};
}

int lit_parse_index(LitParser *p, const char *what)
{
    LitPos pos = p->lex.token.pos;
    if (p->lex.token.kind != LIT_TOKEN_NUMBER)
        lit_lex_fail_expected(&p->lex, what);
    LitLiteral literal = lit_parse_literal(p);
    if (!lit_is_real(literal.type) && literal.value >= 0 && literal.value <= G_MAXINT16)
        return (int)literal.value;
    lit_lex_fail(&p->lex, pos, lit_is_real(literal.type) ? "%s must be an integer" : "this is too large for %s", what);
    return 0;
}

LitValue lit_literal_as_real(LitParser *p, LitPos pos, LitLiteral literal, LitType type)
{
    if (literal.type == type)
        return literal.value;
    if (literal.is_negated)
        return round_to(p, pos, -(double)-(guint64)literal.value, type);
    if (lit_is_real(literal.type))
        return round_to(p, pos, lit_real_number(literal.value, literal.type), type);
    LitValue wide = lit_apply_real(LIT_OP_CONVERT, literal.type, LIT_DOUBLE, literal.value, literal.value).values[0];
    return round_to(p, pos, lit_real_number(wide, LIT_DOUBLE), type);
}

/* Either spelling of a bit pattern fits: -1 in a uint, 0xffffffff in an int. */
LitValue lit_fit_literal(LitParser *p, LitPos pos, LitLiteral literal, LitType type, const char *name)
{
    if (lit_is_real(type))
        return lit_literal_as_real(p, pos, literal, type);
    LitValue value = literal.value;
    gboolean is_truth = type == LIT_BOOL || type == LIT_FLAG;
    if (lit_is_real(literal.type))
        lit_lex_fail(&p->lex, pos, "'%s' holds integers", name);
    int bits = 8 * lit_types[type].bytes;
    if (is_truth ? value != 0 && value != 1 : bits < 64 && (value < -(1LL << (bits - 1)) || value >= 1LL << bits))
        lit_lex_fail(&p->lex, pos, "the value %" G_GINT64_FORMAT " does not fit in '%s'", value, name);
    return lit_convert(value, type);
}
