#include "audit/judge.h"

#include "audit/alterations.h"
#include "audit/novelty.h"
#include "explain/caveats.h"

#include <string.h>

LitJudgement *lit_judgement_new(const LitTest *test, LitJudged verdict, char *reason)
{
    LitJudgement *judgement = g_new(LitJudgement, 1);
    *judgement = (LitJudgement){.test = test, .verdict = verdict, .reason = reason};
    return judgement;
}

void lit_judgement_free(LitJudgement *judgement)
{
    if (!judgement)
        return;
    g_free(judgement->reason);
    g_free(judgement->instruction);
    g_free(judgement->outcome);
    g_free(judgement->cause);
    g_clear_error(&judgement->error);
    g_clear_pointer(&judgement->alterations, g_array_unref);
    g_clear_pointer(&judgement->analysis, lit_analysis_free);
    g_clear_pointer(&judgement->lifted, lit_lifted_free);
    g_free(judgement);
}

static gboolean is_legacy(const LitNode *node)
{
    return lit_node_is_access(node) && node->builtin->traits & LIT_IS_LEGACY;
}

static gboolean has_legacy_atomic(const LitTest *test, int thread, const char *location)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(test->threads[thread]->code);
    for (guint n = 0; n < nodes->len; n++) {
        const LitNode *node = nodes->pdata[n];
        if (is_legacy(node) && strcmp(test->locations[node->address->index].name, location) == 0)
            return TRUE;
    }
    return FALSE;
}

/* The specification promises the atomics of OpenCL 1.x only work-group scope. This gives those that were compiled so
 * the scope of the model, and says whether there were any. */
static gboolean widen_legacy_atomics(const LitTest *test, LitTest *lifted, const GArray *pairs)
{
    gboolean has_widened = FALSE;
    for (guint p = 0; p < pairs->len; p++) {
        const LitPair *pair = &g_array_index(pairs, LitPair, p);
        LitNode *after = (LitNode *)pair->after;
        if (!after || !lit_node_is_atomic_access(after) || after->scope != LIT_WORK_GROUP)
            continue;
        if (pair->before && !pair->is_copy
                ? is_legacy(pair->before)
                : has_legacy_atomic(test, pair->thread, lifted->locations[after->address->index].name)) {
            after->scope = LIT_DEVICE;
            has_widened = TRUE;
        }
    }
    return has_widened;
}

static gboolean is_sub_group_barrier(const LitNode *node)
{
    return node && lit_node_does(node, LIT_BARRIER) && node->builtin->scope == LIT_SUB_GROUP;
}

static gboolean is_work_group_fence(const LitNode *node)
{
    return node && lit_node_does(node, LIT_FENCE) && node->scope <= LIT_WORK_GROUP && node->order != LIT_RELAXED;
}

static void make_fence(LitNode *barrier)
{
    barrier->builtin = lit_builtin_find("atomic_work_item_fence");
}

static void make_relaxed(LitNode *fence)
{
    fence->order = LIT_RELAXED;
}

static gboolean has_fence(const LitThread *thread)
{
    g_autoptr(GPtrArray) nodes = lit_nodes(thread->code);
    for (guint n = 0; n < nodes->len; n++)
        if (lit_node_does(nodes->pdata[n], LIT_FENCE))
            return TRUE;
    return FALSE;
}

/* What may need no instruction on a target that runs the work-items of a scope as one thread. */
typedef struct {
    LitScope scope;
    gboolean needs_fence; /* in its place, or LLVM may still reorder the accesses around it */
    gboolean (*is_one)(const LitNode *node);
    void (*take_out)(LitNode *node);
    const char *reason;
} Needless;

static const Needless needless[] = {
    {LIT_SUB_GROUP, TRUE, is_sub_group_barrier, make_fence,
     "sub_group_barrier has no instruction but fences, which may do on a target that runs a sub-group as one"},
    {LIT_WORK_GROUP, FALSE, is_work_group_fence, make_relaxed,
     "a fence within a work-group has no instruction, which may do on a target that runs a work-group as one thread"},
};

/* Whether the compiled code lacks such a node, and allows no more than the test would without them. */
static gboolean rests_on(const Needless *kind, const LitAnalysis *original, const LitTest *lifted, const GArray *pairs)
{
    gboolean has_lost = FALSE;
    for (guint p = 0; p < pairs->len; p++) {
        const LitPair *pair = &g_array_index(pairs, LitPair, p);
        if (!kind->is_one(pair->before) || (pair->after && lit_node_does(pair->after, pair->before->builtin->action)))
            continue;
        if (kind->needs_fence && pair->before->flags && !has_fence(lifted->threads[pair->thread]))
            return FALSE;
        has_lost = TRUE;
    }
    if (!has_lost)
        return FALSE;
    g_autoptr(LitTest) without = lit_test_copy(original->test);
    g_autoptr(GPtrArray) nodes = lit_test_nodes(without);
    for (guint n = 0; n < nodes->len; n++)
        if (kind->is_one(nodes->pdata[n]))
            kind->take_out(nodes->pdata[n]);
    g_autoptr(LitAnalysis) analysis = lit_analyse(without, original->rules, NULL);
    if (!analysis || lit_analysis_is_racy(analysis))
        return TRUE;
    g_auto(LitContrasted) contrasted = lit_contrast_with(analysis, lifted);
    return contrasted.verdict != LIT_JUDGED_BROKEN;
}

/* A sub-group that runs in lockstep has no need to wait, but still needs the fences of its barrier. */
static gboolean loses_barrier_fences(const LitAnalysis *original, const GArray *pairs)
{
    for (guint p = 0; p < pairs->len; p++) {
        const LitPair *pair = &g_array_index(pairs, LitPair, p);
        if (is_sub_group_barrier(pair->before) && lit_analysis_reaches(original, pair->before) &&
            pair->before->flags & ~(pair->after ? pair->after->flags : 0))
            return TRUE;
    }
    return FALSE;
}

static void settle(LitContrasted *contrasted, LitJudged verdict, const char *reason)
{
    lit_contrasted_clear(contrasted);
    *contrasted = (LitContrasted){.verdict = verdict, .reason = g_strdup(reason)};
}

static void excuse(LitContrasted *contrasted, const LitAnalysis *original, LitLifted *lifted, const GArray *pairs)
{
    g_autofree char *caveat = lit_explain_failure_caveat(original);
    if (caveat && widen_legacy_atomics(original->test, lifted->test, pairs)) {
        lit_contrasted_clear(contrasted);
        *contrasted = lit_contrast_with(original, lifted->test);
        if (contrasted->verdict == LIT_JUDGED_KEPT)
            settle(contrasted, LIT_JUDGED_RACY, caveat);
    }
    if (lifted->run_as_one == LIT_SUB_GROUP && loses_barrier_fences(original, pairs))
        return;
    for (const Needless *kind = needless; kind < needless + G_N_ELEMENTS(needless); kind++)
        if (contrasted->verdict == LIT_JUDGED_BROKEN && lifted->run_as_one >= kind->scope &&
            rests_on(kind, original, lifted->test, pairs))
            settle(contrasted, LIT_JUDGED_UNREAD, kind->reason);
}

LitJudgement *lit_judge_lifted(const LitAnalysis *original, LitLifted *lifted)
{
    LitJudgement *judgement = lit_judgement_new(original->test, LIT_JUDGED_UNREAD, NULL);
    if (!lifted->test) {
        judgement->reason = g_strdup(lifted->unread);
        judgement->instruction = lifted->culprit ? g_strdup(lifted->culprit->instruction) : NULL;
        lit_lifted_free(lifted);
        return judgement;
    }
    judgement->lifted = lifted;
    LitContrasted contrasted = lit_contrast_with(original, lifted->test);
    if (contrasted.verdict == LIT_JUDGED_KEPT) {
        judgement->verdict = LIT_JUDGED_KEPT;
        return judgement;
    }
    g_autoptr(GArray) pairs = lit_align(original->test, lifted->test);
    excuse(&contrasted, original, lifted, pairs);
    judgement->verdict = contrasted.verdict;
    judgement->reason = contrasted.reason;
    judgement->novelty = contrasted.novelty;
    judgement->outcome = contrasted.outcome;
    judgement->analysis = contrasted.analysis;
    if (judgement->verdict == LIT_JUDGED_BROKEN) {
        judgement->alterations = lit_alterations_of(original, pairs);
        lit_find_cause(judgement, original);
    }
    return judgement;
}
