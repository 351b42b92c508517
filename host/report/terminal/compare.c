#include "report/terminal/compare.h"

#include "report/terminal/check.h"
#include "report/terminal/histogram.h"
#include "report/terminal/story.h"
#include "review/plain.h"

#include <string.h>

static void print_heading(const char *text)
{
    putchar('\n');
    lit_paint_line(LIT_BOLD, "%s", text);
}

static void print_sides(const LitComparison *comparison)
{
    for (int side = 0; side < 2; side++) {
        const LitAnalysis *analysis = comparison->difference->sides[side];
        const char *file = comparison->files[side];
        lit_paint(LIT_BOLD, "%s  ", lit_compare_side_names[side]);
        g_autofree char *origin = file ? g_strdup_printf(" (%s)", file) : g_strdup("");
        g_autofree char *headline = lit_check_headline(analysis);
        g_autofree char *text = g_strconcat(analysis->test->name, origin, ": ", headline, NULL);
        lit_print_prose(3, text);
    }
    const LitRules *rules = &comparison->difference->sides[0]->rules;
    printf("Model %s", rules->model->name);
    if (rules->model->follows_version)
        printf(" (OpenCL %s)", lit_cl_version_names[rules->version]);
    putchar('\n');
}

static void print_changes(const LitDifference *difference)
{
    enum { MOST_CHANGES = 32 };
    print_heading("Lines that differ");
    const LitTest *a = difference->sides[0]->test;
    const LitTest *b = difference->sides[1]->test;
    if (!difference->changes->len)
        lit_print_paragraph(2, "None: apart from their names, comments and spacing, the tests are identical.");
    if (a->n_threads != b->n_threads)
        lit_print_paragraph(2, "A has %d thread%s, and B has %d.", a->n_threads, lit_plural((guint64)a->n_threads),
                            b->n_threads);
    const char *part = "";
    guint shown = difference->changes->len > MOST_CHANGES ? MOST_CHANGES / 4 : difference->changes->len;
    for (guint c = 0; c < shown; c++) {
        const LitChangedLine *change = &g_array_index(difference->changes, LitChangedLine, c);
        if (strcmp(part, change->part) != 0)
            printf("  %s\n", change->part);
        part = change->part;
        g_autofree char *line = change->line ? g_strdup_printf("line %d", change->line) : g_strdup("");
        lit_paint(change->side ? LIT_GREEN : LIT_RED, "  %c %s", "-+"[change->side],
                  lit_compare_side_names[change->side]);
        lit_paint(LIT_DIM, " %-8s ", line);
        lit_print_prose(17, change->text);
    }
    if (shown < difference->changes->len)
        printf("  and %s more, which --format json lists\n", lit_grouped(difference->changes->len - shown).text);
}

static void print_names(const LitDifference *difference)
{
    if (!*difference->shared_names)
        lit_print_paragraph(2, "The tests observe no name in common, so their outcomes cannot be compared.");
    else if (*difference->own_names[0] || *difference->own_names[1])
        lit_print_paragraph(2, "Only the names that both tests observe are compared.");
    for (int side = 0; side < 2; side++) {
        g_autofree char *names = g_strjoinv(", ", difference->own_names[side]);
        g_autofree char *some = lit_abridged(names);
        if (*names)
            lit_print_paragraph(2, "Only %s observes %s.", lit_compare_side_names[side], some);
    }
}

static void print_forbidden(const LitResult *result)
{
    enum { MOST = 10 };
    guint listed = 0;
    for (guint o = 0; o < result->outcomes->len; o++) {
        const LitOutcome *outcome = result->outcomes->pdata[o];
        if (outcome->is_forbidden && listed++ < MOST)
            lit_paint_line(LIT_RED, "     The device showed the forbidden outcome %s, %s time%s.", outcome->state,
                           lit_grouped(outcome->count).text, lit_plural(outcome->count));
    }
    if (listed > MOST)
        printf("     It showed %u more forbidden outcomes.\n", listed - MOST);
    if (result->caveat)
        lit_print_paragraph(5, "Beware: %s.", result->caveat);
}

static void print_verdict(const LitResult *result, int side)
{
    g_autofree char *pass = g_strconcat("no forbidden outcome appeared; ", lit_pass_reason(result), NULL);
    const char *reason = result->verdict == LIT_RACY   ? "no outcome can count against the device"
                         : result->reason              ? lit_plain_reason(result)
                         : result->verdict == LIT_PASS ? pass
                                                       : NULL;
    printf("  %s  ", lit_compare_side_names[side]);
    lit_paint(lit_verdict_colour(result->verdict), "%s", lit_verdict_names[result->verdict]);
    if (result->instances)
        printf(", %s instances\n", lit_grouped(result->instances).text);
    else
        puts(", so it has no counts");
    if (reason)
        lit_print_paragraph(5, "%c%s%s", g_ascii_toupper(*reason), reason + 1,
                            g_str_has_suffix(reason, "?") ? "" : ".");
    if (result->gave_up)
        lit_print_paragraph(5, "Another %s instances were stopped when a thread spun for too long.",
                            lit_grouped(result->gave_up).text);
    print_forbidden(result);
    if (result->log)
        lit_print_lines(stdout, 7, result->log);
}

static gboolean misses_allowed_outcome(const LitComparison *comparison, const GArray *rows)
{
    for (int side = 0; side < 2; side++) {
        const LitAnalysis *analysis = comparison->difference->sides[side];
        const LitResult *result = comparison->results[side];
        if (result->instances && !rows->len && result->outcomes->len < analysis->states->len)
            return TRUE;
        for (guint r = 0; r < rows->len && result->instances; r++) {
            const LitCompareRow *row = &g_array_index(rows, LitCompareRow, r);
            if (!row->counts[side] && (row->outcome.classes[side] != LIT_FORBIDDEN || lit_analysis_is_racy(analysis)))
                return TRUE;
        }
    }
    return FALSE;
}

static void print_device(const LitComparison *comparison, const GArray *rows)
{
    print_heading(comparison->is_simulated ? "On the simulated device, which is no hardware" : "On the device");
    lit_print_lines(stdout, 2, comparison->device);
    for (int side = 0; side < 2; side++) {
        if (rows->len) {
            print_verdict(comparison->results[side], side);
        } else {
            printf("%s  ", lit_compare_side_names[side]);
            lit_histogram_print(comparison->results[side], comparison->difference->sides[side]);
        }
    }
    if (misses_allowed_outcome(comparison, rows))
        lit_print_paragraph(2,
                            "An allowed outcome that was never seen proves nothing. A device may keep more order "
                            "than it must, or the moment may be rare; another device or compiler can still show it.");
}

static void print_reason(const LitDifference *difference, const LitReason *reason)
{
    for (int side = 0; side < 2; side++) {
        const char *name = lit_compare_side_names[side];
        g_autofree char *heading = g_strdup_printf("Why, in %s (%s)", name, difference->sides[side]->test->name);
        print_heading(heading);
        if (reason->stories[side])
            lit_story_print(reason->stories[side]);
        else if (reason->state)
            lit_print_paragraph(0, "The types of %s cannot hold %s.", name, reason->state);
        else
            lit_print_paragraph(0, "No execution of %s has a race, and it has no condition to explain.", name);
    }
}

static void print_terms(const GArray *reasons)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (guint s = 0; s < 2 * reasons->len; s++) {
        const LitStory *story = g_array_index(reasons, LitReason, s / 2).stories[s % 2];
        for (guint t = 0; story && t < story->terms->len; t++)
            if (!g_ptr_array_find(terms, story->terms->pdata[t], NULL))
                g_ptr_array_add(terms, story->terms->pdata[t]);
    }
    lit_terms_print(terms);
}

void lit_compare_print(const LitComparison *comparison)
{
    const LitDifference *difference = comparison->difference;
    g_autoptr(GArray) rows = lit_compare_rows(comparison);
    print_sides(comparison);
    print_changes(difference);
    print_heading(comparison->is_simulated ? "Outcomes, with simulated counts"
                  : comparison->device     ? "Outcomes"
                                           : "Outcomes that differ");
    print_names(difference);
    if (*difference->shared_names)
        lit_compare_print_table(comparison, rows);
    if (comparison->device)
        print_device(comparison, rows);
    for (guint r = 0; r < difference->reasons->len; r++)
        print_reason(difference, &g_array_index(difference->reasons, LitReason, r));
    if (difference->n_unexplained) {
        putchar('\n');
        lit_print_paragraph(0, "%s more %s. 'litmus explain TEST --outcome STATE' explains any one.",
                            lit_grouped(difference->n_unexplained).text,
                            difference->n_unexplained == 1 ? "outcome differs" : "outcomes differ");
    }
    print_terms(difference->reasons);
}
