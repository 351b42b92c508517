#include "report/documents.h"

#include "record/breakage.h"
#include "report/account.h"
#include "report/audited.h"
#include "report/bugs_met.h"
#include "report/digest.h"
#include "report/groups.h"
#include "report/terminal/terminal.h"
#include "review/exposure.h"
#include "review/known_bugs.h"
#include "review/plain.h"
#include "text/text.h"

#include <string.h>

/* Whatever fails the gate is always named. The rest is cut, and the JSON format has all of it. */
enum { HISTOGRAMS_SHOWN = 10, NAMES_SHOWN = 20, OUTCOMES_SHOWN = 16 };

/* One line, whatever the texts in it hold. */
G_GNUC_PRINTF(3, 4) static void add_line(GString *out, int indent, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    g_autofree char *harmless = lit_harmless(g_strdelimit(text, "\n", ' '));
    g_string_append_printf(out, "%*s%s\n", indent, "", g_strchomp(harmless));
}

static void add_heading(GString *out, const char *heading, guint count)
{
    g_string_append_printf(out, "%s%s (%s)\n", out->len ? "\n" : "", heading, lit_grouped(count).text);
}

static void add_sentences(GString *out, const char *heading, const GPtrArray *sentences)
{
    if (sentences->len)
        add_heading(out, heading, sentences->len);
    for (guint s = 0; s < sentences->len; s++)
        add_line(out, 2, "%s", (char *)sentences->pdata[s]);
}

static void add_answer(GString *out, const LitReview *review, LitLength length)
{
    g_autofree char *headline = lit_review_headline(review);
    add_line(out, 0, "%s: %c%s", lit_gate_word(review->gate), g_ascii_tolower(*headline), headline + 1);
    g_auto(GStrv) sentences = lit_review_sentences(review, length);
    for (char **sentence = sentences; *sentence; sentence++)
        add_line(out, 0, "%s", *sentence);
}

/* With one of the two, it has one column of counts. */
static void add_histogram(GString *out, const LitResult *old, const LitResult *new)
{
    g_autoptr(GArray) pairs = lit_paired_outcomes(old, new, OUTCOMES_SHOWN);
    guint shown = MIN(pairs->len, OUTCOMES_SHOWN);
    int width = (int)strlen("state");
    for (guint p = 0; p < shown; p++)
        width = MAX(width, (int)strlen(g_array_index(pairs, LitPairedOutcome, p).state));
    int digits = (int)strlen(lit_grouped(MAX(MAX(old ? old->instances : 0, new ? new->instances : 0), 1000)).text) + 2;
    int old_width = old ? digits : 0;
    int new_width = new ? digits : 0;
    if (shown)
        add_line(out, 6, "%-*s  %-11s%*s%*s", width, "state", "class", old_width, old ? "old" : "", new_width,
                 !new  ? ""
                 : old ? "new"
                       : "count");
    for (guint p = 0; p < shown; p++) {
        const LitPairedOutcome *pair = &g_array_index(pairs, LitPairedOutcome, p);
        add_line(out, 6, "%-*s  %-11s%*s%*s", width, pair->state, pair->class ? pair->class : "", old_width,
                 old ? lit_grouped(pair->old).text : "", new_width, new ? lit_grouped(pair->new).text : "");
    }
    if (pairs->len > shown)
        add_line(out, 6, "and %u more outcomes", pairs->len - shown);
}

static void add_breakage(GString *out, const LitResult *broken)
{
    g_autoptr(GString) excerpt = g_string_new(NULL);
    lit_excerpt_breakage(excerpt, broken);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(excerpt->str), "\n", -1);
    for (char **line = lines; *line; line++)
        add_line(out, 6, "%s", *line);
}

static void add_name(GString *out, const LitReview *review, const LitConfiguration *config, const LitResult *test,
                     const char *words)
{
    g_autofree char *name = lit_test_on(review, config, test);
    add_line(out, 2, "%s%s%s", name, *words ? ": " : "", words);
}

static void add_change(GString *out, const LitReview *review, const LitChange *change, guint position)
{
    const LitChangeInfo *kind = &lit_change_kinds[change->kind];
    g_autofree char *words = g_strconcat(kind->word, *change->detail ? ": " : "", change->detail, NULL);
    add_name(out, review, change->config, change->new ? change->new : change->old, words);
    if (change->new && change->new->caveat)
        add_line(out, 6, "Beware: %s", change->new->caveat);
    gboolean may_be_luck = change->kind >= LIT_WEAK_APPEARED && change->chance > LIT_SIGNIFICANCE;
    if (kind->has_histograms && position < HISTOGRAMS_SHOWN && !may_be_luck)
        add_histogram(out, change->old, change->new);
    if (change->kind == LIT_NEW_FAILURE && change->new && change->new->cause &&position == 0)
        add_breakage(out, change->new);
}

static void add_changes(GString *out, const LitReview *review, gboolean with_failures)
{
    const LitChange *change = (const LitChange *)review->changes->data;
    for (LitChangeKind kind = 0; kind < LIT_CHANGE_KINDS; kind++) {
        guint count = lit_review_count(review, kind);
        guint shown = kind <= LIT_FIXED ? count : MIN(count, NAMES_SHOWN);
        if (count == 0)
            continue;
        if (with_failures || (kind != LIT_NEW_FAILURE && kind != LIT_KNOWN_FAILURE && kind != LIT_NEW_ERROR)) {
            add_heading(out, lit_change_kinds[kind].heading, count);
            for (guint c = 0; c < shown; c++)
                add_change(out, review, change + c, c);
            if (count > shown)
                add_line(out, 2, "and %u more, which --format json lists", count - shown);
        }
        change += count;
    }
}

static const char *news_of(const LitReview *review, const LitFinding *finding)
{
    if (lit_result_is_unclaimed(finding->test))
        return LIT_UNCLAIMED_CLAUSE;
    if (!review->has_baseline && !review->expectations)
        return lit_verdict_name(finding->test);
    return lit_change_kinds[finding->standing.is_new_failure ? LIT_NEW_FAILURE : LIT_KNOWN_FAILURE].word;
}

static void add_failure(GString *out, const LitReview *review, const LitFinding *finding, gboolean is_detailed)
{
    g_autofree char *gist = lit_test_gist(finding->test);
    g_autofree char *words = g_strconcat(news_of(review, finding), ", ", gist, NULL);
    add_name(out, review, finding->config, finding->test, words);
    g_autofree char *excuse = lit_standing_excuse(&finding->standing);
    if (excuse)
        add_line(out, 6, "%s", excuse);
    if (finding->standing.is_unlisted_failure && !finding->standing.is_new_failure)
        add_line(out, 6, "no expectation lists it");
    const LitChange *changes = (const LitChange *)review->changes->data;
    for (guint c = 0; finding->old && c < review->changes->len && changes[c].kind == LIT_NEW_FAILURE; c++)
        if (changes[c].new == finding->test)
            add_line(out, 6, "%s", changes[c].detail);
    if (!is_detailed)
        return;
    if (finding->test->cause)
        add_breakage(out, finding->test);
    else
        add_histogram(out, finding->old, finding->test);
    g_autofree char *rerun = lit_rerun_command(finding);
    g_autofree char *repro = lit_repro_command(finding);
    add_line(out, 6, "$ %s", rerun);
    add_line(out, 6, "$ %s", repro);
}

static void add_failures(GString *out, const LitReview *review)
{
    g_autoptr(GArray) groups = lit_failure_groups(review);
    for (guint g = 0; g < groups->len; g++) {
        const LitFailureGroup *group = &g_array_index(groups, LitFailureGroup, g);
        g_string_append_c(out, '\n');
        if (group->bug)
            add_line(out, 0, "%s the known bug %s (%u)",
                     lit_failure_group_words(group) == lit_words(TRUE) ? "Broken by" : "Failures from", group->bug,
                     group->findings->len);
        else if (group->cause)
            add_line(out, 0, "Broken: %s (%u)", group->cause, group->findings->len);
        else if (group->feature)
            add_line(out, 0, "Failures that use %s (%u of %u such %s)", group->feature, group->findings->len,
                     group->tried, review->configs->len > 1 ? "results" : "tests");
        else
            add_line(out, 0, "%s (%u)", groups->len > 1 ? "Other failures" : "Failures", group->findings->len);
        for (guint f = 0; f < group->findings->len; f++)
            add_failure(out, review, group->findings->pdata[f],
                        f == 0 || !(group->bug || group->cause || group->feature));
    }
}

static void add_errors(GString *out, const LitReview *review)
{
    if (review->counts.unknown_errors)
        add_heading(out, "Errors", review->counts.unknown_errors);
    for (guint f = 0; f < review->findings->len; f++) {
        const LitFinding *finding = review->findings->pdata[f];
        gboolean is_new = review->has_baseline && finding->changes & 1U << LIT_NEW_ERROR;
        g_autofree char *reason = g_strconcat(is_new ? "new error: " : "", finding->standing.unknown_error, NULL);
        g_autofree char *words = lit_with_bug(reason, finding->test);
        if (finding->standing.unknown_error)
            add_name(out, review, finding->config, finding->test, words);
    }
}

static void add_account(GString *out, const LitConfiguration *config, gboolean is_detailed)
{
    g_autoptr(LitAccount) account = lit_account_new(config->run->is_audit);
    for (guint r = 0; r < config->rows->len; r++) {
        const LitResult *test = ((const LitRow *)config->rows->pdata[r])->test;
        if (!lit_result_is_unclaimed(test))
            lit_account_add(account, test);
    }
    g_autoptr(GArray) lines = lit_account_lines(account, is_detailed);
    for (guint l = 0; l < lines->len; l++) {
        const LitAccountLine *line = &g_array_index(lines, LitAccountLine, l);
        add_line(out, 0, "%6s %s", lit_grouped(line->tests).text, line->text);
    }
    g_autofree char *triable = lit_triable_text(&config->summary.claimed);
    if (triable)
        add_line(out, 0, "%s", triable);
    if (!is_detailed)
        return;
    g_autoptr(GPtrArray) remarks = config->run->is_audit ? NULL : lit_pass_remarks(&config->summary.claimed);
    for (guint r = 0; remarks && r < remarks->len; r++)
        add_line(out, 0, "%s", (char *)remarks->pdata[r]);
    g_autoptr(GPtrArray) families = lit_account_families(account);
    add_sentences(out, "Families", families);
}

static void add_config(GString *out, const LitConfiguration *config, gboolean is_detailed)
{
    g_autofree char *verdicts = lit_verdicts_text(&config->summary.claimed, config->run->is_audit);
    g_string_append_c(out, '\n');
    add_line(out, 0, "%s: %s", config->title, verdicts);
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint l = 0; l < config->run->labels->len; l++) {
        const LitLabel *label = config->run->labels->pdata[l];
        g_string_append_printf(labels, "; %s=%s", label->key, label->value);
    }
    add_line(out, 0, "%s %s; model %s%s", config->run->compiler ? "Version" : "Driver",
             lit_configuration_version(config), config->run->model, labels->str);
    if (config->run->compiler)
        add_line(out, 0, "Command: %s", config->run->compiler);
    add_account(out, config, is_detailed);
}

static void add_bugs(GString *out, const LitReview *review)
{
    g_autofree char *folder = lit_bug_folder();
    g_autoptr(GPtrArray) bugs = lit_review_bugs(review, folder);
    add_sentences(out, lit_bugs_heading(review), bugs);
}

static char *report_of(const LitReview *review, gboolean is_detailed)
{
    GString *out = g_string_new(NULL);
    add_answer(out, review, LIT_IN_BRIEF);
    add_sentences(out, lit_gaps_heading, review->gaps);
    add_bugs(out, review);
    add_failures(out, review);
    add_errors(out, review);
    g_autoptr(GPtrArray) unread = lit_review_unread(review);
    add_sentences(out, "Unread, by reason", unread);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    add_sentences(out, lit_disputes_heading, disputes);
    add_changes(out, review, FALSE);
    add_sentences(out, "Notes", review->notes);
    for (guint s = 0; s < review->configs->len; s++)
        add_config(out, g_array_index(review->configs, LitConfigurationReview, s).config, is_detailed);
    g_string_append_c(out, '\n');
    if (!is_detailed)
        add_line(out, 0, "--details lists each family, and every reason why a test proved nothing.");
    add_line(out, 0, "%s", lit_report_disclaimer(review));
    return g_string_free(out, FALSE);
}

char *lit_text_report(const LitReview *review)
{
    return report_of(review, FALSE);
}

char *lit_detailed_report(const LitReview *review)
{
    return report_of(review, TRUE);
}

char *lit_text_difference(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    add_changes(out, review, TRUE);
    if (review->rules.is_strict)
        add_errors(out, review);
    add_bugs(out, review);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    add_sentences(out, lit_disputes_heading, disputes);
    add_sentences(out, lit_gaps_heading, review->gaps);
    add_sentences(out, "Notes", review->notes);
    g_string_append(out, out->len ? "\n" : "");
    add_answer(out, review, LIT_IN_FULL);
    return g_string_free(out, FALSE);
}

void lit_text_print(const char *text)
{
    enum { OF_TABLES = 6 }; /* tables, code and commands have the deepest indent, and stay whole */
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && line[1]; line++) {
        int indent = (int)strspn(*line, " ");
        /* A count in the margin is right-aligned, and its text hangs beside it. */
        gboolean has_count = indent && strspn(*line, " ,0123456789") > OF_TABLES && (*line)[OF_TABLES] == ' ';
        int margin = has_count ? OF_TABLES + 1 : indent;
        g_autofree char *rest =
            lit_wrapped(*line + margin, margin, indent < OF_TABLES ? lit_terminal_width(stdout) : 0);
        printf("%.*s%s\n", margin, *line, rest);
    }
}
