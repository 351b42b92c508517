#include "model/analysis.h"

#include "model/search.h"

#include <string.h>

const char *const lit_class_names[LIT_CLASSES] = {"sequential", "interleaved", "weak", "disputed", "forbidden"};

const char *const lit_answer_names[LIT_ANSWERS] = {"no-condition", "never", "reachable",
                                                   "disputed",     "racy",  "never-ends"};

const char *lit_rules_version(LitRules rules)
{
    return rules.model->follows_version ? lit_cl_version_names[rules.version] : NULL;
}

char *lit_rules_text(LitRules rules)
{
    const char *version = lit_rules_version(rules);
    return version ? g_strdup_printf("%s, OpenCL %s", rules.model->name, version) : g_strdup(rules.model->name);
}

static guint hash_state(gconstpointer key)
{
    const LitState *state = key;
    guint64 hash = 0;
    for (int i = 0; i < state->n_values; i++)
        hash = (hash ^ (guint64)state->values[i]) * 0x9e3779b97f4a7c15 + (hash >> 29);
    return (guint)(hash >> 32);
}

static gboolean states_equal(gconstpointer a, gconstpointer b)
{
    const LitState *first = a;
    const LitState *second = b;
    return memcmp(first->values, second->values, (size_t)first->n_values * sizeof(LitValue)) == 0;
}

static void state_free(gpointer data)
{
    LitState *state = data;
    g_free(state->text);
    g_free(state);
}

static size_t state_size(const LitAnalysis *analysis)
{
    return sizeof(LitState) + (size_t)analysis->test->n_observed * sizeof(LitValue);
}

static LitState *fill_state(LitState *state, const LitAnalysis *analysis, const LitValue *values)
{
    *state = (LitState){.n_values = analysis->test->n_observed};
    memcpy(state->values, values, state_size(analysis) - sizeof *state);
    return state;
}

LitState *lit_state_find(const LitAnalysis *analysis, const LitValue *values)
{
    return g_hash_table_lookup(analysis->index, fill_state(g_alloca(state_size(analysis)), analysis, values));
}

LitState *lit_state_add(LitAnalysis *analysis, const LitValue *values)
{
    LitState *state = fill_state(g_malloc(state_size(analysis)), analysis, values);
    g_hash_table_add(analysis->index, state);
    return state;
}

static LitClass class_of(const LitModel *model, unsigned readings)
{
    if (readings & LIT_BY_SEQUENCE)
        return LIT_SEQUENTIAL;
    if (readings & LIT_BY_INTERLEAVING)
        return LIT_INTERLEAVED;
    return model->readings[1] && (readings & LIT_BY_MODEL) != LIT_BY_MODEL ? LIT_DISPUTED : LIT_WEAK;
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const LitState *const *)a)->text, (*(const LitState *const *)b)->text);
}

LitAnalysis *lit_analysis_new(const LitTest *test, LitRules rules)
{
    LitAnalysis *analysis = g_new0(LitAnalysis, 1);
    analysis->test = test;
    analysis->rules = rules;
    analysis->has_barriers = lit_test_has_barriers(test);
    analysis->states = g_ptr_array_new();
    analysis->index = g_hash_table_new_full(hash_state, states_equal, state_free, NULL);
    analysis->reached_calls = g_hash_table_new(NULL, NULL);
    analysis->waiting_loops = g_hash_table_new(NULL, NULL);
    return analysis;
}

LitAnalysis *lit_analyse(const LitTest *test, LitRules rules, GError **error)
{
    g_autoptr(LitAnalysis) analysis = lit_analysis_new(test, rules);
    if (!lit_search(analysis, NULL, error))
        return NULL;

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, analysis->index);
    for (LitState *state; g_hash_table_iter_next(&iterator, (gpointer *)&state, NULL);) {
        state->text = lit_state_text(test, state->values);
        state->class = class_of(rules.model, state->readings);
        /* In a racy test, an interleaving can give a state that the model's executions do not. */
        if (state->readings & LIT_BY_MODEL)
            g_ptr_array_add(analysis->states, state);
    }
    g_ptr_array_sort(analysis->states, by_text);
    return g_steal_pointer(&analysis);
}

void lit_analysis_free(LitAnalysis *analysis)
{
    g_ptr_array_unref(analysis->states);
    g_hash_table_unref(analysis->index);
    g_hash_table_unref(analysis->reached_calls);
    g_hash_table_unref(analysis->waiting_loops);
    g_free(analysis);
}

gboolean lit_analysis_is_racy(const LitAnalysis *analysis)
{
    return analysis->race.kind != LIT_NO_RACE;
}

gboolean lit_analysis_may_miss_executions(const LitAnalysis *analysis)
{
    return analysis->cut_loop || analysis->thin_air || analysis->stray_address || analysis->inexact_branch ||
           analysis->ends_at_fault;
}

gboolean lit_analysis_is_incomplete(const LitAnalysis *analysis)
{
    return lit_analysis_may_miss_executions(analysis) || analysis->inexact;
}

gboolean lit_analysis_may_miss(const LitAnalysis *analysis, const LitProp *goal, gboolean is_negated)
{
    const LitProp opposite = {.kind = LIT_PROP_NOT, .left = (LitProp *)goal};
    gboolean is_exact[LIT_MAX_OBSERVED];
    for (int o = 0; o < analysis->test->n_observed; o++)
        is_exact[o] = !analysis->is_inexact[o];
    for (guint s = 0; s < analysis->states->len && analysis->inexact; s++)
        if (lit_prop_may_hold(is_negated ? &opposite : goal, ((const LitState *)analysis->states->pdata[s])->values,
                              is_exact))
            return TRUE;
    return lit_analysis_may_miss_executions(analysis);
}

/* Whether an outcome that is not listed may be allowed all the same. */
static gboolean may_miss(const LitAnalysis *analysis, const LitValue *outcome)
{
    for (guint s = 0; s < analysis->states->len && analysis->inexact; s++) {
        const LitState *state = analysis->states->pdata[s];
        int o = 0;
        while (o < state->n_values && (analysis->is_inexact[o] || state->values[o] == outcome[o]))
            o++;
        if (o == state->n_values)
            return TRUE;
    }
    return lit_analysis_may_miss_executions(analysis);
}

gboolean lit_analysis_reaches(const LitAnalysis *analysis, const LitNode *call)
{
    return g_hash_table_contains(analysis->reached_calls, call);
}

LitClass lit_classify(const LitAnalysis *analysis, const LitValue *state)
{
    const LitState *known = lit_state_find(analysis, state);
    LitClass class = known ? known->class : may_miss(analysis, state) ? LIT_DISPUTED : LIT_FORBIDDEN;
    return lit_analysis_is_racy(analysis) ? MIN(class, LIT_WEAK) : class;
}

gboolean lit_needs_overlap(const LitAnalysis *analysis, const LitValue *state)
{
    const LitState *known = lit_state_find(analysis, state);
    /* What an incomplete list leaves out may well be sequential. */
    return known ? !(known->readings & (LIT_BY_SEQUENCE | LIT_BY_PHASES)) : !lit_analysis_is_incomplete(analysis);
}

gboolean lit_x86_shows(const LitAnalysis *analysis, const LitValue *state)
{
    const LitState *known = lit_state_find(analysis, state);
    return known && known->readings & LIT_BY_STORE_BUFFERS;
}

LitAnswer lit_answer(const LitAnalysis *analysis)
{
    if (lit_analysis_is_racy(analysis))
        return LIT_ANSWER_RACY;
    if (analysis->states->len == 0 && !lit_analysis_is_incomplete(analysis))
        return LIT_ANSWER_NEVER_ENDS;
    if (!analysis->test->proposition)
        return LIT_ANSWER_NO_CONDITION;

    gboolean is_negated = analysis->test->quantifier == LIT_FORALL;
    LitClass best =
        lit_analysis_may_miss(analysis, analysis->test->proposition, is_negated) ? LIT_DISPUTED : LIT_FORBIDDEN;
    for (guint i = 0; i < analysis->states->len; i++) {
        const LitState *state = analysis->states->pdata[i];
        if (lit_state_is_sought(analysis->test, state->values))
            best = MIN(best, state->class);
    }
    return best == LIT_FORBIDDEN ? LIT_ANSWER_NEVER : best == LIT_DISPUTED ? LIT_ANSWER_DISPUTED : LIT_ANSWER_REACHABLE;
}
