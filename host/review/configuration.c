#include "review/configuration.h"

#include <string.h>

const char *const lit_passing_labels[] = {"machine", "host", "night", "job", NULL};

static const char *text_or(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = lit_json_text(object, key);
    return text ? text : otherwise;
}

json_t *lit_station_identity(const json_t *run)
{
    const json_t *device = json_object_get(run, "device");
    json_t *identity =
        json_pack("{ss ss ss ss ss ss ss}", "name", text_or(device, "name", ""), "platform",
                  text_or(device, "platform", ""), "driver", text_or(device, "driver", ""), "model",
                  text_or(run, "model", "opencl"), "cl_version", text_or(run, "cl_version", ""), "build_options",
                  text_or(run, "build_options", ""), "version", text_or(device, "version", ""));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(run, "labels"), key, value)
    {
        g_autofree char *facet = g_strconcat("label ", key, NULL);
        if (json_is_string(value) && !g_strv_contains(lit_passing_labels, key))
            json_object_set(identity, facet, value);
    }
    return identity;
}

char *lit_station_build(const LitStation *station)
{
    GString *build = g_string_new(station->driver);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(station->labels, key, value)
    {
        if (!g_strv_contains(lit_passing_labels, key))
            g_string_append_printf(build, ", %s=%s", key, json_string_value(value));
    }
    return g_string_free(build, FALSE);
}

static void join_labels(json_t *labels, json_t *more)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(more, key, value)
    {
        const char *text = json_string_value(value);
        const char *known = lit_json_text(labels, key);
        g_auto(GStrv) values = g_strsplit(known ? known : "", ", ", -1);
        if (text && !known)
            json_object_set(labels, key, value);
        else if (text && strcmp(known, text) != 0 && !g_strv_contains((const char *const *)values, text))
            json_object_set_new(labels, key, json_sprintf("%s, %s", known, text));
    }
}

static json_t *joint_run(const GArray *runs)
{
    json_t *joint = json_copy(g_array_index(runs, LitFiledRun, 0).run->record);
    json_t *labels = json_object();
    json_t *parts = json_array();
    json_t *hashes = json_array();
    g_autoptr(GHashTable) is_listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint r = 0; r < runs->len; r++) {
        const LitFiledRun *filed = &g_array_index(runs, LitFiledRun, r);
        json_t *record = filed->run->record;
        join_labels(labels, json_object_get(record, "labels"));
        json_array_extend(parts, filed->parts);
        g_string_append(ids, lit_json_text(json_array_get(filed->parts, 0), "id"));
        const json_t *selected = json_object_get(record, "hashes");
        for (size_t h = 0; h < json_array_size(selected); h++)
            if (g_hash_table_add(is_listed, (char *)json_string_value(json_array_get(selected, h))))
                json_array_append(hashes, json_array_get(selected, h));
        if (strcmp(text_or(record, "started", "~"), text_or(joint, "started", "~")) < 0)
            json_object_set(joint, "started", json_object_get(record, "started"));
    }
    json_object_set_new(joint, "labels", labels);
    json_object_set_new(joint, "parts", parts);
    json_object_set_new(joint, "hashes", hashes);
    if (runs->len > 1) {
        g_autofree char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, ids->str, -1);
        json_object_set_new(joint, "id", json_string(id));
        json_object_set_new(joint, "shard", json_string("1/1"));
    }
    return joint;
}

static void add_run(LitStation *station, const LitFiledRun *filed)
{
    const LitSavedRun *run = filed->run;
    for (guint t = 0; t < run->tests->len; t++) {
        LitSavedTest *test = run->tests->pdata[t];
        LitRow *row = g_hash_table_lookup(station->by_hash, test->hash);
        if (!row) {
            row = lit_row_new();
            g_ptr_array_add(station->rows, row);
            g_hash_table_insert(station->by_hash, (char *)test->hash, row);
        }
        lit_row_add(row, test, filed->path);
    }
    json_array_extend(station->incidents, run->incidents);
    json_array_extend(station->programs, run->programs);
    station->summary.seconds += json_number_value(json_object_get(run->summary, "seconds"));
}

static void find_gaps(LitStation *station)
{
    const json_t *hashes = json_object_get(station->run, "hashes");
    for (size_t h = 0; h < json_array_size(hashes); h++) {
        const LitRow *row = g_hash_table_lookup(station->by_hash, json_string_value(json_array_get(hashes, h)));
        station->summary.not_run += !row || !row->test->is_finished;
    }
    lit_parts_gaps(json_object_get(station->run, "parts"), station->gaps);
    guint not_run = station->summary.not_run;
    if (not_run)
        g_ptr_array_add(station->gaps,
                        g_strdup_printf("%u selected test%s did not finish", not_run, not_run == 1 ? "" : "s"));
    station->summary.incidents = (guint)json_array_size(station->incidents);
    for (guint i = 0; i < station->summary.incidents; i++) {
        const json_t *incident = json_array_get(station->incidents, i);
        const char *what = text_or(incident, "what", "the driver failed, and no one test is to blame");
        g_ptr_array_add(station->gaps, g_strconcat(what, ": ", text_or(incident, "reason", ""), NULL));
    }
}

LitStation *lit_station_new(const GArray *runs, GError **error)
{
    json_t *run = joint_run(runs);
    const json_t *device = json_object_get(run, "device");
    g_autoptr(LitStation) station = g_rc_box_new(LitStation);
    *station = (LitStation){
        run,
        .name = text_or(device, "name", ""),
        .platform = text_or(device, "platform", ""),
        .driver = text_or(device, "driver", ""),
        .model = text_or(run, "model", "opencl"),
        .started = text_or(run, "started", ""),
        .labels = json_object_get(run, "labels"),
        .rows = g_ptr_array_new_with_free_func((GDestroyNotify)lit_row_free),
        .by_hash = g_hash_table_new(g_str_hash, g_str_equal),
        .gaps = g_ptr_array_new_with_free_func(g_free),
        .incidents = json_array(),
        .programs = json_array(),
    };
    for (guint r = 0; r < runs->len; r++)
        add_run(station, &g_array_index(runs, LitFiledRun, r));
    for (guint r = 0; r < station->rows->len; r++) {
        LitRow *row = station->rows->pdata[r];
        if (!lit_row_add_up(row, run, error))
            return NULL;
        lit_summary_add_saved(&station->summary, row->test);
    }
    find_gaps(station);
    return g_steal_pointer(&station);
}

LitStation *lit_station_ref(LitStation *station)
{
    return g_rc_box_acquire(station);
}

static void clear_station(gpointer data)
{
    LitStation *station = data;
    json_decref(station->run);
    g_free(station->title);
    g_hash_table_unref(station->by_hash);
    g_ptr_array_unref(station->rows);
    g_ptr_array_unref(station->gaps);
    json_decref(station->incidents);
    json_decref(station->programs);
}

void lit_station_unref(LitStation *station)
{
    g_rc_box_release_full(station, clear_station);
}
