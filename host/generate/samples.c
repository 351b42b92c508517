#include "generate/samples.h"

#include "syntax/real.h"

#include <math.h>

static const guint64 every_byte = 0x0101010101010101;

/* A narrower type takes the high bytes, where the sign and the exponent are. */
static LitValue fit(LitType type, guint64 pattern)
{
    return lit_convert((LitValue)(pattern >> (64 - 8 * lit_types[type].bytes)), type);
}

LitValue lit_sample(LitType type, int n)
{
    /* The first is negative. The third is above the second, but not in its low half. */
    static const guint64 patterns[] = {0, 0xc182838485868788, 0x4172737475767778, 0x5162636465666768};
    if (type == LIT_VOID)
        return n;
    return fit(type, n < (int)G_N_ELEMENTS(patterns) ? patterns[n] : (0x10 + (guint64)n) * every_byte);
}

static gboolean is_sum(const LitBuiltin *update)
{
    return update->action == LIT_MODIFY && (update->op == LIT_OP_ADD || update->op == LIT_OP_SUBTRACT);
}

LitValue lit_update_initial(LitType type, const LitBuiltin *update)
{
    LitOp op = update->op;
    if (type == LIT_VOID)
        return op == LIT_OP_SUBTRACT || op == LIT_OP_AND || op == LIT_OP_MIN ? 3 : 0;
    /* Sums stay exact, and need nearly all of the precision. */
    if (is_sum(update) && lit_is_real(type))
        return lit_real_bits(1 + ldexp(1, 4 - lit_types[type].fraction_bits), type);
    gboolean has_sign = lit_types[type].is_signed || lit_is_real(type);
    switch (lit_builtin_compares(update) ? LIT_OP_REPLACE : op) {
    case LIT_OP_ADD:
        return fit(type, G_MAXINT64);
    case LIT_OP_SUBTRACT:
        return fit(type, 1ULL << 63);
    case LIT_OP_OR:
    case LIT_OP_XOR:
        return fit(type, 0x03 * every_byte);
    case LIT_OP_AND:
        return fit(type, ~(0x03 * every_byte));
    case LIT_OP_MIN:
        return fit(type, (has_sign ? 0x7a : 0xfa) * every_byte);
    case LIT_OP_MAX:
        return fit(type, (lit_is_real(type) ? 0xfa : has_sign ? 0x8a : 0x0a) * every_byte);
    default:
        return fit(type, 0x3132333435363738);
    }
}

LitValue lit_update_operand(LitType type, const LitBuiltin *update, int thread)
{
    if (type == LIT_VOID)
        return thread + 1;
    if (is_sum(update) && lit_is_real(type))
        return lit_real_bits(ldexp(2, thread), type);
    /* A comparison of only one half would take one of these for the initial value. */
    if (lit_builtin_compares(update) && thread < 2)
        return lit_update_initial(type, update) ^ (thread ? 1 : fit(type, 1ULL << 63));
    /* A bit of its own in every byte, and one that all share, which tells or from xor and from add. */
    guint64 mask = (0x80U >> thread | 1) * every_byte;
    if (update->op == LIT_OP_OR || update->op == LIT_OP_XOR || update->op == LIT_OP_AND)
        return fit(type, update->op == LIT_OP_AND ? ~mask : mask);
    return lit_sample(type, thread + 1);
}
