#include "record/past.h"

#include "record/exposure.h"

#include <string.h>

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
    LitOpenFailure *reopened = g_new(LitOpenFailure, 1);
    *reopened =
        (LitOpenFailure){lit_saved_test_ref(test), open ? g_hash_table_ref(open->states)
                                                        : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint o = 0; o < test->outcomes->len; o++)
        if (g_array_index(test->outcomes, LitSavedOutcome, o).is_forbidden)
            g_hash_table_add(reopened->states, g_strdup(g_array_index(test->outcomes, LitSavedOutcome, o).state));
    g_hash_table_replace(failures, (char *)test->hash, reopened);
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
            lineage->open = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, open_failure_free);
            g_ptr_array_add(past->lineages, lineage);
        }
        lineage->station = lit_station_ref(station);
        lineage->night = past->nights;
        lineage->trend = trend;
        follow(lineage, station);
    }
}

/* 0 for two that cannot be one device. */
static int likeness(const LitStation *old, const LitStation *new, gboolean is_only_choice)
{
    enum { SAME_OPTIONS = 64, SAME_PLATFORM = 128, SAME_NAME = 256, SAME_MACHINE = 512, SAME_IN_ALL = 1024 };
    const char *machines[] = {lit_json_text(old->labels, "machine"), lit_json_text(new->labels, "machine")};
    gboolean names_machines = machines[0] && machines[1];
    gboolean is_same_machine = names_machines && strcmp(machines[0], machines[1]) == 0;
    gboolean is_same_name = strcmp(old->name, new->name) == 0;
    gboolean is_same_platform = strcmp(old->platform, new->platform) == 0;
    gboolean is_related = is_same_name || (is_same_platform && (is_same_machine || !names_machines));
    if (strcmp(old->model, new->model) != 0 || !(is_related || is_only_choice))
        return 0;

    g_autoptr(json_t) before = lit_station_identity(old->run);
    g_autoptr(json_t) after = lit_station_identity(new->run);
    int score = SAME_IN_ALL * json_equal(before, after) + SAME_MACHINE * is_same_machine + SAME_NAME * is_same_name +
                SAME_PLATFORM * is_same_platform;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(before, key, value)
    {
        if (json_equal(value, json_object_get(after, key)))
            score += strcmp(key, "build_options") == 0 ? SAME_OPTIONS : 1;
    }
    return score;
}

typedef struct {
    int likeness;
    LitLineage *lineage;
    guint station;
} Pair;

static int likeliest_first(gconstpointer a, gconstpointer b)
{
    const Pair *first = a;
    const Pair *second = b;
    if (first->likeness != second->likeness)
        return second->likeness - first->likeness;
    return (int)second->lineage->night - (int)first->lineage->night;
}

GPtrArray *lit_past_match(const LitPast *past, const LitMerged *night)
{
    gboolean is_only_choice = past->lineages->len == 1 && night->stations->len == 1;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (guint l = 0; l < past->lineages->len; l++) {
        LitLineage *lineage = past->lineages->pdata[l];
        for (guint s = 0; s < night->stations->len; s++) {
            Pair pair = {likeness(lineage->station, night->stations->pdata[s], is_only_choice), lineage, s};
            if (pair.likeness > 0)
                g_array_append_val(pairs, pair);
        }
    }
    g_array_sort(pairs, likeliest_first);
    GPtrArray *matches = g_ptr_array_new();
    g_ptr_array_set_size(matches, (gint)night->stations->len);
    for (guint p = 0; p < pairs->len; p++) {
        const Pair *pair = &g_array_index(pairs, Pair, p);
        if (!matches->pdata[pair->station] && !g_ptr_array_find(matches, pair->lineage, NULL))
            matches->pdata[pair->station] = pair->lineage;
    }
    return matches;
}
