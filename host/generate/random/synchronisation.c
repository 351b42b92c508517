/* Threads that contend. Accesses drawn blindly would hardly ever forbid anything, so each test starts from something
 * that can go wrong, and chance decides how its threads guard against that. */
#include "generate/random/sketch.h"

#include <string.h>

enum { MOST_THREADS = 4 };

typedef enum { ACROSS_GROUPS, IN_ONE_GROUP, IN_LOCAL_MEMORY, IN_ONE_SUB_GROUP, WITH_HOST } Placement;

/* What keeps a thread's two accesses in order. */
typedef enum { BY_SEQ_CST, BY_SEQ_CST_FENCE, BY_UPDATE, BY_FENCED_UPDATE, BY_ORDERS, BY_FENCE } Guard;

typedef struct {
    LitSketch *sketch;
    Placement placement;
    LitScope scope;
    LitSpace space;
    int n_threads;
    gboolean is_symmetric; /* each thread throws the same dice */
    guint32 thread_seed;
} Scene;

static const LitSketchLocation *add_location(const Scene *scene, const char *name, LitType type, gboolean is_plain)
{
    LitSketch *sketch = scene->sketch;
    gboolean may_be_generic = lit_sketch_has(sketch, LIT_FEATURE(GENERIC) | lit_scopes[scene->scope].atomic_needs);
    return lit_sketch_add(sketch, (LitSketchLocation){
                                      .name = name,
                                      .type = type,
                                      .space = scene->space,
                                      .scope = scene->scope,
                                      .is_plain = is_plain,
                                      .is_generic = lit_chance(sketch->dice, 8) && may_be_generic,
                                      .is_volatile = lit_chance(sketch->dice, 8),
                                      .initial = {type == LIT_FLAG ? 0 : lit_small_value(type, 0)},
                                  });
}

/* Without C11's atomics at this scope, only those of OpenCL 1.x are left. */
static LitType any_type(const Scene *scene)
{
    LitType type = lit_sketch_atomic_type(scene->sketch);
    gboolean has_c11 = lit_sketch_has(scene->sketch, lit_scopes[scene->scope].atomic_needs);
    return has_c11 || lit_builtin_takes(lit_builtin_find("atom_add"), type) ? type : LIT_INT;
}

static void begin_thread(Scene *scene)
{
    g_rand_set_seed(scene->sketch->dice, scene->thread_seed);
    scene->thread_seed += !scene->is_symmetric;
}

static void end_thread(const Scene *scene)
{
    int t = scene->sketch->n_threads;
    gboolean is_apart = scene->placement == ACROSS_GROUPS || scene->placement == WITH_HOST;
    g_autofree char *place =
        g_strdup_printf("%swg %d, dev 0", scene->placement == IN_ONE_SUB_GROUP ? "sg 0, " : "", is_apart ? t : 0);
    lit_sketch_thread(scene->sketch, scene->placement == WITH_HOST && t == scene->n_threads - 1 ? "host" : place);
}

static LitOrder any_order(const Scene *scene)
{
    return (LitOrder)lit_roll(scene->sketch->dice, LIT_ORDERS);
}

static LitOrder mostly(const Scene *scene, LitOrder order)
{
    return lit_chance(scene->sketch->dice, 12) ? any_order(scene) : order;
}

static void say_fence(const Scene *scene, LitOrder order)
{
    lit_sketch_fence(scene->sketch, 1U << scene->space, order, scene->scope);
    LIT_SAY(scene->sketch, ";\n");
}

static void say_write(const Scene *scene, const LitSketchLocation *location, LitOrder order, int number)
{
    LitSketch *sketch = scene->sketch;
    const LitBuiltin *builtin = lit_sketch_builtin(sketch, location, LIT_STORE, LIT_OPS);
    if (!builtin || (location->type != LIT_FLAG && lit_chance(sketch->dice, 15)))
        builtin = lit_sketch_builtin(sketch, location, LIT_MODIFY, LIT_OP_REPLACE);
    g_autofree char *value = lit_constant_text(lit_small_value(location->type, number), location->type);
    lit_sketch_call(sketch, builtin, (LitSketchCell){location, NULL}, order, NULL, value);
    LIT_SAY(sketch, ";\n");
}

/* An expression: a load, or an update that changes nothing. */
static void say_reading(const Scene *scene, const LitSketchLocation *location, LitOrder order)
{
    LitSketch *sketch = scene->sketch;
    const LitBuiltin *load = lit_sketch_builtin(sketch, location, LIT_LOAD, LIT_OPS);
    LitOp op = LIT_ONE_OF(LitOp, sketch->dice, LIT_OP_ADD, LIT_OP_SUBTRACT, LIT_OP_OR, LIT_OP_XOR, LIT_OP_AND,
                          LIT_OP_MIN, LIT_OP_MAX);
    const LitBuiltin *update = lit_sketch_builtin(sketch, location, LIT_MODIFY, op);
    g_autofree char *neutral = lit_constant_text(lit_neutral_operand(op, location->type), location->type);
    gboolean updates = !load || (update && lit_chance(sketch->dice, 15));
    lit_sketch_call(sketch, updates ? update : load, (LitSketchCell){location, NULL}, order, NULL, neutral);
}

static void say_read(const Scene *scene, const LitSketchLocation *location, LitOrder order, gboolean sees_write)
{
    LitSketch *sketch = scene->sketch;
    int reg = lit_sketch_register(sketch, location->type);
    LIT_SAY(sketch, "r%d = ", reg);
    say_reading(scene, location, order);
    LIT_SAY(sketch, ";\n");
    g_autofree char *name = g_strdup_printf("%d:r%d", sketch->n_threads, reg);
    lit_sketch_require(sketch, name, sees_write ? "!=" : "=", location->initial[0], location->type);
}

/* What an optimiser may merge with the statement beside it. */
static void say_neighbour(const Scene *scene, const LitSketchLocation *spare)
{
    switch (lit_roll(scene->sketch->dice, 24)) {
    case 0:
    case 1:
        say_fence(scene, any_order(scene));
        break;
    case 2:
        say_write(scene, spare, any_order(scene), 1);
        break;
    case 3:
        say_reading(scene, spare, any_order(scene));
        LIT_SAY(scene->sketch, ";\n");
        break;
    default:
        break;
    }
}

static void say_guard(const Scene *scene, Guard guard, const LitSketchLocation *shared)
{
    GRand *dice = scene->sketch->dice;
    if (guard == BY_SEQ_CST_FENCE || guard == BY_FENCE)
        say_fence(scene, guard == BY_FENCE ? LIT_ACQ_REL : LIT_SEQ_CST);
    if (guard == BY_UPDATE)
        lit_sketch_update(scene->sketch, (LitSketchCell){shared, NULL},
                          lit_chance(dice, 70) ? LIT_ACQ_REL : LIT_SEQ_CST);
    if (guard == BY_FENCED_UPDATE) {
        say_fence(scene, lit_chance(dice, 70) ? LIT_RELEASE : LIT_ACQ_REL);
        lit_sketch_update(scene->sketch, (LitSketchCell){shared, NULL}, mostly(scene, LIT_RELAXED));
        say_fence(scene, lit_chance(dice, 70) ? LIT_ACQUIRE : LIT_ACQ_REL);
    }
}

/* How a thread's second access comes before the next thread's first: the edges of diy's cycles. */
typedef enum { FROM_READ, READS_FROM, COHERENCE } Edge;

static void say_cycle_thread(const Scene *scene, const Edge *edges, Guard guard)
{
    LitSketch *sketch = scene->sketch;
    int t = sketch->n_threads;
    int next = (t + 1) % scene->n_threads;
    const LitSketchLocation *shared = &sketch->locations[scene->n_threads];
    LitOrder order = guard == BY_SEQ_CST ? LIT_SEQ_CST : LIT_RELAXED;
    LitOrder first = mostly(scene, guard == BY_ORDERS && edges[t] == READS_FROM ? LIT_ACQUIRE : order);
    LitOrder second = mostly(scene, guard == BY_ORDERS && edges[next] == READS_FROM ? LIT_RELEASE : order);
    if (edges[t] == READS_FROM)
        say_read(scene, &sketch->locations[t], first, TRUE);
    else
        say_write(scene, &sketch->locations[t], first, 1);
    if (edges[t] == COHERENCE)
        lit_sketch_require(sketch, sketch->locations[t].name, "=", lit_small_value(sketch->locations[t].type, 1),
                           sketch->locations[t].type);
    say_neighbour(scene, shared + 1);
    say_guard(scene, guard, shared);
    say_neighbour(scene, shared + 1);
    if (edges[next] == FROM_READ)
        say_read(scene, &sketch->locations[next], second, FALSE);
    else
        say_write(scene, &sketch->locations[next], second, 2);
    say_neighbour(scene, shared + 1);
}

/* Thread t accesses location t and then the next one. The condition asks for a cycle through all those accesses. */
static void write_cycle(Scene *scene)
{
    static const char *const names[MOST_THREADS] = {"x", "y", "z", "w"};
    LitSketch *sketch = scene->sketch;
    GRand *dice = sketch->dice;
    Edge edges[MOST_THREADS] = {0};
    LitType type = any_type(scene);
    gboolean has_reads_from = FALSE;
    for (int t = 0; t < scene->n_threads; t++) {
        edges[t] = lit_chance(dice, sketch->wish.is_for_cpu ? 75 : 0) ? FROM_READ : (Edge)lit_roll(dice, COHERENCE + 1);
        has_reads_from |= edges[t] == READS_FROM;
        add_location(scene, names[t], scene->is_symmetric ? type : any_type(scene), FALSE);
    }
    add_location(scene, "u", any_type(scene), FALSE);
    add_location(scene, "v", any_type(scene), FALSE);
    Guard guard = has_reads_from ? LIT_ONE_OF(Guard, dice, BY_SEQ_CST, BY_SEQ_CST_FENCE, BY_ORDERS, BY_ORDERS, BY_FENCE)
                                 : (Guard)lit_roll(dice, BY_FENCED_UPDATE + 1);
    while (sketch->n_threads < scene->n_threads) {
        begin_thread(scene);
        /* The guards come in pairs that work together. */
        say_cycle_thread(scene, edges, lit_chance(dice, 25) ? guard ^ 1 : guard);
        end_thread(scene);
    }
}

static void say_retry(const Scene *scene, const LitSketchLocation *location)
{
    LitSketch *sketch = scene->sketch;
    const LitBuiltin *builtin = lit_sketch_builtin(sketch, location, LIT_COMPARE_EXCHANGE, LIT_OPS);
    if (!builtin)
        return;
    g_autofree char *seen = g_strdup_printf("r%d", lit_sketch_register(sketch, location->type));
    g_autofree char *next = g_strdup_printf("%s * 2 + %d", seen, 1 + sketch->n_threads);
    LIT_SAY(sketch, "do {\n%s = ", seen);
    say_reading(scene, location, mostly(scene, LIT_RELAXED));
    LIT_SAY(sketch, ";\n} while (%s", builtin->action == LIT_COMPARE_EXCHANGE ? "!" : "");
    lit_sketch_call(sketch, builtin, (LitSketchCell){location, NULL}, any_order(scene), seen, next);
    LIT_SAY(sketch, builtin->action == LIT_COMPARE_EXCHANGE ? ");\n" : " != %s);\n", seen);
}

/* Atomicity and coherence: all threads go at one location. */
static void write_contention(Scene *scene)
{
    LitSketch *sketch = scene->sketch;
    GRand *dice = sketch->dice;
    const LitSketchLocation *x = add_location(scene, "x", any_type(scene), FALSE);
    sketch->locations[0].initial[0] = lit_sketch_value(sketch, x->type);
    while (sketch->n_threads < scene->n_threads) {
        begin_thread(scene);
        for (int left = scene->n_threads == 2 ? 1 + lit_roll(dice, 3) : 1; left > 0; left--) {
            int choice = lit_roll(dice, 10);
            if (choice == 0) {
                say_write(scene, x, any_order(scene), 8 + 8 * sketch->n_threads + left);
            } else if (choice == 1) {
                LIT_SAY(sketch, "r%d = ", lit_sketch_register(sketch, x->type));
                say_reading(scene, x, any_order(scene));
                LIT_SAY(sketch, ";\n");
            } else if (choice == 2) {
                say_retry(scene, x);
            } else {
                lit_sketch_update(sketch, (LitSketchCell){x, NULL}, any_order(scene));
            }
        }
        end_thread(scene);
    }
}

static LitType any_plain_type(const Scene *scene)
{
    LitType type = any_type(scene);
    return lit_chance(scene->sketch->dice, 25) ? (LitType)(LIT_CHAR + lit_roll(scene->sketch->dice, 4)) : type;
}

/* Returns the order that is left to the access. */
static LitOrder release_by_fence_or_not(const Scene *scene)
{
    if (lit_chance(scene->sketch->dice, 60) && lit_sketch_has(scene->sketch, LIT_FEATURE(ATOMIC_ACQ_REL)))
        return lit_chance(scene->sketch->dice, 75) ? LIT_RELEASE : LIT_SEQ_CST;
    say_fence(scene, mostly(scene, LIT_RELEASE));
    return LIT_RELAXED;
}

static void say_taking(const Scene *scene, const LitSketchLocation *lock, LitOrder order)
{
    LitSketch *sketch = scene->sketch;
    LitOp op =
        lock->type == LIT_FLAG ? LIT_OPS : LIT_ONE_OF(LitOp, sketch->dice, LIT_OP_REPLACE, LIT_OP_OR, LIT_OP_MAX);
    const LitBuiltin *builtin = lit_sketch_builtin(sketch, lock, LIT_MODIFY, op);
    builtin = builtin ? builtin : lit_sketch_builtin(sketch, lock, LIT_MODIFY, LIT_OP_REPLACE);
    lit_sketch_call(sketch, builtin, (LitSketchCell){lock, NULL}, order, NULL, "1");
}

/* Plain data that passes from thread to thread, behind a lock or, where each waits for its turn, a flag. */
static void write_handover(Scene *scene)
{
    LitSketch *sketch = scene->sketch;
    GRand *dice = sketch->dice;
    gboolean is_lock = lit_chance(dice, 50);
    gboolean has_flag =
        is_lock && lit_chance(dice, 30) && lit_sketch_has(sketch, lit_scopes[scene->scope].atomic_needs);
    const LitSketchLocation *flag = add_location(scene, "x", has_flag ? LIT_FLAG : any_type(scene), FALSE);
    const LitSketchLocation *data = add_location(scene, "d", any_plain_type(scene), TRUE);
    while (sketch->n_threads < scene->n_threads) {
        begin_thread(scene);
        int t = sketch->n_threads;
        gboolean waits = lit_chance(dice, 40);
        gboolean has_fence = lit_chance(dice, 40) || !lit_sketch_has(sketch, LIT_FEATURE(ATOMIC_ACQ_REL));
        LitOrder order = has_fence ? LIT_RELAXED : LIT_ONE_OF(LitOrder, dice, LIT_ACQUIRE, LIT_ACQ_REL, LIT_SEQ_CST);
        LIT_SAY(sketch, waits ? "while (" : "if (");
        (is_lock ? say_taking : say_reading)(scene, flag, order);
        LIT_SAY(sketch, waits ? " != %d) {}\n{\n" : " == %d) {\n", is_lock ? 0 : t);
        if (has_fence)
            say_fence(scene, mostly(scene, LIT_ACQUIRE));
        int reg = lit_sketch_register(sketch, data->type);
        LIT_SAY(sketch, "r%d = *d;\n*d = r%d * 2 + %d;\n", reg, reg, t + 1);
        say_write(scene, flag, release_by_fence_or_not(scene), is_lock ? 0 : t + 1);
        LIT_SAY(sketch, "}\n");
        end_thread(scene);
    }
}

static Placement choose_placement(const LitSketch *sketch)
{
    /* A CPU runs the work-items of a work-group one after another. */
    if (lit_chance(sketch->outline_dice, sketch->wish.is_for_cpu ? 85 : 50))
        return ACROSS_GROUPS;
    Placement placement = (Placement)(IN_ONE_GROUP + lit_roll(sketch->outline_dice, WITH_HOST));
    LitFeatures needs = placement == WITH_HOST          ? LIT_FEATURE(SVM_ATOMICS) | LIT_FEATURE(ATOMIC_ALL_DEVICES)
                        : placement == IN_ONE_SUB_GROUP ? LIT_FEATURE(SUB_GROUPS)
                                                        : 0;
    return lit_sketch_has(sketch, needs) ? placement : ACROSS_GROUPS;
}

static LitScope choose_scope(const LitSketch *sketch, Placement placement)
{
    static const LitScope narrowest[] = {[ACROSS_GROUPS] = LIT_DEVICE,
                                         [IN_ONE_GROUP] = LIT_WORK_GROUP,
                                         [IN_LOCAL_MEMORY] = LIT_WORK_GROUP,
                                         [IN_ONE_SUB_GROUP] = LIT_SUB_GROUP,
                                         [WITH_HOST] = LIT_ALL_DEVICES};
    LitScope wider = MIN(narrowest[placement] + 1, LIT_ALL_DEVICES);
    return lit_chance(sketch->dice, 15) && lit_sketch_has(sketch, lit_scopes[wider].atomic_needs)
               ? wider
               : narrowest[placement];
}

void lit_sketch_synchronisation(LitSketch *sketch)
{
    GRand *dice = sketch->dice;
    Scene scene = {.sketch = sketch, .placement = choose_placement(sketch)};
    scene.scope = choose_scope(sketch, scene.placement);
    scene.space = scene.placement == IN_LOCAL_MEMORY ? LIT_LOCAL : LIT_GLOBAL;
    /* The size of a work-group is part of the program. */
    GRand *size_dice = scene.placement == ACROSS_GROUPS ? dice : sketch->outline_dice;
    scene.n_threads = lit_chance(size_dice, sketch->wish.is_for_cpu ? 92 : 65) ? 2 : 3 + lit_chance(size_dice, 25);
    scene.is_symmetric = lit_chance(dice, 40);
    scene.thread_seed = g_rand_int(dice);
    int choice = lit_roll(dice, 10);
    (choice < 7 ? write_cycle : choice < 9 ? write_contention : write_handover)(&scene);
}
