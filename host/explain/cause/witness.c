#include "explain/cause/witness.h"

#include "model/search.h"

#include <string.h>

enum { PATIENCE = 20000 }; /* executions to judge for a better witness, once there is one */

typedef struct {
    LitWatcher watcher;
    const LitState *state;
    LitSpecimen *best;
    unsigned merit;
    int judged_since;
} Hunt;

/* The bits of LitState.readings, which also rank executions: the higher, the plainer to tell. */
static unsigned judge(const LitModel *model, const LitExecution *original)
{
    LitExecution x = *original;
    guint mark = x.g->arena->used;
    x.is_complete = TRUE;
    lit_derive_communication(&x);
    unsigned readings = lit_accepting_readings(model, &x);
    if (readings && lit_is_interleaving(&x))
        readings |= LIT_BY_INTERLEAVING | (lit_is_sequential(&x) ? LIT_BY_SEQUENCE : 0);
    x.g->arena->used = mark;
    return readings;
}

/* Returns whether it is time to give up. */
static gboolean offer(Hunt *hunt, unsigned merit, const LitModel *model, const LitExecution *x, const LitValues *values,
                      const LitValue *state)
{
    if (merit > hunt->merit) {
        g_clear_pointer(&hunt->best, lit_specimen_free);
        hunt->best = lit_specimen_new(model, x, values, state);
        hunt->merit = merit;
    }
    return hunt->best && ++hunt->judged_since > PATIENCE;
}

static gboolean see_state(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x,
                          const LitValues *values, const LitValue *state)
{
    Hunt *hunt = (Hunt *)watcher;
    const LitModel *model = so_far->rules.model;
    if (x->g->is_unfinished || memcmp(state, hunt->state->values, (size_t)hunt->state->n_values * sizeof *state) != 0)
        return FALSE;
    unsigned ideal = hunt->state->readings & (LIT_BY_MODEL | LIT_BY_INTERLEAVING | LIT_BY_SEQUENCE);
    /* A weak execution would be the wrong story for a state that an interleaving gives. */
    gboolean must_go_on = (ideal & ~hunt->merit & LIT_BY_INTERLEAVING) != 0;
    return (offer(hunt, judge(model, x), model, x, values, state) && !must_go_on) || hunt->merit == ideal;
}

static gboolean see_race(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x, const LitValues *values,
                         const LitValue *state)
{
    if (lit_analysis_is_racy(so_far))
        offer((Hunt *)watcher, 1, so_far->rules.model, x, values, state);
    return lit_analysis_is_racy(so_far);
}

static gboolean see_wait(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x, const LitValues *values,
                         const LitValue *state)
{
    const LitModel *model = so_far->rules.model;
    gboolean waits = FALSE;
    for (int t = 0; t < x->g->test->n_threads; t++)
        waits |= x->g->paths[t]->ending == LIT_PATH_WAITS;
    unsigned merit = waits && judge(model, x) ? 1 + (unsigned)x->g->n_events : 0;
    return offer((Hunt *)watcher, merit, model, x, values, state);
}

static LitSpecimen *run_hunt(const LitAnalysis *analysis, Hunt hunt)
{
    g_autoptr(LitAnalysis) again = lit_analysis_new(analysis->test, analysis->rules);
    lit_search(again, &hunt.watcher, NULL);
    return hunt.best;
}

LitSpecimen *lit_witness_of_state(const LitAnalysis *analysis, const LitState *state)
{
    return run_hunt(analysis, (Hunt){{see_state}, state});
}

LitSpecimen *lit_witness_of_race(const LitAnalysis *analysis)
{
    return run_hunt(analysis, (Hunt){{see_race}});
}

LitSpecimen *lit_witness_of_wait(const LitAnalysis *analysis)
{
    return run_hunt(analysis, (Hunt){{see_wait}});
}
