/* Builds each execution one location at a time: the order of its writes, and the source of each read.
 * A choice is given up as soon as it breaks coherence with what is known to happen before what, contradicts a
 * branch, or leaves no reading that could accept the whole. */
#include "model/executions.h"

#include "model/inquiry.h"
#include "model/prediction/prediction.h"
#include "model/reduction.h"
#include "model/waits.h"

enum {
    CROWDED_LOCATION = 5, /* accesses; from here on, pruning by happens-before is worth its cost */
    LARGE_GRAPH = 256,    /* events; from here on, judging part of an execution seldom is */
};

typedef struct {
    LitInquiry q;
    Rel conflicts;  /* two accesses of threads to one location, at least one a write */
    Rel imposed;    /* see reduction.h */
    LitSet exposed; /* the accesses that might race; in a naive search, all */

    int *locations; /* their initial writes, in the order of the search */
    int n_locations, n_settled;
    LitRelation *rf, *mo;
    LitSet undecided; /* the writes that are not yet in mo, and the other reads that have no source yet */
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

/* Returns whether the branches can still go as the paths say. Undo it with unlink_source either way. */
static gboolean link_source(Builder *b, int read, int source)
{
    lit_relate(b->rf, source, read);
    lit_values_link(b->q.values, read, source);
    return b->q.analysis->rules.is_naive || lit_values_fit(b->q.values);
}

static void unlink_source(Builder *b, int read, int source, int mark)
{
    set_remove(lit_after(b->rf, source), read);
    lit_values_unlink(b->q.values, read, mark);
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
    gboolean is_update = set_has(b->q.g->updates, write);
    int mark = b->q.values->n_known;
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
    int first = b->q.g->events[one].written;
    int second = b->q.g->events[other].written;
    return b->q.values->is_known[first] && b->q.values->is_known[second] &&
           b->q.values->value[first] == b->q.values->value[second];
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
    int steps = 4 + b->q.g->arena->words;
    SET_EACH (other, lit_after(b->q.g->loc, read)) {
        steps++;
        if (!set_has(b->undecided, other) && lit_relates(progress->before, read, other))
            earliest = MAX(earliest, b->moment[other]);
        if (!set_has(b->undecided, other) && lit_relates(progress->after, read, other))
            latest = MIN(latest, b->moment[other]);
    }
    b->q.g->arena->work += 2 * (gint64)steps + set_size(location->writes);

    int mark = b->q.values->n_known;
    gboolean is_shadowed = write >= 0 && !set_has(b->exposed, read) && lit_update_shadows(b->q.g, read, write);
    set_remove(b->undecided, read);
    SET_EACH (source, location->writes) {
        b->moment[read] = b->moment[source] + 1;
        if (set_has(b->undecided, source) || b->moment[read] < earliest || b->moment[read] > latest ||
            lit_inquiry_is_over(&b->q))
            continue;
        b->q.g->arena->work += 8;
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
    LitArena *arena = b->q.g->arena;
    LitSet later = lit_after(b->mo, last);
    for (int w = 0; w < arena->words; w++)
        later.bits[w] = location->writes.bits[w] & b->undecided.bits[w];
    if (!set_any(later)) {
        b->q.last_write[b->q.g->events[last].cell] = last;
        choose_sources(b, location, last, -1);
    }
    SET_EACH (write, later) {
        arena->work += 2 + arena->words / 8;
        if (set_meets(lit_after(location->progress->before, write), later) || lit_inquiry_is_over(&b->q))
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
    return b->q.analysis->rules.model->has_races && (b->q.g->stray_address || b->q.g->unmatched_barrier);
}

/* `hb` lies within locations. */
static void adopt_order(const Builder *b, Progress *progress, Rel hb, Rel open)
{
    progress->after = lit_rel_or(hb, b->imposed);
    progress->before = lit_rel_inverse(progress->after);
    progress->open = lit_rel_field(open);
    progress->may_race = is_undefined(b) || lit_rel_any(lit_rel_and(open, b->q.x.unsafe));
}

/* Judges the locations that are done, if that may spare choices among these accesses. */
static void take_stock(Builder *b, Progress *progress, LitSet accesses)
{
    const LitGraph *g = b->q.g;
    gboolean is_crowded = set_size(accesses) > CROWDED_LOCATION;
    gboolean is_worth_it = g->n_events > LARGE_GRAPH
                               ? progress->has_new_atomics && !set_within(accesses, set_or(g->atomics, g->initial))
                               : progress->is_unjudged && (is_crowded || progress->done > b->n_settled + 1);
    if (!is_worth_it || b->q.analysis->rules.is_naive)
        return;
    LitRelation *agreed = lit_rel_copy(g->arena, lit_rel_between(set_minus(g->all, g->initial), g->loc, g->all));
    b->q.x.is_complete = progress->is_unjudged = progress->has_new_atomics = FALSE;
    b->q.x.has_all_atomics = !set_meets(b->undecided, g->atomics);
    progress->alive = lit_judge(&b->q, progress->alive, FALSE, agreed);
    if (progress->alive & LIT_BY_MODEL)
        adopt_order(b, progress, agreed, unordered_conflicts(b, agreed));
}

static gboolean may_order_others(const Builder *b, LitSet accesses)
{
    const LitGraph *g = b->q.g;
    return b->q.analysis->rules.model->readings[0]->interleaves || set_any(g->fences) ||
           !set_within(accesses, set_minus(set_or(g->atomics, g->initial), g->acquires));
}

static void search_location(Builder *b, Progress progress)
{
    const LitGraph *g = b->q.g;
    if (progress.done == b->n_locations) {
        lit_record_executions(&b->q, progress.alive, progress.may_race);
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

static gboolean steers(const LitGraph *g, int initial)
{
    SET_EACH (e, lit_after(g->loc, initial))
        if (set_has(g->reads, e) && g_array_index(g->terms, LitTerm, g->events[e].read).steers)
            return TRUE;
    return FALSE;
}

/* The settled locations, whose accesses are all in order, come first: they leave no choice, and carry values from one
 * thread to the branches of another. Then atomics do, since what they synchronise leaves the plain accesses few
 * choices, and of those what is used earlier. Last come the locations that can contradict no branch. */
static int rank_of(const LitGraph *g, int initial, LitSet open)
{
    LitSet accesses = lit_after(g->loc, initial);
    if (!set_meets(accesses, open))
        return -1;
    return set_meets(accesses, g->atomics) ? first_use(g, initial) : G_MAXINT - steers(g, initial);
}

static void list_locations(Builder *b, LitSet open)
{
    g_autofree int *ranks = g_new(int, b->q.g->first_event[0]);
    SET_EACH (initial, b->q.g->initial) {
        int rank = rank_of(b->q.g, initial, open);
        b->n_settled += rank < 0;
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
    Progress progress = {.alive = readings_for(b->q.analysis)};
    adopt_order(b, &progress, given, open);
    if (!lit_inquiry_is_over(&b->q))
        search_location(b, progress);
}

static void search_with_reductions(Builder *b, Rel given)
{
    const LitGraph *g = b->q.g;
    LitRelation *imposed = lit_rel_empty(g->arena);
    b->imposed = imposed;
    Rel open = unordered_conflicts(b, given);
    list_locations(b, lit_rel_field(open));
    Rel unsafe = lit_rel_and(open, b->q.x.unsafe);
    b->exposed = lit_rel_field(unsafe);
    gboolean may_race = is_undefined(b) || lit_rel_any(unsafe);
    if (may_race || g->unmatched_barrier || !lit_order_commuting_updates(g, open, imposed))
        lit_order_equal_threads(g, b->q.search->equals[g->is_unfinished], b->q.search->choice, imposed);

    /* Only to see that a wait can happen, or that its own round can race or be inexact, must it be tried early too. */
    if (g->is_unfinished) {
        b->q.seeks_race = set_meets(b->exposed, lit_waiting_rounds(g));
        if (lit_seeks_race(&b->q) || lit_seeks_inexact(&b->q) || has_new_path(g, TRUE))
            search_from_start(b, given, open);
        lit_order_waits_last(g, imposed);
    }
    b->q.seeks_race = may_race;
    b->q.seeks_hang = !b->q.analysis->hang && lit_loop_that_may_hang(g);
    search_from_start(b, given, open);
}

void lit_search_executions(LitSearch *search)
{
    const LitGraph *g = search->g;
    LitAnalysis *analysis = search->analysis;
    g_autofree int *locations = g_new(int, g->first_event[0]);
    g_autofree int *moment = g_new0(int, g->n_events);
    Builder b = {.q = {.search = search,
                       .analysis = analysis,
                       .g = g,
                       .values = &search->values,
                       .x = {.g = g, .version = analysis->rules.version},
                       .has_new_path = has_new_path(g, FALSE)},
                 .conflicts = conflict_relation(g),
                 .exposed = g->all,
                 .locations = locations,
                 .undecided = set_minus(g->all, g->initial),
                 .moment = moment};
    Rel given = lit_given_order(g, analysis->rules.model);
    search->mispredicted |= lit_mispredicted(g, given);
    lit_values_reset(b.q.values, g);
    for (guint t = 0; t < g->terms->len; t++) {
        const LitTerm *term = &g_array_index(g->terms, LitTerm, t);
        b.q.has_reals |= term->kind == LIT_TERM_REAL_OPERATOR;
        b.q.reals_steer |= term->kind == LIT_TERM_REAL_OPERATOR && term->steers;
    }
    b.q.x.rf = b.rf = lit_rel_empty(g->arena);
    b.q.x.mo = b.mo = lit_rel_empty(g->arena);
    lit_prepare_races(&b.q.x, analysis->rules.model);
    if (!analysis->rules.is_naive) {
        search_with_reductions(&b, given);
        return;
    }
    list_locations(&b, g->all);
    b.imposed = lit_rel_empty(g->arena);
    b.q.seeks_race = analysis->rules.model->has_races;
    b.q.seeks_hang = !analysis->hang && lit_loop_that_may_hang(g);
    search_from_start(&b, b.imposed, b.conflicts);
}
