#include "report/terminal/advice.h"

#include "advise/kernel/kernel_advice.h"
#include "explain/defects.h"
#include "explain/hang.h"
#include "explain/race_text.h"
#include "explain/story.h"
#include "record/write.h"
#include "report/terminal/check.h"
#include "report/terminal/kernel.h"
#include "report/terminal/terminal.h"
#include "syntax/print.h"

#include <string.h>

static gboolean is_of_kernel(const LitAdviceList *list)
{
    return list->analysis->test->source->author != NULL;
}

static char *fault_text(const LitAdviceList *list)
{
    const LitAnalysis *analysis = list->analysis;
    LitAnswer answer = lit_answer(analysis);
    if (is_of_kernel(list) ? lit_worst_defect(analysis) == LIT_DEFECT_NONE
                           : answer == LIT_ANSWER_NEVER && !analysis->hang)
        return g_strdup("it is right, but the device cannot run it");
    if (is_of_kernel(list))
        return g_strconcat("it ", lit_defects_headline(analysis), NULL);
    return answer == LIT_ANSWER_RACY ? g_strdup("it is racy")
           : analysis->hang          ? g_strdup("it can deadlock")
                                     : lit_check_headline(analysis);
}

static char *headline(const LitAdviceList *list)
{
    g_autofree char *fault = fault_text(list);
    const char *right = is_of_kernel(list) ? "it has no fault at this size" : "it is right";
    guint count = list->advice->len;
    const char *at_least = list->cut ? "at least " : "";
    switch (list->finding) {
    case LIT_ADVICE_STRENGTHEN:
        return count ? g_strdup_printf("%s; %s%u minimal way%s to fix that", fault, at_least, count, lit_plural(count))
                     : g_strdup_printf("%s; the search was cut short before it found a fix", fault);
    case LIT_ADVICE_WEAKEN:
        return count ? g_strdup_printf("%s, but %sstronger than it needs; %s%u way%s to weaken it", right,
                                       is_of_kernel(list) ? "is " : "", at_least, count, lit_plural(count))
                     : g_strconcat(right, "; the search was cut short before it found anything to weaken", NULL);
    case LIT_ADVICE_MINIMAL:
        return g_strconcat(right, ", and nothing in it is stronger than it needs", NULL);
    case LIT_ADVICE_UNSUPPORTED:
        return g_strdup_printf("%s, and no fix is left that the device supports", fault);
    case LIT_ADVICE_NO_CONDITION:
        return g_strconcat(is_of_kernel(list) ? right : "it has no race and no condition",
                           ", so there is nothing to advise", NULL);
    case LIT_ADVICE_IMPOSSIBLE_CONDITION:
        return g_strdup("its condition asks nothing, so there is nothing to advise");
    case LIT_ADVICE_NEVER_ENDS:
        return g_strdup("no execution ends, and no ordering can help");
    default:
        return g_strconcat(fault,
                           is_of_kernel(list) && list->finding == LIT_ADVICE_NO_HELP ? "; advise has no fix"
                                                                                     : ", and no ordering can help",
                           NULL);
    }
}

static char *why_incomplete(const LitAdviceList *list)
{
    switch (list->cut) {
    case LIT_CUT_BY_TIME:
        return g_strdup_printf("The list may be incomplete: the search reached its limit of %g s of processor time, "
                               "which --time-limit raises.",
                               (double)list->time_limit / G_USEC_PER_SEC);
    case LIT_CUT_BY_COUNT:
        return g_strdup_printf("The list may be incomplete: the search reached its limit of %s minimal choices.",
                               lit_grouped(LIT_MAX_CHOICES).text);
    case LIT_CUT_BY_CHECKER:
        return g_strdup_printf("The list may be incomplete: some changes make the %s too big to check.%s",
                               is_of_kernel(list) ? "launch" : "test",
                               is_of_kernel(list) ? " Ask about a smaller one." : "");
    case LIT_CUT_TO_THE_BEST:
        return g_strdup_printf("Only the %d cheapest are verified and listed.", LIT_MAX_KERNEL_ADVICE);
    default:
        return NULL;
    }
}

static char *path_in_diff(const LitTest *test, const char *file)
{
    return file ? g_strdup(file) : g_strconcat(test->name, ".litmus", NULL);
}

static void print_diff(const char *diff)
{
    enum { HEADER_LINES = 2 };
    if (!lit_is_terminal(stdout)) {
        fputs(diff, stdout);
        return;
    }
    /* A carriage return would overwrite its line. */
    g_auto(GStrv) lines = g_strsplit_set(diff, "\r\n", -1);
    for (int l = 0; lines[l]; l++) {
        char mark = lines[l][0];
        LitColour colour = l < HEADER_LINES || mark == '@' ? LIT_DIM
                           : mark == '+'                   ? LIT_GREEN
                           : mark == '-'                   ? LIT_RED
                                                           : LIT_PLAIN;
        g_autofree char *line = lit_harmless(lines[l]);
        if (mark)
            lit_paint_line(colour, "%s", line);
    }
}

void lit_advice_print_diff(const LitTest *test, const LitAdvice *advice, const char *file)
{
    if (advice->patch) {
        print_diff(advice->patch->diff);
        return;
    }
    g_autoptr(LitEdits) edits = lit_changes_edits(test, advice->changes);
    g_autofree char *path = path_in_diff(test, file);
    g_autofree char *diff = lit_edits_diff(edits, path);
    print_diff(diff);
}

/* Of a change to many threads, the first two show enough. */
static void print_start_of_diff(const LitTest *test, const LitAdvice *advice, const char *file, guint number)
{
    enum { MOST_THREADS = 8, THREADS_SHOWN = 2 };
    LitThreads left_out = 0;
    for (guint c = 0; c < advice->changes->len; c++)
        left_out |= LIT_THREAD(g_array_index(advice->changes, LitCodeChange, c).thread);
    left_out = __builtin_popcountll(left_out) > MOST_THREADS ? left_out : 0;
    for (int shown = 0; shown < THREADS_SHOWN; shown++)
        left_out &= left_out - 1;
    g_autoptr(GArray) changes = g_array_copy(advice->changes);
    while (left_out & LIT_THREAD(g_array_index(changes, LitCodeChange, changes->len - 1).thread))
        g_array_set_size(changes, changes->len - 1);
    lit_advice_print_diff(test, &(LitAdvice){.changes = changes}, file);
    g_autofree char *threads = lit_threads_text(test, left_out);
    if (left_out)
        lit_paint_line(LIT_DIM, "The changes to %s are not shown; --diff %u prints them all.", threads, number);
}

static char *device_text(const LitAdviceList *list, const char *device)
{
    if (!list->left_out)
        return g_strdup(device);
    g_autofree char *missing = lit_features_text(list->missing);
    return g_strdup_printf("%s. Left out: %u way%s that it cannot run. For the nearest, it lacks %s.", device,
                           list->left_out, lit_plural(list->left_out), missing);
}

static void print_faults(const LitAnalysis *analysis)
{
    g_autofree char *condition = lit_print_condition(analysis->test);
    lit_print_field("condition", condition ? lit_abridged(condition) : NULL);
    lit_print_field("race", lit_race_text(analysis));
    lit_print_field("hangs", lit_hang_text(analysis));
}

static void print_piece(const LitTest *test, const LitAdvice *advice, const char *file, guint number)
{
    g_autofree char *label = g_strdup_printf("%u. ", number);
    g_autofree char *summary = advice->patch ? g_strdup(advice->patch->summary) : lit_advice_summary(test, advice);
    g_autofree char *results = advice->patch ? g_strdup(advice->patch->results) : lit_advice_results(advice);
    putchar('\n');
    lit_paint(LIT_BOLD, "%s", label);
    summary[0] = g_ascii_toupper(summary[0]);
    lit_print_prose((int)strlen(label), summary);
    if (results)
        lit_print_paragraph((int)strlen(label), "%s", results);
    if (advice->patch)
        print_diff(advice->patch->diff);
    else
        print_start_of_diff(test, advice, file, number);
}

void lit_advice_print(const LitAdviceList *list, const char *file, const char *device)
{
    const LitTest *test = list->analysis->test;
    g_autofree char *first_line = headline(list);
    lit_paint(LIT_BOLD, "%s: ", test->name);
    printf("%s\n", first_line);
    if (is_of_kernel(list))
        lit_kernel_faults_print(list->analysis);
    else
        print_faults(list->analysis);
    lit_print_field("model", lit_rules_text(list->analysis->rules));
    lit_print_field("device", device_text(list, device));
    lit_print_field("note", lit_advice_note(list));
    lit_print_field("limit", why_incomplete(list));
    for (guint a = 0; a < list->advice->len; a++)
        print_piece(test, list->advice->pdata[a], file, a + 1);
}

static json_t *strength_json(const LitPatchPart *part, LitStrength strength)
{
    json_t *object =
        json_pack("{ss ss}", "order", lit_orders[strength.order].word, "scope", lit_scopes[strength.scope].word);
    if (part->has_failure_order)
        json_object_set_new(object, "failure_order", json_string(lit_orders[strength.failure_order].word));
    if (!part->has_flags)
        return object;
    json_t *flags = json_array();
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        if (strength.flags >> space & 1)
            json_array_append_new(flags, json_string(lit_spaces[space].name));
    json_object_set_new(object, "flags", flags);
    return object;
}

static json_t *place_json(const LitPatchPlace *place)
{
    return json_pack("{ss ss* si so*}", "side", place->is_after ? "after" : "before", "file", place->file, "line",
                     place->line, "column", place->column ? json_integer(place->column) : NULL);
}

static json_t *part_json(const LitPatchPart *part)
{
    const LitPatchPlace *places = (const LitPatchPlace *)part->places->data;
    json_t *object =
        json_pack("{ss so* ss* si ss so* so*}", "kind", part->kind, "thread",
                  part->thread < 0 ? NULL : json_integer(part->thread), "file", places->file, "line", places->line,
                  "text", part->text, "from", part->has_from ? strength_json(part, part->from) : NULL, "to",
                  part->has_to ? strength_json(part, part->to) : NULL);
    if (!part->adds)
        return object;
    json_t *others = json_array();
    for (guint p = 1; p < part->places->len; p++)
        json_array_append_new(others, place_json(&places[p]));
    json_object_update_new(object, place_json(places));
    json_object_set_new(object, "elsewhere", others);
    return object;
}

static json_t *advice_record(const LitTest *test, const LitAdvice *advice, int number, const char *file)
{
    g_autofree char *path = path_in_diff(test, file);
    g_autoptr(LitPatch) of_test = advice->patch ? NULL : lit_advice_patch(test, advice, path);
    const LitPatch *patch = advice->patch ? advice->patch : of_test;
    json_t *parts = json_array();
    for (guint p = 0; p < patch->parts->len; p++)
        json_array_append_new(parts, part_json(patch->parts->pdata[p]));
    /* JSON cannot hold the text of a kernel that is not UTF-8. */
    return json_pack("{ss si ss ss* so* so so so* so*}", "type", "advice", "number", number, "summary", patch->summary,
                     "results", patch->results, "timing",
                     patch->results ? json_boolean(patch->depends_on_timing) : NULL, "parts", parts, "needs",
                     lit_features_json(advice->needs), "diff", json_string(patch->diff), "source",
                     json_string(patch->source));
}

json_t *lit_advice_records(const LitAdviceList *list, const char *file, const LitDeviceInfo *device)
{
    const LitTest *test = list->analysis->test;
    const LitRules *rules = &list->analysis->rules;
    g_autofree char *first_line = headline(list);
    g_autofree char *note = lit_advice_note(list);
    g_autofree char *limit = why_incomplete(list);
    json_t *records = json_pack("[{ss ss ss ss ss* ss* ss sb ss ss ss* si sb ss* si so}]", "type", "advise", "file",
                                file ? file : test->name, "name", test->name, "model", rules->model->name, "cl_version",
                                lit_rules_version(*rules), "device", device ? device->name : NULL, "answer",
                                lit_answer_names[lit_answer(list->analysis)], "hangs", list->analysis->hang != NULL,
                                "finding", lit_advice_finding_names[list->finding], "summary", first_line, "reason",
                                note, "count", (int)list->advice->len, "incomplete", list->cut != LIT_WHOLE, "limit",
                                limit, "left_out", (int)list->left_out, "missing", lit_features_json(list->missing));
    json_t *of_kernel = json_object();
    if (is_of_kernel(list))
        lit_kernel_extend_record(of_kernel, list->analysis);
    json_object_update_missing_new(json_array_get(records, 0), of_kernel);
    lit_json_mark(json_array_get(records, 0), device && device->is_simulated);
    for (guint a = 0; a < list->advice->len; a++)
        json_array_append_new(records, advice_record(test, list->advice->pdata[a], (int)a + 1, file));
    return records;
}
