/* Tries each way to choose a path through every thread, and follows loops further while some execution does. */
#include "model/executions.h"

#include "model/inquiry.h"
#include "model/prediction/prediction.h"
#include "model/reduction.h"
#include "model/sample.h"
#include "model/usage.h"
#include "model/waits.h"

enum { WORK_FOR_LONG_LOOPS = LIT_MAX_WORK / 8, WORK_FOR_SAMPLE = LIT_MAX_WORK / 200 };
enum { MANY_CHOICES = 10000 }; /* of a path for each thread */
enum { MANY_THREADS = 4 };
enum { MOST_CASES = 6000 }; /* the orders of seven threads */

static gboolean has_started(const LitPath *path)
{
    return path->ending != LIT_PATH_BLOCKS || path->next_barrier;
}

/* Whether thread `b` goes further than it can while `a` stays where its path ends. */
static gboolean overtakes(const LitGraph *g, int a, int b)
{
    if (g->paths[a]->ending == LIT_PATH_FINISHES)
        return FALSE;
    if (g->test->threads[a]->stage < g->test->threads[b]->stage)
        return has_started(g->paths[b]);
    for (LitScope group = lit_threads_distance(g->test, a, b); group <= LIT_WORK_GROUP; group++)
        if (g->paths[a]->barriers[group] < g->paths[b]->barriers[group])
            return TRUE;
    return FALSE;
}

static gboolean holds_up(const LitGraph *g, int thread, int blocked)
{
    const LitPath *path = g->paths[thread];
    const LitNode *barrier = g->paths[blocked]->next_barrier;
    if (path->ending == LIT_PATH_FINISHES)
        return FALSE;
    if (!barrier)
        return g->test->threads[thread]->stage < g->test->threads[blocked]->stage;
    return lit_threads_distance(g->test, thread, blocked) <= barrier->builtin->scope &&
           !(path->next_barrier && path->next_barrier->builtin->scope == barrier->builtin->scope);
}

static gboolean blocks_without_cause(const LitGraph *g)
{
    for (int t = 0; t < g->test->n_threads; t++) {
        gboolean has_cause = g->paths[t]->ending != LIT_PATH_BLOCKS;
        for (int other = 0; other < g->test->n_threads && !has_cause; other++)
            has_cause = holds_up(g, other, t);
        if (!has_cause)
            return TRUE;
    }
    return FALSE;
}

/* Of the threads up to `last`; see waits.h. */
static gboolean some_wait_tells_nothing(const LitSearch *s, int last)
{
    LitThreads chosen = s->without_choice | LIT_THREAD(last) | (LIT_THREAD(last) - 1);
    gboolean seeks_race = s->analysis->rules.model->has_races && !lit_analysis_is_racy(s->analysis);
    for (int t = 0; t <= last && !s->analysis->rules.is_naive && !s->paths.reals_steer; t++) {
        const LitPath *path = s->g->paths[t];
        if (path->ending == LIT_PATH_WAITS && path->is_taken && !(seeks_race && path->may_race_in_wait) &&
            lit_wait_must_end(s->g, t, chosen, s->writers))
            return TRUE;
    }
    return FALSE;
}

/* Whether the thread takes no earlier path than an equal one before it. */
static gboolean keeps_order(const LitSearch *s, const LitThreads *equals, int thread)
{
    LitThreads earlier = equals[thread] & (LIT_THREAD(thread) - 1);
    return !earlier || s->choice[63 - __builtin_clzll(earlier)] <= s->choice[thread];
}

/* Returns FALSE if some choice of paths has more than LIT_MAX_EVENTS events. The choices so far leave a graph that
 * `must_finish` if they are out of order for one that does not. */
static gboolean search_paths(LitSearch *s, int thread, gboolean is_unfinished, gboolean must_finish)
{
    LitGraph *g = s->g;
    if (thread == g->test->n_threads) {
        g->arena->work += 2 * (gint64)thread;
        if (blocks_without_cause(g))
            return TRUE;
        if (!lit_graph_build(g))
            return FALSE;
        lit_search_executions(s);
        return TRUE;
    }
    const GPtrArray *paths = s->paths.of_thread[thread];
    for (int p = 0; p < (int)paths->len && !lit_search_is_exhausted(s); p++) {
        s->choice[thread] = p;
        g->paths[thread] = paths->pdata[p];
        g->arena->work += 2 + 2 * (gint64)thread;
        gboolean stops = is_unfinished || g->paths[thread]->ending != LIT_PATH_FINISHES;
        gboolean finishes = must_finish || !keeps_order(s, s->equals[TRUE], thread);
        gboolean is_possible = keeps_order(s, s->equals[FALSE], thread) && !(stops && finishes);
        for (int t = 0; t < thread && is_possible; t++)
            is_possible = !overtakes(g, t, thread) && !overtakes(g, thread, t);
        if (!is_possible)
            continue;
        gboolean fits = !lit_beliefs_add(&s->beliefs, paths->pdata[p], &g->arena->work) ||
                        some_wait_tells_nothing(s, thread) || search_paths(s, thread + 1, stops, finishes);
        lit_beliefs_remove(&s->beliefs, paths->pdata[p]);
        if (!fits)
            return FALSE;
    }
    return TRUE;
}

static gboolean has_many_choices(const LitSearch *s)
{
    double choices = 1;
    for (int t = 0; t < s->analysis->test->n_threads; t++)
        choices *= s->paths.of_thread[t]->len;
    return choices > MANY_CHOICES;
}

/* Each gets a small part of the budget, and a race that it finds ends the search in time. */
static void search_samples(LitSearch *s)
{
    const LitTest *test = s->analysis->test;
    LitArena *arena = s->g->arena;
    for (int sample = 0; sample < LIT_SAMPLES && has_many_choices(s) && !lit_analysis_is_racy(s->analysis); sample++) {
        if (!lit_sample_paths(test, &s->paths, sample, s->choice, &arena->work))
            continue;
        for (int t = 0; t < test->n_threads; t++)
            s->g->paths[t] = s->paths.of_thread[t]->pdata[s->choice[t]];
        gint64 budget = arena->budget;
        arena->budget = MIN(budget, arena->work + s->values.work + WORK_FOR_SAMPLE);
        if (lit_graph_build(s->g))
            lit_search_executions(s);
        /* A watcher may have ended the search. */
        arena->budget = arena->budget ? budget : 0;
        if (lit_analysis_is_racy(s->analysis))
            lit_search_ends_soon(s);
    }
}

static gboolean search_under(LitSearch *s, const LitAssumptions *assumptions, GError **error)
{
    LitAnalysis *analysis = s->analysis;
    const LitTest *test = analysis->test;
    lit_paths_clear(&s->paths);
    gboolean has_paths = lit_paths_find(&s->paths, test, assumptions, error);
    if (has_paths)
        lit_paths_mark_steering(&s->paths, test);
    lit_beliefs_clear(&s->beliefs);
    if (has_paths && assumptions->reduces && analysis->has_barriers &&
        (analysis->rules.is_eager || has_many_choices(s)))
        lit_beliefs_find(&s->beliefs, test, &s->paths);
    s->g->arena->work += s->paths.work;
    if (!has_paths)
        return FALSE;
    s->without_choice = 0;
    for (int t = 0; t < test->n_threads; t++) {
        s->equals[FALSE][t] = s->equals[TRUE][t] = LIT_THREAD(t);
        if (s->paths.of_thread[t]->len == 1) {
            s->without_choice |= LIT_THREAD(t);
            s->g->paths[t] = s->paths.of_thread[t]->pdata[0];
        }
    }
    lit_find_writers(test, &s->paths, s->writers);
    for (int is_unfinished = FALSE; is_unfinished <= TRUE && !analysis->rules.is_naive; is_unfinished++)
        lit_find_equal_threads(test, &s->paths, is_unfinished, s->are_uniform, s->equals[is_unfinished]);

    if (assumptions->reduces && analysis->rules.model->has_races)
        search_samples(s);
    gboolean fits = search_paths(s, 0, FALSE, FALSE);
    LitPos pos = test->threads[0]->pos;
    if (!fits)
        lit_fail_too_big(test, pos, "events", LIT_MAX_EVENTS, error);
    else if (g_hash_table_size(analysis->index) > LIT_MAX_STATES)
        lit_fail_too_big(test, pos, "final states", LIT_MAX_STATES, error);
    else if (lit_search_is_exhausted(s))
        lit_fail_too_big(test, pos, "steps of search; use fewer accesses to each location",
                         LIT_MAX_WORK / MAX(analysis->rules.haste, 1), error);
    return fits && !lit_search_is_exhausted(s);
}

/* Predicts for the first case. There are others only if tickets spare more choices than they make cases. */
static void predict(LitSearch *s, LitAssumptions *assumptions)
{
    const LitTest *test = s->analysis->test;
    LitTickets *tickets = &s->tickets;
    gint64 *work = &s->g->arena->work;
    guint gain = lit_predict(assumptions, test, s->mispredicted, NULL, work);
    tickets->locations &= ~s->mispredicted;
    if (!tickets->locations)
        return;
    lit_tickets_first_case(tickets);
    if (lit_predict(assumptions, test, s->mispredicted, tickets, work) > gain &&
        tickets->cases <= MIN(tickets->choices, MOST_CASES))
        return;
    tickets->locations = 0;
    lit_predict(assumptions, test, s->mispredicted, NULL, work);
}

static gboolean swaps_observed_threads(const LitSearch *s)
{
    const LitTest *test = s->analysis->test;
    for (int o = 0; o < test->n_observed; o++) {
        int t = test->observed[o].thread;
        /* Any earlier case may have. */
        if (t >= 0 && (s->tickets.locations || s->equals[FALSE][t] != LIT_THREAD(t)))
            return TRUE;
    }
    return FALSE;
}

static void start_cases(LitSearch *s, LitAssumptions *assumptions)
{
    if (!assumptions->reduces || !lit_may_choose(s->analysis->test))
        return;
    lit_tickets_find(&s->tickets, s->analysis->test, s->analysis->rules.is_eager ? 0 : MANY_CHOICES / 10,
                     s->are_uniform);
    predict(s, assumptions);
}

/* Searches each case, and then again with fewer assumptions, until the rest are borne out. */
static gboolean search_at_depths(LitSearch *s, LitAssumptions *assumptions, GError **error)
{
    for (;;) {
        guint64 excluded = s->mispredicted;
        gboolean were_uniform = s->are_uniform;
        if (!search_under(s, assumptions, error))
            return FALSE;
        if (s->mispredicted != excluded || (were_uniform && !s->are_uniform && swaps_observed_threads(s))) {
            start_cases(s, assumptions);
            continue;
        }
        if (!s->tickets.locations)
            return TRUE;
        gboolean has_next = lit_tickets_next_case(&s->tickets);
        lit_predict(assumptions, s->analysis->test, excluded, &s->tickets, &s->g->arena->work);
        if (!has_next)
            return TRUE;
    }
}

typedef struct {
    const LitNode *first_loop; /* in the test; NULL if no execution goes further */
    int depth;                 /* the greatest */
    gboolean are_counts_constant;
} Deepening;

/* Raises the depth of each longer loop. */
static Deepening deepen(GHashTable *depths, GHashTable *longer_loops)
{
    Deepening d = {.are_counts_constant = TRUE};
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, longer_loops);
    gpointer is_constant = NULL;
    for (LitNode *loop; g_hash_table_iter_next(&iterator, (gpointer *)&loop, &is_constant);) {
        int depth = GPOINTER_TO_INT(g_hash_table_lookup(depths, loop));
        depth = depth < 4 ? depth + 1 : 2 * depth;
        g_hash_table_insert(depths, loop, GINT_TO_POINTER(depth));
        d.depth = MAX(d.depth, depth);
        d.are_counts_constant &= is_constant || depth <= LIT_MAX_ROUNDS;
        d.first_loop = d.first_loop && d.first_loop->pos < loop->pos ? d.first_loop : loop;
    }
    g_hash_table_remove_all(longer_loops);
    return d;
}

/* Loops are followed further only while some execution goes further. Most waits and retries soon run out. Beyond the
 * first few rounds, a search that passes a limit leaves the list of states incomplete. */
static gboolean search_ever_deeper(LitSearch *s, LitAssumptions *assumptions, GError **error)
{
    Deepening d = {.are_counts_constant = TRUE};
    for (int depth = 0;
         d.are_counts_constant && (depth <= LIT_MAX_ROUNDS || s->g->arena->work < WORK_FOR_LONG_LOOPS);) {
        gboolean is_required = depth <= LIT_MAX_WRITING_ROUNDS;
        if (!search_at_depths(s, assumptions, is_required ? error : NULL)) {
            if (is_required)
                return FALSE;
            break;
        }
        d = deepen(assumptions->depths, s->longer_loops);
        if (!d.first_loop)
            break;
        depth = MAX(depth, d.depth);
    }
    note_first(&s->analysis->cut_loop, d.first_loop);
    return TRUE;
}

/* A kernel lists no states, so any fault is an answer. */
static gboolean has_settled_fault(const LitAnalysis *analysis)
{
    gboolean is_kernel = analysis->test->source->author != NULL;
    gboolean has_fault = lit_analysis_is_racy(analysis) || (is_kernel && analysis->hang);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, analysis->index);
    for (LitState *state; is_kernel && g_hash_table_iter_next(&iterator, (gpointer *)&state, NULL);)
        has_fault |= state->readings & LIT_BY_MODEL && lit_state_is_sought(analysis->test, state->values);
    return has_fault;
}

gboolean lit_search(LitAnalysis *analysis, LitWatcher *watcher, GError **error)
{
    g_autoptr(LitGraph) graph = lit_graph_new(analysis->test);
    g_autoptr(GHashTable) longer_loops = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    LitSearch s = {.analysis = analysis, .watcher = watcher, .g = graph, .longer_loops = longer_loops};
    LitAssumptions assumptions = {.depths = depths, .reduces = !analysis->rules.is_naive};
    graph->arena->budget = LIT_MAX_WORK / MAX(analysis->rules.haste, 1);
    s.are_uniform = analysis->test->n_threads >= MANY_THREADS || analysis->rules.is_eager;
    if (assumptions.reduces && lit_may_choose(analysis->test))
        lit_find_own_locations(analysis->test, assumptions.own_locations);
    start_cases(&s, &assumptions);

    g_autoptr(GError) limit = NULL;
    gboolean is_whole = search_ever_deeper(&s, &assumptions, &limit);
    analysis->ends_at_fault = !is_whole && has_settled_fault(analysis);
    if (!is_whole && !analysis->ends_at_fault)
        g_propagate_error(error, g_steal_pointer(&limit));
    lit_tickets_spread(&s.tickets, analysis->test, analysis->reached_calls);
    lit_tickets_spread(&s.tickets, analysis->test, analysis->waiting_loops);
    lit_predictions_clear(&assumptions);
    lit_beliefs_clear(&s.beliefs);
    lit_paths_clear(&s.paths);
    lit_values_clear(&s.values);
    g_clear_pointer(&s.guesses, g_array_unref);
    return is_whole || analysis->ends_at_fault;
}
