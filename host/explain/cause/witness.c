#include "explain/cause/snapshot.h"

#include "model/search.h"

#include <string.h>

enum { MOST_JUDGED = 20000 }; /* small executions to judge for a better witness, once there is one */

typedef struct {
    LitWatcher watcher;
    const LitState *state;
    const LitProp *goal;
    LitSnapshot *best;
    unsigned merit;
    int judged_since;
} Search;

/* The bits of LitState.readings, which also rank executions: the higher, the plainer to tell. */
static unsigned judge(const LitModel *model, const LitExecution *original)
{
    LitExecution x = *original;
    x.is_complete = TRUE;
    lit_derive_communication(&x);
    unsigned readings = lit_accepting_readings(model, &x);
    if (readings && lit_is_interleaving(&x))
        readings |= LIT_BY_INTERLEAVING | (lit_is_sequential(&x) ? LIT_BY_SEQUENCE : 0);
    return readings;
}

/* Returns whether it is time to give up. */
static gboolean offer(Search *search, unsigned merit, const LitModel *model, const LitExecution *x,
                      const LitValues *values, const LitValue *state)
{
    if (merit > search->merit) {
        g_clear_pointer(&search->best, lit_snapshot_free);
        search->best = lit_snapshot_new(model, x, values, state);
        search->merit = merit;
    }
    search->judged_since += x->g->arena->words * x->g->arena->words;
    return search->best && search->judged_since > MOST_JUDGED;
}

static gboolean see_state(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x,
                          const LitValues *values, const LitValue *state)
{
    Search *search = (Search *)watcher;
    const LitModel *model = so_far->rules.model;
    if (x->g->is_unfinished ||
        memcmp(state, search->state->values, (size_t)search->state->n_values * sizeof *state) != 0)
        return FALSE;
    unsigned ideal = search->state->readings & (LIT_BY_MODEL | LIT_BY_INTERLEAVING | LIT_BY_SEQUENCE);
    /* A weak execution would be the wrong story for a state that an interleaving gives. */
    gboolean must_go_on = (ideal & ~search->merit & LIT_BY_INTERLEAVING) != 0;
    return (offer(search, judge(model, x), model, x, values, state) && !must_go_on) || search->merit == ideal;
}

static gboolean is_data_race(const LitRace *race)
{
    return race->kind != LIT_NO_RACE && race->kind != LIT_RACE_INDEX && race->kind != LIT_RACE_BARRIER;
}

static gboolean has_data_race(const LitModel *model, const LitExecution *original)
{
    LitExecution x = *original;
    x.is_complete = TRUE;
    lit_derive_communication(&x);
    LitRace race;
    lit_obeys_with_race(&x, model->readings[0], &race);
    if (race.kind == LIT_NO_RACE)
        lit_obeys_with_race(&x, lit_lenient_reading(model), &race);
    return is_data_race(&race);
}

static gboolean see_race(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x, const LitValues *values,
                         const LitValue *state)
{
    Search *search = (Search *)watcher;
    const LitModel *model = so_far->rules.model;
    if (!lit_analysis_is_racy(so_far))
        return FALSE;
    gboolean has_choice = search->goal && is_data_race(&so_far->race);
    gboolean fits =
        has_choice && !x->g->is_unfinished && lit_prop_holds(search->goal, state) && has_data_race(model, x);
    return offer(search, fits ? 2 : 1, model, x, values, state) || fits || !has_choice;
}

static gboolean see_wait(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x, const LitValues *values,
                         const LitValue *state)
{
    const LitModel *model = so_far->rules.model;
    gboolean waits = FALSE;
    for (int t = 0; t < x->g->test->n_threads; t++)
        waits |= x->g->paths[t]->ending == LIT_PATH_WAITS;
    unsigned merit = waits && judge(model, x) ? 1 + (unsigned)x->g->n_events : 0;
    return offer((Search *)watcher, merit, model, x, values, state);
}

static gboolean see_hang(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x, const LitValues *values,
                         const LitValue *state)
{
    if (so_far->hang)
        offer((Search *)watcher, 1, so_far->rules.model, x, values, state);
    return so_far->hang != NULL;
}

static LitSnapshot *find_witness(const LitAnalysis *analysis, Search search)
{
    g_autoptr(LitAnalysis) again = lit_analysis_new(analysis->test, analysis->rules);
    lit_search(again, &search.watcher, NULL);
    return search.best;
}

LitSnapshot *lit_witness_of_state(const LitAnalysis *analysis, const LitState *state)
{
    return find_witness(analysis, (Search){.watcher = {.see = see_state}, .state = state});
}

LitSnapshot *lit_witness_of_race(const LitAnalysis *analysis, const LitProp *goal)
{
    return find_witness(analysis, (Search){.watcher = {.see = see_race}, .goal = goal});
}

LitSnapshot *lit_witness_of_wait(const LitAnalysis *analysis)
{
    return find_witness(analysis, (Search){.watcher = {.see = see_wait}});
}

LitSnapshot *lit_witness_of_hang(const LitAnalysis *analysis)
{
    return find_witness(analysis, (Search){.watcher = {.see = see_hang}});
}
