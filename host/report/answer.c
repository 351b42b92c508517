#include "report/answer.h"

#include "report/digest.h"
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

static char *why_incomplete(const LitReview *review)
{
    g_autoptr(GString) list = g_string_new(NULL);
    lit_list_count(list, lit_review_count_tests(review, has_unknown_error), "test", " ended in an error");
    lit_list_count(list, lit_review_count_tests(review, is_new_skip), "test", " that ran before went untested");
    lit_list_count(list, review->gaps->len, "gap", " in the results");
    return g_strdup_printf("No %sforbidden outcome was seen, but not all was tested: %s",
                           review->counts.known_failures ? "new " : "", list->str);
}

static char *why_failed(const LitReview *review)
{
    gboolean has_earlier = review->rules.is_strict && review->counts.unresolved;
    gboolean has_past = review->has_baseline || review->expectations;
    guint tests = lit_review_count_tests(review, lit_review_rejects);
    return g_strdup_printf("%s test%s showed %s outcome that the model forbids%s", lit_grouped(tests).text,
                           lit_plural(tests), has_past && !has_earlier ? "a new" : "an",
                           has_earlier ? " and no expectation lists" : "");
}

static char *why_nothing_shown(const LitReview *review)
{
    const LitConfigurationReview *part = (const LitConfigurationReview *)review->configs->data;
    while (!part->shortfall)
        part++;
    if (review->configs->len == 1)
        return g_strdup_printf("%s %s passed", review->rules.is_difference ? "Nothing is new, but no" : "No",
                               part->shortfall);
    return g_strdup_printf("Too little passed on %u of the %u devices", review->counts.empty, review->configs->len);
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
        return g_strconcat("No new forbidden outcome was seen, but ", unresolved, NULL);
    }
    if (review->losses->len)
        return g_strdup_printf("No %sforbidden outcome was seen", known ? "new " : "");
    if (known)
        return g_strdup_printf("No new forbidden outcome was seen; %s known failure%s remain%s",
                               lit_grouped(known).text, lit_plural(known), known == 1 ? "s" : "");
    return g_strdup_printf("No forbidden outcome was seen%s",
                           review->summary.unclaimed.tests ? " with the features that the devices claim" : "");
}

const char *lit_review_nature(const LitReview *review)
{
    return !review->simulated ? "" : review->simulated < review->configs->len ? " (partly simulated)" : " (simulated)";
}

/* "90 of 100 passes by control" */
static char *size_of_loss(const LitLoss *loss)
{
    static const char *const kinds[LIT_PASS_KINDS] = {"", " of tests that need overlap", " by control"};
    return g_strdup_printf("%s of %s pass%s%s", lit_grouped(loss->lost).text, lit_grouped(loss->passes).text,
                           loss->passes == 1 ? "" : "es", kinds[loss->kind]);
}

static void add_losses(GString *headline, const LitReview *review)
{
    gboolean is_the_answer = review->gate == LIT_GATE_LOST_EVIDENCE || review->gate == LIT_GATE_LOSS_TOLERATED;
    g_string_append_printf(headline, "%s most of the baseline's evidence is lost", is_the_answer ? ", but" : "; and");
    if (review->losses->len > 1) {
        g_string_append_printf(headline, " on %u devices", review->losses->len);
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
    static const char *const fates[LIT_FATES] = {[LIT_NOW_INCONCLUSIVE] = "inconclusive",
                                                 [LIT_NOW_WITHOUT_CONTROL] = "passed with no control firing",
                                                 [LIT_NOW_SKIPPED] = "skipped",
                                                 [LIT_NOW_ERROR] = "ended in an error",
                                                 [LIT_NOW_MISSING] = "not run"};
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    for (guint l = 0; l < review->losses->len; l++) {
        const LitLoss *loss = &g_array_index(review->losses, LitLoss, l);
        g_autoptr(GString) list = g_string_new(NULL);
        for (LitFate fate = 0; fate < LIT_FATES; fate++)
            lit_list_share(list, loss->fates[fate], fates[fate]);
        g_autofree char *size = size_of_loss(loss);
        g_ptr_array_add(sentences, g_strdup_printf("%s has lost %s: %s.", loss->config->title, size, list->str));
    }
    return sentences;
}

char *lit_review_extent(const LitReview *review)
{
    guint tests = lit_review_count_tests(review, is_claimed);
    return g_strdup_printf("%s test%s on %u device%s", lit_grouped(tests).text, lit_plural(tests), review->configs->len,
                           lit_plural(review->configs->len));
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

static char *what_ran(const LitReview *review)
{
    const LitTotals *totals = &review->summary.claimed;
    g_autofree char *extent = lit_review_extent(review);
    GString *text = g_string_new(extent);
    if (review->configs->len > 1)
        lit_list_count(text, totals->tests, "result", "");
    g_autofree char *verdicts = lit_verdicts_text(totals);
    g_string_append_printf(text, ", %s instances: %s.", lit_grouped(totals->instances).text, verdicts);
    return g_string_free(text, FALSE);
}

static void say_evidence(GPtrArray *sentences, const LitTotals *totals)
{
    g_autoptr(GString) list = g_string_new(NULL);
    lit_list_share(list, totals->evidence[LIT_BY_CONTROL], "by control (a weakened copy showed the forbidden outcome)");
    lit_list_share(list, totals->evidence[LIT_BY_OVERLAP],
                   "by overlap alone (the threads ran together; no control fired)");
    lit_list_share(list, totals->evidence[LIT_BY_ONE_THREAD], "with a single thread");
    lit_list_share(list, totals->evidence[LIT_BY_ONE_OUTCOME],
                   "by one outcome (a direct kernel gave the only right one)");
    if (list->len)
        g_ptr_array_add(sentences, g_strdup_printf("Passes: %s.", list->str));
    g_string_truncate(list, 0);
    lit_list_share(list, totals->multiplexed, "had fewer compute units than work-groups");
    lit_list_share(list, totals->forbid_nothing, "forbid no reordering");
    if (list->len)
        g_ptr_array_add(sentences, g_strdup_printf("Of the passes, %s.", list->str));
}

static void say_known_bugs(GPtrArray *sentences, const LitReview *review)
{
    guint of_bugs = 0;
    for (guint f = 0; f < review->findings->len; f++) {
        const LitResult *test = ((const LitFinding *)review->findings->pdata[f])->test;
        of_bugs += test->known_bug && test->verdict == LIT_FAIL && !lit_result_is_unclaimed(test);
    }
    guint failures = review->summary.claimed.verdicts[LIT_FAIL];
    if (of_bugs)
        g_ptr_array_add(sentences,
                        g_strdup_printf("Known driver bugs account for %s of %s failure%s.", lit_grouped(of_bugs).text,
                                        lit_grouped(failures).text, lit_plural(failures)));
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
    g_ptr_array_add(sentences, what_ran(review));
    say_known_bugs(sentences, review);
    const LitTotals *totals = &review->summary.claimed;
    if (totals->caveats)
        g_ptr_array_add(sentences, lit_caveats_text(totals));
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
            g_ptr_array_add(sentences, g_strdup_printf("No %s passed on %s.", part->shortfall, part->config->title));
    }
    g_autoptr(GString) list = g_string_new(NULL);
    lit_list_count(list, review->counts.known_errors, "error", "");
    lit_list_count(list, lit_review_count_tests(review, is_excluded), "test", " never to launch");
    if (list->len)
        g_ptr_array_add(sentences, g_strdup_printf("The expectations excuse %s.", list->str));
    if (totals->triable && length == LIT_IN_FULL)
        g_ptr_array_add(sentences, lit_triable_text(totals));
    g_autofree char *unclaimed = lit_verdicts_text(&review->summary.unclaimed);
    if (review->summary.unclaimed.tests)
        g_ptr_array_add(sentences,
                        g_strdup_printf("Tried with unclaimed features, which never decide: %s.", unclaimed));
    g_ptr_array_add(sentences, NULL);
    return (GStrv)g_ptr_array_free(sentences, FALSE);
}
