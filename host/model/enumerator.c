/* Builds each execution one location at a time: first the order of its writes, then the source of each read.
 * A choice is given up as soon as it breaks coherence with what is known to happen before what, contradicts a
 * branch, or leaves no reading that could accept the whole. */
#include "model/enumerator.h"

enum {
    CROWDED_LOCATION = 5, /* accesses; from here on, pruning by happens-before is worth its cost */
};

/* In the order of their bits in LitState.readings, which follow those of the model. */
static gboolean (*const yardsticks[])(LitExecution *x) = {lit_is_interleaving, lit_is_sequential, lit_is_in_turns,
                                                          lit_is_store_buffered};

struct LitEnumerator {
    LitAnalysis *analysis;
    LitWatcher *watcher;
    unsigned readings; /* all that are asked, as in LitState */
    LitGraph *g;
    LitExecution x;
    LitValues values;
    GArray *guesses;          /* the values tried for a read that depends on itself */
    GHashTable *longer_loops; /* the set of those that an execution follows beyond their depth */
    gboolean may_race;
    gint64 work;

    LitRelation *rf, *mo;
    int last_write[LIT_MAX_CELLS];
    /* An event's place in its location's history: twice its rank in mo, or one more than its source's. */
    int moment[LIT_MAX_EVENTS];
};

/* The accesses of the location in hand, and the readings that still accept the earlier locations. */
typedef struct {
    int initial;
    LitSet accesses;
    unsigned alive;
    Rel after, before; /* program order, and the happens-before that those readings agree on so far */
} Location;

static void search_location(LitEnumerator *s, Location location);

static gboolean is_exhausted(const LitEnumerator *s)
{
    return s->work + s->x.work + s->values.work / 2 > LIT_MAX_WORK ||
           g_hash_table_size(s->analysis->index) > LIT_MAX_STATES;
}

static gboolean seeks_race(const LitEnumerator *s)
{
    return s->may_race && s->analysis->race.kind == LIT_NO_RACE;
}

/* Returns those of `readings` that accept the execution as far as it is built. Narrows `agreed`, unless that is
 * NULL, to the happens-before of each. */
static unsigned judge(LitEnumerator *s, unsigned readings, gboolean is_complete, LitRelation *agreed)
{
    guint mark = s->g->arena->used;
    s->x.is_complete = is_complete;
    lit_derive_communication(&s->x);
    unsigned accepting = 0;
    for (int r = 0; readings >> r; r++) {
        if (!(readings >> r & 1))
            continue;
        gboolean is_of_model = r < LIT_MAX_READINGS;
        gboolean accepts = is_of_model ? lit_obeys(&s->x, s->analysis->rules.model->books[r])
                                       : yardsticks[r - LIT_MAX_READINGS](&s->x);
        if (accepts && !is_exhausted(s)) {
            accepting |= 1U << r;
            if (is_complete && is_of_model && seeks_race(s))
                s->analysis->race = lit_find_race(&s->x);
            for (int e = 0; agreed && is_of_model && e < s->g->n_events; e++)
                agreed->to[e] &= s->x.hb->to[e];
        }
    }
    s->work += (gint64)(s->g->arena->used - mark) * (s->g->n_events + s->g->n_events * s->g->n_events / 24);
    s->g->arena->used = mark;
    return accepting;
}

/* The set in which to note that an execution can take this path, or NULL. */
static GHashTable *notes_for(const LitEnumerator *s, const LitPath *path)
{
    return path->ending == LIT_PATH_WAITS     ? s->analysis->waiting_loops
           : path->ending == LIT_PATH_GOES_ON ? s->longer_loops
                                              : NULL;
}

static gboolean ends_in_a_new_way(const LitEnumerator *s)
{
    for (int t = 0; s->g->is_unfinished && t < s->g->test->n_threads; t++) {
        GHashTable *notes = notes_for(s, s->g->paths[t]);
        if (notes && !g_hash_table_contains(notes, s->g->paths[t]->last_loop))
            return TRUE;
    }
    return FALSE;
}

static void note_first(const LitNode **slot, const LitNode *node)
{
    *slot = *slot ? *slot : node;
}

static void record_execution(LitEnumerator *s, unsigned alive, const LitNode *guessed)
{
    LitAnalysis *analysis = s->analysis;
    LitValue values[LIT_MAX_OBSERVED];
    lit_values_final_state(&s->values, s->last_write, values);
    LitState *state = lit_state_find(analysis, values);
    const LitNode *stray = analysis->rules.model->has_races ? NULL : s->g->stray_address;
    const LitNode *inexact = analysis->inexact ? NULL : lit_values_inexact(&s->values);
    s->work += 32 + 2 * s->g->test->n_observed;

    /* Most executions repeat a known state, and need no judging unless they could tell something else. */
    unsigned wanted = s->g->is_unfinished ? 0 : ~(state ? state->readings : 0);
    if (seeks_race(s) || ends_in_a_new_way(s) || stray || inexact || (guessed && !analysis->thin_air) ||
        analysis->rules.is_naive)
        wanted |= LIT_BY_MODEL;
    unsigned accepting = alive & wanted ? judge(s, alive & wanted, TRUE, NULL) : 0;
    if (accepting & LIT_BY_MODEL) {
        for (int t = 0; t < s->g->test->n_threads; t++)
            if (notes_for(s, s->g->paths[t]))
                g_hash_table_add(notes_for(s, s->g->paths[t]), (gpointer)s->g->paths[t]->last_loop);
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
static void settle_values(LitEnumerator *s, unsigned alive, const LitNode *guessed)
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
static gboolean link_source(LitEnumerator *s, int read, int source)
{
    s->rf->to[source] |= set_of(read);
    s->values.source[read] = source;
    return s->analysis->rules.is_naive || s->g->guards->len == 0 || lit_values_propagate(&s->values);
}

static void unlink_source(LitEnumerator *s, int read, int source, int mark)
{
    s->rf->to[source] &= ~set_of(read);
    s->values.source[read] = -1;
    lit_values_undo(&s->values, mark);
}

static void finish_location(LitEnumerator *s, const Location *location)
{
    const LitGraph *g = s->g;
    guint mark = g->arena->used;
    Location next = *location;
    next.initial++;
    if (set_has(g->initial, next.initial) && !s->analysis->rules.is_naive) {
        gboolean is_crowded =
            s->analysis->rules.model->has_races && set_size(g->loc->to[next.initial]) > CROWDED_LOCATION;
        LitRelation *agreed = is_crowded ? rel_product(g->arena, g->all, g->all) : NULL;
        /* One location alone is coherent by construction, and the last is judged in full. */
        if (location->initial > 0 || agreed)
            next.alive = judge(s, next.alive, FALSE, agreed);
        if (agreed && next.alive & LIT_BY_MODEL) {
            next.after = rel_or(g->sb, agreed);
            next.before = rel_inverse(next.after);
        }
    }
    if (next.alive)
        search_location(s, next);
    g->arena->used = mark;
}

static void choose_sources(LitEnumerator *s, const Location *location, LitSet unsourced)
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
static void order_writes(LitEnumerator *s, const Location *location, int last, LitSet unordered)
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
static void search_location(LitEnumerator *s, Location location)
{
    if (!set_has(s->g->initial, location.initial)) {
        settle_values(s, location.alive, NULL);
        return;
    }
    location.accesses = s->g->loc->to[location.initial];
    s->moment[location.initial] = 0;
    order_writes(s, &location, location.initial, location.accesses & s->g->writes & ~set_of(location.initial));
}

static void search_graph(LitEnumerator *s)
{
    const LitGraph *g = s->g;
    const LitModel *model = s->analysis->rules.model;
    s->work += lit_graph_work(g);
    /* The others would not get past a barrier that an unfinished thread has yet to reach. */
    if (g->is_unfinished && g->unmatched_barrier)
        return;

    lit_values_reset(&s->values, g);
    s->x.rf = s->rf = rel_empty(g->arena);
    s->x.mo = s->mo = rel_empty(g->arena);
    lit_prepare_races(&s->x, model);
    s->may_race = model->has_races && (g->stray_address || g->unmatched_barrier);
    SET_EACH (write, g->writes)
        s->may_race |= set_any(s->x.unsafe->to[write]);
    if (g->is_unfinished && !seeks_race(s) && !ends_in_a_new_way(s))
        return;
    search_location(s, (Location){.alive = s->readings, .after = g->sb, .before = rel_inverse(g->sb)});
}

static gboolean search_paths(LitEnumerator *s, const LitPaths *paths, int thread)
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

static unsigned readings_for(const LitAnalysis *analysis)
{
    return (analysis->rules.model->books[1] ? LIT_BY_MODEL : 1) | LIT_BY_INTERLEAVING | LIT_BY_SEQUENCE |
           (lit_test_has_barriers(analysis->test) ? LIT_BY_TURNS : 0) |
           (analysis->rules.marks_x86 ? LIT_BY_STORE_BUFFERS : 0);
}

LitEnumerator *lit_enumerator_new(LitAnalysis *analysis, LitWatcher *watcher, GHashTable *longer_loops)
{
    LitEnumerator *s = g_new0(LitEnumerator, 1);
    s->analysis = analysis;
    s->watcher = watcher;
    s->readings = readings_for(analysis);
    s->x.g = s->g = lit_graph_new(analysis->test);
    s->x.version = analysis->rules.version;
    s->guesses = lit_guesses(analysis->test);
    s->longer_loops = longer_loops;
    return s;
}

void lit_enumerator_free(LitEnumerator *s)
{
    lit_values_clear(&s->values);
    g_array_unref(s->guesses);
    lit_graph_free(s->g);
    g_free(s);
}

gboolean lit_enumerate(LitEnumerator *s, const LitPaths *paths)
{
    return search_paths(s, paths, 0);
}

gboolean lit_enumerator_is_exhausted(const LitEnumerator *s)
{
    return is_exhausted(s);
}
