/* Advice in sentences. */
#include "advise/advice.h"

#include "explain/story.h"

static const char *flags_text(unsigned flags)
{
    return (const char *[]){"no memory", "global memory", "local memory", "global and local memory"}[flags];
}

static const char *article(LitOrder order)
{
    return lit_orders[order].word[0] == 'a' ? "an" : "a";
}

static void append_subject(GString *out, const LitTest *test, const LitCodeChange *change)
{
    static const char *const nouns[] = {
        [LIT_LOAD] = "load of",
        [LIT_STORE] = "store to",
        [LIT_MODIFY] = "update of",
        [LIT_COMPARE_EXCHANGE] = "compare-exchange of",
        [LIT_COMPARE_SWAP] = "compare-and-swap of",
        [LIT_FENCE] = "fence",
        [LIT_BARRIER] = "barrier",
    };
    const LitNode *call = change->node;
    g_string_append_printf(out, "P%d's %s", change->thread, nouns[call->builtin->action]);
    if (call->address)
        g_string_append_printf(out, " %s", test->locations[call->address->index].name);
}

static void append_place(GString *out, const LitTest *test, const LitCodeChange *change)
{
    int line = lit_change_line(test, change);
    if (change->kind == LIT_CHANGE_FENCE_AFTER)
        g_string_append_printf(out, "after line %d, inside the loop", line);
    else if (lit_change_column(test, change))
        g_string_append_printf(out, "line %d, before column %d", line, lit_change_column(test, change));
    else
        g_string_append_printf(out, "before line %d", line);
}

static void append_new_fence(GString *out, const LitTest *test, const LitCodeChange *change, const GArray *places)
{
    LitStrength to = change->to;
    g_string_append_printf(out, "add %s %s fence", article(to.order), lit_orders[to.order].word);
    if (test->is_opencl)
        g_string_append_printf(out, " of %s scope", lit_scopes[to.scope].word);
    if (lit_test_has_local(test))
        g_string_append_printf(out, " for %s", flags_text(to.flags));
    g_string_append_printf(out, " to P%d (", change->thread);
    append_place(out, test, change);
    for (guint p = 0; p < places->len; p++)
        append_place(g_string_append(out, ", or "), test, &g_array_index(places, LitCodeChange, p));
    g_string_append_c(out, ')');
}

static void append_call(GString *out, const LitTest *test, const LitCodeChange *change)
{
    LitStrength from = lit_strength_of(change->node);
    LitStrength to = change->to;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (lit_change_makes_atomic(change))
        g_ptr_array_add(words, g_strdup_printf("%s %s atomic", article(to.order), lit_orders[to.order].word));
    else if (to.order != from.order)
        g_ptr_array_add(words, g_strdup(lit_orders[to.order].word));
    if (to.failure_order != from.failure_order)
        g_ptr_array_add(words, g_strdup_printf("%s on failure", lit_orders[to.failure_order].word));
    if (!change->node->address && to.flags != from.flags)
        g_ptr_array_add(words, g_strdup_printf("cover %s%s", to.flags && from.flags & ~to.flags ? "only " : "",
                                               flags_text(to.flags)));

    g_string_append(out, words->len ? "make " : "give ");
    append_subject(out, test, change);
    for (guint w = 0; w < words->len; w++)
        g_string_append_printf(out, "%s %s", w ? " and" : "", (const char *)words->pdata[w]);
    if (lit_change_makes_atomic(change) ? test->is_opencl : to.scope != from.scope)
        g_string_append_printf(out, "%s %s scope", words->len ? " with" : "", lit_scopes[to.scope].word);
}

char *lit_advice_part(const LitTest *test, const LitAdvice *advice, guint index)
{
    const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, index);
    GString *out = g_string_new(NULL);
    if (lit_change_adds_fence(change)) {
        append_new_fence(out, test, change, advice->elsewhere->pdata[index]);
        return g_string_free(out, FALSE);
    }
    if (change->kind == LIT_CHANGE_REMOVE)
        append_subject(g_string_append(out, "remove "), test, change);
    else
        append_call(out, test, change);
    g_string_append_printf(out, " (line %d)", lit_change_line(test, change));
    return g_string_free(out, FALSE);
}

char *lit_advice_summary(const LitTest *test, const LitAdvice *advice)
{
    GString *out = g_string_new(NULL);
    for (guint c = 0; c < advice->changes->len; c++) {
        g_autofree char *text = lit_advice_part(test, advice, c);
        g_string_append_printf(out, "%s%s", c ? "; " : "", text);
    }
    return g_string_free(out, FALSE);
}

static const char *why_no_help(const LitAdviceList *list)
{
    if (list->race == LIT_RACE_INDEX)
        return "Even with every access seq_cst, an index leaves its array.";
    if (list->race == LIT_RACE_BARRIER)
        return "Even with every access seq_cst, the threads of one group do not all run the same barriers.";
    if (list->race)
        return "A race stays even with the strongest orders and widest scopes. Advice does not rewrite the 'expected' "
               "of a compare-exchange or a compare-and-swap of OpenCL 1.x, and an access of 8 or 16 bits has no atomic "
               "form.";
    if (lit_analysis_is_incomplete(list->analysis))
        return "The checker cannot list all outcomes of this test, as its warning says, so it can vouch for no change.";
    return "No choice of orders, scopes, flags and fences between statements makes 'litmus check' answer never.";
}

static gboolean nothing_gives_the_outcome(const LitAnalysis *analysis)
{
    g_autoptr(LitStory) story = lit_story_new(analysis, NULL, NULL);
    return story && story->answer == LIT_ANSWER_NEVER && story->scenes->len == 0;
}

/* Whether it makes one thread's plain load and plain store of one location atomic. */
static gboolean splits_an_update(const LitAdvice *advice)
{
    guint64 loaded[LIT_MAX_THREADS] = {0};
    guint64 stored[LIT_MAX_THREADS] = {0};
    guint64 both = 0;
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, c);
        if (change->kind == LIT_CHANGE_CALL && lit_node_is_dereference(change->node))
            (lit_node_does(change->node, LIT_LOAD) ? loaded : stored)[change->thread] |=
                1ULL << change->node->address->index;
        both |= loaded[change->thread] & stored[change->thread];
    }
    return both != 0;
}

static const char *warning_for(const LitAdviceList *list)
{
    const GPtrArray *advice = list->advice;
    for (guint a = 0; a < advice->len; a++)
        if (splits_an_update(advice->pdata[a]))
            return "A load and a store that are made atomic stay two steps, so an update between them can be lost. "
                   "For one step, use a read-modify-write such as atomic_fetch_add.";
    if (list->finding != LIT_ADVICE_WEAKEN || !advice->len)
        return NULL;
    return nothing_gives_the_outcome(list->analysis)
               ? "No execution was found, allowed or not, that ends with the condition's values. Check the condition "
                 "before you weaken anything; 'litmus explain' says more."
               : "After each change there is still no race, and the answer to this condition is the same. Other "
                 "outcomes may become possible.";
}

char *lit_advice_note(const LitAdviceList *list)
{
    switch (list->finding) {
    case LIT_ADVICE_INTERLEAVING:
        if (list->analysis->race.kind == LIT_RACE_BARRIER)
            return g_strdup("The threads of one group do not all run the same barriers.");
        return g_strdup_printf("Plain interleaving gives %s: the threads' accesses can run in that order with nothing "
                               "reordered. Orders and fences only rule out reordering. The code needs a wait, a lock, "
                               "a barrier or a read-modify-write; a weak compare-exchange needs a loop.",
                               list->state);
    case LIT_ADVICE_NO_HELP:
        return g_strdup(why_no_help(list));
    case LIT_ADVICE_NO_CONDITION:
        return g_strdup("Name the outcome that must not happen in a last line such as 'exists (1:r0=0)'.");
    case LIT_ADVICE_NEVER_ENDS:
        return g_strdup("A wait is never satisfied.");
    default:
        return g_strdup(warning_for(list));
    }
}
