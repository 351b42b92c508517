/* The mistakes of an exercise's author that would fail every student, or pass one who did nothing. */
#include "explain/impossible.h"
#include "grade/grade.h"
#include "rewrite/weaken.h"
#include "syntax/print.h"

#include <string.h>

/* What holds in each state that the demands do not forbid, as a condition. */
static char *safe_states(const LitExercise *exercise, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint d = 0; d < exercise->demands->len; d++) {
        const LitDemand *demand = exercise->demands->pdata[d];
        if (demand->kind != LIT_DEMAND_NEVER)
            continue;
        g_autoptr(LitTest) asking = lit_demand_ask(demand, exercise->test, error);
        if (!asking)
            return NULL;
        g_autofree char *condition = lit_print_condition(asking);
        g_string_append_printf(text, " %s%s", asking->quantifier == LIT_FORALL ? "" : "not ", strchr(condition, '('));
    }
    return g_strdup(text->str);
}

typedef struct {
    const LitTest *test;
    const char *model;
    LitClass up_to;
} Behaviour;

static LitAnalysis *analyse_asking(Behaviour of, const char *condition, LitTest **asking, GError **error)
{
    g_autoptr(LitSource) source = lit_condition_source(of.test->source, g_strdup(condition));
    *asking = lit_demand_ask(&(LitDemand){.source = source}, of.test, error);
    LitRules rules = {.model = lit_model_find(of.model), .version = LIT_DEFAULT_RULES.version};
    return *asking ? lit_analyse(*asking, rules, error) : NULL;
}

static const LitState *find_sought(const LitAnalysis *analysis, LitClass up_to)
{
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        if (state->class <= up_to && lit_state_is_sought(analysis->test, state->values))
            return state;
    }
    return NULL;
}

/* Synchronisation only takes outcomes away from the code that has none, and a rewrite has the sequential ones. */
static gboolean can_stay(const LitExercise *exercise, const LitDemand *good, const char *safe, GError **error)
{
    g_autoptr(LitTest) relaxed = exercise->is_rewrite ? NULL : lit_control_relaxed(exercise->test);
    Behaviour widest = exercise->is_rewrite ? (Behaviour){exercise->test, "sc", LIT_SEQUENTIAL}
                                            : (Behaviour){relaxed ? relaxed : exercise->test, "c11", LIT_WEAK};
    g_autofree char *condition = g_strconcat(good->source->text + good->from, "\n;", safe, NULL);
    g_autoptr(LitTest) asking = NULL;
    g_autoptr(LitAnalysis) analysis = analyse_asking(widest, condition, &asking, error);
    if (!analysis || find_sought(analysis, widest.up_to) || lit_analysis_is_incomplete(analysis))
        return analysis != NULL;
    lit_source_fail(good->source, good->from,
                    "no repair can end so: the code cannot give this outcome, or only with one that must be forbidden",
                    error);
    return FALSE;
}

/* A barrier can forbid an interleaving, so with a work-group to share, no outcome is sure to stay. */
static gboolean can_be_forbidden(const LitExercise *exercise, const LitSource *task, const char *safe, GError **error)
{
    const LitTest *test = exercise->test;
    if (!exercise->is_rewrite && test->n_work_groups < test->n_threads)
        return TRUE;
    Behaviour narrowest = {test, "sc", exercise->is_rewrite ? LIT_SEQUENTIAL : LIT_INTERLEAVED};
    g_autofree char *condition = g_strconcat("forall true", safe, NULL);
    g_autoptr(LitTest) asking = NULL;
    g_autoptr(LitAnalysis) analysis = analyse_asking(narrowest, condition, &asking, error);
    const LitState *state = analysis ? find_sought(analysis, narrowest.up_to) : NULL;
    if (!state)
        return analysis != NULL;
    g_autofree char *message =
        g_strdup_printf("no repair can forbid %s, which the threads give %s", state->text,
                        state->class == LIT_SEQUENTIAL
                            ? "even one after another"
                            : "with nothing reordered; @rewrite lets the student change more than orders and fences");
    lit_source_fail(task, 0, message, error);
    return FALSE;
}

/* `bad` is NULL for the test's own condition, whose place is in the test. */
static gboolean asks_something(const LitExercise *exercise, const LitDemand *bad, GError **error)
{
    g_autoptr(LitTest) asking = bad ? lit_demand_ask(bad, exercise->test, NULL) : NULL;
    g_autoptr(LitAnalysis) analysis = lit_analyse(bad ? asking : exercise->test, LIT_DEFAULT_RULES, error);
    if (!analysis)
        return FALSE;
    LitImpossible impossible = lit_find_impossible(analysis);
    if (impossible.cause && impossible.is_whole)
        lit_source_fail(bad ? bad->source : exercise->test->source, bad ? bad->from : impossible.pos, impossible.cause,
                        error);
    gboolean is_fair = !impossible.cause || !impossible.is_whole;
    g_free(impossible.cause);
    return is_fair;
}

gboolean lit_exercise_is_sound(const LitExercise *exercise, const LitSource *task, GError **error)
{
    g_autofree char *safe = safe_states(exercise, error);
    if (!safe || !asks_something(exercise, NULL, error) || !can_be_forbidden(exercise, task, safe, error))
        return FALSE;
    for (guint d = 0; d < exercise->demands->len; d++) {
        const LitDemand *demand = exercise->demands->pdata[d];
        if ((demand->kind == LIT_DEMAND_NEVER && !asks_something(exercise, demand, error)) ||
            (demand->kind == LIT_DEMAND_REACHABLE && !can_stay(exercise, demand, safe, error)))
            return FALSE;
    }
    const LitTest *test = exercise->test;
    g_autoptr(LitGrading) grading = lit_grade(exercise, test, error);
    if (grading && grading->mark != LIT_MARK_WRONG)
        lit_source_fail(test->source, test->threads[0]->pos,
                        "this test is right already, so there is nothing to repair", error);
    return grading && grading->mark == LIT_MARK_WRONG;
}
