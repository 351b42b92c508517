/* Paths are found by walking the thread again and again, each time changing the last open choice. */
#include "model/path.h"

#include "model/evaluate.h"

#include <string.h>

enum { MAX_STEPS = 1 << 20 };

typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_STOP, FLOW_DROP } Flow;

typedef struct {
    LitWalk walk;
    LitPaths *result;
    GHashTable *live_at_loops, *depths;
    gboolean may_block;      /* the test has a loop, which might keep a thread from a barrier */
    guint64 risky_locations; /* those whose accesses could race */
    gboolean has_idled;      /* on this path */
    int steps;
} Finder;

/* One round of a loop, from the loop's head back to it. It is idle if it writes only what it read, and leaves every
 * live register as it was. Taking it out of a consistent execution leaves the same final state, so no state needs it.
 */
typedef struct {
    int registers[LIT_MAX_REGISTERS];
    int first_event;
    guint first_choice;
    guint64 live;
} Round;

/* The rounds of one loop so far. */
typedef struct {
    int all, writing, chosen;
} RoundCounts;

static Round round_begin(const LitWalk *walk, guint64 live)
{
    Round round = {.first_event = (int)walk->path->events->len, .first_choice = walk->n_choices, .live = live};
    memcpy(round.registers, walk->path->registers, sizeof round.registers);
    return round;
}

static int end_of(const LitWalk *walk)
{
    return (int)walk->path->events->len;
}

/* Whether it has a store or a barrier, which no values can make idle. */
static gboolean round_has_effects(const LitWalk *walk, const Round *round)
{
    for (int e = round->first_event; e < end_of(walk); e++) {
        const LitEvent *event = lit_walk_event(walk, e);
        if (lit_node_does(event->node, LIT_BARRIER) || (event->written != LIT_NO_TERM && event->read == LIT_NO_TERM))
            return TRUE;
    }
    return FALSE;
}

/* Whether it took a live register from one constant to another. */
static gboolean round_counts(const LitWalk *walk, const Round *round)
{
    for (int r = 0; r < LIT_MAX_REGISTERS; r++) {
        const LitTerm *then = lit_walk_term(walk, round->registers[r]);
        const LitTerm *now = lit_walk_term(walk, walk->path->registers[r]);
        if (round->live >> r & 1 && then->kind == LIT_TERM_CONSTANT && now->kind == LIT_TERM_CONSTANT &&
            then->value != now->value)
            return TRUE;
    }
    return FALSE;
}

static gboolean round_accesses(const LitWalk *walk, const Round *round, guint64 locations)
{
    for (int e = round->first_event; e < end_of(walk); e++) {
        int cell = lit_walk_event(walk, e)->cell;
        if (cell >= 0 && locations >> walk->test->cells[cell].location & 1)
            return TRUE;
    }
    return FALSE;
}

/* any || a != b */
static int or_differ(LitWalk *walk, int any, int a, int b)
{
    int differ = lit_walk_operate(walk, LIT_OP_UNEQUAL, LIT_LONG, a, b);
    const int sides[] = {any, differ};
    for (int side = 0; side < 2; side++)
        if (lit_walk_term(walk, sides[side])->kind == LIT_TERM_CONSTANT)
            return lit_walk_term(walk, sides[side])->value ? sides[side] : sides[1 - side];
    return lit_walk_operate(walk, LIT_OP_OR, LIT_INT, any, differ);
}

/* A term that is true unless the round is idle. */
static int round_changes(LitWalk *walk, const Round *round)
{
    int any = lit_walk_constant(walk, round_has_effects(walk, round), LIT_INT);
    for (int r = 0; r < LIT_MAX_REGISTERS; r++)
        if (round->live >> r & 1 && round->registers[r] != walk->path->registers[r])
            any = or_differ(walk, any, round->registers[r], walk->path->registers[r]);
    for (int e = round->first_event; e < end_of(walk); e++) {
        const LitEvent *event = lit_walk_event(walk, e);
        if (event->read != LIT_NO_TERM && event->written != LIT_NO_TERM)
            any = or_differ(walk, any, event->read, event->written);
    }
    return any;
}

/* A term that is true unless an idle round would go the same way again for as long as memory stays as it is. */
static int round_may_differ(LitWalk *walk, const Round *round)
{
    int any = lit_walk_constant(walk, FALSE, LIT_INT);
    for (int e = round->first_event; e < end_of(walk); e++) {
        const LitEvent *event = lit_walk_event(walk, e);
        if (event->is_spurious_failure)
            return lit_walk_constant(walk, TRUE, LIT_INT);
        for (int earlier = round->first_event; earlier < e && event->cell >= 0; earlier++) {
            const LitEvent *other = lit_walk_event(walk, earlier);
            if (other->cell == event->cell && other->node->address->type == event->node->address->type)
                any = or_differ(walk, any, other->read, event->read);
        }
    }
    return any;
}

static Flow run(Finder *f, const LitNode *code);

static gboolean test_condition(Finder *f, const LitNode *statement)
{
    return lit_walk_decide(&f->walk, lit_walk_evaluate(&f->walk, statement->condition));
}

static Flow stop(Finder *f, LitEnding ending, const LitNode *loop)
{
    f->walk.path->ending = ending;
    f->walk.path->last_loop = loop;
    return FLOW_STOP;
}

/* A race has one access of this thread, so one idle round on a path is enough to find any. */
static Flow end_idle_round(Finder *f, const LitNode *loop, const Round *round)
{
    LitWalk *walk = &f->walk;
    gboolean may_race = round_accesses(walk, round, f->risky_locations) || walk->path->stray_address;
    if (may_race && !f->has_idled && lit_walk_choose(walk)) {
        f->has_idled = TRUE;
        return FLOW_NEXT;
    }
    walk->path->last_round = round->first_event;
    return lit_walk_decide(walk, round_may_differ(walk, round)) ? FLOW_DROP : stop(f, LIT_PATH_WAITS, loop);
}

/* Decides whether the path goes into another round. */
static Flow end_round(Finder *f, const LitNode *loop, const Round *round, RoundCounts *rounds)
{
    LitWalk *walk = &f->walk;
    if (!lit_walk_decide(walk, round_changes(walk, round)))
        return end_idle_round(f, loop, round);

    gboolean writes = round_has_effects(walk, round) && !round_counts(walk, round);
    rounds->all++;
    rounds->writing += writes;
    rounds->chosen += !writes && walk->n_choices > round->first_choice;
    if (rounds->writing + (writes && loop->kind == LIT_NODE_DO) > LIT_MAX_WRITING_ROUNDS) {
        f->result->cut_loop = loop;
        return FLOW_DROP;
    }
    if (rounds->all > LIT_MAX_ROUNDS || rounds->chosen > GPOINTER_TO_INT(g_hash_table_lookup(f->depths, loop)))
        return stop(f, LIT_PATH_GOES_ON, loop);
    return FLOW_NEXT;
}

static Flow run_loop(Finder *f, const LitNode *loop)
{
    RoundCounts rounds = {0};
    for (;;) {
        Round round = round_begin(&f->walk, *(guint64 *)g_hash_table_lookup(f->live_at_loops, loop));
        if (loop->kind == LIT_NODE_WHILE && !test_condition(f, loop))
            return FLOW_NEXT;
        Flow flow = run(f, loop->body);
        if (flow == FLOW_BREAK)
            return FLOW_NEXT;
        if (flow != FLOW_NEXT && flow != FLOW_CONTINUE)
            return flow;
        if (loop->step)
            lit_walk_evaluate(&f->walk, loop->step);
        if (loop->kind == LIT_NODE_DO && !test_condition(f, loop))
            return FLOW_NEXT;
        flow = f->walk.exceeded ? FLOW_DROP : end_round(f, loop, &round, &rounds);
        if (flow != FLOW_NEXT)
            return flow;
    }
}

static Flow run_statement(Finder *f, const LitNode *node)
{
    if (lit_node_is_loop(node))
        return run_loop(f, node);
    if (node->kind == LIT_NODE_IF)
        return run(f, test_condition(f, node) ? node->then : node->otherwise);
    if (node->kind == LIT_NODE_BREAK || node->kind == LIT_NODE_CONTINUE)
        return node->kind == LIT_NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
    if (node->kind == LIT_NODE_RETURN)
        return FLOW_RETURN;
    if (f->may_block && lit_node_does(node, LIT_BARRIER) && lit_walk_choose(&f->walk))
        return stop(f, LIT_PATH_BLOCKS, NULL);
    lit_walk_evaluate(&f->walk, node);
    return FLOW_NEXT;
}

static Flow run(Finder *f, const LitNode *code)
{
    for (const LitNode *node = code; node; node = node->next) {
        if (++f->steps > MAX_STEPS) {
            f->walk.exceeded = "statements on the paths of one thread";
            f->walk.limit = MAX_STEPS;
        }
        Flow flow = f->walk.exceeded ? FLOW_DROP : run_statement(f, node);
        if (flow != FLOW_NEXT)
            return flow;
    }
    return FLOW_NEXT;
}

static void path_free(gpointer data)
{
    LitPath *path = data;
    g_array_unref(path->events);
    g_array_unref(path->terms);
    g_array_unref(path->guards);
    g_free(path);
}

static void walk_one_path(Finder *f)
{
    LitPath *path = g_new0(LitPath, 1);
    path->events = g_array_new(FALSE, FALSE, sizeof(LitEvent));
    path->terms = g_array_new(FALSE, FALSE, sizeof(LitTerm));
    path->guards = g_array_new(FALSE, FALSE, sizeof(LitGuard));
    f->walk.path = path;
    f->walk.before = LIT_NOTHING;
    f->walk.n_choices = 0;
    f->has_idled = FALSE;
    lit_walk_constant(&f->walk, 0, LIT_INT); /* term 0, which every register starts as */

    Flow flow = run(f, f->walk.test->threads[f->walk.thread]->code);
    if (flow == FLOW_DROP)
        path_free(path);
    else
        g_ptr_array_add(f->result->paths, path);
}

static gboolean change_last_choice(GByteArray *choices)
{
    while (choices->len && choices->data[choices->len - 1])
        g_byte_array_set_size(choices, choices->len - 1);
    if (choices->len)
        choices->data[choices->len - 1] = TRUE;
    return choices->len > 0;
}

void lit_fail_too_big(const LitTest *test, LitPos pos, const char *what, int limit, GError **error)
{
    g_autofree char *cause =
        g_strdup_printf("the test is too big to check: it has more than the limit of %d %s", limit, what);
    g_autofree char *message = lit_source_locate(test->source, pos, cause);
    g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG, message);
}

/* Atomics cannot race on a location if they all have one scope, and that holds every thread that accesses it. */
static void survey_test(Finder *f)
{
    const LitTest *test = f->walk.test;
    const LitNode *earlier[LIT_MAX_LOCATIONS] = {0};
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        f->may_block |= lit_node_is_loop(node);
        f->risky_locations |= lit_node_plain_locations(node);
        if (!lit_node_is_atomic_access(node))
            continue;
        int location = node->address->index;
        if (test->n_devices > 1 || (earlier[location] && earlier[location]->scope != node->scope) ||
            node->scope < lit_threads_span(test, test->locations[location].accessors))
            f->risky_locations |= 1ULL << location;
        earlier[location] = node;
    }
}

gboolean lit_paths_find(LitPaths *paths, const LitTest *test, int thread, GHashTable *depths, GError **error)
{
    *paths = (LitPaths){.paths = g_ptr_array_new_with_free_func(path_free)};
    g_autoptr(GByteArray) choices = g_byte_array_new();
    g_autoptr(GHashTable) live_at_loops = lit_live_at_loops(test, thread);
    Finder f = {.walk = {.test = test, .thread = thread, .choices = choices},
                .result = paths,
                .live_at_loops = live_at_loops,
                .depths = depths};
    survey_test(&f);
    int walks = 0;
    do {
        walk_one_path(&f);
        if (++walks > LIT_MAX_PATHS) {
            f.walk.exceeded = "paths through one thread";
            f.walk.limit = LIT_MAX_PATHS;
        }
    } while (!f.walk.exceeded && change_last_choice(choices));

    if (f.walk.exceeded)
        lit_fail_too_big(test, test->threads[thread]->pos, f.walk.exceeded, f.walk.limit, error);
    return !f.walk.exceeded;
}

void lit_paths_clear(LitPaths *paths)
{
    g_clear_pointer(&paths->paths, g_ptr_array_unref);
}
