#include "generate/compiler/value_cases.h"

#include "generate/compiler/special_values.h"

#include <string.h>

enum { WAYS = 4 }; /* constant or loaded, and used or unused */

typedef struct {
    const LitBuiltin *builtin;
    LitType type;
    LitSpecials specials;
    GArray *cases;
} Cases;

static gboolean computes(const LitBuiltin *builtin)
{
    return builtin->action == LIT_MODIFY && builtin->op != LIT_OP_REPLACE;
}

LitRealResult lit_value_case_finals(const LitBuiltin *builtin, LitType type, const LitValueCase *one)
{
    if (computes(builtin) && lit_is_real(type))
        return lit_apply_real(builtin->op, type, type, one->initial, one->operand);
    gboolean writes = lit_builtin_compares(builtin) ? one->initial == one->expected : builtin->action != LIT_LOAD;
    LitValue written = computes(builtin) ? lit_apply(builtin->op, type, one->initial, one->operand) : one->operand;
    return (LitRealResult){.values = {writes ? written : one->initial}, .count = 1, .is_exact = TRUE};
}

/* The model lets only arithmetic flush a subnormal. So that no verdict rests on that, none is merely copied here. */
static void add(const Cases *c, LitValueCase one)
{
    gboolean starts_subnormal = lit_is_subnormal(one.initial, c->type);
    gboolean has_subnormal =
        starts_subnormal || lit_is_subnormal(one.operand, c->type) || lit_is_subnormal(one.expected, c->type);
    one.is_used = one.is_used && c->builtin->action != LIT_STORE && !starts_subnormal;
    one.finals = lit_value_case_finals(c->builtin, c->type, &one);
    if (one.finals.is_exact && (computes(c->builtin) || !has_subnormal))
        g_array_append_val(c->cases, one);
}

/* Every operand meets both memories as a constant, loaded, used and unused. */
static LitValueCase in_way(int way, int operand)
{
    return (LitValueCase){.is_loaded = way >= 2, .is_used = way % 2 == 0, .is_local = (way + way / 2 + operand) % 2};
}

/* Constants meet both ordinary values, so that a minimum goes each way. Loaded operands meet special ones. */
static void add_operand(const Cases *c, int s)
{
    const LitSpecials *specials = &c->specials;
    for (int way = 0; way < WAYS; way++) {
        LitValueCase one = in_way(way, s);
        one.operand = specials->all[s].value;
        one.initial = one.is_loaded ? specials->all[(s + way - 1 + (int)c->type % 2 * 2) % specials->count].value
                                    : lit_ordinary(c->type, (way + (int)c->type) % 2);
        if (!lit_value_case_finals(c->builtin, c->type, &one).is_exact)
            one.initial = one.is_used ? 0 : one.operand;
        add(c, one);
    }
}

/* It stores what it expected, and succeeds or must fail; it succeeds; it fails on a flipped sign bit, which a
 * comparison of floating-point numbers or of low halves may miss. */
static void add_comparand(const Cases *c, int s, int offset)
{
    LitValue value = c->specials.all[s].value;
    LitValue other = lit_ordinary(c->type, s % 2);
    const LitValue kinds[WAYS][2] = {
        {value, value}, {other, value}, {value, other}, {lit_flip_sign(value, c->type), other}};
    for (int kind = 0; kind < WAYS; kind++) {
        LitValueCase one = in_way((kind + s + offset) % WAYS, s / 2);
        one.initial = kinds[kind][0];
        one.expected = value;
        one.operand = kinds[kind][1];
        /* Only its result shows what a compare-exchange did, if it stores what it expected. */
        one.is_used |= kind == 0;
        add(c, one);
    }
}

/* For a function that takes no operand. */
static void add_initial(const Cases *c, int s)
{
    for (int way = 0; way < (c->builtin->action == LIT_LOAD ? 2 : WAYS); way++) {
        LitValueCase one = {.initial = c->specials.all[s].value, .operand = c->builtin->implied_value};
        one.is_used = way < 2;
        one.is_local = way % 2;
        add(c, one);
    }
}

static void add_pairs(const Cases *c, int s)
{
    for (int other = 0; other < c->specials.count; other++) {
        LitValue value = c->specials.all[s].value;
        add(c, (LitValueCase){.initial = c->specials.all[other].value,
                              .operand = lit_builtin_compares(c->builtin) ? lit_ordinary(c->type, s % 2) : value,
                              .expected = lit_builtin_compares(c->builtin) ? value : 0,
                              .is_loaded = TRUE,
                              .is_used = TRUE,
                              .is_local = (s + other) % 2});
    }
}

GArray *lit_value_cases(const LitBuiltin *builtin, LitType type, LitValueDepth depth)
{
    Cases c = {.builtin = builtin,
               .type = type,
               .specials = lit_specials(type),
               .cases = g_array_new(FALSE, FALSE, sizeof(LitValueCase))};
    gboolean has_operand = strchr(builtin->arguments, LIT_ARG_VALUE) != NULL;
    for (int s = 0; s < c.specials.count; s++) {
        if (depth == LIT_EACH_PAIR && has_operand)
            add_pairs(&c, s);
        else if (depth == LIT_EACH_OPERAND && lit_builtin_compares(builtin))
            add_comparand(&c, s, (int)type);
        else if (depth == LIT_EACH_OPERAND)
            (has_operand ? add_operand : add_initial)(&c, s);
    }
    return c.cases;
}
