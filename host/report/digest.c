#include "report/digest.h"

#include "device/simulator.h"
#include "record/error.h"
#include "report/audited.h"
#include "report/recheck.h"
#include "review/plain.h"
#include "text/text.h"

#include <string.h>

const char lit_disputes_heading[] = "Disputed outcomes, neither clearly allowed nor forbidden, which fail no test";
const char lit_gaps_heading[] = "Gaps in the results";

const char *lit_report_disclaimer(const LitReview *review)
{
    if (!lit_review_has_runs(review))
        return "This is no Khronos conformance result. 'kept' means that the compiled code allows nothing new, as far "
               "as "
               "it was read.";
    return "This is no Khronos conformance result. A pass means that no forbidden outcome was seen, not that none can "
           "occur.";
}

char *lit_verdicts_text(const LitTotals *totals, gboolean is_audit)
{
    GString *list = g_string_new(NULL);
    for (LitVerdict verdict = 0; verdict < LIT_VERDICTS; verdict++)
        lit_list_share(list, totals->verdicts[verdict], lit_words(is_audit)->verdicts[verdict]);
    return g_string_free(list->len ? list : g_string_append(list, "none ran"), FALSE);
}

char *lit_triable_text(const LitTotals *totals)
{
    guint skips = totals->verdicts[LIT_SKIP];
    if (!totals->triable)
        return NULL;
    g_autofree char *which = skips == 1 ? g_strdup("the skipped test")
                                        : g_strdup_printf("%s of the %s skipped tests",
                                                          lit_grouped(totals->triable).text, lit_grouped(skips).text);
    return g_strdup_printf("With --try-unclaimed, a run would try %s anyway.", which);
}

char *lit_unclaimed_text(const LitTotals *unclaimed)
{
    if (!unclaimed->tests)
        return NULL;
    g_autofree char *verdicts = lit_verdicts_text(unclaimed, FALSE);
    return g_strdup_printf("Also " LIT_UNCLAIMED_CLAUSE ", and so not held against it: %s.", verdicts);
}

char *lit_caveats_text(guint caveats)
{
    if (!caveats)
        return NULL;
    return g_strdup_printf("Beware: %s failure%s on the atomics of OpenCL 1.x having device scope; the text of OpenCL "
                           "C 3.0 and 3.1 promises only work-group scope.",
                           lit_grouped(caveats).text, caveats == 1 ? " rests" : "s rest");
}

char *lit_test_on(const LitReview *review, const LitConfiguration *config, const LitResult *test)
{
    return g_strconcat(test->name, review->configs->len > 1 ? " on " : NULL, config->title, NULL);
}

char *lit_with_bug(const char *words, const LitResult *test)
{
    return test->known_bug ? g_strdup_printf("%s (known bug %s)", words, test->known_bug)
           : test->finding ? g_strdup_printf("%s (finding %s)", words, test->finding)
                           : g_strdup(words);
}

static GString *list_outcomes(const LitResult *test, gboolean (*is_wanted)(const LitOutcome *outcome))
{
    enum { STATES_NAMED = 4 };
    GString *text = g_string_new(NULL);
    guint states = 0;
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        if (!is_wanted(outcome) || states++ >= STATES_NAMED)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", outcome->state);
        /* A failure's gist has that count. */
        if (!outcome->is_forbidden || outcome->count < test->forbidden)
            g_string_append_printf(text, " (%s time%s)", lit_grouped(outcome->count).text, lit_plural(outcome->count));
    }
    if (states > STATES_NAMED)
        g_string_append_printf(text, " and %u more", states - STATES_NAMED);
    return text;
}

static gboolean is_disputed(const LitOutcome *outcome)
{
    return outcome->is_disputed;
}

char *lit_dispute_text(const LitResult *test)
{
    if (!test->disputed)
        return NULL;
    GString *text = list_outcomes(test, is_disputed);
    if (test->is_incomplete)
        g_string_append(text, "; its list of allowed outcomes is incomplete");
    return g_string_free(text, FALSE);
}

static gboolean is_forbidden(const LitOutcome *outcome)
{
    return outcome->is_forbidden;
}

char *lit_forbidden_text(const LitResult *test)
{
    return g_string_free(list_outcomes(test, is_forbidden), !test->forbidden);
}

static gboolean breaks_only_the_condition(const LitOutcome *outcome)
{
    return outcome->is_ruled_out && outcome->count && !outcome->is_forbidden;
}

static gboolean is_ruled_out_but_allowed(const LitOutcome *outcome)
{
    return breaks_only_the_condition(outcome) && !outcome->is_disputed;
}

char *lit_ruled_out_text(const LitResult *test)
{
    g_autoptr(GString) seen = list_outcomes(test, breaks_only_the_condition);
    g_autoptr(GString) allowed = list_outcomes(test, is_ruled_out_but_allowed);
    if (!seen->len)
        return NULL;
    return g_strdup_printf("an outcome that the test rules out was seen, and %s, so the driver is not at fault: %s",
                           !allowed->len               ? "the model does not forbid it"
                           : test->verdict == LIT_RACY ? "the model allows it in a racy test"
                                                       : "the model allows it",
                           allowed->len ? allowed->str : seen->str);
}

GPtrArray *lit_review_disputes(const LitReview *review)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    int incomplete = 0;
    for (guint f = 0; f < review->findings->len; f++) {
        const LitFinding *finding = review->findings->pdata[f];
        g_autofree char *text = lit_dispute_text(finding->test);
        g_autofree char *name = text ? lit_test_on(review, finding->config, finding->test) : NULL;
        if (text)
            g_ptr_array_insert(sentences, finding->test->is_incomplete ? incomplete++ : -1,
                               g_strconcat(name, ": ", text, NULL));
    }
    return sentences;
}

char *lit_rarest_fault_text(const LitResult *test)
{
    if (!test->rarest_fault)
        return NULL;
    g_autofree char *rate = test->rarest_fault == 1
                                ? g_strdup("if it struck every time, but perhaps not if it struck seldom")
                                : g_strdup_printf("even if it struck once in %s instances, with 95%% confidence",
                                                  lit_grouped(test->rarest_fault).text);
    return g_strdup_printf("a driver with that weakness would have been caught %s.", rate);
}

static char *gist_of(const LitResult *test)
{
    if (lit_result_is_audit(test))
        return lit_audit_gist(test);
    guint64 launches = test->launches;
    if (test->forbidden) {
        g_autofree char *of = launches ? g_strdup_printf(" of %s", lit_grouped(launches).text) : g_strdup("");
        return g_strdup_printf("seen %s time%s in %s instances, in %s%s launch%s", lit_grouped(test->forbidden).text,
                               lit_plural(test->forbidden), lit_grouped(test->instances).text,
                               lit_grouped(test->failing_launches).text, of,
                               MAX(launches, test->failing_launches) == 1 ? "" : "es");
    }
    if (test->reason || !test->evidence)
        return g_strdup(test->reason ? lit_plain_reason(test) : "");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s", lit_worths[lit_worth_of(test->evidence)].name, lit_pass_reason(test));
    if (test->evidence == LIT_BY_CONTROL && test->sightings)
        g_string_append_printf(text, ", in %s launch%s", lit_grouped(test->sightings).text,
                               test->sightings == 1 ? "" : "es");
    return g_string_free(text, FALSE);
}

/* Of its first forbidden outcome. Only a test of one thread is sure to be checked in no time. */
static char *wrong_values_of(const LitResult *saved)
{
    if (!saved->forbidden || saved->threads != 1)
        return NULL;
    const LitOutcome *outcome = saved->outcomes->pdata[0];
    for (guint o = 1; !outcome->is_forbidden; o++)
        outcome = saved->outcomes->pdata[o];
    g_autoptr(LitTest) test = NULL;
    g_autoptr(LitAnalysis) analysis = lit_recheck(saved, &test, NULL);
    return analysis ? lit_wrong_values(analysis, outcome->state) : NULL;
}

char *lit_test_gist(const LitResult *test)
{
    g_autofree char *counts = gist_of(test);
    g_autofree char *wrong = wrong_values_of(test);
    g_autofree char *gist = g_strconcat(counts, wrong ? "; wrong: " : NULL, wrong, NULL);
    g_autofree char *with_bug = lit_with_bug(gist, test);
    return g_strconcat(with_bug, test->caveat ? ". Beware: " : NULL, test->caveat, NULL);
}

static void add_word(GString *command, const char *word)
{
    g_autofree char *quoted = lit_shell_word(word);
    g_string_append_printf(command, " %s", quoted);
}

static void add_option(GString *command, const char *option, const char *value)
{
    if (!value || !*value)
        return;
    add_word(command, option);
    add_word(command, value);
}

static void add_device(GString *command, const LitDeviceRecord *device)
{
    g_autofree char *word = device->is_simulated ? lit_simulator_word(device->profile) : g_strdup(device->name);
    add_option(command, "--device", word);
    add_option(command, "--via", device->via);
}

static void add_path(GString *command, const char *path)
{
    g_autofree char *no_option = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    add_word(command, no_option);
}

/* The result file, and a word that names no other test in it. */
static void add_failure(GString *command, const LitFinding *finding)
{
    const LitResult *test = finding->row->best;
    gboolean is_clear = test->name[0] != '-';
    for (guint r = 0; r < finding->config->rows->len; r++) {
        const LitRow *other = finding->config->rows->pdata[r];
        is_clear &= other == finding->row || strcmp(other->test->name, test->name) != 0;
    }
    g_autofree char *word = is_clear ? g_strdup(test->name) : g_strndup(test->hash, 12);
    add_path(command, finding->row->path);
    add_word(command, word);
}

static char *audit_command(const LitFinding *finding)
{
    const LitResult *test = finding->row->best;
    GString *command = g_string_new("litmus audit");
    g_autofree char *folder = test->finding ? g_path_get_dirname(finding->row->path) : NULL;
    g_autofree char *found = folder ? g_strdup_printf("%s/%s.litmus", folder, test->finding) : NULL;
    add_path(command, found ? found : test->file ? test->file : test->name);
    add_option(command, "--compiler", test->run->compiler);
    if (!test->run->compiler)
        add_device(command, test->run->device);
    add_option(command, "--build-options", test->run->build_options);
    return g_string_free(command, FALSE);
}

char *lit_rerun_command(const LitFinding *finding)
{
    const LitResult *test = finding->row->best;
    if (test->run->is_audit)
        return audit_command(finding);
    GString *command = g_string_new("litmus run");
    if (test->verdict == LIT_FAIL) {
        add_word(command, "--replay");
        add_failure(command, finding);
        add_device(command, test->run->device);
        return g_string_free(command, FALSE);
    }
    add_path(command, test->file ? test->file : test->name);
    add_device(command, test->run->device);
    add_option(command, "--model", strcmp(test->run->model, "opencl") == 0 ? NULL : test->run->model);
    add_option(command, "--layout", lit_result_layout(test));
    add_option(command, "--compile", strcmp(test->run->compile, "source") == 0 ? NULL : test->run->compile);
    add_option(command, "--build-options", test->run->build_options);
    if (test->run->has_seed)
        g_string_append_printf(command, " --seed %" G_GUINT64_FORMAT, test->run->seed);
    if (lit_result_is_unclaimed(test))
        add_word(command, "--try-unclaimed");
    return g_string_free(command, FALSE);
}

char *lit_repro_command(const LitFinding *finding)
{
    if (finding->test->verdict != LIT_FAIL && !lit_error_shows_outside(finding->row->best))
        return NULL;
    GString *command = g_string_new("litmus repro");
    add_failure(command, finding);
    g_autofree char *folder = g_strdup_printf("repro-%.8s", finding->test->hash);
    add_option(command, "--output", g_strcanon(folder, G_CSET_a_2_z G_CSET_DIGITS "-", '_'));
    return g_string_free(command, FALSE);
}

static void add_path_from_home(GString *command, const char *path)
{
    gsize start = command->len + 1;
    g_autofree char *home = g_strconcat(g_get_home_dir(), "/", NULL);
    gboolean is_at_home = g_str_has_prefix(path, home);
    add_path(command, is_at_home ? path + strlen(home) : path);
    g_string_insert(command, (gssize)start, is_at_home ? "~/" : "");
}

char *lit_details_command(const char *path, const LitExpectations *expectations)
{
    GString *command = g_string_new("litmus report --details");
    add_path_from_home(command, path);
    for (char **known = expectations ? expectations->paths : NULL; known && *known; known++) {
        add_word(command, "--expectations");
        add_path_from_home(command, *known);
    }
    return g_string_free(command, FALSE);
}

static void pair_outcomes(GTree *by_state, const LitResult *test, gboolean is_new)
{
    for (guint o = 0; test && o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        LitPairedOutcome *pair = g_tree_lookup(by_state, outcome->state);
        if (!pair)
            g_tree_insert(by_state, (char *)outcome->state, pair = g_new0(LitPairedOutcome, 1));
        pair->state = outcome->state;
        pair->class = outcome->class;
        pair->is_forbidden |= outcome->is_forbidden;
        *(is_new ? &pair->new : &pair->old) += outcome->count;
    }
}

static int interest_of(const LitPairedOutcome *outcome)
{
    return 2 * (outcome->is_forbidden != 0) + (!outcome->old != !outcome->new);
}

static int by_interest(gconstpointer a, gconstpointer b)
{
    return interest_of(b) - interest_of(a);
}

GArray *lit_paired_outcomes(const LitResult *old, const LitResult *new, guint shown)
{
    g_autoptr(GTree) by_state = g_tree_new_full(lit_compare_keys, NULL, NULL, g_free);
    pair_outcomes(by_state, old, FALSE);
    pair_outcomes(by_state, new, TRUE);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(LitPairedOutcome));
    for (GTreeNode *node = g_tree_node_first(by_state); node; node = g_tree_node_next(node))
        g_array_append_vals(pairs, g_tree_node_value(node), 1);
    if (pairs->len > shown)
        g_array_sort(pairs, by_interest);
    return pairs;
}
