/* Paths are found by walking the thread again and again, each time changing the last open choice. */
#include "model/path.h"

#include "model/round.h"
#include "model/usage.h"
#include "syntax/author.h"

#include <string.h>

/* Counted as LIT_MAX_WORK is. Keeping a term or an event costs more than its time, which bounds the memory. */
enum { MAX_WORK = LIT_MAX_WORK / 2, WORK_PER_STATEMENT = 4, WORK_PER_ROUND = 60, WORK_PER_KEPT_ITEM = 40 };

typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_STOP, FLOW_DROP } Flow;

typedef struct {
    LitWalk walk;
    GPtrArray *blocked; /* the paths that end before a barrier; NULL if the thread is sure to pass each */
    GHashTable *live_at_loops, *depths;
    GHashTable *retries;     /* of each loop, on this path */
    guint64 risky_locations; /* those whose accesses could race */
    gboolean reduces;
    gboolean cuts_constant_loops;
    gboolean stops_at_choice;
    gboolean has_idled; /* on this path */
    guint repeated;     /* the choices that this walk starts from */
} Finder;

/* The rounds of one loop so far. */
typedef struct {
    int all, writing, chosen;
    guint64 refreshed; /* by the last round */
} RoundCounts;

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
static Flow end_idle_round(Finder *f, const LitNode *loop, const LitRound *round)
{
    LitWalk *walk = &f->walk;
    gboolean may_race = lit_round_accesses(walk, round, f->risky_locations) || walk->path->stray_address;
    if (may_race && !f->has_idled && lit_walk_choose(walk)) {
        f->has_idled = TRUE;
        return FLOW_NEXT;
    }
    walk->path->last_round = round->first_event;
    walk->path->may_race_in_wait = may_race;
    return lit_walk_decide(walk, lit_round_may_differ(walk, round)) ? FLOW_DROP : stop(f, LIT_PATH_WAITS, loop);
}

static gboolean refreshes_again(const Finder *f, const LitRound *round, RoundCounts *rounds)
{
    const LitWalk *walk = &f->walk;
    guint64 before = rounds->refreshed;
    rounds->refreshed = lit_round_accesses(walk, round, f->risky_locations) ? 0 : lit_round_refreshes(walk, round);
    if (!before || before != rounds->refreshed || !f->reduces)
        return FALSE;
    const LitEvent *first = lit_walk_event(walk, round->first_event - 1);
    const LitEvent *second = lit_walk_event(walk, round->first_event);
    return first->node == second->node && first->cell == second->cell;
}

/* Decides whether the path goes into another round. */
static Flow end_round(Finder *f, const LitNode *loop, const LitRound *round, RoundCounts *rounds)
{
    LitWalk *walk = &f->walk;
    if (refreshes_again(f, round, rounds))
        return FLOW_DROP;
    if (!lit_walk_decide(walk, lit_round_changes(walk, round)))
        return end_idle_round(f, loop, round);

    gboolean has_chosen = walk->n_choices > round->first_choice;
    if (!has_chosen && !f->cuts_constant_loops)
        return FLOW_NEXT;

    guint64 counters = lit_round_counters(walk, round);
    gboolean counts = counters != 0;
    gboolean writes = lit_round_stores(walk, round) && !counts && !lit_round_has_barrier(walk, round);
    rounds->all++;
    rounds->writing += writes;
    rounds->chosen += !writes && has_chosen;
    /* A retry needs another thread's write, so the loop's depth limits the retries of all its runs together. */
    int retries = GPOINTER_TO_INT(g_hash_table_lookup(f->retries, loop)) + (!writes && !counts && has_chosen);
    g_hash_table_insert(f->retries, (gpointer)loop, GINT_TO_POINTER(retries));
    int depth = GPOINTER_TO_INT(g_hash_table_lookup(f->depths, loop));
    if (rounds->writing + (writes && loop->kind == LIT_NODE_DO) > LIT_MAX_WRITING_ROUNDS)
        return stop(f, LIT_PATH_IS_CUT, loop);
    if (rounds->all <= MAX(depth, LIT_MAX_ROUNDS) && MAX(rounds->chosen, retries) <= depth)
        return FLOW_NEXT;
    walk->path->is_count_constant = counters & lit_tested_registers(loop) && !f->cuts_constant_loops;
    return stop(f, LIT_PATH_GOES_ON, loop);
}

static gboolean has_run_out(Finder *f, int work)
{
    f->walk.work += work;
    if (f->walk.work > MAX_WORK && !f->walk.exceeded) {
        f->walk.exceeded = "steps to follow its threads; use fewer branches and rounds";
        f->walk.limit = MAX_WORK;
    }
    return f->walk.exceeded != NULL;
}

static Flow run_loop(Finder *f, const LitNode *loop)
{
    RoundCounts rounds = {0};
    for (;;) {
        LitRound round = lit_round_begin(&f->walk, *(guint64 *)g_hash_table_lookup(f->live_at_loops, loop));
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
        flow = has_run_out(f, WORK_PER_ROUND) ? FLOW_DROP : end_round(f, loop, &round, &rounds);
        if (flow != FLOW_NEXT)
            return flow;
    }
}

static void keep(Finder *f, GPtrArray *paths, LitPath *path)
{
    lit_path_tidy(path, f->walk.test, f->walk.thread);
    f->walk.work += (gint64)WORK_PER_KEPT_ITEM * (16 + path->terms->len + path->events->len);
    g_ptr_array_add(paths, path);
}

static void block_at(Finder *f, const LitNode *barrier)
{
    LitPath *path = lit_path_copy(f->walk.path);
    path->ending = LIT_PATH_BLOCKS;
    path->next_barrier = barrier;
    f->walk.work += 4 * (gint64)path->terms->len;
    keep(f, f->blocked, path);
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
    if (f->blocked && lit_node_does(node, LIT_BARRIER) && f->walk.n_choices >= f->repeated)
        block_at(f, node);
    lit_walk_evaluate(&f->walk, node);
    return FLOW_NEXT;
}

static Flow run(Finder *f, const LitNode *code)
{
    for (const LitNode *node = code; node; node = node->next) {
        gboolean is_over = has_run_out(f, WORK_PER_STATEMENT) || (f->stops_at_choice && f->walk.n_choices);
        Flow flow = is_over ? FLOW_DROP : run_statement(f, node);
        if (flow != FLOW_NEXT)
            return flow;
    }
    return FLOW_NEXT;
}

static LitPath *start_path(Finder *f)
{
    f->walk.path = lit_path_new();
    f->walk.n_choices = 0;
    f->repeated = f->walk.choices->len;
    f->has_idled = FALSE;
    lit_walk_constant(&f->walk, 0, LIT_INT); /* term 0, which every register starts as */
    return f->walk.path;
}

static Flow run_thread(Finder *f)
{
    g_autoptr(GHashTable) retries = g_hash_table_new(NULL, NULL);
    f->retries = retries;
    return run(f, f->walk.test->threads[f->walk.thread]->code);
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
    /* Advice on how to shorten a test is no use to a kernel's author. */
    if (test->source->author) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG,
                    "%s: the launch is too big to check: it has more than the limit of %d %.*s",
                    test->source->author->path, limit, (int)strcspn(what, ";"), what);
        return;
    }
    g_autofree char *cause =
        g_strdup_printf("the test is too big to check: it has more than the limit of %d %s", limit, what);
    g_autofree char *message = lit_source_locate(test->source, pos, cause);
    g_set_error_literal(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG, message);
}

static GPtrArray *new_paths(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)lit_path_free);
}

/* Returns NULL if a limit is passed. */
static GPtrArray *walk_all_paths(Finder *f, gboolean may_block)
{
    g_autoptr(GByteArray) choices = g_byte_array_new();
    g_autoptr(GPtrArray) found = new_paths();
    g_autoptr(GPtrArray) blocked = may_block ? new_paths() : NULL;
    f->blocked = blocked;
    f->walk.choices = choices;
    f->walk.exceeded = NULL;
    int walks = 0;
    do {
        g_autoptr(LitPath) path = start_path(f);
        if (run_thread(f) != FLOW_DROP && !f->walk.exceeded)
            keep(f, found, g_steal_pointer(&path));
        if (++walks > LIT_MAX_PATHS) {
            f->walk.exceeded = "paths through one thread";
            f->walk.limit = LIT_MAX_PATHS;
        }
    } while (!f->walk.exceeded && change_last_choice(choices));

    if (blocked)
        g_ptr_array_extend_and_steal(found, g_steal_pointer(&blocked));
    return f->walk.exceeded ? NULL : g_steal_pointer(&found);
}

/* A constant loop is followed to its end. If that is too far, or there is none, it is cut like any other. */
static gboolean find_for_thread(Finder *f, LitPaths *paths, const LitAssumptions *assumptions, int thread,
                                gboolean may_block, GError **error)
{
    const LitTest *test = f->walk.test;
    g_autoptr(GHashTable) live_at_loops = lit_live_at_loops(test, thread);
    f->live_at_loops = live_at_loops;
    f->walk.thread = thread;
    f->walk.predictions = assumptions->predictions[thread];
    f->walk.own_locations = assumptions->own_locations[thread];
    g_clear_pointer(&paths->of_thread[thread], g_ptr_array_unref);
    for (int attempt = 0; attempt < 2 && !paths->of_thread[thread]; attempt++) {
        f->cuts_constant_loops = attempt;
        paths->of_thread[thread] = walk_all_paths(f, may_block);
    }
    paths->work = f->walk.work;
    if (f->walk.exceeded)
        lit_fail_too_big(test, test->threads[thread]->pos, f->walk.exceeded, f->walk.limit, error);
    return !f->walk.exceeded;
}

static gboolean may_not_finish(const GPtrArray *paths)
{
    for (guint p = 0; p < paths->len; p++)
        if (((const LitPath *)paths->pdata[p])->ending != LIT_PATH_FINISHES)
            return TRUE;
    return FALSE;
}

static LitPath *path_that_never_starts(Finder *f, int thread)
{
    g_autoptr(GByteArray) choices = g_byte_array_new();
    f->walk.choices = choices;
    LitPath *path = start_path(f);
    path->ending = LIT_PATH_BLOCKS;
    lit_path_tidy(path, f->walk.test, thread);
    return path;
}

gboolean lit_paths_find(LitPaths *paths, const LitTest *test, const LitAssumptions *assumptions, GError **error)
{
    *paths = (LitPaths){0};
    Finder f = {.walk = {.test = test},
                .depths = assumptions->depths,
                .risky_locations = lit_risky_locations(test),
                .reduces = assumptions->reduces};
    LitThreads unfinished = 0;
    for (int t = 0; t < test->n_threads; t++) {
        if (!find_for_thread(&f, paths, assumptions, t, FALSE, error))
            return FALSE;
        unfinished |= may_not_finish(paths->of_thread[t]) ? LIT_THREAD(t) : 0;
    }

    /* A thread that does not finish holds up its work-group's barriers, and later commands. */
    gboolean has_barriers = unfinished && lit_test_has_barriers(test);
    for (int t = 0; t < test->n_threads && unfinished; t++) {
        gboolean may_block = FALSE;
        gboolean may_never_start = FALSE;
        for (int other = 0; other < test->n_threads; other++) {
            if (other == t || !(unfinished & LIT_THREAD(other)))
                continue;
            may_block |= has_barriers && lit_threads_distance(test, t, other) <= LIT_WORK_GROUP;
            may_never_start |= test->threads[other]->stage < test->threads[t]->stage;
        }
        if (may_block && !find_for_thread(&f, paths, assumptions, t, TRUE, error))
            return FALSE;
        if (may_never_start)
            g_ptr_array_add(paths->of_thread[t], path_that_never_starts(&f, t));
    }
    return TRUE;
}

void lit_paths_clear(LitPaths *paths)
{
    for (int t = 0; t < LIT_MAX_THREADS; t++)
        g_clear_pointer(&paths->of_thread[t], g_ptr_array_unref);
}

LitPath *lit_trunk_of(const LitTest *test, int thread, const LitAssumptions *assumptions, gint64 *work)
{
    g_autoptr(GByteArray) choices = g_byte_array_new();
    g_autoptr(GHashTable) live_at_loops = lit_live_at_loops(test, thread);
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    Finder f = {.walk = {.test = test,
                         .thread = thread,
                         .choices = choices,
                         .predictions = assumptions->predictions[thread],
                         .own_locations = assumptions->own_locations[thread],
                         .work = *work},
                .live_at_loops = live_at_loops,
                .depths = depths,
                .stops_at_choice = TRUE};
    LitPath *path = start_path(&f);
    run_thread(&f);
    if (f.walk.n_choices)
        g_array_set_size(path->events, f.walk.trunk_length);
    if (f.walk.n_choices || f.walk.exceeded)
        path->ending = LIT_PATH_IS_CUT;
    *work = f.walk.work;
    return path;
}
