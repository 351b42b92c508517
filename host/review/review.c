#include "review/review.h"

#include "review/losses.h"

#include <string.h>

static void clear_station_review(gpointer data)
{
    LitStationReview *review = data;
    g_array_unref(review->findings);
    g_array_unref(review->trend);
}

static void clear_change(gpointer change)
{
    g_free(((LitChange *)change)->detail);
}

static void count_finding(LitReview *review, const LitFinding *finding)
{
    const LitSavedTest *test = finding->test;
    lit_summary_add_saved(&review->summary, test);
    review->new_skips += finding->is_new_skip;
    if (test->is_unclaimed)
        return;
    review->new_failures += finding->is_new_failure;
    review->known_failures += test->verdict == LIT_FAIL && !finding->is_new_failure;
    review->unknown_errors += finding->unknown_error != NULL;
    review->known_errors += finding->row->errors->len > 0 && !finding->unknown_error;
    review->excluded += test->verdict == LIT_SKIP && test->excluded;
}

static void note_baseline(LitReview *review, const LitStation *station, const LitStation *baseline)
{
    if (!baseline) {
        g_ptr_array_add(review->notes, g_strdup_printf("%s has no baseline", station->title));
        return;
    }
    if (strcmp(baseline->name, station->name) != 0 || strcmp(baseline->platform, station->platform) != 0)
        g_ptr_array_add(review->notes, g_strdup_printf("%s is compared with %s (%s, driver %s)", station->title,
                                                       baseline->name, baseline->platform, baseline->driver));
    if (baseline->gaps->len)
        g_ptr_array_add(review->notes, g_strdup_printf("the baseline of %s is incomplete: %s", station->title,
                                                       (char *)baseline->gaps->pdata[0]));
}

static void add_station(LitReview *review, const LitStation *station, const LitLineage *lineage,
                        const LitExpectations *expectations)
{
    LitStationReview part = {station, lineage ? lineage->station : NULL,
                             lit_summary_shortfall(&station->summary, review->rules.is_difference),
                             lit_find_changes(station, lineage, expectations, review->changes),
                             lit_trend_until(lineage, station)};
    g_array_append_val(review->stations, part);
    for (guint f = 0; f < part.findings->len; f++)
        count_finding(review, &g_array_index(part.findings, LitFinding, f));
    review->summary.not_run += station->summary.not_run;
    review->summary.incidents += station->summary.incidents;
    review->summary.seconds += station->summary.seconds;
    for (guint g = 0; g < station->gaps->len; g++)
        g_ptr_array_add(review->gaps, g_strdup_printf("%s: %s", station->title, (char *)station->gaps->pdata[g]));
    if (lineage)
        lit_find_losses(station, lineage, review->gaps);
    review->empty_stations += part.shortfall != NULL;
    if (review->has_baseline)
        note_baseline(review, station, part.baseline);
}

static gboolean names_row(const LitExpectation *entry, const LitRow *row)
{
    for (guint p = 0; p < row->parts->len; p++) {
        const LitSavedTest *part = row->parts->pdata[p];
        if (lit_expectation_names(entry, part->run, part->name, part->hash))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_met(const LitExpectation *entry, const LitRow *row)
{
    if (entry->kind == LIT_EXPECT_FAIL)
        return lit_saved_outcome(row->test, entry->detail) != NULL;
    return entry->kind == LIT_EXPECT_ERROR ? row->errors->len > 0 : row->test->verdict == LIT_SKIP;
}

/* Lines that have outlived their bug would hide its return. */
static void note_unmet(LitReview *review, const LitMerged *tonight, const LitExpectation *entry)
{
    static const char *const complaints[LIT_EXPECT_KINDS] = {"did not show the expected outcome this time",
                                                             "had no error this time", "was launched all the same"};
    if (entry->source->is_bug)
        return;
    gboolean is_named = FALSE;
    for (guint s = 0; s < tonight->stations->len; s++) {
        const LitStation *station = tonight->stations->pdata[s];
        for (guint r = 0; r < station->rows->len; r++) {
            const LitRow *row = station->rows->pdata[r];
            if (!names_row(entry, row))
                continue;
            if (is_met(entry, row))
                return;
            is_named = TRUE;
        }
    }
    if (is_named || !entry->device)
        g_ptr_array_add(review->notes, g_strdup_printf("%s:%u: %s %s", entry->source->name, entry->line, entry->test,
                                                       is_named ? complaints[entry->kind] : "is not in these results"));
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

static void count_unresolved(LitReview *review)
{
    for (guint c = 0; c < review->changes->len; c++) {
        const LitChange *change = &g_array_index(review->changes, LitChange, c);
        *(change->kind == LIT_NOT_SEEN ? &review->unresolved_unseen : &review->unresolved) +=
            change->is_unresolved != 0;
    }
}

static LitGate gate_of(const LitReview *review)
{
    LitGateRules rules = review->rules;
    if (review->new_failures || (rules.is_strict && review->unresolved))
        return LIT_GATE_FAILED;
    guint errors =
        rules.is_difference && !rules.is_strict ? lit_review_count(review, LIT_NEW_ERROR) : review->unknown_errors;
    if (errors || review->new_skips || review->gaps->len)
        return LIT_GATE_INCOMPLETE;
    if (review->empty_stations)
        return LIT_GATE_NOTHING_SHOWN;
    return review->unresolved || review->unresolved_unseen ? LIT_GATE_UNRESOLVED : LIT_GATE_OK;
}

LitReview *lit_review_new(const LitMerged *tonight, const LitPast *past, const LitExpectations *expectations,
                          LitGateRules rules)
{
    LitReview *review = g_new(LitReview, 1);
    *review = (LitReview){g_array_new(FALSE, FALSE, sizeof(LitStationReview)),
                          g_array_new(FALSE, FALSE, sizeof(LitChange)),
                          past->nights > 0,
                          expectations != NULL,
                          rules,
                          expectations,
                          .gaps = g_ptr_array_new_with_free_func(g_free),
                          .notes = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(review->stations, clear_station_review);
    g_array_set_clear_func(review->changes, clear_change);

    g_autoptr(GPtrArray) matches = lit_past_match(past, tonight);
    for (guint s = 0; s < tonight->stations->len; s++)
        add_station(review, tonight->stations->pdata[s], matches->pdata[s], expectations);
    for (guint l = 0; l < past->lineages->len; l++) {
        const LitLineage *lineage = past->lineages->pdata[l];
        if (lineage->night == past->nights && !g_ptr_array_find(matches, lineage, NULL))
            g_ptr_array_add(review->gaps,
                            g_strdup_printf("%s: only the baseline has results for it, under the model %s",
                                            lineage->station->title, lineage->station->model));
    }
    for (guint e = 0; expectations && e < expectations->entries->len; e++)
        note_unmet(review, tonight, &g_array_index(expectations->entries, LitExpectation, e));
    if (!review->has_baseline && !review->has_expectations)
        g_array_set_size(review->changes, 0);
    g_array_sort(review->changes, most_pressing_first);
    count_unresolved(review);
    review->gate = gate_of(review);
    return review;
}

gboolean lit_review_rejects(const LitReview *review, const LitFinding *finding)
{
    return review->rules.is_strict ? finding->is_unlisted_failure : finding->is_new_failure;
}

guint lit_review_count(const LitReview *review, LitChangeKind kind)
{
    guint count = 0;
    for (guint c = 0; c < review->changes->len; c++)
        count += g_array_index(review->changes, LitChange, c).kind == kind;
    return count;
}

void lit_review_free(LitReview *review)
{
    g_array_unref(review->stations);
    g_array_unref(review->changes);
    g_ptr_array_unref(review->gaps);
    g_ptr_array_unref(review->notes);
    g_free(review);
}
