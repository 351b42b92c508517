/* Like model/search.c, this orders the writes to one location and then gives its reads their sources. It makes one pass
 * for each kind of anomaly, so that the budget goes first to the candidates that a reader would think of. */
#include "explain/cause/candidates.h"

enum {
    KEPT = 48,
    FIRST_BUDGET = 40000000, /* for a pass, until there is a candidate; counted as LIT_MAX_WORK is */
    LATER_BUDGET = 4000000,
};

typedef struct {
    const LitAnalysis *analysis;
    const LitProp *goal;
    LitCandidates *found;
    gboolean only_probes; /* any candidate will do, and ends the search */
    LitAnomaly pass;
    gint64 work;
    gboolean ran_out;

    LitGraph *g;
    LitValues values;
    GArray *guesses;
    LitRelation *rf, *mo;
    int last_write[LIT_MAX_CELLS]; /* -1 until it is chosen */
    int moment[LIT_MAX_EVENTS];    /* as in model/search.c */
} Search;

static void visit_location(Search *s, int initial, LitAnomaly anomaly);

static gboolean is_over(Search *s)
{
    gint64 budget = s->found->count || s->only_probes ? LATER_BUDGET : FIRST_BUDGET;
    gboolean over = s->work + s->values.work / 2 > budget || (s->only_probes && s->found->count);
    s->ran_out |= over;
    return over;
}

/* Works out the values that follow, and returns whether the branches and the goal can still be met. */
static gboolean is_promising(Search *s, LitValue *state)
{
    s->work += 8 + 2 * s->g->test->n_observed;
    if (!lit_values_propagate(&s->values))
        return FALSE;
    gboolean is_known[LIT_MAX_OBSERVED];
    lit_values_final_state(&s->values, s->last_write, state, is_known);
    return lit_prop_may_hold(s->goal, state, is_known);
}

static gboolean is_accepted(Search *s, LitExecution *x)
{
    guint mark = s->g->arena->used;
    lit_derive_communication(x);
    lit_prepare_races(x, s->analysis->rules.model);
    gboolean accepted = lit_accepting_readings(s->analysis->rules.model, x) != 0;
    s->work += x->work + (gint64)(s->g->arena->used - mark) * s->g->n_events;
    s->g->arena->used = mark;
    return accepted;
}

static void record(Search *s, const LitValue *state, LitAnomaly anomaly)
{
    LitExecution x = {.g = s->g, .version = s->analysis->rules.version, .is_complete = TRUE, .rf = s->rf, .mo = s->mo};
    /* The analysis lists every accepted one, but for those beyond its own guesses and rounds. */
    if (!s->only_probes && anomaly == LIT_NO_ANOMALY && is_accepted(s, &x)) {
        s->found->is_cut = TRUE;
        return;
    }
    s->found->count++;
    if (!s->only_probes && s->found->kept[anomaly]->len < KEPT)
        g_ptr_array_add(s->found->kept[anomaly], lit_snapshot_new(s->analysis->rules.model, &x, &s->values, state));
}

/* Guesses each value that is left open or depends on itself. One guess that fits is enough, and it returns whether
 * there was one. */
static gboolean settle_values(Search *s, LitAnomaly anomaly)
{
    LitValue state[LIT_MAX_OBSERVED];
    if (!is_promising(s, state))
        return FALSE;
    int mark = s->values.n_known;
    gboolean fits = FALSE;
    LitRealResult results;
    int open = lit_values_open_term(&s->values, &results);
    for (int r = 0; r < results.count && !fits && !is_over(s); r++) {
        lit_values_guess(&s->values, open, results.values[r]);
        fits = settle_values(s, anomaly);
        lit_values_undo(&s->values, mark);
    }
    if (open != LIT_NO_TERM)
        return fits;
    SET_EACH (read, s->g->reads) {
        const LitEvent *event = &s->g->events[read];
        if (s->values.is_known[event->read])
            continue;
        for (guint i = 0; i < s->guesses->len && !fits && !is_over(s); i++) {
            LitValue guess = g_array_index(s->guesses, LitValue, i);
            lit_values_guess(&s->values, event->read, lit_convert(guess, event->node->address->type));
            fits = settle_values(s, anomaly);
            lit_values_undo(&s->values, mark);
        }
        return fits;
    }
    if (!lit_values_agree(&s->values))
        return FALSE;
    record(s, state, anomaly);
    return TRUE;
}

/* Undo it with unlink_source either way. */
static gboolean link_source(Search *s, int read, int source)
{
    s->rf->to[source] |= set_of(read);
    s->values.source[read] = source;
    return is_promising(s, (LitValue[LIT_MAX_OBSERVED]){0});
}

static void unlink_source(Search *s, int read, int source, int mark)
{
    s->rf->to[source] &= ~set_of(read);
    s->values.source[read] = -1;
    lit_values_undo(&s->values, mark);
}

static gboolean defies_program(const Search *s, int access, int moment, LitSet settled)
{
    SET_EACH (other, settled)
        if ((set_has(s->g->sb->to[other], access) && s->moment[other] > moment) ||
            (set_has(s->g->sb->to[access], other) && s->moment[other] < moment))
            return TRUE;
    return FALSE;
}

static void choose_sources(Search *s, int initial, LitSet unsourced, LitAnomaly anomaly)
{
    LitSet accesses = s->g->loc->to[initial];
    int read = set_take(&unsourced);
    if (read < 0) {
        visit_location(s, initial + 1, anomaly);
        return;
    }
    int mark = s->values.n_known;
    SET_EACH (source, accesses & s->g->writes) {
        s->work += 4;
        s->moment[read] = s->moment[source] + 1;
        LitAnomaly now = defies_program(s, read, s->moment[read], accesses & ~unsourced) ? LIT_ANOMALY_ORDER : anomaly;
        if (now > s->pass || is_over(s))
            continue;
        if (link_source(s, read, source))
            choose_sources(s, initial, unsourced, now);
        unlink_source(s, read, source, mark);
    }
}

static void order_writes(Search *s, int initial, int last, LitSet unordered, LitAnomaly anomaly);

/* `update` follows `last`, and `rest` follow it. */
static void source_update(Search *s, int initial, int last, int update, LitSet rest, LitAnomaly anomaly)
{
    LitSet others = s->g->loc->to[initial] & s->g->writes & ~set_of(update);
    int mark = s->values.n_known;
    SET_EACH (source, others) {
        LitAnomaly now = source == last ? anomaly : MAX(anomaly, LIT_ANOMALY_ATOMICITY);
        if (set_has(rest, source) || defies_program(s, update, s->moment[source], others & ~rest))
            now = LIT_ANOMALY_ORDER;
        if (now > s->pass || is_over(s))
            continue;
        if (link_source(s, update, source))
            order_writes(s, initial, update, rest, now);
        unlink_source(s, update, source, mark);
    }
}

static void order_writes(Search *s, int initial, int last, LitSet unordered, LitAnomaly anomaly)
{
    const LitGraph *g = s->g;
    s->mo->to[last] = unordered;
    if (!set_any(unordered)) {
        s->last_write[g->events[last].cell] = last;
        if (is_promising(s, (LitValue[LIT_MAX_OBSERVED]){0}))
            choose_sources(s, initial, g->loc->to[initial] & ~g->writes, anomaly);
        s->last_write[g->events[last].cell] = -1;
    }
    SET_EACH (write, unordered) {
        s->work += 10;
        LitAnomaly now = set_any(g->events[write].before & unordered) ? LIT_ANOMALY_ORDER : anomaly;
        if (now > s->pass || is_over(s))
            continue;
        s->moment[write] = s->moment[last] + 2;
        if (set_has(g->updates, write))
            source_update(s, initial, last, write, unordered & ~set_of(write), now);
        else
            order_writes(s, initial, write, unordered & ~set_of(write), now);
    }
    s->mo->to[last] = LIT_NOTHING;
}

static void visit_location(Search *s, int initial, LitAnomaly anomaly)
{
    if (set_has(s->g->initial, initial)) {
        s->moment[initial] = 0;
        order_writes(s, initial, initial, s->g->loc->to[initial] & s->g->writes & ~set_of(initial), anomaly);
    } else if (anomaly == s->pass || s->only_probes) {
        settle_values(s, anomaly);
    }
}

static void visit_paths(Search *s, const LitPaths *paths, int thread)
{
    LitGraph *g = s->g;
    if (thread < g->test->n_threads) {
        g_assert(paths[thread].paths);
        for (guint i = 0; i < paths[thread].paths->len && !is_over(s); i++) {
            s->work++;
            g->paths[thread] = paths[thread].paths->pdata[i];
            if (g->paths[thread]->ending == LIT_PATH_FINISHES)
                visit_paths(s, paths, thread + 1);
        }
    } else if (lit_graph_build(g)) {
        s->work += lit_graph_work(g);
        lit_values_reset(&s->values, g);
        s->rf = lit_rel_empty(g->arena);
        s->mo = lit_rel_empty(g->arena);
        if (is_promising(s, (LitValue[LIT_MAX_OBSERVED]){0}))
            visit_location(s, 0, LIT_NO_ANOMALY);
    } else {
        s->found->is_cut = TRUE;
    }
}

/* Returns whether some path was stopped for want of more rounds. */
static gboolean visit_at_depth(Search *s, int depth)
{
    const LitTest *test = s->analysis->test;
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++) {
        if (lit_node_is_loop(nodes->pdata[n])) {
            g_hash_table_insert(depths, nodes->pdata[n], GINT_TO_POINTER(depth));
            s->found->has_loops = TRUE;
        }
    }
    LitPaths paths[LIT_MAX_THREADS] = {0};
    gboolean has_paths = TRUE;
    gboolean goes_on = FALSE;
    for (int t = 0; has_paths && t < test->n_threads; t++) {
        has_paths = lit_paths_find(&paths[t], test, t, depths, NULL);
        for (guint i = 0; i < paths[t].paths->len; i++)
            goes_on |= ((const LitPath *)paths[t].paths->pdata[i])->ending == LIT_PATH_GOES_ON;
        s->found->is_cut |= !has_paths || paths[t].cut_loop;
    }
    for (s->pass = s->only_probes ? LIT_ANOMALY_ORDER : 0; has_paths && s->pass < LIT_ANOMALIES; s->pass++) {
        s->work = s->values.work = 0;
        visit_paths(s, paths, 0);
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
    Search s = {.analysis = analysis,
                .goal = goal,
                .found = g_new0(LitCandidates, 1),
                .only_probes = only_probes,
                .g = graph,
                .guesses = guesses};
    for (LitAnomaly anomaly = 0; anomaly < LIT_ANOMALIES; anomaly++)
        s.found->kept[anomaly] = g_ptr_array_new_with_free_func((GDestroyNotify)lit_snapshot_free);
    for (int cell = 0; cell < LIT_MAX_CELLS; cell++)
        s.last_write[cell] = -1;

    /* The fewer rounds a candidate has, the easier it is to follow. */
    gboolean goes_on = TRUE;
    for (int depth = 0; goes_on && depth <= LIT_MAX_WRITING_ROUNDS && !s.found->count && !s.ran_out; depth++)
        goes_on = visit_at_depth(&s, depth);
    s.found->is_cut |= goes_on || s.ran_out;
    lit_values_clear(&s.values);
    return s.found;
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
    for (LitAnomaly anomaly = 0; anomaly < LIT_ANOMALIES; anomaly++)
        g_ptr_array_unref(candidates->kept[anomaly]);
    g_free(candidates);
}
