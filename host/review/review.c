#include "review/review.h"

#include "review/line_notes.h"

#include <string.h>

static void clear_config_review(gpointer data)
{
    LitConfigurationReview *review = data;
    g_array_unref(review->findings);
    g_array_unref(review->trend);
}

static void clear_change(gpointer change)
{
    g_free(((LitChange *)change)->detail);
}

/* Shards move between nodes, and a machine may be renamed, so only whole runs count, and only their number. */
static guint count_machines(const LitConfiguration *config)
{
    for (guint p = 0; p < config->run->parts->len; p++) {
        const char *shard = ((const LitRunPart *)config->run->parts->pdata[p])->shard;
        if (shard && g_strcmp0(shard, "1/1") != 0)
            return 0;
    }
    const char *joined = lit_label(config->run->labels, "machine");
    g_auto(GStrv) machines = g_strsplit(joined ? joined : "", ", ", -1);
    return g_strv_length(machines);
}

static guint count_dropped_failures(const LitConfiguration *config, const LitHistory *history)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < config->rows->len; r++)
        g_hash_table_add(names, ((const LitRow *)config->rows->pdata[r])->test->name);
    guint dropped = 0;
    g_autoptr(GList) failures = g_hash_table_get_values(history->open);
    for (const GList *open = failures; open; open = open->next) {
        const LitResult *failure = ((const LitOpenFailure *)open->data)->failure;
        dropped += g_hash_table_contains(history->latest, failure->hash) &&
                   !g_hash_table_contains(config->by_hash, failure->hash) &&
                   !g_hash_table_contains(names, failure->name);
    }
    return dropped;
}

/* What earlier nights tested, and has silently gone from a configuration that is still there. */
static void find_gaps(const LitConfiguration *config, const LitHistory *history, GPtrArray *gaps)
{
    const LitConfiguration *baseline = history->config;
    const char *kind = config->device->kind;
    const char *old_kind = baseline->device->kind;
    if (kind && old_kind && g_strcmp0(kind, old_kind) != 0)
        g_ptr_array_add(gaps, g_strdup_printf("%s: this %s stands in for the baseline's %s, %s", config->title, kind,
                                              old_kind, baseline->device->name));
    guint machines = count_machines(config);
    if (machines && machines < count_machines(baseline))
        g_ptr_array_add(gaps, g_strdup_printf("%s: the baseline has results from %s, and these are from %s alone",
                                              config->title, lit_label(baseline->run->labels, "machine"),
                                              lit_label(config->run->labels, "machine")));
    guint dropped = config->gaps->len ? 0 : count_dropped_failures(config, history);
    if (dropped)
        g_ptr_array_add(gaps, g_strdup_printf("%s: the selection lacks %u of the tests whose failure is not fixed",
                                              config->title, dropped));
}

/* Tonight's configuration is NULL if the device is gone. */
static void weigh_evidence(LitReview *review, const LitHistory *history, const LitConfiguration *tonight)
{
    LitLoss loss;
    if (!lit_has_lost_most(history->passes, tonight, &loss) &&
        !(history->config->run->is_audit && lit_has_lost_reading(history->passes, tonight, &loss)))
        return;
    loss.config = tonight ? tonight : history->config;
    g_array_append_val(review->losses, loss);
}

static void note_baseline(LitReview *review, const LitConfiguration *config, const LitConfiguration *baseline)
{
    if (!baseline) {
        g_ptr_array_add(review->notes, g_strdup_printf("%s has no baseline", config->title));
        return;
    }
    if (!lit_is_same_name(baseline->device->name, config->device->name) ||
        !lit_is_same_name(baseline->device->platform, config->device->platform))
        g_ptr_array_add(review->notes,
                        g_strdup_printf("%s is compared with %s (%s, %s %s)", config->title, baseline->device->name,
                                        baseline->device->platform, baseline->run->compiler ? "version" : "driver",
                                        lit_configuration_version(baseline)));
    if (baseline->run->compiler && g_strcmp0(baseline->run->compiler, config->run->compiler) != 0)
        g_ptr_array_add(review->notes, g_strdup_printf("the baseline of %s had another command: %s", config->title,
                                                       baseline->run->compiler));
    if (baseline->gaps->len)
        g_ptr_array_add(review->notes, g_strdup_printf("the baseline of %s is incomplete: %s", config->title,
                                                       (char *)baseline->gaps->pdata[0]));
}

static void add_config(LitReview *review, const LitConfiguration *config, const LitHistory *history,
                       const LitExpectations *expectations)
{
    LitConfigurationReview part = {.config = config,
                                   .baseline = history ? history->config : NULL,
                                   .shortfall = lit_summary_shortfall(&config->summary, review->rules.is_difference),
                                   .findings = lit_find_changes(config, history, expectations, review->changes),
                                   .trend = lit_trend_until(history, config)};
    g_array_append_val(review->configs, part);
    LitSummary *summary = config->run->is_audit ? &review->audit_summary : &review->summary;
    for (guint f = 0; f < part.findings->len; f++) {
        LitFinding *finding = &g_array_index(part.findings, LitFinding, f);
        g_ptr_array_add(review->findings, finding);
        lit_summary_add(summary, finding->test);
        lit_gate_count(&review->counts, finding->test, &finding->standing);
    }
    review->simulated += config->device->is_simulated != 0;
    review->audits += config->run->is_audit != 0;
    summary->not_run += config->summary.not_run;
    summary->incidents += config->summary.incidents;
    summary->seconds += config->summary.seconds;
    for (guint g = 0; g < config->gaps->len; g++)
        g_ptr_array_add(review->gaps, g_strdup_printf("%s: %s", config->title, (char *)config->gaps->pdata[g]));
    if (history) {
        find_gaps(config, history, review->gaps);
        weigh_evidence(review, history, config);
    }
    review->counts.empty += part.shortfall != NULL;
    if (review->has_baseline)
        note_baseline(review, config, part.baseline);
}

static void note_unmatched(LitReview *review, const LitConfiguration *baseline)
{
    gboolean are_all_unlike = review->simulated == (baseline->device->is_simulated ? 0 : review->configs->len);
    gboolean is_other_kind = review->audits == (baseline->run->is_audit ? 0 : review->configs->len);
    g_ptr_array_add(review->gaps,
                    g_strdup_printf("%s: only the baseline has results for it, under the model %s%s", baseline->title,
                                    baseline->run->model,
                                    is_other_kind    ? "; an audit is never compared with a run"
                                    : are_all_unlike ? "; simulated results are never compared with real ones"
                                                     : ""));
}

static int most_pressing_first(gconstpointer a, gconstpointer b)
{
    const LitChange *first = a;
    const LitChange *second = b;
    if (first->kind != second->kind)
        return (int)first->kind - (int)second->kind;
    if ((first->kind == LIT_WEAK_APPEARED || first->kind == LIT_WEAK_VANISHED) && first->chance != second->chance)
        return first->chance < second->chance ? -1 : 1;
    return strcmp((first->new ? first->new : first->old)->name, (second->new ? second->new : second->old)->name);
}

static void count_changes(LitGateCounts *counts, const GArray *changes)
{
    for (guint c = 0; c < changes->len; c++) {
        const LitChange *change = &g_array_index(changes, LitChange, c);
        counts->new_errors += change->kind == LIT_NEW_ERROR;
        counts->new_skips += change->kind == LIT_NEW_SKIP;
        *(change->kind == LIT_NOT_SEEN ? &counts->unresolved_unseen : &counts->unresolved) +=
            change->is_unresolved != 0;
    }
}

LitReview *lit_review_new(const GPtrArray *tonight, const LitPast *past, const LitExpectations *expectations,
                          LitGateRules rules)
{
    LitReview *review = g_new(LitReview, 1);
    *review = (LitReview){.configs = g_array_new(FALSE, FALSE, sizeof(LitConfigurationReview)),
                          .findings = g_ptr_array_new(),
                          .changes = g_array_new(FALSE, FALSE, sizeof(LitChange)),
                          .has_baseline = past->nights > 0,
                          .rules = rules,
                          .audit_summary.is_audit = TRUE,
                          .expectations = expectations,
                          .gaps = g_ptr_array_new_with_free_func(g_free),
                          .losses = g_array_new(FALSE, FALSE, sizeof(LitLoss)),
                          .notes = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(review->configs, clear_config_review);
    g_array_set_clear_func(review->changes, clear_change);

    g_autoptr(GPtrArray) matches = lit_past_match(past, tonight);
    for (guint s = 0; s < tonight->len; s++)
        add_config(review, tonight->pdata[s], matches->pdata[s], expectations);
    for (guint l = 0; l < past->histories->len; l++) {
        const LitHistory *history = past->histories->pdata[l];
        if (history->night == past->nights && !g_ptr_array_find(matches, history, NULL)) {
            note_unmatched(review, history->config);
            weigh_evidence(review, history, NULL);
        }
    }
    if (expectations)
        lit_note_lines(expectations, tonight, review->notes);
    if (!review->has_baseline && !review->expectations)
        g_array_set_size(review->changes, 0);
    g_array_sort(review->changes, most_pressing_first);
    count_changes(&review->counts, review->changes);
    review->counts.gaps = review->gaps->len;
    review->counts.losses = review->losses->len;
    review->gate = lit_gate(&review->counts, rules);
    return review;
}

static gboolean add_night(LitPast *past, char *const *paths, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) night = lit_merge((const char *const *)paths, warnings, error);
    if (night)
        lit_past_add(past, night);
    return night != NULL;
}

LitReview *lit_review_read(const LitReviewPaths *paths, LitGateRules rules, GPtrArray *warnings, GError **error)
{
    g_autoptr(LitExpectations) expectations = NULL;
    if (paths->expectations && !(expectations = lit_expectations_read((const char *const *)paths->expectations, error)))
        return NULL;
    g_autoptr(LitPast) past = lit_past_new();
    for (char **path = paths->history; path && *path; path++)
        if (!add_night(past, (char *[]){*path, NULL}, warnings, error))
            return NULL;
    if (paths->baseline && !add_night(past, paths->baseline, warnings, error))
        return NULL;
    GPtrArray *tonight = lit_merge((const char *const *)paths->tonight, warnings, error);
    if (!tonight)
        return NULL;
    LitReview *review = lit_review_new(tonight, past, expectations, rules);
    review->owned.tonight = tonight;
    review->owned.past = g_steal_pointer(&past);
    review->owned.expectations = g_steal_pointer(&expectations);
    return review;
}

gboolean lit_review_rejects(const LitReview *review, const LitFinding *finding)
{
    return review->rules.is_strict ? finding->standing.is_unlisted_failure : finding->standing.is_new_failure;
}

const LitWords *lit_review_words(const LitReview *review)
{
    return lit_words(!lit_review_has_runs(review));
}

gboolean lit_review_has_runs(const LitReview *review)
{
    return review->audits < review->configs->len;
}

guint lit_review_count(const LitReview *review, LitChangeKind kind)
{
    guint count = 0;
    for (guint c = 0; c < review->changes->len; c++)
        count += g_array_index(review->changes, LitChange, c).kind == kind;
    return count;
}

guint lit_review_count_tests(const LitReview *review,
                             gboolean (*is_such)(const LitReview *review, const LitFinding *finding))
{
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < review->findings->len; f++) {
        const LitFinding *finding = review->findings->pdata[f];
        if (is_such(review, finding))
            g_hash_table_add(hashes, finding->test->hash);
    }
    return g_hash_table_size(hashes);
}

void lit_review_free(LitReview *review)
{
    g_array_unref(review->configs);
    g_ptr_array_unref(review->findings);
    g_array_unref(review->changes);
    g_ptr_array_unref(review->gaps);
    g_array_unref(review->losses);
    g_ptr_array_unref(review->notes);
    g_clear_pointer(&review->owned.tonight, g_ptr_array_unref);
    g_clear_pointer(&review->owned.past, lit_past_free);
    g_clear_pointer(&review->owned.expectations, lit_expectations_free);
    g_free(review);
}
