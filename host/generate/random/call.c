/* Calls of built-ins, in any of the forms that mean the same. */
#include "generate/compiler/special_values.h"
#include "generate/random/sketch.h"
#include "syntax/real.h"

#include <string.h>

static gboolean is_available(const LitSketch *sketch, const LitSketchLocation *location, const LitBuiltin *builtin)
{
    if (builtin->traits & LIT_IS_PLAIN || !lit_builtin_takes(builtin, location->type))
        return FALSE;
    if (builtin->traits & LIT_IS_LEGACY)
        return !location->is_generic && location->scope == builtin->scope;
    LitFeatures needs = lit_scopes[location->scope].atomic_needs;
    if (lit_is_real(location->type) && builtin->action == LIT_MODIFY && builtin->op != LIT_OP_REPLACE) {
        LitRealAtomics kind = builtin->op == LIT_OP_MIN || builtin->op == LIT_OP_MAX ? LIT_REAL_MIN_MAX : LIT_REAL_ADD;
        for (LitSpace space = 0; space < LIT_SPACES; space++)
            if (location->is_generic || space == location->space)
                needs |= lit_real_atomics_feature(location->type, space, kind);
    }
    return lit_sketch_has(sketch, needs);
}

const LitBuiltin *lit_sketch_builtin(const LitSketch *sketch, const LitSketchLocation *location, LitAction action,
                                     LitOp op)
{
    enum { WEIGHT_OF_C11 = 8 }; /* against each of the two spellings of OpenCL 1.x, which take no order */
    const LitBuiltin *chosen = NULL;
    int total = 0;
    for (const LitBuiltin *builtin = lit_builtins; builtin->name; builtin++) {
        gboolean is_wanted =
            builtin->action == action || (action == LIT_COMPARE_EXCHANGE && lit_builtin_compares(builtin));
        gboolean takes_any_value = op == LIT_OPS || strchr(builtin->arguments, LIT_ARG_VALUE);
        if (!is_wanted || !takes_any_value || (op != LIT_OPS && builtin->op != op) ||
            !is_available(sketch, location, builtin))
            continue;
        int weight = builtin->traits & LIT_IS_LEGACY ? 1 : WEIGHT_OF_C11;
        total += weight;
        chosen = lit_roll(sketch->dice, total) < weight ? builtin : chosen;
    }
    return chosen;
}

static LitOrder nearest_order(const LitSketch *sketch, LitAction action, LitOrder order)
{
    if (order == LIT_SEQ_CST && !lit_sketch_has(sketch, lit_orders[order].atomic_needs))
        order = LIT_ACQ_REL;
    if (order != LIT_SEQ_CST && action == LIT_LOAD)
        order = lit_order_acquires(order) ? LIT_ACQUIRE : LIT_RELAXED;
    if (order != LIT_SEQ_CST && action == LIT_STORE)
        order = lit_order_releases(order) ? LIT_RELEASE : LIT_RELAXED;
    return lit_sketch_has(sketch, lit_orders[order].atomic_needs) ? order : LIT_RELAXED;
}

static void say_mode(LitSketch *sketch, const char *before, const char *mode)
{
    LIT_SAY(sketch, lit_chance(sketch->dice, 2) ? "%sruntime(%s)" : "%s%s", before, mode);
}

void lit_sketch_call(LitSketch *sketch, const LitBuiltin *builtin, LitSketchCell cell, LitOrder order,
                     const char *expected, const char *operand)
{
    const LitSketchLocation *location = cell.location;
    order = nearest_order(sketch, builtin->action, order);
    gboolean has_scope = location->scope != LIT_DEVICE || lit_chance(sketch->dice, 70);
    gboolean is_explicit = builtin->traits & LIT_HAS_EXPLICIT && (has_scope || order != LIT_SEQ_CST);
    LIT_SAY(sketch, "%s%s(", builtin->name, is_explicit ? "_explicit" : "");
    LIT_SAY(sketch, cell.index ? "&%s[%s]" : "%s", location->name, cell.index);
    if (lit_builtin_compares(builtin))
        LIT_SAY(sketch, ", %s%s", builtin->action == LIT_COMPARE_EXCHANGE ? "&" : "", expected);
    if (strchr(builtin->arguments, LIT_ARG_VALUE))
        LIT_SAY(sketch, ", %s", operand);
    if (is_explicit)
        say_mode(sketch, ", ", lit_orders[order].name);
    if (is_explicit && builtin->action == LIT_COMPARE_EXCHANGE)
        say_mode(sketch, ", ",
                 lit_orders[lit_chance(sketch->dice, 75) ? nearest_order(sketch, LIT_LOAD, order) : LIT_RELAXED].name);
    if (is_explicit && has_scope)
        say_mode(sketch, ", ", lit_scopes[location->scope].name);
    LIT_SAY(sketch, ")");
}

void lit_sketch_dereference(LitSketch *sketch, LitSketchCell cell)
{
    LIT_SAY(sketch, cell.index ? "%s[%s]" : "*%s", cell.location->name, cell.index);
}

void lit_sketch_fence(LitSketch *sketch, unsigned flags, LitOrder order, LitScope scope)
{
    static const char *const of_1x[LIT_ORDERS] = {
        [LIT_ACQUIRE] = "read_mem_fence", [LIT_RELEASE] = "write_mem_fence", [LIT_ACQ_REL] = "mem_fence"};
    order = lit_sketch_has(sketch, lit_orders[order].fence_needs) ? order : LIT_ACQ_REL;
    scope = lit_sketch_has(sketch, lit_scopes[scope].fence_needs) ? scope : LIT_WORK_GROUP;
    flags = lit_chance(sketch->dice, 20) ? (1U << LIT_SPACES) - 1 : flags;
    gboolean is_of_1x = scope == LIT_WORK_GROUP && of_1x[order] && lit_chance(sketch->dice, 40);
    LIT_SAY(sketch, "%s", is_of_1x ? of_1x[order] : "atomic_work_item_fence");
    say_mode(sketch, "(", lit_fence_flags_text(flags));
    if (!is_of_1x) {
        say_mode(sketch, ", ", lit_orders[order].name);
        say_mode(sketch, ", ", lit_scopes[scope].name);
    }
    LIT_SAY(sketch, ")");
}

LitValue lit_neutral_operand(LitOp op, LitType type)
{
    const char *word = op == LIT_OP_AND   ? "minus-one"
                       : op == LIT_OP_MIN ? (lit_is_real(type) ? "inf" : "greatest")
                       : op == LIT_OP_MAX ? (lit_is_real(type) ? "minus-inf" : "least")
                                          : "zero";
    LitValue value = 0;
    lit_special_find(type, word, &value);
    return value;
}

void lit_sketch_update(LitSketch *sketch, LitSketchCell cell, LitOrder order)
{
    GRand *dice = sketch->dice;
    LitType type = cell.location->type;
    const LitBuiltin *builtin =
        lit_chance(dice, 20) ? lit_sketch_builtin(sketch, cell.location, LIT_COMPARE_EXCHANGE, LIT_OPS) : NULL;
    builtin = builtin ? builtin : lit_sketch_builtin(sketch, cell.location, LIT_MODIFY, LIT_OPS);
    LitValue held = cell.location->initial[0];
    LitValue value = lit_chance(dice, 35)   ? (builtin->op == LIT_OP_REPLACE || lit_builtin_compares(builtin)
                                                   ? held
                                                   : lit_neutral_operand(builtin->op, type))
                     : lit_chance(dice, 50) ? lit_sketch_value(sketch, type)
                                            : lit_small_value(type, 1 + lit_roll(dice, 7));
    g_autofree char *operand = lit_constant_text(value, type);
    g_autofree char *comparand = lit_constant_text(lit_chance(dice, 75) ? held : lit_sketch_value(sketch, type), type);
    gboolean gives_success = builtin->action == LIT_COMPARE_EXCHANGE;
    g_autofree char *expected = gives_success ? g_strdup_printf("r%d", lit_sketch_register(sketch, type)) : NULL;
    if (gives_success)
        LIT_SAY(sketch, "%s = %s;\n", expected, comparand);
    if (lit_chance(dice, 45))
        LIT_SAY(sketch, "r%d = ", lit_sketch_register(sketch, gives_success ? LIT_INT : type));
    lit_sketch_call(sketch, builtin, cell, order, gives_success ? expected : comparand, operand);
    LIT_SAY(sketch, ";\n");
}
