#include "cli/advise_output.h"

#include "explain/race_text.h"
#include "explain/story.h"
#include "record/lines.h"
#include "report/terminal/advice.h"
#include "report/terminal/terminal.h"
#include "syntax/print.h"

#include <string.h>

static const char *fault_of(const LitAnalysis *analysis)
{
    gboolean is_forall = analysis->test->quantifier == LIT_FORALL;
    switch (lit_answer(analysis)) {
    case LIT_ANSWER_RACY:
        return "it is racy";
    case LIT_ANSWER_DISPUTED:
        return is_forall ? "whether the condition can be broken is disputed"
                         : "whether the condition can happen is disputed";
    case LIT_ANSWER_REACHABLE:
        return is_forall ? "the condition can be broken" : "the condition can happen";
    default:
        return "it is right, but the device cannot run it";
    }
}

static char *headline(const Advising *job)
{
    const char *fault = fault_of(job->analysis);
    guint count = job->counsel->advice->len;
    const char *at_least = job->counsel->cut ? "at least " : "";
    switch (job->counsel->finding) {
    case LIT_ADVICE_STRENGTHEN:
        return count ? g_strdup_printf("%s; %s%u minimal way%s to fix that", fault, at_least, count, lit_plural(count))
                     : g_strdup_printf("%s; the search was cut short before it found a fix", fault);
    case LIT_ADVICE_WEAKEN:
        return count ? g_strdup_printf("it is right, but stronger than it needs; %s%u way%s to weaken it", at_least,
                                       count, lit_plural(count))
                     : g_strdup("it is right; the search was cut short before it found anything to weaken");
    case LIT_ADVICE_MINIMAL:
        return g_strdup("it is right, and nothing in it is stronger than it needs");
    case LIT_ADVICE_UNSUPPORTED:
        return g_strdup_printf("%s, and no fix is left that the device supports", fault);
    case LIT_ADVICE_NO_CONDITION:
        return g_strdup("it has no race and no condition, so there is nothing to advise");
    case LIT_ADVICE_NEVER_ENDS:
        return g_strdup("no execution ends, and no ordering can help");
    default:
        return g_strdup_printf("%s, and no ordering can help", fault);
    }
}

static const char *why_no_help(const Advising *job)
{
    if (job->counsel->race == LIT_RACE_INDEX)
        return "Even with every access seq_cst, an index leaves its array.";
    if (job->counsel->race == LIT_RACE_BARRIER)
        return "Even with every access seq_cst, the threads of one group do not all run the same barriers.";
    if (job->counsel->race)
        return "A race stays even with the strongest orders and widest scopes. Advice does not rewrite the 'expected' "
               "of a compare-exchange, or a compare-and-swap of OpenCL 1.x.";
    if (lit_analysis_is_incomplete(job->analysis))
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

static const char *warning_for(const Advising *job)
{
    const GPtrArray *advice = job->counsel->advice;
    for (guint a = 0; a < advice->len; a++)
        if (splits_an_update(advice->pdata[a]))
            return "A load and a store that are made atomic stay two steps, so an update between them can be lost. "
                   "For one step, use a read-modify-write such as atomic_fetch_add.";
    if (job->counsel->finding != LIT_ADVICE_WEAKEN || !advice->len)
        return NULL;
    return nothing_gives_the_outcome(job->analysis)
               ? "No execution was found, allowed or not, that ends with the condition's values. Check the condition "
                 "before you weaken anything; 'litmus explain' says more."
               : "After each change there is still no race, and the answer to this condition is the same. Other "
                 "outcomes may become possible.";
}

/* What the headline leaves open, or NULL. */
static char *reason(const Advising *job)
{
    switch (job->counsel->finding) {
    case LIT_ADVICE_INTERLEAVING:
        if (job->analysis->race.kind == LIT_RACE_BARRIER)
            return g_strdup("The threads of one group do not all run the same barriers.");
        return g_strdup_printf("Plain interleaving gives %s: the threads' accesses can run in that order with nothing "
                               "reordered. Orders and fences only rule out reordering. The code needs a wait, a lock, "
                               "a barrier or a read-modify-write; a weak compare-exchange needs a loop.",
                               job->counsel->state);
    case LIT_ADVICE_NO_HELP:
        return g_strdup(why_no_help(job));
    case LIT_ADVICE_NO_CONDITION:
        return g_strdup("Name the outcome that must not happen in a last line such as 'exists (1:r0=0)'.");
    case LIT_ADVICE_NEVER_ENDS:
        return g_strdup("A wait is never satisfied.");
    default:
        return g_strdup(warning_for(job));
    }
}

static char *why_incomplete(const Advising *job)
{
    switch (job->counsel->cut) {
    case LIT_CUT_BY_TIME:
        return g_strdup_printf("The list may be incomplete: the search reached its limit of %g s of processor time, "
                               "which --time-limit raises.",
                               (double)job->time_limit / G_USEC_PER_SEC);
    case LIT_CUT_BY_COUNT:
        return g_strdup_printf("The list may be incomplete: the search reached its limit of %s minimal choices.",
                               lit_grouped(LIT_MAX_CHOICES).text);
    case LIT_CUT_BY_CHECKER:
        return g_strdup("The list may be incomplete: some changes make the test too big to check.");
    default:
        return NULL;
    }
}

static char *diff_of(const Advising *job, const LitEdits *edits)
{
    g_autofree char *of_builtin = g_strconcat(job->entry->test->name, ".litmus", NULL);
    return lit_edits_diff(edits, job->entry->file ? job->entry->file : of_builtin);
}

void print_advice_diff(const Advising *job, const LitAdvice *advice)
{
    g_autoptr(LitEdits) edits = lit_changes_edits(job->entry->test, advice->changes);
    g_autofree char *diff = diff_of(job, edits);
    lit_print_diff(diff);
}

/* Takes the text, which may be NULL. */
static void print_field(const char *label, char *text)
{
    if (text)
        lit_print_field(label, text);
    g_free(text);
}

static char *device_text(const Advising *job)
{
    if (!job->device || !job->counsel->left_out)
        return job->device ? g_strdup(job->device->name) : NULL;
    g_autofree char *missing = lit_features_text(job->counsel->missing);
    return g_strdup_printf("%s. Left out: %u way%s that it cannot run. For the nearest, it lacks %s.",
                           job->device->name, job->counsel->left_out, lit_plural(job->counsel->left_out), missing);
}

void print_counsel(const Advising *job)
{
    const LitTest *test = job->entry->test;
    g_autofree char *first_line = headline(job);
    lit_paint(LIT_BOLD, "%s: ", test->name);
    printf("%s\n", first_line);
    print_field("condition", lit_print_condition(test));
    print_field("race", lit_race_text(job->analysis));
    print_field("model", lit_rules_text(job->analysis->rules));
    print_field("device", device_text(job));
    print_field("note", reason(job));
    print_field("limit", why_incomplete(job));
    for (guint a = 0; a < job->counsel->advice->len; a++) {
        const LitAdvice *advice = job->counsel->advice->pdata[a];
        g_autofree char *number = g_strdup_printf("%u. ", a + 1);
        g_autofree char *summary = lit_changes_summary(test, advice->changes, advice->elsewhere);
        putchar('\n');
        lit_paint(LIT_BOLD, "%s", number);
        summary[0] = g_ascii_toupper(summary[0]);
        lit_print_prose((int)strlen(number), summary);
        print_advice_diff(job, advice);
    }
}

static json_t *features_json(LitFeatures features)
{
    g_auto(GStrv) keys = lit_features_keys(features);
    return lit_json_strings(keys);
}

void print_counsel_records(const Advising *job)
{
    const LitTest *test = job->entry->test;
    const LitRules *rules = &job->analysis->rules;
    const LitCounsel *counsel = job->counsel;
    g_autofree char *first_line = headline(job);
    g_autofree char *why = reason(job);
    g_autofree char *limit = why_incomplete(job);
    g_autofree char *device = job->device ? g_utf8_make_valid(job->device->name, -1) : NULL;
    const char *file = lit_entry_origin(job->entry);
    print_record(json_pack("{ss ss ss ss ss* ss* ss ss ss ss* si sb ss* si so}", "type", "advise", "file", file, "name",
                           test->name, "model", rules->model->name, "cl_version", lit_rules_version(*rules), "device",
                           device, "answer", lit_answer_names[lit_answer(job->analysis)], "finding",
                           lit_advice_finding_names[counsel->finding], "summary", first_line, "reason", why, "count",
                           (int)counsel->advice->len, "incomplete", counsel->cut != LIT_WHOLE, "limit", limit,
                           "left_out", (int)counsel->left_out, "missing", features_json(counsel->missing)));
    for (guint a = 0; a < counsel->advice->len; a++) {
        const LitAdvice *advice = counsel->advice->pdata[a];
        g_autoptr(LitEdits) edits = lit_changes_edits(test, advice->changes);
        g_autofree char *summary = lit_changes_summary(test, advice->changes, advice->elsewhere);
        g_autofree char *diff = diff_of(job, edits);
        g_autofree char *source = lit_edits_file(edits);
        print_record(json_pack("{ss si ss so so ss ss}", "type", "advice", "number", (int)a + 1, "summary", summary,
                               "parts", lit_changes_json(test, advice->changes, advice->elsewhere), "needs",
                               features_json(advice->needs), "diff", diff, "source", source));
    }
}
