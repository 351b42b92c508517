#include "model/inquiry.h"

#include "model/reduction.h"
#include "model/waits.h"

enum { WORK_AFTER_RACE = LIT_MAX_WORK / 10 };

/* In the order of their bits in LitState.readings, which follow those of the model. */
static gboolean (*const reference_models[])(LitExecution *x) = {lit_is_interleaving, lit_is_sequential,
                                                                lit_is_sequential_in_phases, lit_is_store_buffered};

void lit_search_ends_soon(LitSearch *search)
{
    LitArena *arena = search->g->arena;
    gint64 more = search->analysis->test->source->author ? 0 : WORK_AFTER_RACE; /* a kernel lists no states */
    arena->budget = MIN(arena->budget, arena->work + search->values.work + more);
}

static void note_race(LitInquiry *q, LitRace race)
{
    q->analysis->race = race;
    if (!q->analysis->rules.is_naive)
        lit_search_ends_soon(q->search);
}

static Rel happens_before(const LitInquiry *q, const LitReading *reading)
{
    return reading->interleaves ? lit_rel_transitive(lit_rel_or(lit_rel_or(q->g->sb, q->g->bar), q->x.eco)) : q->x.hb;
}

unsigned lit_judge(LitInquiry *q, unsigned readings, gboolean looks_for_race, LitRelation *agreed)
{
    LitArena *arena = q->g->arena;
    gsize start = arena->used;
    lit_derive_communication(&q->x);
    gsize mark = arena->used;
    unsigned accepting = 0;
    for (int r = 0; readings >> r && !lit_search_is_exhausted(q->search); r++, arena->used = mark) {
        if (!(readings >> r & 1))
            continue;
        const LitReading *reading = r < LIT_MAX_READINGS ? q->analysis->rules.model->readings[r] : NULL;
        LitRace race = {.kind = LIT_NO_RACE};
        gboolean accepts = r >= LIT_MAX_READINGS                 ? reference_models[r - LIT_MAX_READINGS](&q->x)
                           : looks_for_race && lit_seeks_race(q) ? lit_obeys_with_race(&q->x, reading, &race)
                                                                 : lit_obeys(&q->x, reading);
        if (accepts && agreed && reading)
            lit_rel_narrow(agreed, happens_before(q, reading));
        if (lit_search_is_exhausted(q->search))
            continue;
        accepting |= accepts ? 1U << r : 0;
        if (race.kind != LIT_NO_RACE)
            note_race(q, race);
    }
    arena->used = start;
    return lit_search_is_exhausted(q->search) ? 0 : accepting;
}

/* Whether each thread that waits has read the values that memory will keep. */
static gboolean waits_for_ever(const LitInquiry *q)
{
    const LitGraph *g = q->g;
    gsize mark = g->arena->used;
    gboolean is_for_ever = TRUE;
    SET_EACH (e, lit_waiting_rounds(g)) {
        LitValue last = q->values->value[g->events[q->last_write[g->events[e].cell]].written];
        is_for_ever &= q->values->value[g->events[e].read] ==
                       lit_convert(last, g_array_index(g->terms, LitTerm, g->events[e].read).type);
    }
    g->arena->used = mark;
    return is_for_ever;
}

const LitNode *lit_loop_that_may_hang(const LitGraph *g)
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
static void take_paths(LitInquiry *q)
{
    LitSearch *search = q->search;
    for (int t = 0; t < q->g->test->n_threads && q->has_new_path; t++)
        for (LitThreads left = search->equals[q->g->is_unfinished][t]; left; left &= left - 1)
            take_path(search, search->paths.of_thread[lit_first_thread(left)]->pdata[search->choice[t]]);
    q->has_new_path = FALSE;
}

static gboolean is_newly_inexact(const LitInquiry *q, LitInexact *inexact)
{
    if (!q->has_reals || q->analysis->inexact_branch)
        return FALSE;
    q->g->arena->work += 20 * (gint64)q->g->terms->len;
    if (!lit_values_inexact(q->values, q->last_write, inexact))
        return FALSE;
    gboolean is_new = inexact->branch != NULL;
    for (int o = 0; o < q->g->test->n_observed; o++)
        is_new |= inexact->observed[o] && !q->analysis->is_inexact[o];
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
static void show_watcher(LitInquiry *q, const LitValue *state)
{
    LitArena *arena = q->g->arena;
    LitArena before = *arena;
    arena->budget = G_MAXINT64;
    gboolean ends = q->search->watcher->see(q->search->watcher, q->analysis, &q->x, q->values, state);
    arena->used = before.used;
    arena->work = before.work;
    arena->budget = ends ? 0 : before.budget;
}

static void record_execution(LitInquiry *q, unsigned alive, gboolean may_race, const LitNode *guessed)
{
    LitAnalysis *analysis = q->analysis;
    LitValue values[LIT_MAX_OBSERVED];
    gboolean is_known[LIT_MAX_OBSERVED];
    lit_values_final_state(q->values, q->last_write, values, is_known);
    LitState *state = lit_state_find(analysis, values);
    const LitNode *stray = analysis->rules.model->has_races || analysis->stray_address ? NULL : q->g->stray_address;
    LitInexact inexact;
    gboolean is_inexact = is_newly_inexact(q, &inexact);
    gboolean hangs = q->seeks_hang && waits_for_ever(q);
    q->g->arena->work += 32 + 4 * q->g->test->n_observed;

    /* Most executions repeat a known state, and need no judging unless they could tell something else. */
    unsigned wanted = q->g->is_unfinished ? 0 : ~(state ? state->readings : 0);
    if (hangs || q->has_new_path || (may_race && lit_seeks_race(q)) || stray || is_inexact ||
        (guessed && !analysis->thin_air) || analysis->rules.is_naive)
        wanted |= LIT_BY_MODEL;
    q->x.is_complete = TRUE;
    wanted &= alive;
    unsigned accepting = wanted ? lit_judge(q, wanted, may_race, NULL) : 0;
    if (accepting & LIT_BY_MODEL) {
        take_paths(q);
        q->seeks_hang &= !hangs;
        note_first(&analysis->hang, hangs ? lit_loop_that_may_hang(q->g) : NULL);
        note_first(&analysis->thin_air, guessed);
        note_first(&analysis->stray_address, stray);
        if (is_inexact)
            note_inexact(analysis, &inexact);
    }
    if (accepting && !q->g->is_unfinished) {
        (state ? state : lit_state_add(analysis, values))->readings |= accepting;
        q->search->are_uniform &= !analysis->inexact && lit_state_is_uniform(analysis->test, values);
    }
    if (q->search->watcher)
        show_watcher(q, values);
}

/* Every read has its source. A value that is still unknown is left open, or depends on itself and is guessed. */
static void settle_values(LitInquiry *q, unsigned alive, gboolean may_race, const LitNode *guessed)
{
    LitValues *values = q->values;
    int mark = values->n_known;
    if (!lit_values_fit(values))
        return;
    if (mark == (int)q->g->terms->len) {
        if (!guessed || lit_values_agree(values))
            record_execution(q, alive, may_race, guessed);
        return;
    }
    q->g->arena->work += q->g->terms->len;
    LitRealResult results;
    int open = lit_values_open_term(values, &results);
    for (int r = 0; r < results.count && !lit_inquiry_is_over(q); r++) {
        lit_values_guess(values, open, results.values[r]);
        settle_values(q, alive, may_race, guessed);
        lit_values_undo(values, mark);
    }
    if (open != LIT_NO_TERM)
        return;

    GArray *guesses = q->search->guesses = q->search->guesses ? q->search->guesses : lit_guesses(q->g->test);
    SET_EACH (read, q->g->reads) {
        const LitEvent *event = &q->g->events[read];
        for (guint i = 0; i < guesses->len && !values->is_known[event->read] && !lit_inquiry_is_over(q); i++) {
            q->g->arena->work += 4;
            lit_values_guess(values, event->read,
                             lit_convert(g_array_index(guesses, LitValue, i), event->node->address->type));
            settle_values(q, alive, may_race, event->node);
            lit_values_undo(values, mark);
        }
    }
}

void lit_record_executions(LitInquiry *q, unsigned alive, gboolean may_race)
{
    settle_values(q, alive, may_race, NULL);
}
