/* Advice in sentences. */
#include "advise/advice.h"

#include "explain/story.h"

#include <string.h>

static const char *flags_text(unsigned flags)
{
    return (const char *[]){"no memory", "global memory", "local memory", "global and local memory"}[flags];
}

static const char *article(LitOrder order)
{
    return lit_orders[order].word[0] == 'a' ? "an" : "a";
}

char *lit_location_words(const LitTest *test, int location)
{
    char *name = lit_cell_name(test, test->locations[location].first_cell);
    name[strcspn(name, "[")] = '\0';
    return name;
}

/* `owner` is "P0's" or "the". */
static void append_subject(GString *out, const LitTest *test, const LitCodeChange *change, const char *owner)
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
    g_string_append_printf(out, "%s %s", owner, nouns[call->builtin->action]);
    g_autofree char *name = call->address ? lit_location_words(test, call->address->index) : NULL;
    if (name)
        g_string_append_printf(out, " %s", name);
}

static void append_place(GString *out, const LitTest *test, const LitCodeChange *change)
{
    int line = lit_change_line(test, change);
    if (change->kind == LIT_CHANGE_ADD_AFTER)
        g_string_append_printf(out, "after line %d%s", line, change->loops ? ", inside the loop" : "");
    else if (lit_change_column(test, change))
        g_string_append_printf(out, "line %d, before column %d", line, lit_change_column(test, change));
    else
        g_string_append_printf(out, "before line %d", line);
}

static void append_addition(GString *out, const LitTest *test, const LitCodeChange *change)
{
    LitStrength to = change->to;
    if (change->is_barrier)
        g_string_append(out, "add a barrier");
    else
        g_string_append_printf(out, "add %s %s fence", article(to.order), lit_orders[to.order].word);
    if (test->is_opencl && !change->is_barrier)
        g_string_append_printf(out, " of %s scope", lit_scopes[to.scope].word);
    if (lit_test_has_local(test) || change->is_barrier)
        g_string_append_printf(out, " for %s", flags_text(to.flags));
}

static void append_call(GString *out, const LitTest *test, const LitCodeChange *change, const char *owner)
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
    append_subject(out, test, change, owner);
    for (guint w = 0; w < words->len; w++)
        g_string_append_printf(out, "%s %s", w ? " and" : "", (const char *)words->pdata[w]);
    if (lit_change_makes_atomic(change) ? test->is_opencl : to.scope != from.scope)
        g_string_append_printf(out, "%s %s scope", words->len ? " with" : "", lit_scopes[to.scope].word);
}

static void append_action(GString *out, const LitTest *test, const LitCodeChange *change, const char *owner)
{
    if (lit_change_adds(change))
        append_addition(out, test, change);
    else if (change->kind == LIT_CHANGE_REMOVE)
        append_subject(g_string_append(out, "remove "), test, change, owner);
    else
        append_call(out, test, change, owner);
}

char *lit_change_words(const LitTest *test, const LitCodeChange *change)
{
    GString *out = g_string_new(NULL);
    append_action(out, test, change, "the");
    return g_string_free(out, FALSE);
}

#define CHANGE(advice, index) (&g_array_index((advice)->changes, LitCodeChange, index))

/* Whether the advice changes another call that has the same name and line. */
static gboolean is_ambiguous(const LitTest *test, const LitAdvice *advice, const LitCodeChange *change)
{
    const LitNode *call = change->node;
    for (guint c = 0; c < advice->changes->len; c++) {
        const LitCodeChange *other = CHANGE(advice, c);
        if (other != change && !lit_change_adds(other) && other->thread == change->thread &&
            other->node->builtin->action == call->builtin->action &&
            (!call->address || other->node->address->index == call->address->index) &&
            lit_change_line(test, other) == lit_change_line(test, change))
            return TRUE;
    }
    return FALSE;
}

char *lit_advice_part(const LitTest *test, const LitAdvice *advice, guint index)
{
    const LitCodeChange *change = CHANGE(advice, index);
    const GArray *places = advice->elsewhere->pdata[index];
    g_autofree char *owner = g_strdup_printf("P%d's", change->thread);
    GString *out = g_string_new(NULL);
    append_action(out, test, change, owner);
    if (lit_change_adds(change)) {
        g_string_append_printf(out, " to P%d (", change->thread);
        append_place(out, test, change);
        for (guint p = 0; p < places->len; p++)
            append_place(g_string_append(out, ", or "), test, &g_array_index(places, LitCodeChange, p));
    } else {
        g_string_append_printf(out, " (line %d", lit_change_line(test, change));
        if (is_ambiguous(test, advice, change))
            g_string_append_printf(out, ", column %d", lit_source_column(test->source, change->node->pos));
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

/* One change in several threads. */
typedef struct {
    char *action;
    const LitCodeChange *first;
    LitThreads threads;
    GArray *members; /* the index of each change */
} SharedChange;

static void clear_shared(gpointer data)
{
    g_free(((SharedChange *)data)->action);
    g_array_unref(((SharedChange *)data)->members);
}

static SharedChange *shared_change_for(GArray *shared_changes, const LitTest *test, const LitCodeChange *change)
{
    g_autoptr(GString) action = g_string_new(NULL);
    append_action(action, test, change, "the");
    for (guint c = 0; c < shared_changes->len; c++) {
        SharedChange *shared = &g_array_index(shared_changes, SharedChange, c);
        if (!(shared->threads & LIT_THREAD(change->thread)) && shared->first->kind == change->kind &&
            shared->first->loops == change->loops && strcmp(shared->action, action->str) == 0)
            return shared;
    }
    SharedChange shared = {
        .action = g_strdup(action->str), .first = change, .members = g_array_new(FALSE, FALSE, sizeof(guint))};
    g_array_append_val(shared_changes, shared);
    return &g_array_index(shared_changes, SharedChange, shared_changes->len - 1);
}

static void append_shared(GString *out, const LitTest *test, const LitAdvice *advice, const SharedChange *shared)
{
    enum { MOST_LINES = 4 };
    const LitCodeChange *first = shared->first;
    g_autofree char *threads = lit_threads_text(test, shared->threads);
    g_string_append_printf(out, "%s in %s (%slines", shared->action, threads,
                           first->kind == LIT_CHANGE_ADD_BEFORE  ? "before "
                           : first->kind == LIT_CHANGE_ADD_AFTER ? "after "
                                                                 : "");
    guint count = shared->members->len;
    for (guint m = 0; m < count; m++)
        if (count <= MOST_LINES || m < 2 || m + 1 == count)
            g_string_append_printf(out, "%s %d",
                                   !m                    ? ""
                                   : m + 1 < count       ? ","
                                   : count <= MOST_LINES ? " and"
                                                         : " and so on to",
                                   lit_change_line(test, CHANGE(advice, g_array_index(shared->members, guint, m))));
    g_string_append(out, lit_change_adds(first) && first->loops ? ", inside the loop)" : ")");
}

char *lit_advice_summary(const LitTest *test, const LitAdvice *advice)
{
    g_autoptr(GArray) shared_changes = g_array_new(FALSE, FALSE, sizeof(SharedChange));
    g_array_set_clear_func(shared_changes, clear_shared);
    g_autofree guint *shared_of = g_new(guint, advice->changes->len);
    for (guint c = 0; c < advice->changes->len; c++) {
        SharedChange *shared = shared_change_for(shared_changes, test, CHANGE(advice, c));
        shared->threads |= LIT_THREAD(CHANGE(advice, c)->thread);
        g_array_append_val(shared->members, c);
        shared_of[c] = (guint)(shared - (SharedChange *)shared_changes->data);
    }
    GString *out = g_string_new(NULL);
    for (guint c = 0; c < advice->changes->len; c++) {
        const SharedChange *shared = &g_array_index(shared_changes, SharedChange, shared_of[c]);
        if (shared->members->len < (shared->first->is_barrier ? 2 : LIT_CROWD)) {
            g_autofree char *text = lit_advice_part(test, advice, c);
            g_string_append_printf(out, "%s%s", c ? "; " : "", text);
        } else if (shared->first == CHANGE(advice, c)) {
            append_shared(g_string_append(out, c ? "; " : ""), test, advice, shared);
        }
    }
    return g_string_free(out, FALSE);
}

char *lit_advice_results(const LitAdvice *advice)
{
    enum { MOST_NAMED = 8 };
    if (advice->results.varying)
        return g_strdup_printf("This leaves no race, but the result depends on timing: %s.", advice->results.varying);
    if (!advice->results.fixed)
        return NULL;
    g_auto(GStrv) values = g_strsplit(advice->results.fixed, " ", MOST_NAMED + 1);
    if (g_strv_length(values) > MOST_NAMED) {
        g_free(values[MOST_NAMED]);
        values[MOST_NAMED] = g_strdup("and so on");
    }
    g_autofree char *named = g_strjoinv(" ", values);
    return g_strdup_printf("The result is then always the same: %s.", named);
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
    const LitTest *test = list->analysis->test;
    if (test->proposition ? lit_analysis_may_miss(list->analysis, test->proposition, test->quantifier == LIT_FORALL)
                          : lit_analysis_may_miss_executions(list->analysis))
        return "The checker cannot list all outcomes of this test, as its warning says, so it can vouch for no change.";
    return "No choice of orders, scopes, flags, and fences or barriers between statements makes the test right.";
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
        if (change->kind == LIT_CHANGE_CALL && lit_node_is_dereference(change->node) &&
            (!change->node->address->element || change->node->spelling.partner))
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
    if (list->cut && !advice->len && list->analysis->test->n_threads >= LIT_CROWD)
        return "Ask about the same code with two or three threads, which is quicker to check and mostly needs the same "
               "changes.";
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
    if (list->analysis->test->source->author)
        return g_strdup(list->note);
    g_autofree char *state = list->state ? lit_abridged(list->state) : NULL;
    switch (list->finding) {
    case LIT_ADVICE_INTERLEAVING:
        if (list->analysis->race.kind == LIT_RACE_BARRIER)
            return g_strdup("The threads of one group do not all run the same barriers.");
        return g_strdup_printf(
            "Plain interleaving gives %s: the threads' accesses can run in that order with nothing "
            "reordered. Orders and fences only rule out reordering. The code needs a wait, a lock, "
            "a barrier or a read-modify-write; a weak compare-exchange needs a loop.%s",
            state,
            list->analysis->race.kind
                ? " The race is a fault of its own: without the condition, advise lists the ways to remove it."
                : "");
    case LIT_ADVICE_DEADLOCK:
        return g_strdup("Plain interleaving hangs, with nothing reordered. Orders and fences only rule out reordering. "
                        "Every wait needs a write that is sure to come: take locks in one order in all threads, "
                        "release them on every path, and hold none at a barrier.");
    case LIT_ADVICE_IMPOSSIBLE_CONDITION:
        return g_strdup("Check the condition: no model could meet it, as the warning says, so the test would pass with "
                        "no ordering at all.");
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
