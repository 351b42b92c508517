#include "audit/novelty.h"

#include "explain/caveats.h"
#include "model/search.h"
#include "syntax/real.h"

#include <string.h>

void lit_contrasted_clear(LitContrasted *contrasted)
{
    g_clear_pointer(&contrasted->reason, g_free);
    g_clear_pointer(&contrasted->outcome, g_free);
    g_clear_pointer(&contrasted->analysis, lit_analysis_free);
}

static LitAnalysis *analyse(const LitTest *changed, const LitModel *model, GError **error)
{
    return lit_analyse(changed, (LitRules){.model = model, .version = LIT_CL_3_1}, error);
}

static LitContrasted unread(char *reason)
{
    return (LitContrasted){.verdict = LIT_JUDGED_UNREAD, .reason = reason};
}

/* A compiler may fold arithmetic away or bring some in, and so only one of the two tests may count all NaNs as one. */
static LitValue comparable(const LitAnalysis *original, const LitAnalysis *changed, int observed, LitValue value)
{
    LitType type = original->test->observed[observed].type;
    value = lit_convert(value, type);
    gboolean has_any_nan = original->test->computes_reals || changed->test->computes_reals;
    return has_any_nan ? lit_real_without_payload(value, type) : value;
}

/* Whether some reading gives the original this state of the changed test, but for values that either may round. */
static gboolean is_listed(const LitAnalysis *original, const LitAnalysis *changed, const LitState *state)
{
    LitValue values[LIT_MAX_OBSERVED];
    for (int o = 0; o < state->n_values; o++)
        values[o] = comparable(original, changed, o, state->values[o]);
    const LitState *same = lit_state_find(original, values);
    if (same && same->readings & LIT_BY_MODEL)
        return TRUE;
    for (guint s = 0; s < original->states->len && (original->test->computes_reals || changed->test->computes_reals);
         s++) {
        const LitState *listed = original->states->pdata[s];
        int o = 0;
        while (o < state->n_values && (original->is_inexact[o] || changed->is_inexact[o] ||
                                       comparable(original, changed, o, listed->values[o]) == values[o]))
            o++;
        if (o == state->n_values)
            return TRUE;
    }
    return FALSE;
}

/* One that the condition asks about comes first. With `is_agreed`, every reading of the analysis must allow it. */
static const LitState *new_state(const LitAnalysis *original, const LitAnalysis *changed, gboolean is_agreed)
{
    const LitState *first = NULL;
    for (guint s = 0; s < changed->states->len; s++) {
        const LitState *state = changed->states->pdata[s];
        if ((is_agreed && state->class == LIT_DISPUTED) || is_listed(original, changed, state))
            continue;
        if (changed->test->proposition && lit_state_is_sought(changed->test, state->values))
            return state;
        first = first ? first : state;
    }
    return first;
}

static const char *race_words(const LitAnalysis *analysis)
{
    return analysis->race.kind == LIT_RACE_BARRIER ? "barriers that do not match"
           : analysis->race.kind == LIT_RACE_INDEX ? "an index outside its array"
                                                   : "a race";
}

/* What the analysis has and the original's list has not, as the object of "has"; or NULL. */
static char *describe(const LitAnalysis *original, const LitAnalysis *changed)
{
    if (lit_analysis_is_racy(changed))
        return g_strdup(race_words(changed));
    const LitState *state = new_state(original, changed, FALSE);
    if (state)
        return g_strconcat("the outcome ", state->text, NULL);
    return changed->hang && !original->hang ? g_strdup("a deadlock") : NULL;
}

/* Takes the analysis. */
static LitContrasted broken(LitNovelty novelty, LitAnalysis *analysis, const LitState *state)
{
    const char *what = novelty == LIT_NEW_RACE ? race_words(analysis) : state ? "the outcome " : "a deadlock";
    return (LitContrasted){.verdict = LIT_JUDGED_BROKEN,
                           .reason = g_strconcat("the compiled code has ", what, state ? state->text : "", NULL),
                           .novelty = novelty,
                           .outcome = state ? g_strdup(state->text) : NULL,
                           .analysis = analysis};
}

/* An analysis says only that some reading has its race or its deadlock, so each is asked alone. One that has a race
 * allows whatever the other does. */
static LitContrasted ask_each_reading(const LitAnalysis *original, LitAnalysis **both)
{
    g_autoptr(LitAnalysis) strict = analyse((*both)->test, &lit_opencl_readings[0], NULL);
    g_autoptr(LitAnalysis) lenient = analyse((*both)->test, &lit_opencl_readings[1], NULL);
    if (!strict || !lenient)
        return unread(g_strdup("the compiled code is too big to check"));
    if (lit_analysis_is_racy(strict) && lit_analysis_is_racy(lenient))
        return broken(LIT_NEW_RACE, g_steal_pointer(&strict), NULL);
    LitAnalysis **defined = lit_analysis_is_racy(lenient) ? &strict : lit_analysis_is_racy(strict) ? &lenient : both;
    const LitState *state = new_state(original, *defined, TRUE);
    if (state)
        return broken(LIT_NEW_OUTCOME, g_steal_pointer(defined), state);
    if (!original->hang && (*defined)->hang && (defined != both || (strict->hang && lenient->hang)))
        return broken(LIT_NEW_DEADLOCK, g_steal_pointer(defined), NULL);
    g_autofree char *what = describe(original, *both);
    return unread(g_strdup_printf("the compiled code has %s under only one reading of the specification", what));
}

static char *blind_spot(const char *whose, const LitAnalysis *analysis)
{
    LitBlindSpot spots[LIT_MAX_BLIND_SPOTS];
    lit_find_blind_spots(analysis, spots);
    return g_strdup_printf("the list of states may be incomplete: %s %s of %s %s",
                           strchr("aeiou", *spots->subject) ? "an" : "a", spots->subject, whose, spots->cause);
}

static gboolean rounds_more(const LitAnalysis *original, const LitAnalysis *changed)
{
    for (int o = 0; o < original->test->n_observed; o++)
        if (changed->is_inexact[o] && !original->is_inexact[o])
            return TRUE;
    return FALSE;
}

LitContrasted lit_contrast_with(const LitAnalysis *original, const LitTest *changed)
{
    g_autoptr(LitAnalysis) both = analyse(changed, lit_models, NULL);
    if (!both)
        return unread(g_strdup("the compiled code is too big to check"));
    g_autofree char *novelty = describe(original, both);
    if (novelty && lit_analysis_may_miss_executions(original))
        return unread(blind_spot("the test", original));
    if (novelty && both->inexact_branch)
        return unread(blind_spot("the compiled code", both));
    const LitState *state = novelty && !lit_analysis_is_racy(both) ? new_state(original, both, TRUE) : NULL;
    if (state)
        return broken(LIT_NEW_OUTCOME, g_steal_pointer(&both), state);
    if (novelty)
        return ask_each_reading(original, &both);
    if (lit_analysis_may_miss_executions(both) || rounds_more(original, both))
        return unread(blind_spot("the compiled code", both));
    if (original->states->len && !both->states->len)
        return unread(g_strdup("no execution of the compiled code ends"));
    return (LitContrasted){.verdict = LIT_JUDGED_KEPT};
}
