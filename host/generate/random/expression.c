/* Expressions without side effects. Floating-point values are mostly moved, compared and negated, since a device may
 * round arithmetic in its own way. */
#include "generate/random/sketch.h"
#include "syntax/real.h"

static void say_expression(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth);

static gboolean fits(LitType type, LitType wanted)
{
    return lit_is_real(wanted) ? type == wanted : !lit_is_real(type);
}

static void say_leaf(LitSketch *sketch, const LitSketchScope *scope, LitType type)
{
    GRand *dice = sketch->dice;
    int choice = lit_roll(dice, 10);
    int reg = lit_roll(dice, sketch->n_registers);
    const LitSketchLocation *owned = &scope->owned[lit_roll(dice, scope->n_owned)];
    if (choice < 4 && fits(sketch->registers[reg], type)) {
        LIT_SAY(sketch, "r%d", reg);
    } else if (choice < 5 && fits(owned->type, type)) {
        lit_sketch_dereference(sketch, (LitSketchCell){owned, scope->own_index});
    } else if (choice < 7 && scope->integers->len && !lit_is_real(type)) {
        LIT_SAY(sketch, "%s", (const char *)scope->integers->pdata[lit_roll(dice, (int)scope->integers->len)]);
    } else if (choice < 8 && !lit_is_real(type)) {
        LIT_SAY(sketch, "%s[%d]", scope->inputs->name, lit_roll(dice, scope->inputs->length));
    } else {
        g_autofree char *constant = lit_constant_text(lit_sketch_value(sketch, type), type);
        LIT_SAY(sketch, "(%s)", constant);
    }
}

static void say_pair(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth, const char *between)
{
    LIT_SAY(sketch, "(");
    say_expression(sketch, scope, type, depth);
    LIT_SAY(sketch, " %s ", between);
    say_expression(sketch, scope, type, lit_roll(sketch->dice, depth + 1));
    LIT_SAY(sketch, ")");
}

static void say_choice(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth)
{
    LIT_SAY(sketch, "(");
    say_expression(sketch, scope, LIT_BOOL, depth);
    LIT_SAY(sketch, " ? ");
    say_expression(sketch, scope, type, depth);
    LIT_SAY(sketch, " : ");
    say_expression(sketch, scope, type, 0);
    LIT_SAY(sketch, ")");
}

static void say_truth(LitSketch *sketch, const LitSketchScope *scope, int depth)
{
    GRand *dice = sketch->dice;
    if (depth > 0 && lit_chance(dice, 20)) {
        say_pair(sketch, scope, LIT_BOOL, depth - 1, lit_chance(dice, 50) ? "&&" : "||");
        return;
    }
    LitType type = sketch->registers[lit_roll(dice, sketch->n_registers)];
    LitOp op = (LitOp)(LIT_OP_EQUAL + lit_roll(dice, LIT_OP_AT_LEAST - LIT_OP_EQUAL + 1));
    say_pair(sketch, scope, lit_chance(dice, 50) ? type : LIT_INT, depth, lit_ops[op].symbol);
}

static void say_real(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth)
{
    switch (lit_roll(sketch->dice, 4)) {
    case 0:
        say_choice(sketch, scope, type, depth);
        break;
    case 1:
        LIT_SAY(sketch, "(-");
        say_expression(sketch, scope, type, depth);
        LIT_SAY(sketch, ")");
        break;
    default:
        LIT_SAY(sketch, "((%s)(", lit_types[type].name);
        say_expression(sketch, scope, LIT_INT, depth);
        LIT_SAY(sketch, " & 15) %c (%s)%d)", "+-*"[lit_roll(sketch->dice, 3)], lit_types[type].name,
                lit_roll(sketch->dice, 4));
    }
}

/* A NaN's would be the device's own, so those of a float come from a constant. */
static void say_bits(LitSketch *sketch, const LitSketchScope *scope, int depth)
{
    g_autofree char *real = lit_constant_text(lit_small_value(LIT_FLOAT, lit_roll(sketch->dice, 9) - 4), LIT_FLOAT);
    LIT_SAY(sketch, "(as_uint(%s) ^ as_uint((int)", real);
    say_expression(sketch, scope, LIT_INT, depth);
    LIT_SAY(sketch, "))");
}

static void say_integer(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth)
{
    GRand *dice = sketch->dice;
    int choice = lit_roll(dice, 16);
    if (choice == 0) {
        say_choice(sketch, scope, type, depth);
    } else if (choice == 1) {
        say_truth(sketch, scope, depth);
    } else if (choice == 2) {
        LIT_SAY(sketch, "%s", lit_chance(dice, 50) ? "min" : "max");
        say_pair(sketch, scope, type, depth, ",");
    } else if (choice == 3) {
        LIT_SAY(sketch, "(");
        say_expression(sketch, scope, type, depth);
        LIT_SAY(sketch, " %c %d)", "/%"[lit_roll(dice, 2)], LIT_ONE_OF(int, dice, 1, 2, 3, 7, 8, 128, 1000));
    } else if (choice == 4) {
        say_bits(sketch, scope, depth);
    } else if (choice < 7) {
        LIT_SAY(sketch, "(%s",
                LIT_ONE_OF(const char *, dice, "-", "~", "!", "(char)", "(uchar)", "(short)", "(ushort)", "(int)",
                           "(uint)", "(long)", "(ulong)"));
        say_expression(sketch, scope, type, depth);
        LIT_SAY(sketch, ")");
    } else {
        say_pair(sketch, scope, type, depth,
                 LIT_ONE_OF(const char *, dice, "+", "+", "+", "-", "-", "*", "^", "|", "&", "<<", ">>"));
    }
}

static void say_expression(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth)
{
    if (type == LIT_BOOL)
        say_truth(sketch, scope, depth);
    else if (depth == 0)
        say_leaf(sketch, scope, type);
    else
        (lit_is_real(type) ? say_real : say_integer)(sketch, scope, type, depth - 1);
}

char *lit_sketch_expression(LitSketch *sketch, const LitSketchScope *scope, LitType type, int depth)
{
    gsize start = sketch->code->len;
    say_expression(sketch, scope, type, depth);
    char *text = g_strdup(sketch->code->str + start);
    g_string_truncate(sketch->code, start);
    return text;
}
