#include "review/past.h"

#include "review/exposure.h"

static void open_failure_free(gpointer data)
{
    LitOpenFailure *open = data;
    lit_saved_test_unref(open->failure);
    g_hash_table_unref(open->states);
    g_free(open);
}

static void lineage_free(gpointer data)
{
    LitLineage *lineage = data;
    lit_station_unref(lineage->station);
    g_hash_table_unref(lineage->latest);
    g_hash_table_unref(lineage->open);
    g_array_unref(lineage->trend);
    g_free(lineage);
}

LitPast *lit_past_new(void)
{
    LitPast *past = g_new0(LitPast, 1);
    past->lineages = g_ptr_array_new_with_free_func(lineage_free);
    return past;
}

void lit_past_free(LitPast *past)
{
    g_ptr_array_unref(past->lineages);
    g_free(past);
}

static void clear_point(gpointer point)
{
    g_free(((LitTrendPoint *)point)->night);
    g_free(((LitTrendPoint *)point)->build);
}

static void add_point(GArray *trend, const char *night, const char *build, LitTotals totals, gboolean is_complete)
{
    g_array_append_vals(trend, &(LitTrendPoint){g_strdup(night), g_strdup(build), totals, is_complete}, 1);
}

GArray *lit_trend_until(const LitLineage *lineage, const LitStation *station)
{
    GArray *trend = g_array_new(FALSE, FALSE, sizeof(LitTrendPoint));
    g_array_set_clear_func(trend, clear_point);
    for (guint p = 0; lineage && p < lineage->trend->len; p++) {
        const LitTrendPoint *point = &g_array_index(lineage->trend, LitTrendPoint, p);
        add_point(trend, point->night, point->build, point->totals, point->is_complete);
    }
    const char *night = lit_json_text(station->labels, "night");
    g_autofree char *build = lit_station_build(station);
    add_point(trend, night ? night : station->started, build, station->summary.claimed, station->gaps->len == 0);
    return trend;
}

guint64 lit_open_failure_clean(const LitOpenFailure *open, const LitRow *later)
{
    guint64 clean = open->clean;
    for (guint p = 0; p < later->parts->len; p++)
        clean += lit_clean_instances(open->failure, later->parts->pdata[p]);
    return clean;
}

double lit_open_failure_chance(const LitOpenFailure *open, guint64 clean)
{
    return lit_chance_of_absence(open->failure->failing_launches, open->failure->instances, clean);
}

/* A common failure is soon fixed, and must not take a rare one of another outcome with it. */
static gboolean outlasts(const LitOpenFailure *open, const LitSavedTest *later)
{
    return !lit_failure_recurs(open->failure, later) &&
           lit_exposure_needed(open->failure) > open->clean + lit_exposure_needed(later);
}

static void follow_failure(GHashTable *failures, const LitRow *row)
{
    LitSavedTest *test = row->test;
    LitOpenFailure *open = g_hash_table_lookup(failures, test->hash);
    if (test->verdict != LIT_FAIL) {
        if (open)
            open->clean = lit_open_failure_clean(open, row);
        if (open && lit_open_failure_chance(open, open->clean) <= LIT_SIGNIFICANCE)
            g_hash_table_remove(failures, test->hash);
        return;
    }
    if (!open) {
        open = g_new0(LitOpenFailure, 1);
        open->states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(failures, g_strdup(test->hash), open);
    }
    if (!open->failure || !outlasts(open, test)) {
        g_clear_pointer(&open->failure, lit_saved_test_unref);
        *open = (LitOpenFailure){lit_saved_test_ref(test), open->states};
    }
    for (guint o = 0; o < test->outcomes->len; o++)
        if (g_array_index(test->outcomes, LitSavedOutcome, o).is_forbidden)
            g_hash_table_add(open->states, g_strdup(g_array_index(test->outcomes, LitSavedOutcome, o).state));
}

static void follow(LitLineage *lineage, const LitStation *station)
{
    if (station->gaps->len == 0)
        g_hash_table_remove_all(lineage->latest);
    for (guint r = 0; r < station->rows->len; r++) {
        const LitRow *row = station->rows->pdata[r];
        LitSavedTest *test = row->test;
        if (test->is_finished || test->verdict == LIT_FAIL || !g_hash_table_contains(lineage->latest, test->hash))
            g_hash_table_replace(lineage->latest, (char *)test->hash, lit_saved_test_ref(test));
        if (!test->is_unclaimed)
            follow_failure(lineage->open, row);
    }
}

void lit_past_add(LitPast *past, const LitMerged *night)
{
    g_autoptr(GPtrArray) matches = lit_past_match(past, night);
    past->nights++;
    for (guint s = 0; s < night->stations->len; s++) {
        LitStation *station = night->stations->pdata[s];
        LitLineage *lineage = matches->pdata[s];
        GArray *trend = lit_trend_until(lineage, station);
        if (lineage) {
            lit_station_unref(lineage->station);
            g_array_unref(lineage->trend);
        } else {
            lineage = g_new(LitLineage, 1);
            lineage->latest =
                g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)lit_saved_test_unref);
            lineage->open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, open_failure_free);
            g_ptr_array_add(past->lineages, lineage);
        }
        lineage->station = lit_station_ref(station);
        lineage->night = past->nights;
        lineage->trend = trend;
        follow(lineage, station);
    }
}
