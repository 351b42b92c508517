/* Builds each execution one location at a time: the order of its writes, and the source of each read.
 * A choice is given up as soon as it breaks coherence with what is known to happen before what, contradicts a
 * branch, or leaves no reading that could accept the whole. */
#include "model/executions.h"

#include "model/prediction.h"
#include "model/reduction.h"
#include "model/waits.h"

enum {
    CROWDED_LOCATION = 5, /* accesses; from here on, pruning by happens-before is worth its cost */
    LARGE_GRAPH = 256,    /* events; from here on, judging part of an execution seldom is */
    WORK_AFTER_RACE = LIT_MAX_WORK / 10,
};

/* In the order of their bits in LitState.readings, which follow those of the model. */
static gboolean (*const reference_models[])(LitExecution *x) = {lit_is_interleaving, lit_is_sequential,
                                                                lit_is_sequential_in_phases, lit_is_store_buffered};

typedef struct {
    LitSearch *search;
    LitAnalysis *analysis;
    const LitGraph *g;
    LitValues *values;
    LitExecution x;
    unsigned readings; /* all that are asked, as in LitState */
    Rel conflicts;     /* two accesses of threads to one location, at least one a write */
    Rel imposed;       /* see reduction.h */
    LitSet exposed;    /* the accesses that might race; in a naive search, all */
    gboolean has_reals, reals_steer;

    /* An unfinished graph gives no state, so its search ends once these are settled. */
    gboolean has_new_path; /* one that no consistent execution has taken yet */
    gboolean seeks_hang, seeks_race;

    int *locations; /* their initial writes, in the order of the search */
    int n_locations;
    LitRelation *rf, *mo;
    LitSet undecided; /* the writes that are not yet in mo, and the other reads that have no source yet */
    int last_write[LIT_MAX_CELLS];
    int *moment; /* an event's place in its location's history: twice its rank in mo, or one more than its source's */
} Builder;

/* What follows from the locations that are done. */
typedef struct {
    int done;
    unsigned alive;    /* the readings that still accept them */
    Rel after, before; /* the happens-before that those agree on, within each location, and what is imposed */
    LitSet open;       /* the accesses in a conflict that this leaves unordered */
    gboolean may_race;
    gboolean is_unjudged, has_new_atomics; /* since the last judgement */
} Progress;

typedef struct {
    const Progress *progress;
    LitSet writes, reads; /* an update is only among the first */
} Location;

static void search_location(Builder *b, Progress progress);

gboolean lit_search_is_exhausted(const LitSearch *search)
{
    const LitArena *arena = search->g->arena;
    return arena->work + search->values.work > arena->budget ||
           g_hash_table_size(search->analysis->index) > LIT_MAX_STATES;
}

static gboolean seeks_race(const Builder *b)
{
    return b->seeks_race && b->analysis->race.kind == LIT_NO_RACE;
}

static gboolean seeks_inexact(const Builder *b)
{
    return b->reals_steer && !b->analysis->inexact_branch;
}

static gboolean is_over(const Builder *b)
{
    return lit_search_is_exhausted(b->search) ||
           (b->g->is_unfinished && !b->has_new_path && !b->seeks_hang && !seeks_race(b) && !seeks_inexact(b));
}

void lit_search_ends_soon(LitSearch *search)
{
    LitArena *arena = search->g->arena;
    arena->budget = MIN(arena->budget, arena->work + search->values.work + WORK_AFTER_RACE);
}

static void note_race(Builder *b, LitRace race)
{
    b->analysis->race = race;
    if (!b->analysis->rules.is_naive)
        lit_search_ends_soon(b->search);
}

static Rel happens_before(const Builder *b, const LitReading *reading)
{
    return reading->interleaves ? lit_rel_transitive(lit_rel_or(lit_rel_or(b->g->sb, b->g->bar), b->x.eco)) : b->x.hb;
}

/* Returns those of `readings` that accept the execution as far as it is built. Narrows `agreed`, unless that is
 * NULL, to the happens-before of each. */
static unsigned judge(Builder *b, unsigned readings, gboolean looks_for_race, LitRelation *agreed)
{
    LitArena *arena = b->g->arena;
    gsize start = arena->used;
    lit_derive_communication(&b->x);
    gsize mark = arena->used;
    unsigned accepting = 0;
    for (int r = 0; readings >> r && !lit_search_is_exhausted(b->search); r++, arena->used = mark) {
        if (!(readings >> r & 1))
            continue;
        const LitReading *reading = r < LIT_MAX_READINGS ? b->analysis->rules.model->readings[r] : NULL;
        LitRace race = {.kind = LIT_NO_RACE};
        gboolean accepts = r >= LIT_MAX_READINGS             ? reference_models[r - LIT_MAX_READINGS](&b->x)
                           : looks_for_race && seeks_race(b) ? lit_obeys_with_race(&b->x, reading, &race)
                                                             : lit_obeys(&b->x, reading);
        if (accepts && agreed && reading)
            lit_rel_narrow(agreed, happens_before(b, reading));
        if (lit_search_is_exhausted(b->search))
            continue;
        accepting |= accepts ? 1U << r : 0;
        if (race.kind != LIT_NO_RACE)
            note_race(b, race);
    }
    arena->used = start;
    return lit_search_is_exhausted(b->search) ? 0 : accepting;
}

/* Whether each thread that waits has read the values that memory will keep. */
static gboolean waits_for_ever(const Builder *b)
{
    const LitGraph *g = b->g;
    gsize mark = g->arena->used;
    gboolean is_for_ever = TRUE;
    SET_EACH (e, lit_waiting_rounds(g)) {
        LitValue last = b->values->value[g->events[b->last_write[g->events[e].cell]].written];
        is_for_ever &= b->values->value[g->events[e].read] ==
                       lit_convert(last, g_array_index(g->terms, LitTerm, g->events[e].read).type);
    }
    g->arena->used = mark;
    return is_for_ever;
}

/* The loop of the first thread that waits, if none is still at work. */
static const LitNode *loop_that_may_hang(const LitGraph *g)
{
    const LitNode *loop = NULL;
    for (int t = g->test->n_threads - 1; t >= 0; t--) {
        if (g->paths[t]->ending == LIT_PATH_GOES_ON || g->paths[t]->ending == LIT_PATH_IS_CUT)
            return NULL;
        loop = g->paths[t]->ending == LIT_PATH_WAITS ? g->paths[t]->last_loop : loop;
    }
    return loop;
}

static void take_path(LitSearch *search, LitPath *path)
{
    if (path->is_taken)
        return;
    path->is_taken = TRUE;
    for (guint e = 0; e < path->events->len; e++)
        g_hash_table_add(search->analysis->reached_calls, (gpointer)g_array_index(path->events, LitEvent, e).node);
    if (path->ending == LIT_PATH_WAITS)
        g_hash_table_add(search->analysis->waiting_loops, (gpointer)path->last_loop);
    if (path->ending == LIT_PATH_IS_CUT)
        note_first(&search->analysis->cut_loop, path->last_loop);
    if (path->ending == LIT_PATH_GOES_ON)
        g_hash_table_insert(search->longer_loops, (gpointer)path->last_loop, GINT_TO_POINTER(path->is_count_constant));
}

/* What one thread can do, its equals can. */
static void take_paths(Builder *b)
{
    LitSearch *search = b->search;
    for (int t = 0; t < b->g->test->n_threads && b->has_new_path; t++)
        for (LitThreads left = search->equals[b->g->is_unfinished][t]; left; left &= left - 1)
            take_path(search, search->paths.of_thread[lit_first_thread(left)]->pdata[search->choice[t]]);
    b->has_new_path = FALSE;
}

static gboolean is_newly_inexact(const Builder *b, LitInexact *inexact)
{
    if (!b->has_reals || b->analysis->inexact_branch)
        return FALSE;
    b->g->arena->work += 20 * (gint64)b->g->terms->len;
    if (!lit_values_inexact(b->values, b->last_write, inexact))
        return FALSE;
    gboolean is_new = inexact->branch != NULL;
    for (int o = 0; o < b->g->test->n_observed; o++)
        is_new |= inexact->observed[o] && !b->analysis->is_inexact[o];
    return is_new;
}

static void note_inexact(LitAnalysis *analysis, const LitInexact *inexact)
{
    analysis->inexact_branch = inexact->branch != NULL;
    note_first(&analysis->inexact, inexact->branch);
    for (int o = 0; o < analysis->test->n_observed; o++) {
        analysis->is_inexact[o] |= inexact->observed[o] != NULL;
        note_first(&analysis->inexact, inexact->observed[o]);
    }
}

/* A watcher's own work does not count against the budget. */
static void show_watcher(Builder *b, const LitValue *state)
{
    LitArena *arena = b->g->arena;
    LitArena before = *arena;
    arena->budget = G_MAXINT64;
    gboolean ends = b->search->watcher->see(b->search->watcher, b->analysis, &b->x, b->values, state);
    arena->used = before.used;
    arena->work = before.work;
    arena->budget = ends ? 0 : before.budget;
}

static void record_execution(Builder *b, const Progress *progress, const LitNode *guessed)
{
    LitAnalysis *analysis = b->analysis;
    LitValue values[LIT_MAX_OBSERVED];
    gboolean is_known[LIT_MAX_OBSERVED];
    lit_values_final_state(b->values, b->last_write, values, is_known);
    LitState *state = lit_state_find(analysis, values);
    const LitNode *stray = analysis->rules.model->has_races || analysis->stray_address ? NULL : b->g->stray_address;
    LitInexact inexact;
    gboolean is_inexact = is_newly_inexact(b, &inexact);
    gboolean hangs = b->seeks_hang && waits_for_ever(b);
    b->g->arena->work += 32 + 4 * b->g->test->n_observed;

    /* Most executions repeat a known state, and need no judging unless they could tell something else. */
    unsigned wanted = b->g->is_unfinished ? 0 : ~(state ? state->readings : 0);
    if (hangs || b->has_new_path || (progress->may_race && seeks_race(b)) || stray || is_inexact ||
        (guessed && !analysis->thin_air) || analysis->rules.is_naive)
        wanted |= LIT_BY_MODEL;
    b->x.is_complete = TRUE;
    wanted &= progress->alive;
    unsigned accepting = wanted ? judge(b, wanted, progress->may_race, NULL) : 0;
    if (accepting & LIT_BY_MODEL) {
        take_paths(b);
        b->seeks_hang &= !hangs;
        note_first(&analysis->hang, hangs ? loop_that_may_hang(b->g) : NULL);
        note_first(&analysis->thin_air, guessed);
        note_first(&analysis->stray_address, stray);
        if (is_inexact)
            note_inexact(analysis, &inexact);
    }
    if (accepting && !b->g->is_unfinished)
        (state ? state : lit_state_add(analysis, values))->readings |= accepting;
    if (b->search->watcher)
        show_watcher(b, values);
}

/* Every read has its source. A value that is still unknown is left open, or depends on itself and is guessed. */
static void settle_values(Builder *b, const Progress *progress, const LitNode *guessed)
{
    LitValues *values = b->values;
    int mark = values->n_known;
    if (!lit_values_fit(values))
        return;
    if (mark == (int)b->g->terms->len) {
        if (!guessed || lit_values_agree(values))
            record_execution(b, progress, guessed);
        return;
    }
    b->g->arena->work += b->g->terms->len;
    LitRealResult results;
    int open = lit_values_open_term(values, &results);
    for (int r = 0; r < results.count && !is_over(b); r++) {
        lit_values_guess(values, open, results.values[r]);
        settle_values(b, progress, guessed);
        lit_values_undo(values, mark);
    }
    if (open != LIT_NO_TERM)
        return;

    GArray *guesses = b->search->guesses = b->search->guesses ? b->search->guesses : lit_guesses(b->g->test);
    SET_EACH (read, b->g->reads) {
        const LitEvent *event = &b->g->events[read];
        for (guint i = 0; i < guesses->len && !values->is_known[event->read] && !is_over(b); i++) {
            b->g->arena->work += 4;
            lit_values_guess(values, event->read,
                             lit_convert(g_array_index(guesses, LitValue, i), event->node->address->type));
            settle_values(b, progress, event->node);
            lit_values_undo(values, mark);
        }
    }
}

/* Returns whether the branches can still go as the paths say. Undo it with unlink_source either way. */
static gboolean link_source(Builder *b, int read, int source)
{
    lit_relate(b->rf, source, read);
    lit_values_link(b->values, read, source);
    return b->analysis->rules.is_naive || lit_values_fit(b->values);
}

static void unlink_source(Builder *b, int read, int source, int mark)
{
    set_remove(lit_after(b->rf, source), read);
    lit_values_unlink(b->values, read, mark);
}

/* The first of `events` that is undecided, and before `later` unless that is negative; -1 if there is none. */
static int first_undecided(const Builder *b, const Location *location, LitSet events, int later)
{
    for (int w = 0; w < events.arena->words; w++) {
        guint64 bits = events.bits[w] & b->undecided.bits[w];
        bits &= later < 0 ? bits : lit_after(location->progress->before, later).bits[w];
        if (bits)
            return 64 * w + __builtin_ctzll(bits);
    }
    return -1;
}

static void order_writes(Builder *b, const Location *location, int last);

/* A read-modify-write reads the write just before it: that is all there is to its atomicity. */
static void place_write(Builder *b, const Location *location, int last, int write)
{
    gboolean is_update = set_has(b->g->updates, write);
    int mark = b->values->n_known;
    b->moment[write] = b->moment[last] + 2;
    set_remove(b->undecided, write);
    if (!is_update || link_source(b, write, last))
        order_writes(b, location, write);
    if (is_update)
        unlink_source(b, write, last, mark);
    set_add(b->undecided, write);
}

static gboolean write_alike(const Builder *b, int one, int other)
{
    int first = b->g->events[one].written;
    int second = b->g->events[other].written;
    return b->values->is_known[first] && b->values->is_known[second] &&
           b->values->value[first] == b->values->value[second];
}

/* Gives their sources to the reads that come before `write`, and then places that after `last`. If it is -1, `last`
 * is the last write of all. */
static void choose_sources(Builder *b, const Location *location, int last, int write)
{
    const Progress *progress = location->progress;
    int read = first_undecided(b, location, location->reads, write);
    if (read < 0 && write >= 0)
        place_write(b, location, last, write);
    else if (read < 0)
        search_location(b, *progress);
    if (read < 0 || first_undecided(b, location, location->writes, read) >= 0)
        return;

    int earliest = 0;
    int latest = G_MAXINT;
    int steps = 4 + b->g->arena->words;
    SET_EACH (other, lit_after(b->g->loc, read)) {
        steps++;
        if (!set_has(b->undecided, other) && lit_relates(progress->before, read, other))
            earliest = MAX(earliest, b->moment[other]);
        if (!set_has(b->undecided, other) && lit_relates(progress->after, read, other))
            latest = MIN(latest, b->moment[other]);
    }
    b->g->arena->work += 2 * (gint64)steps + set_size(location->writes);

    int mark = b->values->n_known;
    gboolean is_shadowed = write >= 0 && !set_has(b->exposed, read) && lit_update_shadows(b->g, read, write);
    set_remove(b->undecided, read);
    SET_EACH (source, location->writes) {
        b->moment[read] = b->moment[source] + 1;
        if (set_has(b->undecided, source) || b->moment[read] < earliest || b->moment[read] > latest || is_over(b))
            continue;
        b->g->arena->work += 8;
        if (is_shadowed && source != last && write_alike(b, source, last))
            continue;
        if (link_source(b, read, source))
            choose_sources(b, location, last, write);
        unlink_source(b, read, source, mark);
    }
    set_add(b->undecided, read);
}

static void order_writes(Builder *b, const Location *location, int last)
{
    LitArena *arena = b->g->arena;
    LitSet later = lit_after(b->mo, last);
    for (int w = 0; w < arena->words; w++)
        later.bits[w] = location->writes.bits[w] & b->undecided.bits[w];
    if (!set_any(later)) {
        b->last_write[b->g->events[last].cell] = last;
        choose_sources(b, location, last, -1);
    }
    SET_EACH (write, later) {
        arena->work += 2 + arena->words / 8;
        if (set_meets(lit_after(location->progress->before, write), later) || is_over(b))
            continue;
        arena->work += 10;
        choose_sources(b, location, last, write);
    }
    set_remove_all(later, later);
}

static Rel unordered_conflicts(const Builder *b, Rel hb)
{
    return lit_rel_minus(b->conflicts, lit_rel_or(hb, lit_rel_inverse(hb)));
}

static gboolean is_undefined(const Builder *b)
{
    return b->analysis->rules.model->has_races && (b->g->stray_address || b->g->unmatched_barrier);
}

/* `hb` lies within locations. */
static void adopt_order(const Builder *b, Progress *progress, Rel hb, Rel open)
{
    progress->after = lit_rel_or(hb, b->imposed);
    progress->before = lit_rel_inverse(progress->after);
    progress->open = lit_rel_field(open);
    progress->may_race = is_undefined(b) || lit_rel_any(lit_rel_and(open, b->x.unsafe));
}

/* Judges the locations that are done, if that may spare choices among these accesses. */
static void take_stock(Builder *b, Progress *progress, LitSet accesses)
{
    const LitGraph *g = b->g;
    gboolean is_crowded = set_size(accesses) > CROWDED_LOCATION;
    gboolean is_worth_it = g->n_events > LARGE_GRAPH
                               ? progress->has_new_atomics && !set_within(accesses, set_or(g->atomics, g->initial))
                               : progress->is_unjudged && (is_crowded || progress->done > 1);
    if (!is_worth_it || b->analysis->rules.is_naive)
        return;
    LitRelation *agreed = lit_rel_copy(g->arena, lit_rel_between(set_minus(g->all, g->initial), g->loc, g->all));
    b->x.is_complete = progress->is_unjudged = progress->has_new_atomics = FALSE;
    progress->alive = judge(b, progress->alive, FALSE, agreed);
    if (progress->alive & LIT_BY_MODEL)
        adopt_order(b, progress, agreed, unordered_conflicts(b, agreed));
}

static gboolean may_order_others(const Builder *b, LitSet accesses)
{
    const LitGraph *g = b->g;
    return b->analysis->rules.model->readings[0]->interleaves || set_any(g->fences) ||
           !set_within(accesses, set_minus(set_or(g->atomics, g->initial), g->acquires));
}

static void search_location(Builder *b, Progress progress)
{
    const LitGraph *g = b->g;
    if (progress.done == b->n_locations) {
        settle_values(b, &progress, NULL);
        return;
    }
    gsize mark = g->arena->used;
    int initial = b->locations[progress.done];
    LitSet accesses = lit_after(g->loc, initial);
    if (set_meets(accesses, progress.open))
        take_stock(b, &progress, accesses);
    if (set_meets(accesses, progress.open) && may_order_others(b, accesses)) {
        progress.is_unjudged = TRUE;
        progress.has_new_atomics |= set_meets(accesses, g->atomics);
    }
    progress.done++;
    g->arena->work += 12 + 2 * g->arena->words;
    Location location = {
        .progress = &progress, .writes = set_and(accesses, g->writes), .reads = set_minus(accesses, g->writes)};
    if (progress.alive)
        order_writes(b, &location, initial);
    g->arena->used = mark;
}

/* How early in its thread the first access to a location comes. */
static int first_use(const LitGraph *g, int initial)
{
    int first = LIT_MAX_EVENTS;
    SET_EACH (e, lit_after(g->loc, initial))
        first = e == initial ? first : MIN(first, e - g->first_event[g->events[e].thread]);
    return first;
}

/* Atomics come first, since what they synchronise leaves the plain accesses few choices. Then what is used earlier
 * does, since its values may decide the branches on the rest. */
static void list_locations(Builder *b)
{
    g_autofree int *ranks = g_new(int, b->g->first_event[0]);
    SET_EACH (initial, b->g->initial) {
        int rank = set_meets(lit_after(b->g->loc, initial), b->g->atomics) ? first_use(b->g, initial) : G_MAXINT;
        int place = b->n_locations++;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            b->locations[place] = b->locations[place - 1];
        }
        ranks[place] = rank;
        b->locations[place] = initial;
    }
}

static unsigned readings_for(const LitAnalysis *analysis)
{
    return (analysis->rules.model->readings[1] ? LIT_BY_MODEL : 1) | LIT_BY_INTERLEAVING | LIT_BY_SEQUENCE |
           (analysis->has_barriers ? LIT_BY_PHASES : 0) | (analysis->rules.marks_x86 ? LIT_BY_STORE_BUFFERS : 0);
}

static Rel conflict_relation(const LitGraph *g)
{
    LitSet in_threads = set_minus(g->all, g->initial);
    LitSet only_reads = set_minus(g->reads, g->writes);
    return lit_rel_minus(lit_rel_without_loops(lit_rel_between(in_threads, g->loc, in_threads)),
                         lit_rel_product(only_reads, only_reads));
}

static gboolean has_new_path(const LitGraph *g, gboolean only_waiting)
{
    for (int t = 0; t < g->test->n_threads; t++)
        if (!g->paths[t]->is_taken && (!only_waiting || g->paths[t]->ending == LIT_PATH_WAITS))
            return TRUE;
    return FALSE;
}

static void search_from_start(Builder *b, Rel given, Rel open)
{
    Progress progress = {.alive = readings_for(b->analysis)};
    adopt_order(b, &progress, given, open);
    if (!is_over(b))
        search_location(b, progress);
}

static void search_with_reductions(Builder *b, Rel given)
{
    const LitGraph *g = b->g;
    LitRelation *imposed = lit_rel_empty(g->arena);
    b->imposed = imposed;
    Rel open = unordered_conflicts(b, given);
    Rel unsafe = lit_rel_and(open, b->x.unsafe);
    b->exposed = lit_rel_field(unsafe);
    gboolean may_race = is_undefined(b) || lit_rel_any(unsafe);
    if (may_race || g->unmatched_barrier || !lit_order_commuting_updates(g, open, imposed))
        lit_order_equal_threads(g, b->search->equals[g->is_unfinished], b->search->choice, imposed);

    /* Only to see that a wait can happen, or that its own round can race or be inexact, must it be tried early too. */
    if (g->is_unfinished) {
        b->seeks_race = set_meets(b->exposed, lit_waiting_rounds(g));
        if (seeks_race(b) || seeks_inexact(b) || has_new_path(g, TRUE))
            search_from_start(b, given, open);
        lit_order_waits_last(g, imposed);
    }
    b->seeks_race = may_race;
    b->seeks_hang = !b->analysis->hang && loop_that_may_hang(g);
    search_from_start(b, given, open);
}

void lit_search_executions(LitSearch *search)
{
    const LitGraph *g = search->g;
    LitAnalysis *analysis = search->analysis;
    g_autofree int *locations = g_new(int, g->first_event[0]);
    g_autofree int *moment = g_new0(int, g->n_events);
    Builder b = {.search = search,
                 .analysis = analysis,
                 .g = g,
                 .values = &search->values,
                 .x = {.g = g, .version = analysis->rules.version},
                 .conflicts = conflict_relation(g),
                 .exposed = g->all,
                 .has_new_path = has_new_path(g, FALSE),
                 .locations = locations,
                 .undecided = set_minus(g->all, g->initial),
                 .moment = moment};
    Rel given = lit_given_order(g, analysis->rules.model);
    search->mispredicted |= lit_mispredicted(g, given);
    lit_values_reset(b.values, g);
    for (guint t = 0; t < g->terms->len; t++) {
        const LitTerm *term = &g_array_index(g->terms, LitTerm, t);
        b.has_reals |= term->kind == LIT_TERM_REAL_OPERATOR;
        b.reals_steer |= term->kind == LIT_TERM_REAL_OPERATOR && term->steers;
    }
    b.x.rf = b.rf = lit_rel_empty(g->arena);
    b.x.mo = b.mo = lit_rel_empty(g->arena);
    lit_prepare_races(&b.x, analysis->rules.model);
    list_locations(&b);
    if (!analysis->rules.is_naive) {
        search_with_reductions(&b, given);
        return;
    }
    b.imposed = lit_rel_empty(g->arena);
    b.seeks_race = analysis->rules.model->has_races;
    b.seeks_hang = !analysis->hang && loop_that_may_hang(g);
    search_from_start(&b, b.imposed, b.conflicts);
}
