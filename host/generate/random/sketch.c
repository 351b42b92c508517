#include "generate/random/sketch.h"

#include "generate/compiler/special_values.h"
#include "syntax/print.h"
#include "syntax/real.h"

#include <string.h>

int lit_roll(GRand *dice, int count)
{
    return g_rand_int_range(dice, 0, count);
}

gboolean lit_chance(GRand *dice, int percent)
{
    return lit_roll(dice, 100) < percent;
}

gboolean lit_sketch_has(const LitSketch *sketch, LitFeatures needs)
{
    return !(needs & ~sketch->wish.features);
}

LitType lit_sketch_atomic_type(const LitSketch *sketch)
{
    LitType type = LIT_ONE_OF(LitType, sketch->dice, LIT_INT, LIT_INT, LIT_INT, LIT_INT, LIT_INT, LIT_INT, LIT_UINT,
                              LIT_UINT, LIT_UINT, LIT_LONG, LIT_LONG, LIT_ULONG, LIT_FLOAT, LIT_FLOAT, LIT_DOUBLE,
                              LIT_HALF, LIT_INTPTR, LIT_UINTPTR, LIT_SIZE, LIT_PTRDIFF);
    LitFeatures needs = (lit_types[type].bytes == 8 ? LIT_FEATURE(ATOMIC_64) : 0) |
                        (lit_types[type].is_address_sized ? LIT_FEATURE(ADDRESS_64) : 0) |
                        (type == LIT_DOUBLE ? LIT_FEATURE(DOUBLE) : 0) | (type == LIT_HALF ? LIT_FEATURE(HALF) : 0);
    for (LitSpace space = 0; space < LIT_SPACES && lit_is_real(type); space++)
        needs |= lit_real_atomics_feature(type, space, LIT_REAL_LOAD_STORE);
    return lit_sketch_has(sketch, needs) ? type : LIT_INT;
}

LitValue lit_small_value(LitType type, int number)
{
    return lit_is_real(type) ? lit_real_bits(number, type) : lit_convert(number, type);
}

LitValue lit_sketch_value(const LitSketch *sketch, LitType type)
{
    LitSpecials specials = lit_specials(type);
    if (lit_chance(sketch->dice, 40))
        return specials.all[lit_roll(sketch->dice, specials.count)].value;
    return lit_chance(sketch->dice, 15) && !lit_is_narrow(type) ? lit_ordinary(type, lit_roll(sketch->dice, 2))
                                                                : lit_small_value(type, lit_roll(sketch->dice, 8));
}

const LitSketchLocation *lit_sketch_add(LitSketch *sketch, LitSketchLocation location)
{
    g_assert(sketch->n_locations < LIT_SKETCH_LOCATIONS);
    sketch->locations[sketch->n_locations] = location;
    return &sketch->locations[sketch->n_locations++];
}

int lit_sketch_register(LitSketch *sketch, LitType type)
{
    g_assert(sketch->n_registers < LIT_SKETCH_REGISTERS);
    sketch->registers[sketch->n_registers] = type == LIT_FLAG ? LIT_INT : type;
    g_string_append_printf(sketch->observed, "%d:r%d; ", sketch->n_threads, sketch->n_registers);
    return sketch->n_registers++;
}

void lit_sketch_thread(LitSketch *sketch, const char *place)
{
    GString *out = sketch->threads;
    g_string_append_printf(out, "P%d@%s (", sketch->n_threads++, place);
    for (const LitSketchLocation *l = sketch->locations; l < sketch->locations + sketch->n_locations; l++)
        g_string_append_printf(out, "%s%s%s %s *%s", l == sketch->locations ? "" : ", ",
                               l->is_volatile ? "volatile " : "", l->is_generic ? "generic" : lit_spaces[l->space].name,
                               lit_type_name(l->type, !l->is_plain), l->name);
    g_string_append(out, ") {\n");
    for (int r = 0; r < sketch->n_registers; r++)
        g_string_append_printf(out, "%s r%d;\n", lit_types[sketch->registers[r]].name, r);
    g_string_append_printf(out, "%s}\n", sketch->code->str);
    g_string_truncate(sketch->code, 0);
    sketch->n_registers = 0;
}

void lit_sketch_require(LitSketch *sketch, const char *name, const char *relation, LitValue value, LitType type)
{
    g_string_append_printf(sketch->condition, "%s%s%s", sketch->condition->len ? " /\\ " : "", name, relation);
    lit_print_number(sketch->condition, value, type);
}

static void print_location(GString *out, GString *observed, const LitSketchLocation *location)
{
    g_string_append_printf(out, " %s%s %s", location->space == LIT_LOCAL ? "local " : "",
                           lit_type_name(location->type, !location->is_plain), location->name);
    g_string_append_printf(out, location->length ? "[%d] = {" : " = ", location->length);
    for (int element = 0; element < MAX(location->length, 1); element++) {
        lit_print_number(g_string_append(out, element ? ", " : ""), location->initial[element], location->type);
        if (strcmp(location->name, "in") != 0)
            g_string_append_printf(observed, location->length ? "%s[%d]; " : "%s; ", location->name, element);
    }
    g_string_append(out, location->length ? "};" : ";");
}

char *lit_random_test(const char *name, LitRandomWish wish)
{
    g_autoptr(GString) threads = g_string_new(NULL);
    g_autoptr(GString) commands = g_string_new(NULL);
    g_autoptr(GString) observed = g_string_new(NULL);
    g_autoptr(GString) condition = g_string_new(NULL);
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GRand) dice = g_rand_new_with_seed(wish.seed);
    g_autoptr(GRand) outline_dice = g_rand_new_with_seed(wish.outline_seed);
    LitSketch sketch = {.wish = wish,
                        .dice = dice,
                        .outline_dice = outline_dice,
                        .threads = threads,
                        .commands = commands,
                        .observed = observed,
                        .condition = condition,
                        .code = code};
    (wish.kind == LIT_RANDOM_SYNCHRONISATION ? lit_sketch_synchronisation : lit_sketch_computation)(&sketch);

    GString *out = g_string_new(NULL);
    g_string_printf(out, "OpenCL %s\n%s{", name, wish.kind == LIT_RANDOM_DIRECT ? "Kernel=direct\n" : "");
    for (int l = 0; l < sketch.n_locations; l++)
        print_location(out, observed, &sketch.locations[l]);
    g_string_append_printf(out, " }\n%s%s\nlocations [%s]\n", threads->str, commands->str, observed->str);
    if (condition->len)
        g_string_append_printf(out, "exists (%s)\n", condition->str);
    return g_string_free(out, FALSE);
}
