#include "advise/fault.h"

#include "model/search.h"

#include <sys/resource.h>
#include <time.h>

typedef struct {
    LitWatcher watcher;
    const LitState *sought;
    LitPos racers[2];
} FaultWatcher;

static gboolean see_fault(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x,
                          const LitValues *values G_GNUC_UNUSED, const LitValue *state)
{
    FaultWatcher *faults = (FaultWatcher *)watcher;
    const LitState *sought = lit_state_is_sought(so_far->test, state) ? lit_state_find(so_far, state) : NULL;
    if (sought && sought->readings & LIT_BY_MODEL)
        faults->sought = sought;
    const LitRace *race = &so_far->race;
    for (int r = 0; r < 2 && race->kind && !faults->racers[r]; r++)
        faults->racers[r] = (race->node ? race->node : x->g->events[race->events[r]].node)->pos;
    return faults->sought || lit_analysis_is_racy(so_far) || so_far->hang;
}

LitRightness lit_find_fault(const LitTest *test, LitRules rules, LitFault *fault)
{
    if (!test)
        return LIT_UNCHECKED;
    g_autoptr(LitAnalysis) analysis = lit_analysis_new(test, rules);
    FaultWatcher faults = {.watcher = {.see = see_fault}};
    gboolean has_finished = lit_search(analysis, &faults.watcher, NULL);
    gboolean has_states = FALSE;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, analysis->index);
    for (LitState *state; !faults.sought && g_hash_table_iter_next(&iterator, (gpointer *)&state, NULL);) {
        has_states |= (state->readings & LIT_BY_MODEL) != 0;
        faults.sought = state->readings & LIT_BY_MODEL && lit_state_is_sought(test, state->values) ? state : NULL;
    }
    if (fault)
        *fault = (LitFault){.race = analysis->race.kind,
                            .racers = {faults.racers[0], faults.racers[1]},
                            .hangs = analysis->hang != NULL,
                            .is_incomplete = lit_analysis_is_incomplete(analysis),
                            .state = faults.sought ? lit_state_text(test, faults.sought->values) : NULL};
    if (faults.sought || lit_analysis_is_racy(analysis) || analysis->hang)
        return LIT_WRONG;
    if (!has_finished)
        return LIT_UNCHECKED;
    if (test->proposition && lit_analysis_may_miss(analysis, test->proposition, test->quantifier == LIT_FORALL))
        return LIT_WRONG;
    return has_states || lit_analysis_may_miss_executions(analysis) ? LIT_RIGHT : LIT_ENDLESS;
}

gint64 lit_processor_time(void)
{
    struct rusage tools;
    getrusage(RUSAGE_CHILDREN, &tools);
    return ((gint64)clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC) +
           (tools.ru_utime.tv_sec + tools.ru_stime.tv_sec) * G_USEC_PER_SEC + tools.ru_utime.tv_usec +
           tools.ru_stime.tv_usec;
}
