#include "generate/compiler/special_values.h"

#include "generate/samples.h"
#include "syntax/real.h"

#include <math.h>
#include <string.h>

static guint64 sign_bit(LitType type)
{
    return 1ULL << (8 * lit_types[type].bytes - 1);
}

/* Some words name one value, such as "zero" and "least" of an unsigned type. Returns the number of words. */
static int list_words(LitType type, LitSpecial words[LIT_MAX_SPECIALS])
{
    if (lit_is_real(type)) {
        LitValue greatest = lit_real_bits(INFINITY, type) - 1;
        const LitSpecial reals[LIT_MAX_SPECIALS] = {
            {"zero", 0},
            {"minus-zero", lit_real_bits(-0.0, type)},
            {"one", lit_real_bits(1, type)},
            {"minus-one", lit_real_bits(-1, type)},
            {"least", lit_flip_sign(greatest, type)},
            {"greatest", greatest},
            {"inf", lit_real_bits(INFINITY, type)},
            {"minus-inf", lit_real_bits(-INFINITY, type)},
            {"nan", lit_real_bits(NAN, type)},
            {"subnormal", 1},
        };
        memcpy(words, reals, sizeof reals);
        return LIT_MAX_SPECIALS;
    }
    LitValue high = lit_convert((LitValue)sign_bit(type), type);
    LitValue below_high = (LitValue)(sign_bit(type) - 1);
    LitValue ones = lit_convert(-1, type);
    gboolean is_signed = lit_types[type].is_signed;
    const LitSpecial integers[] = {
        {"zero", 0},
        {"one", 1},
        {"minus-one", ones},
        {"least", is_signed ? high : 0},
        {"greatest", is_signed ? below_high : ones},
        {"high-bit", high},
        {"low-bits", below_high},
        {"low-half", G_MAXUINT32},
        {"carry", 1LL << 32},
    };
    memcpy(words, integers, sizeof integers);
    return (int)G_N_ELEMENTS(integers) - (lit_types[type].bytes == 8 ? 0 : 2);
}

LitSpecials lit_specials(LitType type)
{
    LitSpecial words[LIT_MAX_SPECIALS];
    int n_words = list_words(type, words);
    LitSpecials specials = {0};
    for (int w = 0; w < n_words; w++) {
        int first = 0;
        while (words[first].value != words[w].value)
            first++;
        if (first == w)
            specials.all[specials.count++] = words[w];
    }
    return specials;
}

gboolean lit_special_find(LitType type, const char *word, LitValue *value)
{
    LitSpecial words[LIT_MAX_SPECIALS];
    for (int w = list_words(type, words); w-- > 0;) {
        *value = words[w].value;
        if (strcmp(words[w].word, word) == 0)
            return TRUE;
    }
    return FALSE;
}

LitValue lit_ordinary(LitType type, int n)
{
    return lit_is_real(type) ? lit_real_bits(n ? -6.25 : 2.5, type) : lit_sample(type, 2 - n);
}
