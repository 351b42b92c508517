#include "report/terminal/overview/overview.h"

#include "report/account.h"
#include "report/bugs_met.h"
#include "report/digest.h"
#include "report/terminal/histogram.h"
#include "report/terminal/overview/bug_list.h"
#include "review/plain.h"

struct LitOverview {
    gboolean is_detailed;
    LitAccount *claimed, *unclaimed;
    GPtrArray *disputes;  /* a line for each test with disputed outcomes */
    GPtrArray *ruled_out; /* the same for outcomes that only the test's own condition rules out */
    GPtrArray *news;      /* the names of the tests that fail the run, and are no known bug */
    guint caveats;        /* of the failures that no known bug accounts for */
    const LitWords *words;
    GArray *bugs;
    GTree *findings;                /* of a hunt: each name, and the number of its tests */
    guint bug_failures, bug_errors; /* that count against the run, and are known bugs */
};

LitOverview *lit_overview_new(gboolean is_audit, gboolean is_detailed)
{
    LitOverview *overview = g_new(LitOverview, 1);
    *overview = (LitOverview){.is_detailed = is_detailed,
                              .claimed = lit_account_new(is_audit),
                              .unclaimed = lit_account_new(is_audit),
                              .disputes = g_ptr_array_new_with_free_func(g_free),
                              .ruled_out = g_ptr_array_new_with_free_func(g_free),
                              .news = g_ptr_array_new_with_free_func(g_free),
                              .words = lit_words(is_audit),
                              .bugs = lit_bugs_met_new(),
                              .findings = g_tree_new_full(lit_compare_keys, NULL, g_free, NULL)};
    return overview;
}

void lit_overview_free(LitOverview *overview)
{
    lit_account_free(overview->claimed);
    lit_account_free(overview->unclaimed);
    g_ptr_array_unref(overview->disputes);
    g_ptr_array_unref(overview->ruled_out);
    g_ptr_array_unref(overview->news);
    g_array_unref(overview->bugs);
    g_tree_unref(overview->findings);
    g_free(overview);
}

void lit_overview_expect(LitOverview *overview, const char *family)
{
    lit_account_expect(overview->claimed, family);
}

guint lit_overview_add(LitOverview *overview, const LitResult *result, const LitStanding *standing)
{
    g_autofree char *dispute = lit_dispute_text(result);
    if (dispute)
        g_ptr_array_add(overview->disputes, g_strconcat(result->name, ": ", dispute, NULL));
    g_autofree char *ruled_out = lit_ruled_out_text(result);
    if (ruled_out)
        g_ptr_array_add(overview->ruled_out, g_strconcat(result->name, ": ", ruled_out, NULL));
    gboolean is_unclaimed = lit_result_is_unclaimed(result);
    if (result->known_bug) {
        lit_bugs_met_add(overview->bugs, g_intern_string(result->known_bug), g_intern_string(result->name));
        overview->bug_failures += standing->is_new_failure;
        overview->bug_errors += result->verdict == LIT_ERROR && standing->unknown_error;
    } else if (result->verdict == LIT_FAIL && !is_unclaimed) {
        overview->caveats += result->caveat != NULL;
        if (standing->is_new_failure && !result->finding)
            g_ptr_array_add(overview->news, g_strdup(result->name));
    }
    if (result->finding)
        g_tree_insert(overview->findings, g_strdup(result->finding),
                      GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(overview->findings, result->finding)) +
                                       !result->is_reduced));
    return lit_account_add(is_unclaimed ? overview->unclaimed : overview->claimed, result);
}

/* The lists that have no bound come first, so that they push nothing else off the screen. */
static void print_lists(const LitOverview *overview)
{
    g_autoptr(GPtrArray) families = lit_account_families(overview->claimed);
    for (guint f = 0; overview->is_detailed && f < families->len; f++)
        lit_print_lines(stdout, 0, families->pdata[f]);
    if (overview->is_detailed)
        putchar('\n');
    if (overview->disputes->len)
        printf("%s:\n", lit_disputes_heading);
    for (guint d = 0; d < overview->disputes->len; d++)
        lit_print_lines(stdout, 2, overview->disputes->pdata[d]);
    for (guint r = 0; r < overview->ruled_out->len; r++)
        lit_print_paragraph(0, "%s", (const char *)overview->ruled_out->pdata[r]);
    if (overview->disputes->len || overview->ruled_out->len)
        putchar('\n');
}

static void say_account(LitScreen *screen, const LitAccount *account, gboolean is_detailed)
{
    g_autoptr(GArray) lines = lit_account_lines(account, is_detailed);
    for (guint l = 0; l < lines->len; l++) {
        const LitAccountLine *line = &g_array_index(lines, LitAccountLine, l);
        lit_screen_count(screen, lit_verdict_colour(line->verdict), line->tests, line->text);
    }
}

static void say_totals(LitScreen *screen, const LitOverview *overview, const LitSummary *summary)
{
    const LitTotals *totals = &summary->claimed;
    g_autofree char *verdicts = lit_verdicts_text(totals, summary->is_audit);
    lit_screen_say(screen, LIT_BOLD, 0, "%s test%s in %.*f s: %s", lit_grouped(totals->tests).text,
                   lit_plural(totals->tests), summary->seconds < 10, summary->seconds, verdicts);
    say_account(screen, overview->claimed, overview->is_detailed);
    g_autoptr(GPtrArray) remarks = lit_pass_remarks(totals);
    for (guint r = 0; overview->is_detailed && r < remarks->len; r++)
        lit_screen_say(screen, LIT_PLAIN, 0, "%s", (const char *)remarks->pdata[r]);
    if (summary->left_out)
        lit_screen_say(screen, LIT_PLAIN, 0, "Left out, for resembling a known bug: %u more test%s.", summary->left_out,
                       lit_plural(summary->left_out));
    g_autofree char *unclaimed = lit_unclaimed_text(&summary->unclaimed);
    if (unclaimed)
        lit_screen_say(screen, LIT_PLAIN, 0, "%s", unclaimed);
    if (overview->is_detailed)
        say_account(screen, overview->unclaimed, TRUE);
    lit_screen_space(screen);
}

void lit_overview_print_bugs(const LitOverview *overview)
{
    g_autoptr(LitScreen) screen = lit_screen_new();
    lit_say_bugs(screen, overview->bugs, overview->words->culprit, LIT_BUGS_IN_FULL);
    lit_screen_print(screen);
}

static void say_findings(LitScreen *screen, GTree *findings, const char *results)
{
    g_autofree char *folder = g_path_get_dirname(results);
    g_autofree char *shown = g_filename_display_name(folder);
    lit_screen_say(screen, LIT_BOLD, 0,
                   "%d finding%s, each a small test that shows one cause:", g_tree_nnodes(findings),
                   lit_plural((guint64)g_tree_nnodes(findings)));
    for (GTreeNode *node = g_tree_node_first(findings); node; node = g_tree_node_next(node)) {
        guint tests = GPOINTER_TO_UINT(g_tree_node_value(node));
        lit_screen_quote(screen, 2, "%s/%s.litmus, from %u test%s", shown, (const char *)g_tree_node_key(node), tests,
                         lit_plural(tests));
    }
    lit_screen_space(screen);
}

static void say_remarks(LitScreen *screen, const LitOverview *overview, const LitJournal *journal)
{
    const LitSummary *summary = &journal->summary;
    const LitTotals *totals = &summary->claimed;
    if (summary->confidence > 0)
        lit_screen_say(screen, LIT_PLAIN, 0, "%u of %u pass%s reached a confidence of %g%%.", summary->confident,
                       totals->verdicts[LIT_PASS], totals->verdicts[LIT_PASS] == 1 ? "" : "es",
                       100 * summary->confidence);
    g_autoptr(GString) known = g_string_new(NULL);
    lit_list_count(known, summary->known_failures, "failure", "");
    lit_list_count(known, summary->known_errors, "error", "");
    if (known->len)
        lit_screen_say(screen, LIT_PLAIN, 0, LIT_EXPECTED_LEAD "%s.", known->str);
    /* It is worth a line where it would win back a good part of the skips. */
    g_autofree char *triable = lit_triable_text(totals);
    if (triable && (overview->is_detailed || 4 * totals->triable >= totals->verdicts[LIT_SKIP]))
        lit_screen_say(screen, LIT_PLAIN, 0, "%s", triable);
    /* A lone test has its own just above. */
    g_autofree char *caveats = journal->subjects->len != 1 ? lit_caveats_text(overview->caveats) : NULL;
    if (caveats)
        lit_screen_say(screen, LIT_PLAIN, 0, "%s", caveats);
    if (journal->has_failed_fast && summary->not_run)
        lit_screen_say(
            screen, LIT_PLAIN, 0, "%u test%s did not finish, since --fail-fast stops at the first failure or error.%s",
            summary->not_run, lit_plural(summary->not_run),
            overview->bug_failures || overview->bug_errors
                ? " A known bug stops it too, unless --expectations names the expectations.txt in the bug's folder."
                : "");
    if (summary->is_audit)
        lit_screen_say(screen, LIT_PLAIN, 0, "Only the IR was read: " LIT_AUDIT_CLAUSE ".");
}

static void say_next_step(LitScreen *screen, const LitOverview *overview, const LitJournal *journal)
{
    g_autofree char *news = lit_tests_text(overview->news);
    if (overview->news->len)
        lit_screen_say(screen, LIT_BOLD, 0, "No known bug explains %s.", news);
    const char *path = journal->writer.path;
    if (overview->is_detailed || journal->writer.error || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    g_autofree char *command = lit_details_command(path, journal->request->expectations);
    const LitTotals *totals = &journal->summary.claimed;
    gboolean has_reasons = totals->tests > totals->verdicts[LIT_PASS] + totals->verdicts[LIT_FAIL];
    lit_screen_say(screen, LIT_PLAIN, 0,
                   "To list %s%s:", totals->verdicts[LIT_FAIL] ? "the failures" : "the results by family",
                   has_reasons ? ", and every reason why a test proved nothing" : "");
    lit_screen_quote(screen, 2, "%s", command);
}

static char *failed_text(guint failures, guint of_bugs, gboolean is_audit)
{
    g_autofree char *causes = !of_bugs ? g_strdup("")
                              : of_bugs < failures
                                  ? g_strdup_printf(": %u known, and %u new, shown above", of_bugs, failures - of_bugs)
                                  : g_strdup(failures == 1 ? ", from a known bug" : ", all from known bugs");
    if (is_audit)
        return g_strdup_printf("FAILED: the compiler broke %u test%s%s.", failures, lit_plural(failures), causes);
    return g_strdup_printf("FAILED: %u test%s showed an outcome that the model forbids%s.", failures,
                           lit_plural(failures), causes);
}

static char *answer_text(const LitOverview *overview, const LitJournal *journal)
{
    const LitSummary *summary = &journal->summary;
    const LitGateCounts *counts = &journal->counts;
    if (journal->gate == LIT_GATE_FAILED)
        return failed_text(counts->new_failures, overview->bug_failures, summary->is_audit);
    if (summary->not_run && journal->is_hunt)
        return g_strdup("INCOMPLETE: the hunt ended before its budget was spent.");
    if (summary->not_run)
        return g_strdup_printf("INCOMPLETE: %u test%s did not run.", summary->not_run, lit_plural(summary->not_run));
    if (journal->gate == LIT_GATE_INCOMPLETE)
        return g_strdup_printf("INCOMPLETE: there were errors%s.",
                               overview->bug_errors == counts->unknown_errors && !counts->gaps ? ", all from known bugs"
                                                                                               : "");
    if (journal->gate == LIT_GATE_NOTHING_SHOWN)
        return g_strdup_printf("NOTHING SHOWN: no %s %s.", lit_summary_shortfall(summary, FALSE),
                               overview->words->did_show);
    if (summary->is_audit)
        return g_strdup_printf("OK: no test that was read is %sbroken.", summary->known_failures ? "newly " : "");
    return g_strdup_printf("OK: no %sforbidden outcome was seen%s%s%s.", summary->known_failures ? "new " : "",
                           summary->unclaimed.tests ? " with the features that the device claims" : "",
                           overview->disputes->len ? ", but there were disputed ones, as shown above" : "",
                           overview->ruled_out->len ? "; what a test rules out did happen, as shown above" : "");
}

const char *lit_answer_ending(const LitJournal *journal)
{
    return journal->header->device->is_simulated ? " (A simulated GPU, not hardware.)" : "";
}

static LitScreen *last_screen(const LitOverview *overview, const LitJournal *journal, LitBugForm form)
{
    LitScreen *screen = lit_screen_new();
    gboolean is_lone = journal->subjects->len == 1;
    if (!is_lone)
        say_totals(screen, overview, &journal->summary);
    if (g_tree_nnodes(overview->findings))
        say_findings(screen, overview->findings, journal->writer.path);
    lit_say_bugs(screen, overview->bugs, overview->words->culprit, form);
    say_remarks(screen, overview, journal);
    if (!is_lone && journal->summary.claimed.tests)
        say_next_step(screen, overview, journal);
    g_autofree char *answer = answer_text(overview, journal);
    LitColour colour = journal->summary.not_run                  ? LIT_RED
                       : journal->gate == LIT_GATE_OK            ? LIT_GREEN
                       : journal->gate == LIT_GATE_NOTHING_SHOWN ? LIT_YELLOW
                                                                 : LIT_RED;
    lit_screen_say(screen, colour, 0, "%s%s", answer, lit_answer_ending(journal));
    return screen;
}

void lit_overview_print(const LitOverview *overview, const LitJournal *journal)
{
    if (journal->subjects->len != 1)
        print_lists(overview);
    for (LitBugForm form = LIT_BUGS_IN_FULL;; form++) {
        g_autoptr(LitScreen) screen = last_screen(overview, journal, form);
        if (form == LIT_BUGS_BY_ID || overview->is_detailed || lit_screen_fits(screen)) {
            lit_screen_print(screen);
            return;
        }
    }
}
