#include "grade/demand.h"

#include "explain/caveats.h"
#include "explain/hang.h"
#include "explain/impossible.h"
#include "explain/question.h"
#include "explain/race_text.h"
#include "grade/likeness.h"
#include "grade/surplus.h"
#include "syntax/parse/condition.h"
#include "syntax/parse/parse.h"

#include <string.h>

const char *const lit_demand_names[LIT_DEMAND_KINDS] = {"never",   "reachable", "race-free",   "racy",
                                                        "minimal", "same-code", "same-effect", "opencl-c"};

static void demand_free(gpointer data)
{
    LitDemand *demand = data;
    g_clear_pointer(&demand->source, lit_source_free);
    g_clear_pointer(&demand->original, lit_test_free);
    g_free(demand);
}

GPtrArray *lit_demands_new(void)
{
    return g_ptr_array_new_with_free_func(demand_free);
}

void lit_demands_add(GPtrArray *demands, LitDemand demand)
{
    g_ptr_array_add(demands, g_memdup2(&demand, sizeof demand));
}

char *lit_demand_text(const LitDemand *demand)
{
    const char *argument = demand->source     ? demand->source->text + demand->from
                           : demand->original ? demand->original->source->path
                                              : NULL;
    return g_strjoin(":", lit_demand_names[demand->kind], argument, NULL);
}

LitSource *lit_condition_source(const LitSource *origin, char *text)
{
    LitSource *source = g_new0(LitSource, 1);
    source->path = g_strdup(origin->path);
    source->text = text;
    return source;
}

LitTest *lit_demand_ask(const LitDemand *demand, const LitTest *test, GError **error)
{
    g_autoptr(LitTest) copy = lit_parse_text(test->source->path, test->source->text, error);
    return copy && lit_replace_condition(copy, demand->source, demand->from, error) ? g_steal_pointer(&copy) : NULL;
}

void lit_ruling_free(LitRuling *ruling)
{
    g_free(ruling->reason);
    g_free(ruling->outcome);
    g_free(ruling->warning);
    g_clear_pointer(&ruling->weakenings, g_array_unref);
    g_free(ruling);
}

char *lit_flaw_text(const LitAnalysis *analysis)
{
    gboolean is_racy = lit_analysis_is_racy(analysis);
    g_autofree char *text = is_racy ? lit_race_text(analysis) : lit_hang_text(analysis);
    if (!text)
        return g_strdup(lit_answer(analysis) == LIT_ANSWER_NEVER_ENDS ? "no execution ends" : NULL);
    return g_strconcat(is_racy ? "its behaviour is undefined: " : "the test can deadlock: ", text, NULL);
}

char *lit_doubt_text(const LitAnalysis *analysis)
{
    LitBlindSpot spots[LIT_MAX_BLIND_SPOTS];
    if (!lit_find_blind_spots(analysis, spots))
        return NULL;
    return g_strdup_printf("the checker cannot list all its outcomes: the %s at line %d %s", spots->subject,
                           lit_source_line(analysis->test->source, spots->node->pos), spots->cause);
}

/* The least surprising of those that the condition asks about, or NULL. */
static const LitState *sought_state(const LitAnalysis *analysis)
{
    const LitState *best = NULL;
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        if (lit_state_is_sought(analysis->test, state->values) && (!best || state->class < best->class))
            best = state;
    }
    return best;
}

/* Why the answer, of a test that neither races nor hangs, is what it is. */
static char *answer_text(const LitAnalysis *analysis)
{
    const LitState *state = sought_state(analysis);
    if (state && state->class == LIT_DISPUTED)
        return g_strconcat("one reading of the specification lets it end with ", state->text, ", and one does not",
                           NULL);
    if (state)
        return g_strconcat("it can end with ", state->text, NULL);
    if (lit_answer(analysis) == LIT_ANSWER_DISPUTED)
        return lit_doubt_text(analysis);
    g_autoptr(LitQuestion) question = lit_question_new(analysis->test, NULL, NULL);
    return g_strconcat("it can never end with ", question->words, NULL);
}

static gboolean judge_own_condition(LitRuling *ruling, LitDemandKind kind, const LitAnalysis *analysis, GError **error)
{
    LitAnswer answer = lit_answer(analysis);
    ruling->reason = lit_flaw_text(analysis);
    if (!ruling->reason && answer == LIT_ANSWER_NO_CONDITION) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "has no condition for --expect to judge");
        return FALSE;
    }
    gboolean is_expected = answer == (kind == LIT_DEMAND_NEVER ? LIT_ANSWER_NEVER : LIT_ANSWER_REACHABLE);
    if (!ruling->reason && !is_expected)
        ruling->reason = answer_text(analysis);
    g_assert(ruling->reason || is_expected);
    ruling->answer = is_expected || answer == LIT_ANSWER_NO_CONDITION ? NULL : lit_answer_names[answer];
    ruling->has_story = ruling->reason != NULL;
    return TRUE;
}

static gboolean judge_condition(LitRuling *ruling, const LitDemand *demand, const LitAnalysis *analysis, GError **error)
{
    if (!demand->source)
        return judge_own_condition(ruling, demand->kind, analysis, error);
    g_autoptr(LitTest) asking = lit_demand_ask(demand, analysis->test, error);
    g_autoptr(LitAnalysis) asked = asking ? lit_analyse(asking, analysis->rules, error) : NULL;
    if (!asked || !judge_own_condition(ruling, demand->kind, asked, error))
        return FALSE;
    if (lit_analysis_is_racy(asked) || asked->hang)
        return TRUE;
    ruling->warning = ruling->reason ? NULL : lit_find_impossible(asked).cause;

    /* `explain` knows only the names that the test itself observes. */
    const LitState *state = ruling->reason ? sought_state(asked) : NULL;
    g_autoptr(LitQuestion) question = state ? lit_question_new(analysis->test, state->text, NULL) : NULL;
    ruling->has_story = question != NULL;
    ruling->outcome = question ? g_strdup(state->text) : NULL;
    return TRUE;
}

static void judge_race(LitRuling *ruling, LitDemandKind kind, const LitAnalysis *analysis)
{
    gboolean is_racy = lit_analysis_is_racy(analysis);
    if (kind == LIT_DEMAND_RACY)
        ruling->reason = g_strdup(is_racy ? NULL : "the checker finds no race in it");
    else if (is_racy)
        ruling->reason = lit_flaw_text(analysis);
    else if (lit_analysis_may_miss_executions(analysis))
        ruling->reason = lit_doubt_text(analysis);
    ruling->has_story = is_racy && ruling->reason;
}

static char *liberty_text(const LitTest *test)
{
    return test->liberty ? g_strdup_printf("line %d is not OpenCL C: %s",
                                           lit_source_line(test->source, test->liberty_pos), test->liberty)
                         : NULL;
}

static gboolean meets_others(const LitAnalysis *analysis, const GPtrArray *demands, GError **error)
{
    for (guint d = 0; d < demands->len; d++) {
        if (((const LitDemand *)demands->pdata[d])->kind == LIT_DEMAND_MINIMAL)
            continue;
        g_autoptr(LitRuling) ruling = lit_judge_demand(demands, d, analysis, error);
        if (!ruling || ruling->reason)
            return FALSE;
    }
    return TRUE;
}

static gboolean judge_minimality(LitRuling *ruling, const GPtrArray *demands, const LitAnalysis *analysis,
                                 GError **error)
{
    if (!meets_others(analysis, demands, NULL)) {
        ruling->reason = g_strdup("it does not meet the other expectations");
        return TRUE;
    }
    g_autoptr(GArray) weakenings = lit_find_surplus(analysis, meets_others, demands, error);
    if (!weakenings || !weakenings->len)
        return weakenings != NULL;
    GString *reason = g_string_new("it is stronger than it needs to be");
    for (guint w = 0; w < weakenings->len; w++) {
        const LitWeakening *weakening = &g_array_index(weakenings, LitWeakening, w);
        g_string_append_printf(reason, "%s %s (line %d)", w ? ";" : ":", weakening->words, weakening->line);
    }
    ruling->reason = g_string_free(reason, FALSE);
    ruling->weakenings = g_steal_pointer(&weakenings);
    return TRUE;
}

LitRuling *lit_judge_demand(const GPtrArray *demands, guint index, const LitAnalysis *analysis, GError **error)
{
    const LitDemand *demand = demands->pdata[index];
    g_autoptr(LitRuling) ruling = g_new0(LitRuling, 1);
    gboolean is_judged = TRUE;
    switch (demand->kind) {
    case LIT_DEMAND_NEVER:
    case LIT_DEMAND_REACHABLE:
        is_judged = judge_condition(ruling, demand, analysis, error);
        break;
    case LIT_DEMAND_RACE_FREE:
    case LIT_DEMAND_RACY:
        judge_race(ruling, demand->kind, analysis);
        break;
    case LIT_DEMAND_MINIMAL:
        is_judged = judge_minimality(ruling, demands, analysis, error);
        break;
    case LIT_DEMAND_SAME_CODE:
        ruling->reason = lit_code_difference(demand->original, analysis->test);
        break;
    case LIT_DEMAND_OPENCL_C:
        ruling->reason = liberty_text(analysis->test);
        break;
    default:
        is_judged =
            lit_find_effect_difference(demand->original, analysis->test, analysis->rules, &ruling->reason, error);
    }
    return is_judged ? g_steal_pointer(&ruling) : NULL;
}
