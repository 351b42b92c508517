#include "report/answer.h"

#include "report/account.h"
#include "report/digest.h"
#include "review/plain.h"
#include "text/text.h"

const char *lit_gate_word(LitGate gate)
{
    static const char *const words[] = {
        [LIT_GATE_FAILED] = "FAILED",
        [LIT_GATE_INCOMPLETE] = "INCOMPLETE",
        [LIT_GATE_NOTHING_SHOWN] = "NOTHING SHOWN",
        [LIT_GATE_LOST_EVIDENCE] = "LOST EVIDENCE",
        [LIT_GATE_OTHER_FAILURE] = "FAILED",
        [LIT_GATE_UNRESOLVED] = "UNRESOLVED",
        [LIT_GATE_LOSS_TOLERATED] = "LOST EVIDENCE",
        [LIT_GATE_OK] = "OK",
    };
    return words[gate];
}

static gboolean is_claimed(const LitReview *review G_GNUC_UNUSED, const LitFinding *finding)
{
    return !lit_result_is_unclaimed(finding->test);
}

static gboolean has_unknown_error(const LitReview *review G_GNUC_UNUSED, const LitFinding *finding)
{
    return finding->standing.unknown_error != NULL;
}

static gboolean is_new_skip(const LitReview *review G_GNUC_UNUSED, const LitFinding *finding)
{
    return finding->is_new_skip;
}

static gboolean is_excluded(const LitReview *review, const LitFinding *finding)
{
    return is_claimed(review, finding) && finding->test->verdict == LIT_SKIP && finding->test->excluded;
}

static gboolean is_rejected_run(const LitReview *review, const LitFinding *finding)
{
    return lit_review_rejects(review, finding) && !lit_result_is_audit(finding->test);
}

static gboolean is_rejected_audit(const LitReview *review, const LitFinding *finding)
{
    return lit_review_rejects(review, finding) && lit_result_is_audit(finding->test);
}

static const char *nothing_wrong(const LitReview *review, gboolean is_new)
{
    if (!review->audits)
        return is_new ? "No new forbidden outcome was seen" : "No forbidden outcome was seen";
    if (!lit_review_has_runs(review))
        return is_new ? "No test is newly broken" : "No test is broken";
    return is_new ? "No new forbidden outcome or broken test was seen" : "No forbidden outcome or broken test was seen";
}

static char *why_incomplete(const LitReview *review)
{
    g_autoptr(GString) list = g_string_new(NULL);
    lit_list_count(list, lit_review_count_tests(review, has_unknown_error), "test", " ended in an error");
    lit_list_count(list, lit_review_count_tests(review, is_new_skip), "test", " that ran before went untested");
    lit_list_count(list, review->gaps->len, "gap", " in the results");
    return g_strdup_printf("%s, but not all was tested: %s", nothing_wrong(review, review->counts.known_failures > 0),
                           list->str);
}

static char *why_failed(const LitReview *review)
{
    gboolean has_earlier = review->rules.is_strict && review->counts.unresolved;
    gboolean has_past = review->has_baseline || review->expectations;
    gboolean is_new = has_past && !has_earlier;
    guint failed = lit_review_count_tests(review, is_rejected_run);
    guint broken = lit_review_count_tests(review, is_rejected_audit);
    GString *text = g_string_new(NULL);
    if (failed || !broken)
        g_string_printf(text, "%s test%s showed %s outcome that the model forbids%s", lit_grouped(failed).text,
                        lit_plural(failed), is_new ? "a new" : "an", has_earlier ? " and no expectation lists" : "");
    if (broken)
        g_string_append_printf(text, "%s%s test%s %sbroken by the compiler%s", failed ? ", and " : "",
                               lit_grouped(broken).text, broken == 1 ? " is" : "s are", is_new ? "newly " : "",
                               has_earlier ? " and in no expectation" : "");
    return g_string_free(text, FALSE);
}

/* "2 devices and 1 compiler" */
static char *subjects_of(const LitReview *review)
{
    guint runs = review->configs->len - review->audits;
    GString *text = g_string_new(NULL);
    if (runs)
        g_string_printf(text, "%u device%s%s", runs, lit_plural(runs), review->audits ? " and " : "");
    if (review->audits)
        g_string_append_printf(text, "%u compiler%s", review->audits, lit_plural(review->audits));
    return g_string_free(text, FALSE);
}

static char *why_nothing_shown(const LitReview *review)
{
    const LitConfigurationReview *part = (const LitConfigurationReview *)review->configs->data;
    while (!part->shortfall)
        part++;
    if (review->configs->len == 1)
        return g_strdup_printf("%s %s %s", review->rules.is_difference ? "Nothing is new, but no" : "No",
                               part->shortfall, lit_review_words(review)->did_show);
    g_autofree char *subjects = subjects_of(review);
    return g_strdup_printf("Too little %s on %u of the %s", lit_review_words(review)->did_show, review->counts.empty,
                           subjects);
}

static char *what_is_unresolved(const LitReview *review)
{
    guint open = review->counts.unresolved + review->counts.unresolved_unseen;
    g_autoptr(GString) list = g_string_new(NULL);
    lit_list_share(list, review->counts.unresolved, "seen again");
    lit_list_share(list, review->counts.unresolved_unseen, "not seen this time");
    return g_strdup_printf("%s earlier failure%s open that no expectation lists: %s", lit_grouped(open).text,
                           open == 1 ? " is" : "s are", list->str);
}

/* Without its full stop. */
static char *answer_of(const LitReview *review)
{
    guint known = review->counts.known_failures;
    if (review->gate == LIT_GATE_FAILED)
        return why_failed(review);
    if (review->gate == LIT_GATE_INCOMPLETE)
        return why_incomplete(review);
    if (review->gate == LIT_GATE_NOTHING_SHOWN)
        return why_nothing_shown(review);
    if (review->gate == LIT_GATE_UNRESOLVED) {
        g_autofree char *unresolved = what_is_unresolved(review);
        return g_strconcat(nothing_wrong(review, TRUE), ", but ", unresolved, NULL);
    }
    GString *text = g_string_new(nothing_wrong(review, known > 0));
    guint unread = review->losses->len ? 0 : review->audit_summary.claimed.verdicts[LIT_UNREAD];
    if (known && !review->losses->len)
        g_string_append_printf(text, "; %s known failure%s remain%s", lit_grouped(known).text, lit_plural(known),
                               known == 1 ? "s" : "");
    else if (review->summary.unclaimed.tests && !review->losses->len)
        g_string_append(text, " with the features that the devices claim");
    if (unread)
        g_string_append_printf(text, "; %s %s unread", lit_grouped(unread).text, unread == 1 ? "is" : "are");
    return g_string_free(text, FALSE);
}

const char *lit_review_nature(const LitReview *review)
{
    return !review->simulated ? "" : review->simulated < review->configs->len ? " (partly simulated)" : " (simulated)";
}

/* "90 of 100 passes with strong evidence" */
static char *size_of_loss(const LitLoss *loss)
{
    static const char *const kinds[LIT_PASS_KINDS] = {"", " of tests whose threads must run at once",
                                                      " with strong evidence"};
    if (loss->config->run->is_audit)
        return g_strdup_printf("%s of %s kept test%s", lit_grouped(loss->lost).text, lit_grouped(loss->passes).text,
                               lit_plural(loss->passes));
    return g_strdup_printf("%s of %s pass%s%s", lit_grouped(loss->lost).text, lit_grouped(loss->passes).text,
                           loss->passes == 1 ? "" : "es", kinds[loss->kind]);
}

static void add_losses(GString *headline, const LitReview *review)
{
    gboolean is_the_answer = review->gate == LIT_GATE_LOST_EVIDENCE || review->gate == LIT_GATE_LOSS_TOLERATED;
    gboolean is_most = TRUE;
    for (guint l = 0; l < review->losses->len; l++)
        is_most &=
            g_array_index(review->losses, LitLoss, l).lost > g_array_index(review->losses, LitLoss, l).passes / 2;
    g_string_append_printf(headline, "%s %s of the baseline's evidence is lost", is_the_answer ? ", but" : "; and",
                           is_most ? "most" : "some");
    if (review->losses->len > 1) {
        g_string_append_printf(headline, " on %u %ss", review->losses->len, lit_review_words(review)->subject);
        return;
    }
    const LitLoss *loss = &g_array_index(review->losses, LitLoss, 0);
    if (review->configs->len > 1 || loss->config != g_array_index(review->configs, LitConfigurationReview, 0).config)
        g_string_append_printf(headline, " on %s", loss->config->title);
    g_autofree char *size = size_of_loss(loss);
    g_string_append_printf(headline, ": %s", size);
}

char *lit_review_headline(const LitReview *review)
{
    g_autofree char *answer = answer_of(review);
    GString *headline = g_string_new(answer);
    if (review->losses->len)
        add_losses(headline, review);
    g_string_append_printf(headline, "%s.", lit_review_nature(review));
    return g_string_free(headline, FALSE);
}

GPtrArray *lit_review_losses(const LitReview *review)
{
    static const char *const fates[LIT_FATES] = {[LIT_NOW_WITHOUT_CONTROL] = "passed with only weak evidence",
                                                 [LIT_NOW_SKIPPED] = "skipped",
                                                 [LIT_NOW_ERROR] = "ended in an error",
                                                 [LIT_NOW_MISSING] = "not run"};
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    for (guint l = 0; l < review->losses->len; l++) {
        const LitLoss *loss = &g_array_index(review->losses, LitLoss, l);
        g_autoptr(GString) list = g_string_new(NULL);
        for (LitFate fate = 0; fate < LIT_FATES; fate++)
            lit_list_share(list, loss->fates[fate],
                           fate == LIT_NOW_INCONCLUSIVE ? lit_words_of(loss->config->run)->inconclusive : fates[fate]);
        g_autofree char *size = size_of_loss(loss);
        g_ptr_array_add(sentences, g_strdup_printf("%s has lost %s: %s.", loss->config->title, size, list->str));
    }
    return sentences;
}

static char *what_is_new(const LitReview *review)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (LitChangeKind kind = 0; kind < LIT_CHANGE_KINDS; kind++) {
        guint count = lit_review_count(review, kind);
        if (count)
            g_string_append_printf(list, "%s%s (%s)", list->len ? ", " : "", lit_change_kinds[kind].word,
                                   lit_grouped(count).text);
    }
    return g_strdup_printf("Against the %s: %s.", review->has_baseline ? "baseline" : "expectations",
                           list->len ? list->str : "nothing has changed");
}

static gboolean is_claimed_run(const LitReview *review, const LitFinding *finding)
{
    return is_claimed(review, finding) && !lit_result_is_audit(finding->test);
}

static gboolean is_audited(const LitReview *review G_GNUC_UNUSED, const LitFinding *finding)
{
    return lit_result_is_audit(finding->test);
}

static char *what_ran(const LitReview *review, const LitSummary *summary)
{
    const LitTotals *totals = &summary->claimed;
    guint tests = lit_review_count_tests(review, summary->is_audit ? is_audited : is_claimed_run);
    guint configs = summary->is_audit ? review->audits : review->configs->len - review->audits;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s test%s %s %u %s%s", lit_grouped(tests).text, lit_plural(tests),
                    summary->is_audit ? "audited with" : "on", configs, lit_words(summary->is_audit)->subject,
                    lit_plural(configs));
    if (configs > 1)
        lit_list_count(text, totals->tests, "result", "");
    if (!summary->is_audit)
        g_string_append_printf(text, ", %s instances", lit_grouped(totals->instances).text);
    g_autofree char *verdicts = lit_verdicts_text(totals, summary->is_audit);
    g_string_append_printf(text, ": %s.", verdicts);
    return g_string_free(text, FALSE);
}

static void say_evidence(GPtrArray *sentences, const LitTotals *totals)
{
    g_autofree char *passes = lit_passes_text(totals);
    if (*passes)
        g_ptr_array_add(sentences, g_strdup_printf("Passes: %s.", passes));
    g_ptr_array_extend_and_steal(sentences, lit_pass_remarks(totals));
}

static void say_known_bugs(GPtrArray *sentences, const LitReview *review, const LitSummary *summary)
{
    guint of_bugs = 0;
    for (guint f = 0; f < review->findings->len; f++) {
        const LitResult *test = ((const LitFinding *)review->findings->pdata[f])->test;
        of_bugs += test->known_bug && test->verdict == LIT_FAIL && !lit_result_is_unclaimed(test) &&
                   lit_result_is_audit(test) == summary->is_audit;
    }
    guint failures = summary->claimed.verdicts[LIT_FAIL];
    if (of_bugs)
        g_ptr_array_add(sentences,
                        g_strdup_printf("Known %s bugs account for %s of %s %s%s.",
                                        lit_words(summary->is_audit)->culprit, lit_grouped(of_bugs).text,
                                        lit_grouped(failures).text, summary->is_audit ? "broken test" : "failure",
                                        lit_plural(failures)));
}

GStrv lit_review_sentences(const LitReview *review, LitLength length)
{
    GPtrArray *sentences = g_ptr_array_new();
    for (guint s = 0; s < review->configs->len; s++) {
        const LitConfiguration *config = g_array_index(review->configs, LitConfigurationReview, s).config;
        if (config->device->is_simulated)
            g_ptr_array_add(sentences, g_strdup_printf("%s: " LIT_SIMULATED_CLAUSE ".", config->title));
    }
    g_ptr_array_extend_and_steal(sentences, lit_review_losses(review));
    if (review->has_baseline || review->changes->len)
        g_ptr_array_add(sentences, what_is_new(review));
    g_autofree char *unresolved = what_is_unresolved(review);
    if (review->gate != LIT_GATE_UNRESOLVED && (review->counts.unresolved || review->counts.unresolved_unseen))
        g_ptr_array_add(sentences, g_strdup_printf("From the nights before, %s.", unresolved));
    if (review->audits) {
        g_ptr_array_add(sentences, what_ran(review, &review->audit_summary));
        say_known_bugs(sentences, review, &review->audit_summary);
        g_ptr_array_add(sentences, g_strdup("In an audit, " LIT_AUDIT_CLAUSE "."));
    }
    if (lit_review_has_runs(review)) {
        g_ptr_array_add(sentences, what_ran(review, &review->summary));
        say_known_bugs(sentences, review, &review->summary);
    }
    const LitTotals *totals = &review->summary.claimed;
    if (totals->caveats)
        g_ptr_array_add(sentences, lit_caveats_text(totals->caveats));
    guint configs = review->configs->len;
    for (guint s = 0; s < configs; s++) {
        const LitConfiguration *config = g_array_index(review->configs, LitConfigurationReview, s).config;
        const guint *counts = config->summary.claimed.verdicts;
        if (lit_run_caveat(config->run) && counts[LIT_FAIL] + counts[LIT_ERROR])
            g_ptr_array_add(sentences, g_strdup_printf("On %s, %s.", config->title, lit_run_caveat(config->run)));
    }
    if (length == LIT_IN_FULL)
        say_evidence(sentences, totals);
    for (guint s = 0; configs > 1 && s < configs; s++) {
        const LitConfigurationReview *part = &g_array_index(review->configs, LitConfigurationReview, s);
        if (part->shortfall)
            g_ptr_array_add(sentences, g_strdup_printf("No %s %s on %s.", part->shortfall,
                                                       lit_words_of(part->config->run)->did_show, part->config->title));
    }
    g_autoptr(GString) list = g_string_new(NULL);
    lit_list_count(list, review->counts.known_errors, "error", "");
    lit_list_count(list, lit_review_count_tests(review, is_excluded), "test",
                   lit_review_has_runs(review) ? " never to launch" : " never to compile");
    if (list->len)
        g_ptr_array_add(sentences, g_strdup_printf(LIT_EXPECTED_LEAD "%s.", list->str));
    if (totals->triable && length == LIT_IN_FULL)
        g_ptr_array_add(sentences, lit_triable_text(totals));
    if (review->summary.unclaimed.tests)
        g_ptr_array_add(sentences, lit_unclaimed_text(&review->summary.unclaimed));
    g_ptr_array_add(sentences, NULL);
    return (GStrv)g_ptr_array_free(sentences, FALSE);
}
