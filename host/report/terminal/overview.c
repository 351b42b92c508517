#include "report/terminal/overview.h"

#include "report/bugs_met.h"
#include "report/digest.h"
#include "report/terminal/histogram.h"
#include "review/known_bugs.h"

#include <string.h>

enum { SKIP_REASONS_SHOWN = 4 };

typedef struct {
    const char *name;
    LitTotals totals;
} Family;

typedef struct {
    LitVerdict verdict;
    const char *text;
    guint tests;
} Reason;

struct LitOverview {
    GArray *families, *reasons;
    GPtrArray *disputes;  /* a line for each test with disputed outcomes */
    GPtrArray *ruled_out; /* the same for outcomes that only the test's own condition rules out */
    const LitWords *words;
    GArray *bugs;
    GTree *findings;                /* of a hunt: each name, and the number of its tests */
    guint bug_failures, bug_errors; /* that count against the run, and are known bugs */
};

LitOverview *lit_overview_new(gboolean is_audit)
{
    LitOverview *overview = g_new(LitOverview, 1);
    *overview = (LitOverview){.families = g_array_new(FALSE, FALSE, sizeof(Family)),
                              .reasons = g_array_new(FALSE, FALSE, sizeof(Reason)),
                              .disputes = g_ptr_array_new_with_free_func(g_free),
                              .ruled_out = g_ptr_array_new_with_free_func(g_free),
                              .words = lit_words(is_audit),
                              .bugs = lit_bugs_met_new(),
                              .findings = g_tree_new_full(lit_compare_keys, NULL, g_free, NULL)};
    return overview;
}

void lit_overview_free(LitOverview *overview)
{
    g_array_unref(overview->families);
    g_array_unref(overview->reasons);
    g_ptr_array_unref(overview->disputes);
    g_ptr_array_unref(overview->ruled_out);
    g_array_unref(overview->bugs);
    g_tree_unref(overview->findings);
    g_free(overview);
}

static Family *find_family(LitOverview *overview, const char *name)
{
    guint f = 0;
    while (f < overview->families->len && strcmp(g_array_index(overview->families, Family, f).name, name) != 0)
        f++;
    if (f == overview->families->len)
        g_array_append_vals(overview->families, &(Family){.name = g_intern_string(name)}, 1);
    return &g_array_index(overview->families, Family, f);
}

void lit_overview_expect(LitOverview *overview, const char *family)
{
    find_family(overview, family);
}

guint lit_overview_add(LitOverview *overview, const LitResult *result, const LitStanding *standing)
{
    g_autofree char *dispute = lit_dispute_text(result);
    if (dispute)
        g_ptr_array_add(overview->disputes, g_strconcat(result->name, ": ", dispute, NULL));
    g_autofree char *ruled_out = lit_ruled_out_text(result);
    if (ruled_out)
        g_ptr_array_add(overview->ruled_out, g_strconcat(result->name, ": ", ruled_out, NULL));
    if (result->known_bug) {
        lit_bugs_met_add(overview->bugs, g_intern_string(result->known_bug), g_intern_string(result->name));
        overview->bug_failures += standing->is_new_failure;
        overview->bug_errors += result->verdict == LIT_ERROR && standing->unknown_error;
    }
    if (result->finding)
        g_tree_insert(overview->findings, g_strdup(result->finding),
                      GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(overview->findings, result->finding)) +
                                       !result->is_reduced));
    lit_totals_add(&find_family(overview, result->family)->totals, result);
    if (result->verdict == LIT_PASS || result->verdict == LIT_FAIL)
        return 0;
    const char *text = result->verdict == LIT_RACY ? "a data race allows any outcome" : result->reason;
    for (guint r = 0; r < overview->reasons->len; r++) {
        Reason *reason = &g_array_index(overview->reasons, Reason, r);
        if (reason->verdict == result->verdict && strcmp(reason->text, text) == 0)
            return reason->tests++;
    }
    g_array_append_vals(overview->reasons,
                        &(Reason){.verdict = result->verdict, .text = g_intern_string(text), .tests = 1}, 1);
    return 0;
}

static void print_verdicts(const LitWords *words, const LitTotals *totals, gboolean with_controls)
{
    const char *separator = "";
    for (LitVerdict verdict = 0; verdict < LIT_VERDICTS; verdict++) {
        if (!totals->verdicts[verdict])
            continue;
        printf("%s", separator);
        lit_paint(lit_verdict_colour(verdict), "%u %s", totals->verdicts[verdict], words->verdicts[verdict]);
        if (verdict == LIT_PASS && with_controls && totals->evidence[LIT_BY_CONTROL])
            printf(" (%u by control)", totals->evidence[LIT_BY_CONTROL]);
        separator = ", ";
    }
    puts(totals->tests ? "" : "none run");
}

static void print_families(const LitWords *words, const GArray *families)
{
    long width = 0;
    for (guint f = 0; f < families->len; f++)
        width = MAX(width, g_utf8_strlen(g_array_index(families, Family, f).name, -1));
    for (guint f = 0; f < families->len; f++) {
        const Family *family = &g_array_index(families, Family, f);
        printf("%s%*s  ", family->name, (int)(width - g_utf8_strlen(family->name, -1)), "");
        print_verdicts(words, &family->totals, TRUE);
    }
    putchar('\n');
}

static void print_count(guint count, const char *text)
{
    if (count)
        printf("  %4u %s\n", count, text);
}

static void print_passes(const LitTotals *totals)
{
    print_count(totals->evidence[LIT_BY_CONTROL], "pass by control: a weakened copy showed the forbidden outcome");
    print_count(totals->sensitive, "of those would have shown a fault that strikes once in a thousand");
    print_count(totals->evidence[LIT_BY_OVERLAP], "pass by overlap: the threads ran together, but no control fired");
    print_count(totals->evidence[LIT_BY_ONE_THREAD], "pass with a single thread");
    print_count(totals->evidence[LIT_BY_ONE_OUTCOME], "pass by one outcome: a direct kernel gave the only right one");
    print_count(totals->multiplexed, "of the passes had fewer compute units than work-groups");
    print_count(totals->forbid_nothing, "of the passes forbid no reordering");
}

static int commonest_first(gconstpointer a, gconstpointer b)
{
    return (int)((const Reason *)b)->tests - (int)((const Reason *)a)->tests;
}

static void print_reasons(const LitWords *words, const GArray *all, LitVerdict verdict)
{
    g_autoptr(GArray) reasons = g_array_new(FALSE, FALSE, sizeof(Reason));
    for (guint r = 0; r < all->len; r++)
        if (g_array_index(all, Reason, r).verdict == verdict)
            g_array_append_val(reasons, g_array_index(all, Reason, r));
    g_array_sort(reasons, commonest_first);
    guint shown = (verdict == LIT_SKIP || words == lit_words(TRUE)) && reasons->len > SKIP_REASONS_SHOWN + 1
                      ? SKIP_REASONS_SHOWN
                      : reasons->len;
    guint others = 0;
    for (guint r = 0; r < reasons->len; r++) {
        const Reason *reason = &g_array_index(reasons, Reason, r);
        g_autofree char *text = g_strdup_printf("%s: %s", words->verdicts[verdict], reason->text);
        if (r < shown)
            print_count(reason->tests, text);
        else
            others += reason->tests;
    }
    g_autofree char *rest = g_strdup_printf("%s: for %u other reasons, which the result file gives",
                                            words->verdicts[verdict], reasons->len - shown);
    print_count(others, rest);
}

static void print_totals(const LitOverview *overview, const LitSummary *summary)
{
    print_families(overview->words, overview->families);
    const LitTotals *totals = &summary->claimed;
    printf("%u test%s, ", totals->tests, lit_plural(totals->tests));
    if (!summary->is_audit)
        printf("%s instances, ", lit_grouped(totals->instances).text);
    printf("%.1f s: ", summary->seconds);
    print_verdicts(overview->words, totals, FALSE);
    print_passes(totals);
    print_count(summary->left_out, "more were left out, since they resemble a known bug");
    if (summary->unclaimed.tests) {
        printf("%u more tried with unclaimed features, which never decide the run: ", summary->unclaimed.tests);
        print_verdicts(overview->words, &summary->unclaimed, FALSE);
        print_passes(&summary->unclaimed);
    }
    if (overview->reasons->len)
        printf("Neither %s nor %s:\n", overview->words->passed, overview->words->failed);
    for (LitVerdict verdict = 0; verdict < LIT_VERDICTS; verdict++)
        print_reasons(overview->words, overview->reasons, verdict);
    if (overview->disputes->len)
        printf("%s:\n", lit_disputes_heading);
    for (guint d = 0; d < overview->disputes->len; d++)
        lit_print_lines(stdout, 2, overview->disputes->pdata[d]);
    for (guint r = 0; r < overview->ruled_out->len; r++)
        lit_print_paragraph(0, "%s", (const char *)overview->ruled_out->pdata[r]);
    if (overview->bugs->len || g_tree_nnodes(overview->findings))
        putchar('\n');
}

void lit_overview_print_bugs(const LitOverview *overview)
{
    const GArray *bugs = overview->bugs;
    if (bugs->len == 0)
        return;
    g_autofree char *folder = lit_bug_folder();
    if (bugs->len == 1)
        lit_paint(LIT_BOLD, "This %s has a known bug:", overview->words->culprit);
    else
        lit_paint(LIT_BOLD, "This %s has %u known bugs:", overview->words->culprit, bugs->len);
    putchar('\n');
    for (guint b = 0; b < bugs->len; b++) {
        const LitBugMet *bug = &g_array_index(bugs, LitBugMet, b);
        g_autofree char *tests = lit_tests_text(bug->tests);
        lit_print_paragraph(2, "%s", bug->title);
        lit_print_paragraph(4, "Seen in %s", tests);
        printf("    Read %s/%s/README.md\n", folder, bug->id);
    }
    putchar('\n');
}

static void print_findings(GTree *findings, const char *results)
{
    g_autofree char *folder = g_path_get_dirname(results);
    g_autofree char *shown = g_filename_display_name(folder);
    lit_paint(LIT_BOLD, "%d finding%s:", g_tree_nnodes(findings), lit_plural((guint64)g_tree_nnodes(findings)));
    putchar('\n');
    for (GTreeNode *node = g_tree_node_first(findings); node; node = g_tree_node_next(node)) {
        guint tests = GPOINTER_TO_UINT(g_tree_node_value(node));
        g_autofree char *line = g_strdup_printf("%s/%s.litmus, from %u test%s", shown,
                                                (const char *)g_tree_node_key(node), tests, lit_plural(tests));
        lit_print_lines(stdout, 2, line);
    }
    putchar('\n');
}

static void print_failed(guint failures, guint of_bugs, gboolean is_audit)
{
    g_autofree char *causes = !of_bugs ? g_strdup("")
                              : of_bugs < failures
                                  ? g_strdup_printf(": %u known, and %u new, shown above", of_bugs, failures - of_bugs)
                                  : g_strdup(failures == 1 ? ", from a known bug" : ", all from known bugs");
    if (is_audit)
        lit_paint(LIT_RED, "FAILED: the compiler broke %u test%s%s.", failures, lit_plural(failures), causes);
    else
        lit_paint(LIT_RED, "FAILED: %u test%s showed an outcome that the model forbids%s.", failures,
                  lit_plural(failures), causes);
}

static void print_early_stop(const LitOverview *overview, guint not_run)
{
    lit_print_paragraph(
        0, "%u test%s did not finish, since --fail-fast stops at the first failure or error.%s", not_run,
        lit_plural(not_run),
        overview->bug_failures || overview->bug_errors
            ? " A known bug stops it too, unless --expectations names the expectations.txt in the bug's folder."
            : "");
}

static void print_answer(const LitOverview *overview, const LitJournal *journal)
{
    const LitSummary *summary = &journal->summary;
    const LitGateCounts *counts = &journal->counts;
    if (journal->gate == LIT_GATE_FAILED)
        print_failed(counts->new_failures, overview->bug_failures, summary->is_audit);
    else if (summary->not_run && journal->is_hunt)
        lit_paint(LIT_RED, "INCOMPLETE: the hunt ended before its budget was spent.");
    else if (summary->not_run)
        lit_paint(LIT_RED, "INCOMPLETE: %u test%s did not run.", summary->not_run, lit_plural(summary->not_run));
    else if (journal->gate == LIT_GATE_INCOMPLETE)
        lit_paint(LIT_RED, "INCOMPLETE: there were errors%s.",
                  overview->bug_errors == counts->unknown_errors && !counts->gaps ? ", all from known bugs" : "");
    else if (journal->gate == LIT_GATE_NOTHING_SHOWN)
        lit_paint(LIT_YELLOW, "NOTHING SHOWN: no %s %s.", lit_summary_shortfall(summary, FALSE),
                  overview->words->did_show);
    else if (summary->is_audit)
        lit_paint(LIT_GREEN, "OK: no test that was read is %sbroken.", summary->known_failures ? "newly " : "");
    else
        lit_paint(LIT_GREEN, "OK: no %sforbidden outcome was seen%s%s%s.", summary->known_failures ? "new " : "",
                  summary->unclaimed.tests ? " with the features that the device claims" : "",
                  overview->disputes->len ? ", but there were disputed ones" : "",
                  overview->ruled_out->len ? "; what a test rules out did happen, as shown above" : "");
}

void lit_overview_print(const LitOverview *overview, const LitJournal *journal)
{
    const LitSummary *summary = &journal->summary;
    if (journal->subjects->len != 1)
        print_totals(overview, summary);
    if (g_tree_nnodes(overview->findings))
        print_findings(overview->findings, journal->writer.path);
    lit_overview_print_bugs(overview);
    const guint *verdicts = summary->claimed.verdicts;
    if (summary->confidence > 0)
        printf("%u of %u pass%s reached a confidence of %g%%.\n", summary->confident, verdicts[LIT_PASS],
               verdicts[LIT_PASS] == 1 ? "" : "es", 100 * summary->confidence);
    if (summary->known_failures || summary->known_errors)
        printf("The expectations list %u of the failures and %u of the errors.\n", summary->known_failures,
               summary->known_errors);
    g_autofree char *triable = lit_triable_text(&summary->claimed);
    if (triable)
        lit_print_paragraph(0, "%s", triable);
    /* A lone test has its own just above. */
    g_autofree char *caveats = journal->subjects->len != 1 ? lit_caveats_text(&summary->claimed) : NULL;
    if (caveats)
        lit_print_paragraph(0, "%s", caveats);
    if (journal->has_failed_fast && summary->not_run)
        print_early_stop(overview, summary->not_run);
    if (summary->is_audit)
        lit_print_paragraph(0, "Only the IR was read: " LIT_AUDIT_CLAUSE ".");
    print_answer(overview, journal);
}
