/* Programs with one right answer, as CLsmith's are. Each thread runs the same code on cells of its own, and sees
 * another's only between two barriers. A barrier stands only under conditions that all threads share. */
#include "generate/random/sketch.h"
#include "syntax/real.h"

enum { INPUTS = 4, OWNED = 2, REGISTERS = 3, MOST_DEPTH = 3 };

typedef struct {
    LitSketch *sketch;
    LitSketchScope scope;
    const LitSketchLocation *board; /* where the threads of a work-group show each other a value, or NULL */
    int n_threads;
    int statements_left;
    int expression_depth;
} Writer;

static char *expression(Writer *w, LitType type)
{
    return lit_sketch_expression(w->sketch, &w->scope, type, lit_roll(w->sketch->dice, w->expression_depth + 1));
}

/* Register r has the type of the owned location r, so each access has one to take its result. */
static void say_atomic(Writer *w, int owned)
{
    LitSketch *sketch = w->sketch;
    GRand *dice = sketch->dice;
    LitSketchCell cell = {&w->scope.owned[owned], w->scope.own_index};
    LitAction action = LIT_ONE_OF(LitAction, dice, LIT_LOAD, LIT_STORE, LIT_MODIFY, LIT_MODIFY, LIT_MODIFY,
                                  LIT_COMPARE_EXCHANGE, LIT_COMPARE_EXCHANGE);
    const LitBuiltin *builtin = lit_sketch_builtin(sketch, cell.location, action, LIT_OPS);
    if (!builtin)
        return;
    g_autofree char *operand = expression(w, cell.location->type);
    const LitSketchLocation *other = &w->scope.owned[OWNED - 1 - owned];
    g_autofree char *expected = builtin->action == LIT_COMPARE_EXCHANGE && other->is_plain &&
                                        other->type == cell.location->type && lit_chance(dice, 50)
                                    ? g_strdup_printf("%s[%s]", other->name, cell.index)
                                    : g_strdup_printf("r%d", owned);
    if (builtin->action == LIT_COMPARE_EXCHANGE) {
        /* What the location holds, or nearly, is the interesting thing to expect. */
        LIT_SAY(sketch, "%s = %s", expected, lit_chance(dice, 40) ? "-" : "");
        lit_sketch_dereference(sketch, cell);
        LIT_SAY(sketch, lit_chance(dice, 50) ? ";\nr%d = " : ";\n", OWNED);
    } else if (action == LIT_LOAD || (action != LIT_STORE && lit_chance(dice, 60))) {
        LIT_SAY(sketch, "r%d = ", owned);
    }
    g_autofree char *constant = lit_constant_text(lit_sketch_value(sketch, cell.location->type), cell.location->type);
    lit_sketch_call(sketch, builtin, cell, (LitOrder)lit_roll(dice, LIT_ORDERS), expected,
                    builtin->action == LIT_COMPARE_EXCHANGE || lit_chance(dice, 30) ? constant : operand);
    LIT_SAY(sketch, ";\n");
}

/* A statement that runs twice, or not at all, leaves its mark on an integer. */
static void say_assignment(Writer *w, const char *target, LitType type)
{
    g_autofree char *value = expression(w, type);
    if (lit_is_real(type) || lit_chance(w->sketch->dice, 25))
        LIT_SAY(w->sketch, "%s = %s;\n", target, value);
    else
        LIT_SAY(w->sketch, lit_chance(w->sketch->dice, 50) ? "%1$s += %2$s;\n" : "%1$s = %1$s * 3 + %2$s;\n", target,
                value);
}

static void say_simple(Writer *w)
{
    LitSketch *sketch = w->sketch;
    int owned = lit_roll(sketch->dice, OWNED);
    int reg = lit_roll(sketch->dice, REGISTERS);
    const LitSketchLocation *location = &w->scope.owned[owned];
    g_autofree char *own_cell = g_strdup_printf("%s[%s]", location->name, w->scope.own_index);
    g_autofree char *own_register = g_strdup_printf("r%d", reg);
    int choice = lit_roll(sketch->dice, 16);
    if (choice < 7 && !location->is_plain) {
        say_atomic(w, owned);
    } else if (choice < 8 && !location->is_plain) {
        g_autofree char *value = expression(w, location->type);
        LIT_SAY(sketch, "atomic_init(&%s, %s);\n", own_cell, value);
    } else if (choice < 11) {
        say_assignment(w, own_cell, location->type);
    } else if (choice < 15) {
        say_assignment(w, own_register, sketch->registers[reg]);
    } else {
        lit_sketch_fence(sketch, 1U << location->space, (LitOrder)(1 + lit_roll(sketch->dice, LIT_SEQ_CST)),
                         location->scope);
        LIT_SAY(sketch, ";\n");
    }
}

/* Where the work-items may part, or where they must stay together since barriers follow. The outline's dice make the
 * latter, so that tests can share them. */
typedef struct {
    gboolean is_uniform;
    int depth;
    gboolean is_in_loop; /* of the same uniformity */
} Place;

static void say_block(Writer *w, Place place);

static GRand *dice_at(const Writer *w, Place place)
{
    return place.is_uniform ? w->sketch->outline_dice : w->sketch->dice;
}

/* From 0 to 3 or so. */
static char *small_number(Writer *w, Place place)
{
    GRand *dice = dice_at(w, place);
    int choice = lit_roll(dice, place.is_uniform ? 4 : 8);
    if (choice < 3)
        return g_strdup_printf("in[%d]", lit_roll(dice, INPUTS));
    if (choice < 4)
        return g_strdup_printf("%d", 1 + lit_roll(dice, 3));
    if (choice < 7 && w->n_threads > 1)
        return g_strdup(w->n_threads > 4 ? "id / 2" : "id");
    g_autofree char *value = expression(w, LIT_INT);
    return g_strdup_printf("(%s & 3)", value);
}

static char *condition(Writer *w, Place place)
{
    GRand *dice = dice_at(w, place);
    if (!place.is_uniform && lit_chance(dice, 35))
        return expression(w, LIT_BOOL);
    g_autofree char *number = small_number(w, place);
    const char *relation = LIT_ONE_OF(const char *, dice, "==", "!=", "<", ">");
    if (place.is_in_loop && lit_chance(dice, 40))
        return g_strdup_printf("%c%d %s %s", place.is_uniform ? 'i' : 'j', place.depth - 1, relation, number);
    return g_strdup_printf("%s %s %d", number, relation, lit_roll(dice, 3));
}

static void say_branch(Writer *w, Place place)
{
    GRand *dice = dice_at(w, place);
    g_autofree char *test = condition(w, place);
    Place inner = {.is_uniform = place.is_uniform, .depth = place.depth + 1};
    LIT_SAY(w->sketch, "if (%s) {\n", test);
    if (place.is_in_loop && lit_chance(dice, 30)) {
        LIT_SAY(w->sketch, "%s;\n}\n", lit_chance(dice, 50) ? "break" : "continue");
        return;
    }
    say_block(w, inner);
    if (lit_chance(dice, 35)) {
        LIT_SAY(w->sketch, "} else {\n");
        say_block(w, inner);
    }
    LIT_SAY(w->sketch, "}\n");
}

static void say_loop(Writer *w, Place place)
{
    static const char *const forms[][2] = {
        {"for (%1$s = 0; %1$s < %2$s; %1$s += 1) {\n", "}\n"},
        {"for (%1$s = 0; %1$s < %2$s; %1$s += 1) {\n", "}\n"},
        {"for (%1$s = %2$s; %1$s > 0; %1$s >>= 1) {\n", "}\n"},
        {"%1$s = %2$s;\nwhile (%1$s > 0) {\n%1$s -= 1;\n", "}\n"},
        {"%1$s = %2$s;\ndo {\n%1$s -= 1;\n", "} while (%s > 0);\n"},
    };
    g_autofree char *counter = g_strdup_printf("%c%d", place.is_uniform ? 'i' : 'j', place.depth);
    g_autofree char *bound = small_number(w, place);
    const char *const *form = forms[lit_roll(dice_at(w, place), G_N_ELEMENTS(forms))];
    LIT_SAY(w->sketch, form[0], counter, bound);
    g_ptr_array_add(w->scope.integers, counter);
    say_block(w, (Place){.is_uniform = place.is_uniform, .depth = place.depth + 1, .is_in_loop = TRUE});
    g_ptr_array_remove(w->scope.integers, counter);
    LIT_SAY(w->sketch, form[1], counter);
}

static void say_divergent(Writer *w, Place place)
{
    int choice = place.depth < MOST_DEPTH && w->statements_left > 0 ? lit_roll(w->sketch->dice, 20) : 20;
    w->statements_left--;
    if (choice < 4) {
        say_branch(w, place);
    } else if (choice < 7) {
        say_loop(w, place);
    } else if (choice < 8) {
        LIT_SAY(w->sketch, "%shelper {\n", lit_chance(w->sketch->dice, 50) ? "noinline " : "");
        say_block(w, (Place){.depth = place.depth + 1});
        LIT_SAY(w->sketch, "}\n");
    } else {
        say_simple(w);
    }
}

static void say_barrier(Writer *w)
{
    GRand *dice = w->sketch->outline_dice;
    const char *flags = lit_fence_flags_text(lit_chance(dice, 20) ? 3 : 1U << w->board->space);
    LIT_SAY(w->sketch,
            LIT_ONE_OF(const char *, dice, "barrier(%s);\n", "barrier(%s);\n", "barrier(%s);\n",
                       "work_group_barrier(%s);\n", "work_group_barrier(%s, memory_scope_work_group);\n"),
            flags);
}

static void say_exchange(Writer *w)
{
    LitSketch *sketch = w->sketch;
    g_autofree char *value = expression(w, LIT_INT);
    int other = lit_roll(sketch->dice, w->n_threads);
    LIT_SAY(sketch, lit_chance(sketch->dice, 30) ? "if (id == %2$d) {\ns[id] = %1$s;\n}\n" : "s[id] += %1$s + id;\n",
            value, other);
    say_barrier(w);
    LIT_SAY(sketch, lit_chance(sketch->dice, 30) ? "r%d += s[%d];\n" : "r%d += s[(id + %d) %% %d];\n", OWNED, other,
            w->n_threads);
    say_barrier(w);
}

static void say_uniform(Writer *w, Place place)
{
    LitSketch *sketch = w->sketch;
    int choice = lit_roll(sketch->outline_dice, place.depth < MOST_DEPTH - 1 ? 10 : 4);
    if (choice < 1 && lit_chance(sketch->outline_dice, 50) && lit_sketch_has(sketch, LIT_FEATURE(SUB_GROUPS))) {
        LIT_SAY(sketch, "sub_group_barrier(CLK_GLOBAL_MEM_FENCE%s);\n",
                lit_chance(sketch->outline_dice, 50) ? ", memory_scope_sub_group" : "");
    } else if (choice < 2) {
        say_barrier(w);
    } else if (choice < 4) {
        say_exchange(w);
    } else if (choice < 9) {
        (choice < 6 ? say_branch : say_loop)(w, place);
    } else {
        LIT_SAY(sketch, "helper {\n");
        say_block(w, (Place){.is_uniform = TRUE, .depth = place.depth + 1});
        LIT_SAY(sketch, "}\n");
    }
}

static void say_block(Writer *w, Place place)
{
    for (int left = 1 + lit_roll(dice_at(w, place), 2); left > 0; left--) {
        if (!place.is_uniform || lit_chance(w->sketch->dice, 50))
            say_divergent(w, place.is_uniform ? (Place){.depth = MIN(place.depth, 1)} : place);
        if (place.is_uniform)
            say_uniform(w, place);
    }
    if (place.is_uniform && lit_chance(w->sketch->dice, 60))
        say_divergent(w, (Place){.depth = MIN(place.depth, 1)});
}

/* The first is sometimes local, and the second sometimes narrow. Both change the program, so the outline decides. */
static void add_owned(Writer *w, int length, gboolean is_simple)
{
    static const char *const names[OWNED] = {"a", "b"};
    LitSketch *sketch = w->sketch;
    GRand *dice = sketch->dice;
    gboolean has_stages = sketch->wish.kind == LIT_RANDOM_COMMANDS;
    gboolean has_local = lit_chance(sketch->outline_dice, 60) && !has_stages;
    gboolean has_narrow = lit_chance(sketch->outline_dice, 30);
    for (int o = 0; o < OWNED; o++) {
        gboolean is_narrow = o == 1 && has_narrow;
        LitType type = is_narrow   ? (LitType)(LIT_CHAR + lit_roll(dice, 4))
                       : is_simple ? LIT_INT
                                   : lit_sketch_atomic_type(sketch);
        LitScope scope = (LitScope)(LIT_SUB_GROUP + lit_roll(dice, LIT_ALL_DEVICES));
        LitSketchLocation location = {
            .name = names[o],
            .type = type,
            .space = o == 0 && has_local ? LIT_LOCAL : LIT_GLOBAL,
            .scope = lit_sketch_has(sketch, lit_scopes[scope].atomic_needs) ? scope : LIT_WORK_GROUP,
            .is_plain = is_narrow || lit_chance(dice, is_simple ? 50 : 15),
            .is_generic = lit_chance(dice, 12) && lit_sketch_has(sketch, LIT_FEATURE(GENERIC)) && !has_stages,
            .is_volatile = lit_chance(dice, 10),
            .length = length};
        for (int element = 0; element < length && !is_simple; element++)
            location.initial[element] = lit_sketch_value(sketch, type);
        const LitSketchLocation *added = lit_sketch_add(sketch, location);
        w->scope.owned = o == 0 ? added : w->scope.owned;
    }
}

static void write_thread(Writer *w, int id, const char *place)
{
    LitSketch *sketch = w->sketch;
    for (int o = 0; o < OWNED; o++)
        lit_sketch_register(sketch, w->scope.owned[o].type);
    lit_sketch_register(sketch, LIT_INT);
    LIT_SAY(sketch, "int id = %d;\n", id);
    for (int depth = 0; depth < MOST_DEPTH; depth++)
        LIT_SAY(sketch, "int i%d;\nint j%d;\n", depth, depth);
    w->statements_left = w->board ? 6 : 4 + lit_roll(sketch->dice, 8);
    if (w->board)
        say_block(w, (Place){.is_uniform = TRUE});
    if (lit_chance(sketch->dice, 10)) {
        g_autofree char *test = condition(w, (Place){0});
        LIT_SAY(sketch, "if (%s) {\nreturn;\n}\n", test);
    }
    while (!w->board && w->statements_left > 0)
        say_divergent(w, (Place){0});
    say_simple(w);
    lit_sketch_thread(sketch, place);
}

/* Each stage has code of its own, and they all use the same cells. */
static void write_stages(Writer *w)
{
    LitSketch *sketch = w->sketch;
    gboolean has_svm = lit_chance(sketch->dice, 40) && lit_sketch_has(sketch, LIT_FEATURE(SVM_COARSE));
    int stages = 2 + lit_roll(sketch->dice, 2);
    int on_host = lit_roll(sketch->dice, 2 * stages);
    for (int stage = 0; stage < stages; stage++) {
        g_autofree char *place = g_strdup_printf("wg %d, dev 0", stage);
        write_thread(w, 0, stage == on_host ? "host" : place);
        g_string_append_printf(sketch->commands, "%s%s (P%d) ", stage ? "" : "commands ",
                               stage ? lit_link_names[lit_roll(sketch->dice, LIT_LINKS)]
                                     : lit_memory_names[has_svm ? LIT_COARSE_SVM : LIT_BUFFER],
                               stage);
    }
}

/* Each thread throws the same dice, and so differs from the others only in its `id`. */
static void write_work_group(Writer *w)
{
    LitSketch *sketch = w->sketch;
    guint32 seed = g_rand_int(sketch->dice);
    guint32 outline_seed = g_rand_int(sketch->outline_dice);
    for (int id = 0; id < w->n_threads; id++) {
        g_rand_set_seed(sketch->dice, seed);
        g_rand_set_seed(sketch->outline_dice, outline_seed);
        write_thread(w, id, "wg 0, dev 0");
    }
}

void lit_sketch_computation(LitSketch *sketch)
{
    LitRandomKind kind = sketch->wish.kind;
    GRand *outline_dice = sketch->outline_dice;
    gboolean has_barriers = kind == LIT_RANDOM_BARRIERS || (kind == LIT_RANDOM_DIRECT && lit_chance(outline_dice, 75));
    g_autoptr(GPtrArray) integers = g_ptr_array_new();
    Writer w = {.sketch = sketch,
                .scope = {.n_owned = OWNED, .own_index = "id", .integers = integers},
                .n_threads = kind == LIT_RANDOM_DIRECT
                                 ? LIT_ONE_OF(int, outline_dice, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 8, 10)
                             : kind == LIT_RANDOM_BARRIERS ? 2 + lit_roll(outline_dice, 3)
                                                           : 1,
                .expression_depth = lit_roll(sketch->dice, has_barriers ? 2 : 4)};
    g_ptr_array_add(integers, "id");
    LitSketchLocation inputs = {.name = "in", .type = LIT_INT, .is_plain = TRUE, .length = INPUTS};
    for (int i = 0; i < INPUTS; i++)
        inputs.initial[i] = LIT_ONE_OF(int, outline_dice, 0, 1, 1, 2, 2, 3);
    w.scope.inputs = lit_sketch_add(sketch, inputs);
    add_owned(&w, MAX(w.n_threads, 2), has_barriers && lit_chance(sketch->dice, 70));
    LitSketchLocation board = {.name = "s", .type = LIT_INT, .is_plain = TRUE, .length = w.n_threads};
    board.space = (LitSpace)lit_roll(outline_dice, LIT_SPACES);
    w.board = has_barriers ? lit_sketch_add(sketch, board) : NULL;
    (kind == LIT_RANDOM_COMMANDS ? write_stages : write_work_group)(&w);
}
