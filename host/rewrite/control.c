#include "rewrite/control.h"

#include "rewrite/weaken.h"
#include "syntax/needs.h"

#include <string.h>

gboolean lit_control_is_target(const LitControl *control, const LitValue *state)
{
    const LitTest *test = control->original->test;
    LitClass in_control = lit_classify(control->analysis, state);
    /* One core gives every sequential outcome, so such a one would vouch for a run in which nothing overlapped. */
    return lit_classify(control->original, state) == LIT_FORBIDDEN && in_control <= LIT_WEAK &&
           (in_control != LIT_SEQUENTIAL || control->needs_no_overlap) &&
           (!control->is_narrow || lit_state_is_sought(test, state));
}

static gboolean has_update(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_is_update(nodes->pdata[n]))
            return TRUE;
    return FALSE;
}

static gboolean only_updates(const LitTest *test)
{
    g_autoptr(GPtrArray) nodes = lit_test_nodes(test);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_is_access(nodes->pdata[n]) && !lit_node_is_update(nodes->pdata[n]))
            return FALSE;
    return TRUE;
}

/* A device may perform all read-modify-writes in memory and in order, but loads and stores in buffers and caches.
 */
static gboolean is_likelier(const LitTest *candidate, const LitControl *control)
{
    return strcmp(control->kind, "relaxed") == 0 && only_updates(control->test) && !has_update(candidate);
}

/* Takes the candidate, and keeps it if it is the first that counts, the first that an x86 CPU can show, or likelier
 * to show elsewhere. */
static void consider(LitControl *control, const char *kind, LitTest *candidate, LitFeatures features)
{
    g_autoptr(LitTest) weaker = candidate;
    LitFeatures available = features | lit_test_needs(control->original->test);
    if (weaker && lit_test_needs(weaker) & ~available & LIT_FEATURE(ATOMIC_DEVICE)) {
        weaker = lit_control_without_device_scope(candidate);
        lit_test_free(candidate);
    }
    LitRules rules = control->original->rules;
    rules.marks_x86 = TRUE;
    g_autoptr(LitAnalysis) analysis = weaker ? lit_analyse(weaker, rules, NULL) : NULL;
    if (!analysis || lit_analysis_is_racy(analysis))
        return;
    LitControl trial = *control;
    trial.analysis = analysis;
    gboolean has_target = FALSE;
    gboolean shows_on_x86 = FALSE;
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        control->forbids |= lit_classify(control->original, state->values) == LIT_FORBIDDEN;
        gboolean is_target = lit_control_is_target(&trial, state->values);
        has_target |= is_target;
        shows_on_x86 |= is_target && lit_x86_shows(analysis, state->values);
    }
    if (!has_target || lit_test_needs(weaker) & ~features ||
        (control->test && !shows_on_x86 && !is_likelier(weaker, control)))
        return;
    g_clear_pointer(&control->analysis, lit_analysis_free);
    g_clear_pointer(&control->test, lit_test_free);
    control->kind = kind;
    control->shows_on_x86 = shows_on_x86;
    control->test = g_steal_pointer(&weaker);
    control->analysis = g_steal_pointer(&analysis);
}

static void try_candidates(LitControl *control, LitFeatures features)
{
    const LitTest *test = control->original->test;
    /* Orders and atomicity make no difference to one thread. */
    if (test->n_threads > 1)
        consider(control, "relaxed", lit_control_relaxed(test), features);
    /* A relaxed read-modify-write is still a locked instruction, which orders all that is around it. A real
     * fault may strike one thread and make it the faster, so the tuner should learn from a control as lopsided. */
    gboolean may_demote = control->test && control->is_narrow && has_update(test);
    for (int n = 1; may_demote && !control->shows_on_x86 && n <= test->n_threads; n++)
        consider(control, "demoted", lit_control_demoted(test, n), features);
    if (test->n_threads > 1 && (!control->test || (!control->shows_on_x86 && control->is_narrow && has_update(test))))
        consider(control, "split", lit_control_split(test), features);
    if (!control->test && test->n_threads > 1)
        consider(control, "widened", lit_control_widened(test), features);
    if (!control->test && test->n_stages > 1)
        consider(control, "reversed", lit_control_reversed(test), features);
    /* Nearly any test forbids some swap. That is worth a control only where it is what the test is about. */
    gboolean may_be_about_coherence = control->is_narrow || !test->proposition;
    for (int t = 0; may_be_about_coherence && !control->test && t < test->n_threads; t++)
        consider(control, "swapped", lit_control_swapped(test, t), features);
}

LitControl *lit_control_new(const LitAnalysis *original)
{
    LitControl *control = g_new0(LitControl, 1);
    control->original = original;
    const LitTest *test = original->test;
    control->needs_no_overlap =
        test->n_threads == 1 || test->n_stages > 1 || (test->n_work_groups == 1 && lit_test_has_barriers(test));
    control->is_sought = lit_analysis_is_racy(original) || lit_analysis_is_incomplete(original);
    if (control->is_sought)
        return control;
    /* Such a test asks about the compiler, and every other outcome fails it. A copy would double its build, and one
     * without barriers takes long to check. */
    if (test->is_direct && control->needs_no_overlap && original->states->len == 1)
        control->forbids = control->is_sought = TRUE;
    else
        control->forbids = control->is_narrow = lit_answer(original) == LIT_ANSWER_NEVER;
    return control;
}

void lit_control_seek(LitControl *control, LitFeatures features)
{
    if (control->is_sought)
        return;
    control->is_sought = TRUE;
    try_candidates(control, features);
    if (!control->test && control->is_narrow) {
        control->is_narrow = FALSE;
        try_candidates(control, features);
    }
}

LitControl *lit_control_find(const LitAnalysis *original, LitFeatures features)
{
    LitControl *control = lit_control_new(original);
    lit_control_seek(control, features);
    return control;
}

void lit_control_free(LitControl *control)
{
    g_clear_pointer(&control->analysis, lit_analysis_free);
    g_clear_pointer(&control->test, lit_test_free);
    g_free(control);
}
