/* Builds each execution one location at a time: first the order of its writes, then the source of each read.
 * A choice is given up as soon as it breaks coherence with what is known to happen before what, contradicts a
 * branch, or leaves no reading that could accept the whole. */
#include "model/search.h"

enum {
    CROWDED_LOCATION = 5, /* accesses; from here on, pruning by happens-before is worth its cost */
};

/* In the order of their bits in LitState.readings, which follow those of the model. */
static gboolean (*const reference_models[])(LitExecution *x) = {lit_is_interleaving, lit_is_sequential,
                                                                lit_is_sequential_in_phases, lit_is_store_buffered};

typedef struct {
    LitAnalysis *analysis;
    LitWatcher *watcher;
    unsigned readings; /* all that are asked, as in LitState */
    LitGraph *g;
    LitExecution x;
    LitValues values;
    GArray *guesses;          /* the values tried for a read that depends on itself */
    GHashTable *longer_loops; /* the set of those that an execution follows beyond their depth */
    gboolean may_race;
    gboolean has_new_calls; /* the graph has some that no consistent execution has made yet */
    gint64 work;

    LitRelation *rf, *mo;
    int last_write[LIT_MAX_CELLS];
    /* An event's place in its location's history: twice its rank in mo, or one more than its source's. */
    int moment[LIT_MAX_EVENTS];
} Search;

/* The accesses of the current location, and the readings that still accept the earlier locations. */
typedef struct {
    int initial;
    LitSet accesses;
    unsigned alive;
    Rel after, before; /* program order, and the happens-before that those readings agree on so far */
} Location;

static void search_location(Search *s, Location location);

static gboolean is_exhausted(const Search *s)
{
    return s->work + s->x.work + s->values.work / 2 > LIT_MAX_WORK ||
           g_hash_table_size(s->analysis->index) > LIT_MAX_STATES;
}

static gboolean seeks_race(const Search *s)
{
    return s->may_race && s->analysis->race.kind == LIT_NO_RACE;
}

/* Returns those of `readings` that accept the execution as far as it is built. Narrows `agreed`, unless that is
 * NULL, to the happens-before of each. */
static unsigned judge(Search *s, unsigned readings, gboolean is_complete, LitRelation *agreed)
{
    guint mark = s->g->arena->used;
    s->x.is_complete = is_complete;
    lit_derive_communication(&s->x);
    unsigned accepting = 0;
    for (int r = 0; readings >> r; r++) {
        if (!(readings >> r & 1))
            continue;
        gboolean is_of_model = r < LIT_MAX_READINGS;
        const LitReading *reading = is_of_model ? s->analysis->rules.model->readings[r] : NULL;
        LitRace race = {.kind = LIT_NO_RACE};
        gboolean accepts = !is_of_model                   ? reference_models[r - LIT_MAX_READINGS](&s->x)
                           : is_complete && seeks_race(s) ? lit_obeys_with_race(&s->x, reading, &race)
                                                          : lit_obeys(&s->x, reading);
        if (race.kind != LIT_NO_RACE && !is_exhausted(s))
            s->analysis->race = race;
        if (accepts && !is_exhausted(s)) {
            accepting |= 1U << r;
            for (int e = 0; agreed && is_of_model && e < s->g->n_events; e++)
                agreed->to[e] &= s->x.hb->to[e];
        }
    }
    s->work += (gint64)(s->g->arena->used - mark) * (s->g->n_events + s->g->n_events * s->g->n_events / 24);
    s->g->arena->used = mark;
    return accepting;
}

/* The set in which to note that an execution can take this path, or NULL. */
static GHashTable *notes_for(const Search *s, const LitPath *path)
{
    return path->ending == LIT_PATH_WAITS     ? s->analysis->waiting_loops
           : path->ending == LIT_PATH_GOES_ON ? s->longer_loops
                                              : NULL;
}

static gboolean ends_in_a_new_way(const Search *s)
{
    for (int t = 0; s->g->is_unfinished && t < s->g->test->n_threads; t++) {
        GHashTable *notes = notes_for(s, s->g->paths[t]);
        if (notes && !g_hash_table_contains(notes, s->g->paths[t]->last_loop))
            return TRUE;
    }
    return FALSE;
}

static const LitNode *hanging_loop(const Search *s)
{
    const LitGraph *g = s->g;
    const LitNode *loop = NULL;
    int first = set_size(g->initial);
    for (int t = 0; t < g->test->n_threads; first += (int)g->paths[t++]->events->len) {
        const LitPath *path = g->paths[t];
        if (path->ending == LIT_PATH_GOES_ON)
            return NULL;
        if (path->ending != LIT_PATH_WAITS)
            continue;
        loop = loop ? loop : path->last_loop;
        for (int e = first + path->last_round; e < first + (int)path->events->len; e++)
            if (g->events[e].cell >= 0 && s->values.value[g->events[e].read] !=
                                              s->values.value[g->events[s->last_write[g->events[e].cell]].written])
                return NULL;
    }
    for (int t = 0; t < g->test->n_threads; t++) {
        gboolean is_held = g->paths[t]->ending != LIT_PATH_BLOCKS;
        for (int other = 0; other < g->test->n_threads; other++)
            is_held |=
                g->paths[other]->ending == LIT_PATH_WAITS && lit_threads_distance(g->test, t, other) <= LIT_WORK_GROUP;
        if (!is_held)
            return NULL;
    }
    return loop;
}

static void note_first(const LitNode **first, const LitNode *node)
{
    *first = *first ? *first : node;
}

static void record_execution(Search *s, unsigned alive, const LitNode *guessed)
{
    LitAnalysis *analysis = s->analysis;
    LitValue values[LIT_MAX_OBSERVED];
    gboolean is_known[LIT_MAX_OBSERVED];
    lit_values_final_state(&s->values, s->last_write, values, is_known);
    LitState *state = lit_state_find(analysis, values);
    const LitNode *stray = analysis->rules.model->has_races ? NULL : s->g->stray_address;
    const LitNode *inexact = analysis->inexact ? NULL : lit_values_inexact(&s->values);
    s->work += 32 + 2 * s->g->test->n_observed;

    /* Most executions repeat a known state, and need no judging unless they could tell something else. */
    unsigned wanted = s->g->is_unfinished ? 0 : ~(state ? state->readings : 0);
    const LitNode *hang = analysis->hang ? NULL : hanging_loop(s);
    if (hang || s->has_new_calls || seeks_race(s) || ends_in_a_new_way(s) || stray || inexact ||
        (guessed && !analysis->thin_air) || analysis->rules.is_naive)
        wanted |= LIT_BY_MODEL;
    unsigned accepting = alive & wanted ? judge(s, alive & wanted, TRUE, NULL) : 0;
    if (accepting & LIT_BY_MODEL) {
        for (int t = 0; t < s->g->test->n_threads; t++)
            if (notes_for(s, s->g->paths[t]))
                g_hash_table_add(notes_for(s, s->g->paths[t]), (gpointer)s->g->paths[t]->last_loop);
        SET_EACH (e, s->has_new_calls ? s->g->all & ~s->g->initial : LIT_NOTHING)
            g_hash_table_add(analysis->reached_calls, (gpointer)s->g->events[e].node);
        s->has_new_calls = FALSE;
        note_first(&analysis->hang, hang);
        note_first(&analysis->thin_air, guessed);
        note_first(&analysis->stray_address, stray);
        note_first(&analysis->inexact, inexact);
    }
    if (accepting && !s->g->is_unfinished)
        (state ? state : lit_state_add(analysis, values))->readings |= accepting;
    if (s->watcher && s->watcher->see(s->watcher, analysis, &s->x, &s->values, values))
        s->work += LIT_MAX_WORK;
}

/* Every read has its source. A value that is still unknown is left open, or depends on itself and is guessed. */
static void settle_values(Search *s, unsigned alive, const LitNode *guessed)
{
    LitValues *values = &s->values;
    int start = values->n_known;
    if (lit_values_propagate(values)) {
        int mark = values->n_known;
        if (mark == (int)s->g->terms->len && (!guessed || lit_values_agree(values)))
            record_execution(s, alive, guessed);
        LitRealResult results;
        int open = lit_values_open_term(values, &results);
        for (int r = 0; r < results.count && !is_exhausted(s); r++) {
            lit_values_guess(values, open, results.values[r]);
            settle_values(s, alive, guessed);
            lit_values_undo(values, mark);
        }
        SET_EACH (read, mark < (int)s->g->terms->len && open == LIT_NO_TERM ? s->g->reads : LIT_NOTHING) {
            const LitEvent *event = &s->g->events[read];
            for (guint i = 0; i < s->guesses->len && !values->is_known[event->read] && !is_exhausted(s); i++) {
                LitValue guess = lit_convert(g_array_index(s->guesses, LitValue, i), event->node->address->type);
                lit_values_guess(values, event->read, guess);
                settle_values(s, alive, event->node);
                lit_values_undo(values, mark);
            }
        }
    }
    lit_values_undo(values, start);
}

/* Returns whether the branches can still go as the paths say. Undo it with unlink_source either way. */
static gboolean link_source(Search *s, int read, int source)
{
    s->rf->to[source] |= set_of(read);
    s->values.source[read] = source;
    return s->analysis->rules.is_naive || s->g->guards->len == 0 || lit_values_propagate(&s->values);
}

static void unlink_source(Search *s, int read, int source, int mark)
{
    s->rf->to[source] &= ~set_of(read);
    s->values.source[read] = -1;
    lit_values_undo(&s->values, mark);
}

static void finish_location(Search *s, const Location *location)
{
    const LitGraph *g = s->g;
    guint mark = g->arena->used;
    Location next = *location;
    next.initial++;
    if (set_has(g->initial, next.initial) && !s->analysis->rules.is_naive) {
        gboolean is_crowded =
            s->analysis->rules.model->has_races && set_size(g->loc->to[next.initial]) > CROWDED_LOCATION;
        LitRelation *agreed = is_crowded ? lit_rel_product(g->arena, g->all, g->all) : NULL;
        /* One location alone is coherent by construction, and the last is judged in full. */
        if (location->initial > 0 || agreed)
            next.alive = judge(s, next.alive, FALSE, agreed);
        if (agreed && next.alive & LIT_BY_MODEL) {
            next.after = lit_rel_or(g->sb, agreed);
            next.before = lit_rel_inverse(next.after);
        }
    }
    if (next.alive)
        search_location(s, next);
    g->arena->used = mark;
}

static void choose_sources(Search *s, const Location *location, LitSet unsourced)
{
    int read = set_take(&unsourced);
    if (read < 0) {
        finish_location(s, location);
        return;
    }
    LitSet settled = s->analysis->rules.is_naive ? LIT_NOTHING : location->accesses & ~unsourced;
    int earliest = 0;
    int latest = G_MAXINT;
    SET_EACH (before, location->before->to[read] & settled)
        earliest = MAX(earliest, s->moment[before]);
    SET_EACH (after, location->after->to[read] & settled)
        latest = MIN(latest, s->moment[after]);

    int mark = s->values.n_known;
    SET_EACH (source, location->accesses & s->g->writes) {
        s->work += 4;
        s->moment[read] = s->moment[source] + 1;
        if (s->moment[read] < earliest || s->moment[read] > latest || is_exhausted(s))
            continue;
        if (link_source(s, read, source))
            choose_sources(s, location, unsourced);
        unlink_source(s, read, source, mark);
    }
}

/* A read-modify-write reads the write just before it: that is all there is to its atomicity. */
static void order_writes(Search *s, const Location *location, int last, LitSet unordered)
{
    s->mo->to[last] = unordered;
    if (!set_any(unordered)) {
        s->last_write[s->g->events[last].cell] = last;
        choose_sources(s, location, location->accesses & ~s->g->writes);
    }
    int mark = s->values.n_known;
    SET_EACH (write, unordered) {
        s->work += 10;
        if ((set_any(location->before->to[write] & unordered) && !s->analysis->rules.is_naive) || is_exhausted(s))
            continue;
        s->moment[write] = s->moment[last] + 2;
        if (!set_has(s->g->updates, write) || link_source(s, write, last))
            order_writes(s, location, write, unordered & ~set_of(write));
        unlink_source(s, write, last, mark);
    }
    s->mo->to[last] = LIT_NOTHING;
}

/* The initial writes are the first events, so they number the locations. */
static void search_location(Search *s, Location location)
{
    if (!set_has(s->g->initial, location.initial)) {
        settle_values(s, location.alive, NULL);
        return;
    }
    location.accesses = s->g->loc->to[location.initial];
    s->moment[location.initial] = 0;
    order_writes(s, &location, location.initial, location.accesses & s->g->writes & ~set_of(location.initial));
}

static unsigned readings_for(const LitAnalysis *analysis)
{
    return (analysis->rules.model->readings[1] ? LIT_BY_MODEL : 1) | LIT_BY_INTERLEAVING | LIT_BY_SEQUENCE |
           (lit_test_has_barriers(analysis->test) ? LIT_BY_PHASES : 0) |
           (analysis->rules.marks_x86 ? LIT_BY_STORE_BUFFERS : 0);
}

static void search_graph(Search *s)
{
    const LitGraph *g = s->g;
    const LitModel *model = s->analysis->rules.model;
    s->work += lit_graph_work(g);
    /* The others would not get past a barrier that an unfinished thread has yet to reach. */
    if (g->is_unfinished && g->unmatched_barrier)
        return;

    lit_values_reset(&s->values, g);
    s->x.rf = s->rf = lit_rel_empty(g->arena);
    s->x.mo = s->mo = lit_rel_empty(g->arena);
    lit_prepare_races(&s->x, model);
    s->may_race = model->has_races && (g->stray_address || g->unmatched_barrier);
    SET_EACH (write, g->writes)
        s->may_race |= set_any(s->x.unsafe->to[write]);
    s->has_new_calls = FALSE;
    SET_EACH (e, g->all & ~g->initial)
        s->has_new_calls |= !lit_analysis_reaches(s->analysis, g->events[e].node);
    if (g->is_unfinished && !s->has_new_calls && !seeks_race(s) && !ends_in_a_new_way(s) && s->analysis->hang)
        return;
    search_location(s, (Location){.alive = s->readings, .after = g->sb, .before = lit_rel_inverse(g->sb)});
}

/* Returns FALSE if some choice of paths has more than LIT_MAX_EVENTS events. */
static gboolean search_paths(Search *s, const LitPaths *paths, int thread)
{
    if (thread == s->g->test->n_threads) {
        if (!lit_graph_build(s->g))
            return FALSE;
        search_graph(s);
        return TRUE;
    }
    g_assert(paths[thread].paths);
    for (guint i = 0; i < paths[thread].paths->len && !is_exhausted(s); i++) {
        s->work++;
        s->g->paths[thread] = paths[thread].paths->pdata[i];
        if (!search_paths(s, paths, thread + 1))
            return FALSE;
    }
    return TRUE;
}

static gboolean search_at_depths(Search *s, GHashTable *depths, GError **error)
{
    LitAnalysis *analysis = s->analysis;
    const LitTest *test = analysis->test;
    LitPaths paths[LIT_MAX_THREADS] = {0};
    gboolean has_paths = TRUE;
    for (int t = 0; has_paths && t < test->n_threads; t++) {
        has_paths = lit_paths_find(&paths[t], test, t, depths, error);
        note_first(&analysis->cut_loop, paths[t].cut_loop);
    }
    gboolean fits = has_paths && search_paths(s, paths, 0);
    for (int t = 0; t < test->n_threads; t++)
        lit_paths_clear(&paths[t]);

    LitPos pos = test->threads[0]->pos;
    if (has_paths && !fits)
        lit_fail_too_big(test, pos, "events", LIT_MAX_EVENTS, error);
    else if (fits && g_hash_table_size(analysis->index) > LIT_MAX_STATES)
        lit_fail_too_big(test, pos, "final states", LIT_MAX_STATES, error);
    else if (fits && is_exhausted(s))
        lit_fail_too_big(test, pos, "steps of search; use fewer accesses to each location", LIT_MAX_WORK, error);
    return fits && !is_exhausted(s);
}

/* Raises the depth of each longer loop, and returns the greatest. `*first` is the first of them in the test. */
static int deepen(GHashTable *depths, GHashTable *longer_loops, const LitNode **first)
{
    int deepest = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, longer_loops);
    *first = NULL;
    for (LitNode *loop; g_hash_table_iter_next(&iterator, (gpointer *)&loop, NULL);) {
        int depth = GPOINTER_TO_INT(g_hash_table_lookup(depths, loop));
        depth = depth < 4 ? depth + 1 : 2 * depth;
        g_hash_table_insert(depths, loop, GINT_TO_POINTER(depth));
        deepest = MAX(deepest, depth);
        *first = *first && (*first)->pos < loop->pos ? *first : loop;
    }
    g_hash_table_remove_all(longer_loops);
    return deepest;
}

/* Loops are followed further only while some execution goes further. Most waits and retries soon run out. */
static gboolean search_ever_deeper(Search *s, GError **error)
{
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    const LitNode *loop = NULL;
    for (int depth = 0; depth <= LIT_MAX_ROUNDS;) {
        gboolean is_required = depth <= LIT_MAX_WRITING_ROUNDS;
        if (!search_at_depths(s, depths, is_required ? error : NULL)) {
            if (is_required)
                return FALSE;
            break;
        }
        int deepest = deepen(depths, s->longer_loops, &loop);
        if (!loop)
            break;
        depth = MAX(depth, deepest);
    }
    note_first(&s->analysis->cut_loop, loop);
    return TRUE;
}

gboolean lit_search(LitAnalysis *analysis, LitWatcher *watcher, GError **error)
{
    g_autoptr(LitGraph) graph = lit_graph_new(analysis->test);
    g_autoptr(GArray) guesses = lit_guesses(analysis->test);
    g_autoptr(GHashTable) longer_loops = g_hash_table_new(NULL, NULL);
    Search s = {.analysis = analysis, .watcher = watcher, .g = graph, .guesses = guesses, .longer_loops = longer_loops};
    s.readings = readings_for(analysis);
    s.x = (LitExecution){.g = graph, .version = analysis->rules.version};
    gboolean is_whole = search_ever_deeper(&s, error);
    lit_values_clear(&s.values);
    return is_whole;
}
