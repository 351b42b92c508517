#include "report/terminal/histogram.h"

#include "report/digest.h"
#include "report/recheck.h"
#include "review/plain.h"

#include <math.h>
#include <string.h>

enum { BAR_WIDTH = 24, MAX_ROWS = 40, MAX_WRONG_STATES = 3, MAX_LOG_LINES = 30 };

const char *const lit_class_meanings[LIT_CLASSES] = {
    [LIT_SEQUENTIAL] = "can arise when the threads run one after another",
    [LIT_INTERLEAVED] = "needs the threads to overlap in time",
    [LIT_WEAK] = "no interleaving of the threads gives it, yet it is allowed",
    [LIT_DISPUTED] = "the specification, or the checker, leaves it open",
    [LIT_FORBIDDEN] = "the model rules it out",
};

static LitClass class_named(const char *name)
{
    LitClass found = 0;
    while (found < LIT_FORBIDDEN && strcmp(lit_class_names[found], name) != 0)
        found++;
    return found;
}

LitColour lit_class_colour(const char *class)
{
    static const LitColour colours[LIT_CLASSES] = {LIT_PLAIN, LIT_PLAIN, LIT_CYAN, LIT_YELLOW, LIT_RED};
    return colours[class_named(class)];
}

void lit_print_class_legend(guint classes)
{
    for (LitClass class = 0; class < LIT_CLASSES; class ++)
        if (classes >> class & 1)
            lit_paint_line(LIT_DIM, "  (%s: %s)", lit_class_names[class], lit_class_meanings[class]);
}

LitColour lit_verdict_colour(LitVerdict verdict)
{
    static const LitColour colours[LIT_VERDICTS] = {LIT_GREEN, LIT_RED, LIT_YELLOW, LIT_YELLOW, LIT_PLAIN, LIT_RED};
    return colours[verdict];
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp(((const LitOutcome *)a)->state, ((const LitOutcome *)b)->state);
}

static int by_interest(gconstpointer a, gconstpointer b)
{
    const LitOutcome *first = a;
    const LitOutcome *second = b;
    if (first->is_forbidden != second->is_forbidden)
        return first->is_forbidden ? -1 : 1;
    if (first->is_ruled_out != second->is_ruled_out)
        return first->is_ruled_out ? -1 : 1;
    return (first->count < second->count) - (first->count > second->count);
}

static GArray *list_rows(const LitResult *result, const LitAnalysis *analysis)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(LitOutcome));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        g_array_append_vals(rows, outcome, 1);
        g_hash_table_add(seen, outcome->state);
    }
    for (guint s = 0; s < analysis->states->len && rows->len < MAX_ROWS; s++) {
        const LitState *state = analysis->states->pdata[s];
        LitOutcome unseen = {.state = state->text,
                             .class = (char *)lit_class_names[lit_classify(analysis, state->values)],
                             .satisfies = lit_state_satisfies(analysis->test, state->values)};
        if (!g_hash_table_contains(seen, state->text))
            g_array_append_val(rows, unseen);
    }
    g_array_sort(rows, by_interest);
    g_array_set_size(rows, MIN(rows->len, MAX_ROWS));
    g_array_sort(rows, by_state);
    return rows;
}

static gboolean is_sought(const LitTest *test, const LitOutcome *outcome)
{
    return test->proposition && outcome->satisfies != (test->quantifier == LIT_FORALL);
}

/* The scale is logarithmic, since the outcomes that matter are the rare ones. */
static void print_bars(const LitResult *result, const LitAnalysis *analysis)
{
    g_autoptr(GArray) rows = list_rows(result, analysis);
    int state_width = (int)strlen("state");
    guint64 most = 1;
    gboolean any_sought = FALSE;
    guint classes = 0;
    for (guint r = 0; r < rows->len; r++) {
        state_width = MAX(state_width, (int)strlen(g_array_index(rows, LitOutcome, r).state));
        most = MAX(most, g_array_index(rows, LitOutcome, r).count);
        classes |= 1U << class_named(g_array_index(rows, LitOutcome, r).class);
        any_sought |= is_sought(analysis->test, &g_array_index(rows, LitOutcome, r));
    }
    int count_width = MAX((int)strlen(lit_grouped(most).text), (int)strlen("count"));
    lit_paint_line(LIT_DIM, "  %-*s  %-11s  %*s  log scale", state_width, "state", "class", count_width, "count");
    for (guint r = 0; r < rows->len; r++) {
        const LitOutcome *row = &g_array_index(rows, LitOutcome, r);
        g_autofree char *bar =
            g_strnfill((gsize)ceil(BAR_WIDTH * (log1p((double)row->count) / log1p((double)most))), '#');
        printf("%c %-*s  ", is_sought(analysis->test, row) ? '*' : ' ', state_width, row->state);
        lit_paint_line(row->count ? lit_class_colour(row->class) : LIT_DIM, "%-11s  %*s%s%s", row->class, count_width,
                       lit_grouped(row->count).text, row->count ? "  " : "", bar);
    }
    if (result->outcomes->len > rows->len)
        printf("  and %u more outcomes, which are in the result file\n", result->outcomes->len - rows->len);
    if (any_sought)
        lit_paint_line(LIT_DIM, "  (* %s the condition)",
                       analysis->test->quantifier == LIT_FORALL ? "breaks" : "meets");
    lit_print_class_legend(classes);
}

static void print_wrong_values(const LitResult *result, const LitAnalysis *analysis)
{
    for (guint o = 0, shown = 0; o < result->outcomes->len && shown < MAX_WRONG_STATES; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        g_autofree char *wrong = outcome->is_forbidden ? lit_wrong_values(analysis, outcome->state) : NULL;
        if (wrong)
            lit_print_prose(printf("  Wrong: "), wrong);
        shown += wrong != NULL;
    }
}

static void print_pass(const LitResult *result)
{
    const LitWorthWords *worth = &lit_worths[lit_worth_of(result->evidence)];
    if (result->evidence == LIT_BY_CONTROL && result->control)
        lit_print_paragraph(2, "Passed %s: a deliberately weakened copy, %s, did go wrong in %s of %s launches.",
                            worth->how, lit_weakening_of(result), lit_grouped(result->sightings).text,
                            lit_grouped(result->control->launches).text);
    else
        lit_print_paragraph(2, "Passed %s: %s.", worth->how, lit_pass_reason(result));
    g_autofree char *rarest = lit_rarest_fault_text(result);
    if (rarest)
        lit_print_paragraph(2, "%c%s", g_ascii_toupper(*rarest), rarest + 1);
    if (!result->forbids)
        lit_print_paragraph(2, "Note: " LIT_FORBIDS_NOTHING_CLAUSE ".");
}

static void print_evidence(const LitResult *result)
{
    if (result->verdict == LIT_FAIL)
        printf("  The model forbids %s of these instances.\n", lit_grouped(result->forbidden).text);
    if (result->verdict == LIT_PASS)
        print_pass(result);
    if (result->verdict == LIT_INCONCLUSIVE)
        lit_print_paragraph(2, "Nothing forbidden was seen, but that proves nothing here.");
    if (result->is_multiplexed)
        lit_print_paragraph(2, "Note: " LIT_MULTIPLEXED_CLAUSE " (%d for %d).", result->compute_units,
                            result->work_groups);
    if (result->gave_up)
        lit_print_paragraph(2,
                            "Another %s instances were stopped when a thread spun for too long, and are not counted.",
                            lit_grouped(result->gave_up).text);
}

static void print_log(const char *log)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", MAX_LOG_LINES + 1);
    puts("  The driver said:");
    for (int l = 0; lines[l]; l++)
        lit_print_lines(stdout, 4, l < MAX_LOG_LINES ? lines[l] : "(the rest is in the result file)");
}

void lit_histogram_print(const LitResult *result, const LitAnalysis *analysis)
{
    lit_paint(LIT_BOLD, "%s: ", result->name);
    lit_paint(lit_verdict_colour(result->verdict), "%s", lit_verdict_names[result->verdict]);
    if (result->instances)
        printf(", %s instances in %.2f s", lit_grouped(result->instances).text, result->seconds);
    puts(lit_result_is_unclaimed(result) ? " (" LIT_UNCLAIMED_CLAUSE ")" : "");
    if (result->file)
        lit_print_lines(stdout, 2, result->file);
    if (*result->description) {
        printf("  ");
        lit_print_prose(2, result->description);
    }
    if (result->instances)
        print_bars(result, analysis);
    if (result->threads == 1)
        print_wrong_values(result, analysis);
    print_evidence(result);
    if (result->caveat)
        lit_print_prose(printf("  Beware: "), result->caveat);
    g_autofree char *ruled_out = lit_ruled_out_text(result);
    if (ruled_out)
        lit_print_prose(printf("  Note: "), ruled_out);
    if (result->reason)
        lit_print_prose(printf("  Reason: "), lit_plain_reason(result));
    if (result->log)
        print_log(result->log);
    putchar('\n');
}
