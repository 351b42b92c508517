#include "report/terminal/advice.h"

#include "explain/hang.h"
#include "explain/race_text.h"
#include "explain/story.h"
#include "record/write.h"
#include "report/terminal/check.h"
#include "report/terminal/terminal.h"
#include "syntax/print.h"

#include <string.h>

static char *headline(const LitAdviceList *list)
{
    LitAnswer answer = lit_answer(list->analysis);
    g_autofree char *of_check = lit_check_headline(list->analysis);
    const char *fault = answer == LIT_ANSWER_RACY    ? "it is racy"
                        : list->analysis->hang       ? "it can deadlock"
                        : answer == LIT_ANSWER_NEVER ? "it is right, but the device cannot run it"
                                                     : of_check;
    guint count = list->advice->len;
    const char *at_least = list->cut ? "at least " : "";
    switch (list->finding) {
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
    case LIT_ADVICE_IMPOSSIBLE_CONDITION:
        return g_strdup("its condition asks nothing, so there is nothing to advise");
    case LIT_ADVICE_NEVER_ENDS:
        return g_strdup("no execution ends, and no ordering can help");
    default:
        return g_strdup_printf("%s, and no ordering can help", fault);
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
        return g_strdup("The list may be incomplete: some changes make the test too big to check.");
    default:
        return NULL;
    }
}

static char *diff_of(const LitTest *test, const LitEdits *edits, const char *file)
{
    g_autofree char *of_builtin = g_strconcat(test->name, ".litmus", NULL);
    return lit_edits_diff(edits, file ? file : of_builtin);
}

static void print_diff(const char *diff)
{
    enum { HEADER_LINES = 2 };
    if (!lit_is_terminal(stdout)) {
        fputs(diff, stdout);
        return;
    }
    /* A carriage return, the only control character that a test may hold, would overwrite its line. */
    g_auto(GStrv) lines = g_strsplit_set(diff, "\r\n", -1);
    for (int l = 0; lines[l]; l++) {
        char mark = lines[l][0];
        LitColour colour = l < HEADER_LINES || mark == '@' ? LIT_DIM
                           : mark == '+'                   ? LIT_GREEN
                           : mark == '-'                   ? LIT_RED
                                                           : LIT_PLAIN;
        if (mark)
            lit_paint_line(colour, "%s", lines[l]);
    }
}

void lit_advice_print_diff(const LitTest *test, const LitAdvice *advice, const char *file)
{
    g_autoptr(LitEdits) edits = lit_changes_edits(test, advice->changes);
    g_autofree char *diff = diff_of(test, edits, file);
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

void lit_advice_print(const LitAdviceList *list, const char *file, const char *device)
{
    const LitTest *test = list->analysis->test;
    g_autofree char *first_line = headline(list);
    lit_paint(LIT_BOLD, "%s: ", test->name);
    printf("%s\n", first_line);
    g_autofree char *condition = lit_print_condition(test);
    lit_print_field("condition", condition ? lit_abridged(condition) : NULL);
    lit_print_field("race", lit_race_text(list->analysis));
    lit_print_field("hangs", lit_hang_text(list->analysis));
    lit_print_field("model", lit_rules_text(list->analysis->rules));
    lit_print_field("device", device_text(list, device));
    lit_print_field("note", lit_advice_note(list));
    lit_print_field("limit", why_incomplete(list));
    for (guint a = 0; a < list->advice->len; a++) {
        g_autofree char *number = g_strdup_printf("%u. ", a + 1);
        g_autofree char *summary = lit_advice_summary(test, list->advice->pdata[a]);
        putchar('\n');
        lit_paint(LIT_BOLD, "%s", number);
        summary[0] = g_ascii_toupper(summary[0]);
        lit_print_prose((int)strlen(number), summary);
        g_autofree char *results = lit_advice_results(list->advice->pdata[a]);
        if (results)
            lit_print_paragraph((int)strlen(number), "%s", results);
        print_start_of_diff(test, list->advice->pdata[a], file, a + 1);
    }
}

static json_t *strength_json(const LitCodeChange *change, LitStrength strength)
{
    json_t *object =
        json_pack("{ss ss}", "order", lit_orders[strength.order].word, "scope", lit_scopes[strength.scope].word);
    if (!lit_change_adds(change) && lit_node_does(change->node, LIT_COMPARE_EXCHANGE))
        json_object_set_new(object, "failure_order", json_string(lit_orders[strength.failure_order].word));
    if (!lit_change_adds(change) && change->node->address)
        return object;
    json_t *flags = json_array();
    for (LitSpace space = 0; space < LIT_SPACES; space++)
        if (strength.flags >> space & 1)
            json_array_append_new(flags, json_string(lit_spaces[space].name));
    json_object_set_new(object, "flags", flags);
    return object;
}

static json_t *place_json(const LitTest *test, const LitCodeChange *change)
{
    int column = lit_change_column(test, change);
    return json_pack("{ss si so*}", "side", change->kind == LIT_CHANGE_ADD_BEFORE ? "before" : "after", "line",
                     lit_change_line(test, change), "column", column ? json_integer(column) : NULL);
}

static json_t *change_json(const LitTest *test, const LitAdvice *advice, guint index)
{
    const LitCodeChange *change = &g_array_index(advice->changes, LitCodeChange, index);
    const GArray *places = advice->elsewhere->pdata[index];
    gboolean removes = change->kind == LIT_CHANGE_REMOVE;
    const char *kind = change->is_barrier                ? "add-barrier"
                       : lit_change_adds(change)         ? "add-fence"
                       : removes                         ? "remove"
                       : lit_change_makes_atomic(change) ? "make-atomic"
                                                         : "change";
    g_autofree char *text = lit_advice_part(test, advice, index);
    json_t *from = lit_change_adds(change) || lit_change_makes_atomic(change)
                       ? NULL
                       : strength_json(change, lit_strength_of(change->node));
    json_t *part = json_pack("{ss si si ss so* so*}", "kind", kind, "thread", change->thread, "line",
                             lit_change_line(test, change), "text", text, "from", from, "to",
                             removes ? NULL : strength_json(change, change->to));
    if (!lit_change_adds(change))
        return part;
    json_t *others = json_array();
    for (guint p = 0; p < places->len; p++)
        json_array_append_new(others, place_json(test, &g_array_index(places, LitCodeChange, p)));
    json_t *place = place_json(test, change);
    json_object_update(part, place);
    json_decref(place);
    json_object_set_new(part, "elsewhere", others);
    return part;
}

static json_t *advice_record(const LitTest *test, const LitAdvice *advice, int number, const char *file)
{
    g_autoptr(LitEdits) edits = lit_changes_edits(test, advice->changes);
    g_autofree char *summary = lit_advice_summary(test, advice);
    g_autofree char *diff = diff_of(test, edits, file);
    g_autofree char *results = lit_advice_results(advice);
    g_autofree char *source = lit_edits_file(edits);
    json_t *parts = json_array();
    for (guint c = 0; c < advice->changes->len; c++)
        json_array_append_new(parts, change_json(test, advice, c));
    return json_pack("{ss si ss ss* so* so so ss ss}", "type", "advice", "number", number, "summary", summary,
                     "results", results, "timing", results ? json_boolean(advice->results.varying) : NULL, "parts",
                     parts, "needs", lit_features_json(advice->needs), "diff", diff, "source", source);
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
    lit_json_mark(json_array_get(records, 0), device && device->is_simulated);
    for (guint a = 0; a < list->advice->len; a++)
        json_array_append_new(records, advice_record(test, list->advice->pdata[a], (int)a + 1, file));
    return records;
}
