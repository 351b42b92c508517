/* Like enumerator.c, this orders the writes to one location and then gives its reads their sources. It makes one pass
 * for each degree of straying, so that the budget goes first to the candidates that a reader would think of. */
#include "explain/cause/candidates.h"

enum {
    KEPT = 48,
    FIRST_BUDGET = 40000000, /* for a pass, until there is a candidate; in the units of search.h */
    LATER_BUDGET = 4000000,
};

typedef struct {
    const LitAnalysis *analysis;
    const LitProp *goal;
    LitCandidates *found;
    gboolean only_probes; /* any candidate will do, and ends the search */
    LitStraying pass;
    gint64 work;
    gboolean ran_out;

    LitGraph *g;
    LitValues values;
    GArray *guesses;
    LitRelation *rf, *mo;
    int last_write[LIT_MAX_CELLS]; /* -1 until it is chosen */
    int moment[LIT_MAX_EVENTS];    /* as in enumerator.c */
} Quest;

static void visit_location(Quest *q, int initial, LitStraying strays);

static gboolean is_over(Quest *q)
{
    gint64 budget = q->found->count || q->only_probes ? LATER_BUDGET : FIRST_BUDGET;
    gboolean over = q->work + q->values.work / 2 > budget || (q->only_probes && q->found->count);
    q->ran_out |= over;
    return over;
}

/* Works out the values that follow, and returns whether the branches and the goal can still be met. */
static gboolean is_promising(Quest *q, LitValue *state)
{
    q->work += 8 + 2 * q->g->test->n_observed;
    return lit_values_propagate(&q->values) &&
           lit_prop_may_hold(q->goal, state, lit_values_final_state(&q->values, q->last_write, state));
}

static gboolean is_accepted(Quest *q, LitExecution *x)
{
    guint mark = q->g->arena->used;
    lit_derive_communication(x);
    lit_prepare_races(x, q->analysis->rules.model);
    gboolean accepted = lit_accepting_readings(q->analysis->rules.model, x) != 0;
    q->work += x->work + (gint64)(q->g->arena->used - mark) * q->g->n_events;
    q->g->arena->used = mark;
    return accepted;
}

static void record(Quest *q, const LitValue *state, LitStraying strays)
{
    LitExecution x = {q->g, q->analysis->rules.version, .is_complete = TRUE, .rf = q->rf, .mo = q->mo};
    /* The analysis lists every accepted one, but for those beyond its own guesses and rounds. */
    if (!q->only_probes && strays == LIT_STRAYS_NOT && is_accepted(q, &x)) {
        q->found->is_cut = TRUE;
        return;
    }
    q->found->count++;
    if (!q->only_probes && q->found->kept[strays]->len < KEPT)
        g_ptr_array_add(q->found->kept[strays], lit_specimen_new(q->analysis->rules.model, &x, &q->values, state));
}

/* Guesses each value that is left open or depends on itself. One guess that fits is enough, and it returns whether
 * there was one. */
static gboolean settle_values(Quest *q, LitStraying strays)
{
    LitValue state[LIT_MAX_OBSERVED];
    if (!is_promising(q, state))
        return FALSE;
    int mark = q->values.n_known;
    gboolean fits = FALSE;
    LitRealResult results;
    int open = lit_values_open_term(&q->values, &results);
    for (int r = 0; r < results.count && !fits && !is_over(q); r++) {
        lit_values_guess(&q->values, open, results.values[r]);
        fits = settle_values(q, strays);
        lit_values_undo(&q->values, mark);
    }
    if (open != LIT_NO_TERM)
        return fits;
    SET_EACH (read, q->g->reads) {
        const LitEvent *event = &q->g->events[read];
        if (q->values.is_known[event->read])
            continue;
        for (guint i = 0; i < q->guesses->len && !fits && !is_over(q); i++) {
            LitValue guess = g_array_index(q->guesses, LitValue, i);
            lit_values_guess(&q->values, event->read, lit_convert(guess, event->node->address->type));
            fits = settle_values(q, strays);
            lit_values_undo(&q->values, mark);
        }
        return fits;
    }
    if (!lit_values_agree(&q->values))
        return FALSE;
    record(q, state, strays);
    return TRUE;
}

/* Undo it with unlink_source either way. */
static gboolean link_source(Quest *q, int read, int source)
{
    q->rf->to[source] |= set_of(read);
    q->values.source[read] = source;
    return is_promising(q, (LitValue[LIT_MAX_OBSERVED]){0});
}

static void unlink_source(Quest *q, int read, int source, int mark)
{
    q->rf->to[source] &= ~set_of(read);
    q->values.source[read] = -1;
    lit_values_undo(&q->values, mark);
}

static gboolean defies_program(const Quest *q, int access, int moment, LitSet settled)
{
    SET_EACH (other, settled)
        if ((set_has(q->g->sb->to[other], access) && q->moment[other] > moment) ||
            (set_has(q->g->sb->to[access], other) && q->moment[other] < moment))
            return TRUE;
    return FALSE;
}

static void choose_sources(Quest *q, int initial, LitSet unsourced, LitStraying strays)
{
    LitSet accesses = q->g->loc->to[initial];
    int read = set_take(&unsourced);
    if (read < 0) {
        visit_location(q, initial + 1, strays);
        return;
    }
    int mark = q->values.n_known;
    SET_EACH (source, accesses & q->g->writes) {
        q->work += 4;
        q->moment[read] = q->moment[source] + 1;
        LitStraying now =
            defies_program(q, read, q->moment[read], accesses & ~unsourced) ? LIT_STRAYS_FROM_PROGRAM : strays;
        if (now > q->pass || is_over(q))
            continue;
        if (link_source(q, read, source))
            choose_sources(q, initial, unsourced, now);
        unlink_source(q, read, source, mark);
    }
}

static void order_writes(Quest *q, int initial, int last, LitSet unordered, LitStraying strays);

/* `update` follows `last`, and `rest` follow it. */
static void source_update(Quest *q, int initial, int last, int update, LitSet rest, LitStraying strays)
{
    LitSet others = q->g->loc->to[initial] & q->g->writes & ~set_of(update);
    int mark = q->values.n_known;
    SET_EACH (source, others) {
        LitStraying now = source == last ? strays : MAX(strays, LIT_STRAYS_FROM_ATOMICITY);
        if (set_has(rest, source) || defies_program(q, update, q->moment[source], others & ~rest))
            now = LIT_STRAYS_FROM_PROGRAM;
        if (now > q->pass || is_over(q))
            continue;
        if (link_source(q, update, source))
            order_writes(q, initial, update, rest, now);
        unlink_source(q, update, source, mark);
    }
}

static void order_writes(Quest *q, int initial, int last, LitSet unordered, LitStraying strays)
{
    const LitGraph *g = q->g;
    q->mo->to[last] = unordered;
    if (!set_any(unordered)) {
        q->last_write[g->events[last].cell] = last;
        if (is_promising(q, (LitValue[LIT_MAX_OBSERVED]){0}))
            choose_sources(q, initial, g->loc->to[initial] & ~g->writes, strays);
        q->last_write[g->events[last].cell] = -1;
    }
    SET_EACH (write, unordered) {
        q->work += 10;
        LitStraying now = set_any(g->events[write].before & unordered) ? LIT_STRAYS_FROM_PROGRAM : strays;
        if (now > q->pass || is_over(q))
            continue;
        q->moment[write] = q->moment[last] + 2;
        if (set_has(g->updates, write))
            source_update(q, initial, last, write, unordered & ~set_of(write), now);
        else
            order_writes(q, initial, write, unordered & ~set_of(write), now);
    }
    q->mo->to[last] = LIT_NOTHING;
}

static void visit_location(Quest *q, int initial, LitStraying strays)
{
    if (set_has(q->g->initial, initial)) {
        q->moment[initial] = 0;
        order_writes(q, initial, initial, q->g->loc->to[initial] & q->g->writes & ~set_of(initial), strays);
    } else if (strays == q->pass || q->only_probes) {
        settle_values(q, strays);
    }
}

static void visit_paths(Quest *q, const LitPaths *paths, int thread)
{
    LitGraph *g = q->g;
    if (thread < g->test->n_threads) {
        g_assert(paths[thread].paths);
        for (guint i = 0; i < paths[thread].paths->len && !is_over(q); i++) {
            q->work++;
            g->paths[thread] = paths[thread].paths->pdata[i];
            if (g->paths[thread]->ending == LIT_PATH_FINISHES)
                visit_paths(q, paths, thread + 1);
        }
    } else if (lit_graph_build(g)) {
        q->work += lit_graph_work(g);
        lit_values_reset(&q->values, g);
        q->rf = rel_empty(g->arena);
        q->mo = rel_empty(g->arena);
        if (is_promising(q, (LitValue[LIT_MAX_OBSERVED]){0}))
            visit_location(q, 0, LIT_STRAYS_NOT);
    } else {
        q->found->is_cut = TRUE;
    }
}

/* Returns whether some path was stopped for want of more rounds. */
static gboolean visit_at_depth(Quest *q, int depth)
{
    const LitTest *test = q->analysis->test;
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        if (lit_node_is_loop(nodes->pdata[n])) {
            g_hash_table_insert(depths, nodes->pdata[n], GINT_TO_POINTER(depth));
            q->found->has_loops = TRUE;
        }
    }
    LitPaths paths[LIT_MAX_THREADS] = {0};
    gboolean has_paths = TRUE;
    gboolean goes_on = FALSE;
    for (int t = 0; has_paths && t < test->n_threads; t++) {
        has_paths = lit_paths_find(&paths[t], test, t, depths, NULL);
        for (guint i = 0; i < paths[t].paths->len; i++)
            goes_on |= ((const LitPath *)paths[t].paths->pdata[i])->ending == LIT_PATH_GOES_ON;
        q->found->is_cut |= !has_paths || paths[t].cut_loop;
    }
    for (q->pass = q->only_probes ? LIT_STRAYS_FROM_PROGRAM : 0; has_paths && q->pass < LIT_STRAYINGS; q->pass++) {
        q->work = q->values.work = 0;
        visit_paths(q, paths, 0);
    }
    for (int t = 0; t < test->n_threads; t++)
        lit_paths_clear(&paths[t]);
    return goes_on;
}

static LitCandidates *find(const LitAnalysis *analysis, const LitProp *goal, gboolean only_probes)
{
    g_autoptr(LitGraph) graph = lit_graph_new(analysis->test);
    g_autoptr(GArray) guesses = lit_guesses(analysis->test);
    lit_add_compared_values(guesses, goal);
    Quest q = {analysis, goal, g_new0(LitCandidates, 1), only_probes, .g = graph, .guesses = guesses};
    for (LitStraying strays = 0; strays < LIT_STRAYINGS; strays++)
        q.found->kept[strays] = g_ptr_array_new_with_free_func((GDestroyNotify)lit_specimen_free);
    for (int cell = 0; cell < LIT_MAX_CELLS; cell++)
        q.last_write[cell] = -1;

    /* The fewer rounds a candidate has, the easier it is to follow. */
    gboolean goes_on = TRUE;
    for (int depth = 0; goes_on && depth <= LIT_MAX_WRITING_ROUNDS && !q.found->count && !q.ran_out; depth++)
        goes_on = visit_at_depth(&q, depth);
    q.found->is_cut |= goes_on || q.ran_out;
    lit_values_clear(&q.values);
    return q.found;
}

LitCandidates *lit_candidates_find(const LitAnalysis *analysis, const LitProp *goal)
{
    return find(analysis, goal, FALSE);
}

gboolean lit_is_unobtainable(const LitAnalysis *analysis, const LitProp *goal)
{
    g_autoptr(LitCandidates) found = find(analysis, goal, TRUE);
    return !found->count && !found->is_cut;
}

void lit_candidates_free(LitCandidates *candidates)
{
    for (LitStraying strays = 0; strays < LIT_STRAYINGS; strays++)
        g_ptr_array_unref(candidates->kept[strays]);
    g_free(candidates);
}
