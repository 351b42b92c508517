/* Like model/executions.c, this orders the writes to one location and then gives its reads their sources. It makes one
 * pass for each kind of anomaly, so that the budget goes first to the candidates that a reader would think of. */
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
    gboolean ran_out;

    LitGraph *g;
    LitValues values;
    GArray *guesses;
    LitRelation *rf, *mo;
    Rel before;                    /* the inverse of program order */
    LitSet undecided;              /* the writes that are not yet in mo, and the other reads that have no source yet */
    int last_write[LIT_MAX_CELLS]; /* -1 until it is chosen */
    int moment[LIT_MAX_EVENTS];    /* as in model/executions.c */
} Search;

static void visit_location(Search *s, int initial, LitAnomaly anomaly);

static gboolean is_over(Search *s)
{
    gint64 budget = s->found->count || s->only_probes ? LATER_BUDGET : FIRST_BUDGET;
    gboolean over = s->g->arena->work + s->values.work > budget || (s->only_probes && s->found->count);
    s->ran_out |= over;
    return over;
}

/* Works out the values that follow, and returns whether the branches and the goal can still be met. */
static gboolean is_promising(Search *s, LitValue *state)
{
    s->g->arena->work += 8 + 2 * s->g->test->n_observed;
    if (!lit_values_fit(&s->values))
        return FALSE;
    gboolean is_known[LIT_MAX_OBSERVED];
    lit_values_final_state(&s->values, s->last_write, state, is_known);
    return lit_prop_may_hold(s->goal, state, is_known);
}

static gboolean is_accepted(Search *s, LitExecution *x)
{
    gsize mark = s->g->arena->used;
    lit_derive_communication(x);
    lit_prepare_races(x, s->analysis->rules.model);
    gboolean accepted = lit_accepting_readings(s->analysis->rules.model, x) != 0;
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
    if (!s->only_probes && s->found->kept[anomaly]->len < KEPT) {
        LitSnapshot *snapshot = lit_snapshot_new(s->analysis->rules.model, &x, &s->values, state);
        g_ptr_array_add(s->found->kept[anomaly], snapshot);
        s->g->arena->work += snapshot->g->arena->work;
    }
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
    lit_relate(s->rf, source, read);
    lit_values_link(&s->values, read, source);
    return is_promising(s, (LitValue[LIT_MAX_OBSERVED]){0});
}

static void unlink_source(Search *s, int read, int source, int mark)
{
    set_remove(lit_after(s->rf, source), read);
    lit_values_unlink(&s->values, read, mark);
}

/* Whether program order puts a decided access of its location on the wrong side of this moment. */
static gboolean defies_program(const Search *s, int access, int moment)
{
    SET_EACH (other, lit_after(s->g->loc, access)) {
        s->g->arena->work++;
        if (!set_has(s->undecided, other) && ((lit_relates(s->g->sb, other, access) && s->moment[other] > moment) ||
                                              (lit_relates(s->g->sb, access, other) && s->moment[other] < moment)))
            return TRUE;
    }
    return FALSE;
}

/* `writes` are those of one location, and the first is the initial one. */
static void choose_sources(Search *s, LitSet writes, LitAnomaly anomaly)
{
    int initial = set_next(writes, 0);
    gsize used = s->g->arena->used;
    int read = set_next(set_and(lit_after(s->g->loc, initial), s->undecided), 0);
    s->g->arena->used = used;
    if (read < 0) {
        visit_location(s, initial + 1, anomaly);
        return;
    }
    int mark = s->values.n_known;
    set_remove(s->undecided, read);
    SET_EACH (source, writes) {
        if (is_over(s))
            break;
        s->moment[read] = s->moment[source] + 1;
        LitAnomaly now = defies_program(s, read, s->moment[read]) ? LIT_ANOMALY_ORDER : anomaly;
        if (now > s->pass)
            continue;
        if (link_source(s, read, source))
            choose_sources(s, writes, now);
        unlink_source(s, read, source, mark);
    }
    set_add(s->undecided, read);
}

static void order_writes(Search *s, LitSet writes, int last, LitAnomaly anomaly);

/* `update` follows `last`. */
static void source_update(Search *s, LitSet writes, int last, int update, LitAnomaly anomaly)
{
    int mark = s->values.n_known;
    SET_EACH (source, writes) {
        s->g->arena->work++;
        LitAnomaly now = source == last ? anomaly : MAX(anomaly, LIT_ANOMALY_ATOMICITY);
        if (source == update || now > s->pass || is_over(s))
            continue;
        if (set_has(s->undecided, source) || defies_program(s, update, s->moment[source]))
            now = LIT_ANOMALY_ORDER;
        if (now > s->pass)
            continue;
        if (link_source(s, update, source))
            order_writes(s, writes, update, now);
        unlink_source(s, update, source, mark);
    }
}

static void order_writes(Search *s, LitSet writes, int last, LitAnomaly anomaly)
{
    const LitGraph *g = s->g;
    gsize used = g->arena->used;
    LitSet later = lit_after(s->mo, last);
    set_add_all(later, set_and(writes, s->undecided));
    g->arena->used = used;
    if (!set_any(later)) {
        s->last_write[g->events[last].cell] = last;
        if (is_promising(s, (LitValue[LIT_MAX_OBSERVED]){0}))
            choose_sources(s, writes, anomaly);
        s->last_write[g->events[last].cell] = -1;
    }
    SET_EACH (write, later) {
        s->g->arena->work += 10;
        LitAnomaly now = set_meets(lit_after(s->before, write), later) ? LIT_ANOMALY_ORDER : anomaly;
        if (now > s->pass || is_over(s))
            continue;
        s->moment[write] = s->moment[last] + 2;
        set_remove(s->undecided, write);
        if (set_has(g->updates, write))
            source_update(s, writes, last, write, now);
        else
            order_writes(s, writes, write, now);
        set_add(s->undecided, write);
    }
    set_remove_all(later, later);
}

static void visit_location(Search *s, int initial, LitAnomaly anomaly)
{
    gsize used = s->g->arena->used;
    if (initial < s->g->first_event[0]) {
        s->moment[initial] = 0;
        order_writes(s, set_and(lit_after(s->g->loc, initial), s->g->writes), initial, anomaly);
    } else if (anomaly == s->pass || s->only_probes) {
        settle_values(s, anomaly);
    }
    s->g->arena->used = used;
}

static void visit_paths(Search *s, const LitPaths *paths, int thread)
{
    LitGraph *g = s->g;
    if (thread < g->test->n_threads) {
        for (guint i = 0; i < paths->of_thread[thread]->len && !is_over(s); i++) {
            s->g->arena->work++;
            g->paths[thread] = paths->of_thread[thread]->pdata[i];
            if (g->paths[thread]->ending == LIT_PATH_FINISHES)
                visit_paths(s, paths, thread + 1);
        }
    } else if (lit_graph_build(g)) {
        s->before = lit_rel_inverse(g->sb);
        s->undecided = set_minus(g->all, g->initial);
        lit_values_reset(&s->values, g);
        s->rf = lit_rel_empty(g->arena);
        s->mo = lit_rel_empty(g->arena);
        if (is_promising(s, (LitValue[LIT_MAX_OBSERVED]){0}))
            visit_location(s, 0, LIT_NO_ANOMALY);
    } else {
        s->found->is_cut = TRUE;
    }
}

static gboolean some_path_ends(const LitTest *test, const LitPaths *paths, LitEnding ending)
{
    for (int t = 0; t < test->n_threads; t++)
        for (guint i = 0; i < paths->of_thread[t]->len; i++)
            if (((const LitPath *)paths->of_thread[t]->pdata[i])->ending == ending)
                return TRUE;
    return FALSE;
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
    g_auto(LitPaths) paths = {0};
    gboolean has_paths = lit_paths_find(&paths, test, &(LitAssumptions){.depths = depths}, NULL);
    s->found->is_cut |= !has_paths || some_path_ends(test, &paths, LIT_PATH_IS_CUT);
    for (s->pass = s->only_probes ? LIT_ANOMALY_ORDER : 0; has_paths && s->pass < LIT_ANOMALIES; s->pass++) {
        s->g->arena->work = s->values.work = 0;
        visit_paths(s, &paths, 0);
    }
    return has_paths && some_path_ends(test, &paths, LIT_PATH_GOES_ON);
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
