#include "report/documents.h"

#include "record/breakage.h"
#include "report/audited.h"
#include "report/bugs_met.h"
#include "report/ci/excerpt.h"
#include "report/digest.h"
#include "report/groups.h"
#include "review/exposure.h"
#include "review/known_bugs.h"
#include "review/plain.h"
#include "text/text.h"

#include <string.h>

enum { MOST_ITEMS = 8, MOST_GROUPS = 5, MOST_OUTCOMES = 10, MOST_CONFIGURATIONS = 30, LONGEST_LOG = 600 };
enum { LONGEST_TEXT = 400, LONGEST_BLOCK = 4000 };

/* Whether the text would open a list, a heading or a rule with this character, were it first on its line. */
static gboolean opens_block(const char *text, const char *c)
{
    if (c == text)
        return strchr("-+=", *c) != NULL;
    return strchr(".)", *c) && c == text + strspn(text, "0123456789") && (c[1] == ' ' || !c[1]);
}

static gboolean needs_backslash(const char *text, const char *c)
{
    if (*c == '_')
        return c == text || !g_ascii_isalnum(c[-1]) || !g_ascii_isalnum(c[1]);
    gboolean starts_link = g_str_has_prefix(c, "://") || (*c == '.' && c - text >= 3 && strncmp(c - 3, "www", 3) == 0);
    return strchr("\\`*[]|~#$", *c) || starts_link || opens_block(text, c);
}

/* Foreign text, which can make no markup, link or mention, and stays readable in a mail. */
static void add_text(GString *out, const char *text)
{
    g_autofree char *printable = lit_printable(text);
    g_autofree char *line = lit_shortened(g_strstrip(g_strdelimit(printable, "\t\n", ' ')), LONGEST_TEXT);
    for (const char *c = line; *c; c++) {
        if (*c == '<')
            g_string_append(out, "&lt;");
        else if (*c == '>')
            g_string_append(out, "&gt;");
        else if (*c == '&')
            g_string_append(out, "&amp;");
        /* Mentions and mail addresses are found after escapes are gone; a word joiner parts them. */
        else if (*c == '@')
            g_string_append(out, "@\u2060");
        else
            g_string_append_printf(out, "%s%c", needs_backslash(line, c) ? "\\" : "", *c);
    }
}

static void add_link(GString *out, const char *text)
{
    if (g_regex_match_simple("^https?://[-A-Za-z0-9._~:/?#@!$&'()*+,;=%]+\\z", text, 0, 0))
        g_string_append_printf(out, "<%s>", text);
    else
        add_text(out, text);
}

static void add_block(GString *out, const char *text)
{
    g_autofree char *printable = lit_printable(text);
    g_autofree char *code = lit_shortened(g_strchomp(printable), LONGEST_BLOCK);
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(code, fence->str))
        g_string_append_c(fence, '`');
    g_string_append_printf(out, "\n%s\n%s\n%s\n", fence->str, code, fence->str);
}

static void add_rest(GString *out, guint total, guint most)
{
    if (total > most)
        g_string_append_printf(out, "- ... and %s more\n", lit_grouped(total - most).text);
}

static void add_sentences(GString *out, char *const *sentences, guint length, guint most)
{
    g_string_append_c(out, '\n');
    for (guint s = 0; s < MIN(length, most); s++) {
        g_string_append(out, "- ");
        add_text(out, sentences[s]);
        g_string_append_c(out, '\n');
    }
    add_rest(out, length, most);
}

static void add_section(GString *out, const char *heading, const GPtrArray *sentences)
{
    if (sentences->len == 0)
        return;
    g_string_append_printf(out, "\n## %s\n", heading);
    add_sentences(out, (char **)sentences->pdata, sentences->len, MOST_ITEMS);
}

static void add_answer(GString *out, const LitReview *review)
{
    g_autofree char *headline = lit_review_headline(review);
    g_auto(GStrv) sentences = lit_review_sentences(review, LIT_IN_FULL);
    g_string_append_printf(out, "# litmus: %s%s\n\n", lit_gate_word(review->gate), lit_review_nature(review));
    add_text(out, headline);
    g_string_append_c(out, '\n');
    add_sentences(out, sentences, g_strv_length(sentences), G_MAXUINT);
}

static void add_name(GString *out, const LitReview *review, const LitConfiguration *config, const LitResult *test)
{
    add_text(out, test->name);
    if (review->configs->len > 1) {
        g_string_append(out, " on ");
        add_text(out, config->title);
    }
}

/* Leaves the line open. */
static void add_item(GString *out, const LitReview *review, const LitConfiguration *config, const LitResult *test,
                     const char *detail)
{
    g_string_append(out, "- ");
    add_name(out, review, config, test);
    if (*detail) {
        g_string_append(out, ": ");
        add_text(out, detail);
    }
}

static void add_example(GString *out, const LitReview *review, const LitConfiguration *config, const LitResult *test,
                        const char *code)
{
    g_string_append_c(out, '\n');
    add_name(out, review, config, test);
    g_string_append(out, ":\n");
    add_block(out, code);
}

/* Failures have theirs in their groups. */
static gboolean deserves_histogram(const LitChange *change)
{
    gboolean may_be_luck = change->kind >= LIT_WEAK_APPEARED && change->chance > LIT_SIGNIFICANCE;
    return lit_change_kinds[change->kind].has_histograms && !may_be_luck && change->old && change->new &&
           change->new->instances > 0 && change->new->verdict != LIT_FAIL;
}

static void add_changes_of_kind(GString *out, const LitReview *review, LitChangeKind kind)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint c = 0; c < review->changes->len; c++)
        if (g_array_index(review->changes, LitChange, c).kind == kind)
            g_ptr_array_add(changes, &g_array_index(review->changes, LitChange, c));
    if (changes->len == 0)
        return;
    g_string_append_printf(out, "\n## %s (%s)\n\n", lit_change_kinds[kind].heading, lit_grouped(changes->len).text);
    for (guint c = 0; c < MIN(changes->len, MOST_ITEMS); c++) {
        const LitChange *change = changes->pdata[c];
        add_item(out, review, change->config, change->new ? change->new : change->old, change->detail);
        g_string_append_c(out, '\n');
    }
    add_rest(out, changes->len, MOST_ITEMS);

    const LitChange *first = changes->pdata[0];
    if (deserves_histogram(first)) {
        g_autoptr(GString) code = g_string_new(NULL);
        lit_excerpt_histogram(code, first->old, first->new, MOST_OUTCOMES);
        add_example(out, review, first->config, first->new, code->str);
    }
}

static void add_failure(GString *out, const LitReview *review, const LitFinding *finding)
{
    g_autofree char *gist = lit_test_gist(finding->test);
    add_item(out, review, finding->config, finding->test, gist);
    if (lit_result_is_unclaimed(finding->test))
        g_string_append(out, " (" LIT_UNCLAIMED_CLAUSE ")");
    else if (review->has_baseline || review->expectations)
        g_string_append(out, finding->standing.is_new_failure        ? " (**new**)"
                             : finding->standing.is_unlisted_failure ? " (known, but **in no expectation**)"
                                                                     : " (known)");
    if (finding->standing.link) {
        g_string_append_c(out, ' ');
        add_link(out, finding->standing.link);
    }
    g_string_append_c(out, '\n');
}

static void add_group(GString *out, const LitReview *review, const LitFailureGroup *group)
{
    guint failures = group->findings->len;
    g_string_append(out, group->bug ? "\n### Known bug " : "\n### ");
    add_text(out, lit_failure_group_name(group));
    g_string_append_printf(out, ": %s", lit_grouped(failures).text);
    if (group->feature)
        g_string_append_printf(out, " of %s", lit_grouped(group->tried).text);
    g_string_append_printf(out, " %s\n\n", lit_failure_group_words(group)->failed);
    for (guint f = 0; f < MIN(failures, MOST_ITEMS); f++)
        add_failure(out, review, group->findings->pdata[f]);
    add_rest(out, failures, MOST_ITEMS);

    const LitFinding *first = group->findings->pdata[0];
    g_autoptr(GString) code = g_string_new(NULL);
    if (first->test->cause)
        lit_excerpt_breakage(code, first->test);
    else
        lit_excerpt_histogram(code, first->old, first->test, MOST_OUTCOMES);
    add_example(out, review, first->config, first->test, code->str);
    g_string_truncate(code, 0);
    lit_excerpt_commands(code, first);
    add_block(out, code->str);
}

static void add_groups(GString *out, const LitReview *review)
{
    g_autoptr(GArray) groups = lit_failure_groups(review);
    if (groups->len > 0)
        g_string_append(out, lit_review_has_runs(review)
                                 ? "\n## Failures, by their known bug or the feature that they share\n"
                                 : "\n## Broken tests, by their known bug or their cause\n");
    guint left_out = 0;
    for (guint g = 0; g < groups->len; g++) {
        const LitFailureGroup *group = &g_array_index(groups, LitFailureGroup, g);
        if (g < MOST_GROUPS)
            add_group(out, review, group);
        else
            left_out += group->findings->len;
    }
    if (left_out > 0)
        g_string_append_printf(out, "\n... and %s more failure%s in other groups\n", lit_grouped(left_out).text,
                               lit_plural(left_out));
}

static gboolean is_new_error(const LitFinding *finding)
{
    return (finding->changes & 1U << LIT_NEW_ERROR) != 0;
}

static int new_errors_first(gconstpointer a, gconstpointer b)
{
    return is_new_error(*(const LitFinding *const *)b) - is_new_error(*(const LitFinding *const *)a);
}

static void add_errors(GString *out, const LitReview *review)
{
    g_autoptr(GPtrArray) errors = g_ptr_array_new();
    for (guint f = 0; f < review->findings->len; f++)
        if (((const LitFinding *)review->findings->pdata[f])->standing.unknown_error)
            g_ptr_array_add(errors, review->findings->pdata[f]);
    if (errors->len == 0)
        return;
    g_ptr_array_sort(errors, new_errors_first);
    g_string_append_printf(out, "\n## Errors (%s)\n\n", lit_grouped(errors->len).text);
    for (guint e = 0; e < MIN(errors->len, MOST_ITEMS); e++) {
        const LitFinding *finding = errors->pdata[e];
        g_autofree char *reason = lit_with_bug(finding->standing.unknown_error, finding->test);
        add_item(out, review, finding->config, finding->test, reason);
        g_string_append(out, review->has_baseline && is_new_error(finding) ? " (**new**)\n" : "\n");
    }
    add_rest(out, errors->len, MOST_ITEMS);

    const LitFinding *first = errors->pdata[0];
    g_autoptr(GString) commands = g_string_new(NULL);
    lit_excerpt_commands(commands, first);
    add_example(out, review, first->config, first->test, commands->str);
    if (first->test->log) {
        g_autofree char *log = lit_shortened(first->test->log, LONGEST_LOG);
        add_block(out, log);
    }
}

static void add_totals_row(GString *out, const LitConfiguration *config)
{
    const LitTotals *totals = &config->summary.claimed;
    g_string_append(out, "| ");
    add_text(out, config->title);
    g_string_append(out, " | ");
    add_text(out, config->device->driver);
    for (int v = 0; v < LIT_VERDICTS; v++)
        g_string_append_printf(out, " | %s", lit_grouped(totals->verdicts[v]).text);
    g_string_append_printf(out, " | %s", lit_grouped(config->summary.not_run).text);
    if (!config->run->is_audit)
        g_string_append_printf(out, " | %s | %s", lit_grouped(totals->evidence[LIT_BY_CONTROL]).text,
                               lit_grouped(totals->instances).text);
    g_string_append(out, " |\n");
}

/* Of the runs, or of the audits. */
static void add_totals(GString *out, const LitReview *review, gboolean is_audit)
{
    guint count = is_audit ? review->audits : review->configs->len - review->audits;
    if (!count)
        return;
    g_string_append(out, is_audit ? "\n| compiler | version" : "\n| device | driver");
    for (int v = 0; v < LIT_VERDICTS; v++)
        g_string_append_printf(out, " | %s", lit_words(is_audit)->verdicts[v]);
    g_string_append_printf(out, " | not run%s |\n| --- | ---",
                           is_audit ? "" : " | passed with strong evidence | instances");
    for (int column = 0; column < LIT_VERDICTS + (is_audit ? 1 : 3); column++)
        g_string_append(out, " | --:");
    g_string_append(out, " |\n");
    for (guint s = 0, shown = 0; s < review->configs->len; s++) {
        const LitConfiguration *config = g_array_index(review->configs, LitConfigurationReview, s).config;
        if (config->run->is_audit == is_audit && shown++ < MOST_CONFIGURATIONS)
            add_totals_row(out, config);
    }
    if (count > MOST_CONFIGURATIONS)
        g_string_append_printf(out, "| ... and %u more |\n", count - MOST_CONFIGURATIONS);
}

char *lit_markdown_report(const LitReview *review)
{
    GString *out = g_string_new(NULL);
    add_answer(out, review);
    add_section(out, lit_gaps_heading, review->gaps);
    g_autoptr(GPtrArray) bugs = lit_review_bugs(review, LIT_BUGS_FOLDER);
    add_section(out, lit_bugs_heading(review), bugs);
    add_changes_of_kind(out, review, LIT_NEW_FAILURE);
    add_changes_of_kind(out, review, LIT_NEW_SKIP);
    add_groups(out, review);
    add_errors(out, review);
    g_autoptr(GPtrArray) unread = lit_review_unread(review);
    add_section(out, "Unread, by reason", unread);
    g_autoptr(GPtrArray) disputes = lit_review_disputes(review);
    add_section(out, lit_disputes_heading, disputes);
    for (LitChangeKind kind = LIT_NOT_SEEN; kind < LIT_CHANGE_KINDS; kind++)
        add_changes_of_kind(out, review, kind);
    g_string_append(out, "\n## Totals\n");
    add_totals(out, review, FALSE);
    add_totals(out, review, TRUE);
    add_section(out, "Notes", review->notes);
    g_string_append_printf(out, "\n%s\n", lit_report_disclaimer(review));
    return g_string_free(out, FALSE);
}
