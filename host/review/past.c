#include "review/past.h"

#include "review/exposure.h"

static void open_failure_free(gpointer data)
{
    LitOpenFailure *open = data;
    lit_record_unref(open->failure);
    g_hash_table_unref(open->states);
    g_free(open);
}

static void history_free(gpointer data)
{
    LitHistory *history = data;
    lit_configuration_unref(history->config);
    g_hash_table_unref(history->latest);
    g_hash_table_unref(history->passes);
    g_hash_table_unref(history->open);
    g_array_unref(history->trend);
    g_free(history);
}

LitPast *lit_past_new(void)
{
    LitPast *past = g_new0(LitPast, 1);
    past->histories = g_ptr_array_new_with_free_func(history_free);
    return past;
}

void lit_past_free(LitPast *past)
{
    g_ptr_array_unref(past->histories);
    g_free(past);
}

static void clear_point(gpointer point)
{
    g_free(((LitTrendPoint *)point)->night);
    g_free(((LitTrendPoint *)point)->build);
}

static void add_point(GArray *trend, const char *night, const char *build, LitTotals totals, gboolean is_complete)
{
    g_array_append_vals(
        trend,
        &(LitTrendPoint){
            .night = g_strdup(night), .build = g_strdup(build), .totals = totals, .is_complete = is_complete},
        1);
}

GArray *lit_trend_until(const LitHistory *history, const LitConfiguration *config)
{
    GArray *trend = g_array_new(FALSE, FALSE, sizeof(LitTrendPoint));
    g_array_set_clear_func(trend, clear_point);
    for (guint p = 0; history && p < history->trend->len; p++) {
        const LitTrendPoint *point = &g_array_index(history->trend, LitTrendPoint, p);
        add_point(trend, point->night, point->build, point->totals, point->is_complete);
    }
    const char *night = lit_label(config->run->labels, "night");
    g_autofree char *build = lit_configuration_build(config);
    add_point(trend, night ? night : config->run->started, build, config->summary.claimed, config->gaps->len == 0);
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

gboolean lit_open_failure_is_fixed(const LitOpenFailure *open, const LitRow *later)
{
    if (lit_result_is_audit(later->test))
        return later->test->verdict == LIT_KEPT;
    return lit_open_failure_chance(open, lit_open_failure_clean(open, later)) <= LIT_SIGNIFICANCE;
}

/* A common failure is soon fixed, and must not take a rare one of another outcome with it. */
static gboolean outlasts(const LitOpenFailure *open, const LitResult *later)
{
    return !lit_failure_recurs(open->failure, later) &&
           lit_exposure_needed(open->failure) > open->clean + lit_exposure_needed(later);
}

static void follow_failure(GHashTable *failures, const LitRow *row)
{
    LitResult *test = row->test;
    LitOpenFailure *open = g_hash_table_lookup(failures, test->hash);
    if (test->verdict != LIT_FAIL) {
        if (open && lit_open_failure_is_fixed(open, row))
            g_hash_table_remove(failures, test->hash);
        else if (open)
            open->clean = lit_open_failure_clean(open, row);
        return;
    }
    if (!open) {
        open = g_new0(LitOpenFailure, 1);
        open->states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(failures, g_strdup(test->hash), open);
    }
    if (!open->failure || !outlasts(open, test)) {
        lit_record_unref(open->failure);
        *open = (LitOpenFailure){.failure = lit_record_ref(test), .states = open->states};
    }
    /* An audit needs no luck, so a cause that it does not show is gone. */
    if (lit_result_is_audit(test))
        g_hash_table_remove_all(open->states);
    g_auto(GStrv) symptoms = lit_result_symptoms(test);
    for (char **symptom = symptoms; *symptom; symptom++)
        g_hash_table_add(open->states, g_strdup(*symptom));
}

static void follow(LitHistory *history, const LitConfiguration *config)
{
    if (config->gaps->len == 0)
        g_hash_table_remove_all(history->latest);
    for (guint r = 0; r < config->rows->len; r++) {
        const LitRow *row = config->rows->pdata[r];
        LitResult *test = row->test;
        /* No later hunt has the same tests. */
        if (test->round)
            continue;
        if (test->is_finished || test->verdict == LIT_FAIL || !g_hash_table_contains(history->latest, test->hash))
            g_hash_table_replace(history->latest, test->hash, lit_record_ref(test));
        if (!lit_result_is_unclaimed(test))
            follow_failure(history->open, row);
    }
}

void lit_past_add(LitPast *past, const GPtrArray *night)
{
    g_autoptr(GPtrArray) matches = lit_past_match(past, night);
    past->nights++;
    for (guint s = 0; s < night->len; s++) {
        LitConfiguration *config = night->pdata[s];
        LitHistory *history = matches->pdata[s];
        GArray *trend = lit_trend_until(history, config);
        if (history) {
            lit_configuration_unref(history->config);
            g_array_unref(history->trend);
        } else {
            history = g_new(LitHistory, 1);
            history->latest = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, lit_record_unref);
            history->passes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, lit_record_unref);
            history->open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, open_failure_free);
            g_ptr_array_add(past->histories, history);
        }
        history->config = lit_configuration_ref(config);
        history->night = past->nights;
        history->trend = trend;
        follow(history, config);
        lit_follow_passes(history->passes, config);
    }
}
