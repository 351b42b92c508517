#include "advise/check.h"

#include "model/search.h"

/* Ends a search at the first execution that a right test may not have. */
typedef struct {
    LitWatcher watcher;
    gboolean has_seen_fault;
} Sentry;

static gboolean see_fault(LitWatcher *watcher, const LitAnalysis *so_far, const LitExecution *x G_GNUC_UNUSED,
                          const LitValues *values G_GNUC_UNUSED, const LitValue *state)
{
    Sentry *sentry = (Sentry *)watcher;
    const LitState *sought = lit_state_is_sought(so_far->test, state) ? lit_state_find(so_far, state) : NULL;
    sentry->has_seen_fault |= lit_analysis_is_racy(so_far) || (sought && sought->readings & LIT_BY_MODEL);
    return sentry->has_seen_fault;
}

static gboolean has_states(const LitAnalysis *analysis)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, analysis->index);
    for (LitState *state; g_hash_table_iter_next(&iterator, (gpointer *)&state, NULL);)
        if (state->readings & LIT_BY_MODEL)
            return TRUE;
    return FALSE;
}

LitTrial lit_try_test(const LitTest *test, LitRules rules)
{
    g_autoptr(LitAnalysis) analysis = lit_analysis_new(test, rules);
    Sentry sentry = {{see_fault}};
    gboolean has_finished = lit_search(analysis, &sentry.watcher, NULL);
    if (sentry.has_seen_fault || !has_finished)
        return sentry.has_seen_fault ? LIT_TRIAL_FAILS : LIT_TRIAL_UNKNOWN;
    if (lit_analysis_is_incomplete(analysis))
        return test->proposition ? LIT_TRIAL_FAILS : LIT_TRIAL_PASSES;
    return has_states(analysis) ? LIT_TRIAL_PASSES : LIT_TRIAL_NEVER_ENDS;
}
