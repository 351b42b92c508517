#include "cli/run_record.h"

#include "record/lines.h"
#include "review/configuration.h"
#include "syntax/hash.h"

#include <string.h>

static int by_text(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

char *selection_digest(const GPtrArray *entries)
{
    g_autoptr(GPtrArray) hashes = g_ptr_array_new_with_free_func(g_free);
    for (guint e = 0; e < entries->len; e++)
        g_ptr_array_add(hashes, lit_test_hash(((const LitEntry *)entries->pdata[e])->test));
    g_ptr_array_sort(hashes, by_text);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint h = 0; h < hashes->len; h++)
        if (h == 0 || strcmp(hashes->pdata[h], hashes->pdata[h - 1]) != 0)
            g_string_append_printf(lines, "%s\n", (const char *)hashes->pdata[h]);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, lines->str, -1);
}

static json_t *seconds(gint64 microseconds)
{
    return json_real(microseconds == UNLIMITED_TIME ? 0 : (double)microseconds / G_USEC_PER_SEC);
}

json_t *run_record(const Run *run, const GPtrArray *subjects)
{
    const LitRunOptions *options = &run->options;
    json_t *device = device_record(options->device);
    json_object_del(device, "type");
    json_t *hashes = json_array();
    for (guint s = 0; s < subjects->len; s++)
        json_array_append_new(hashes, json_string(((const LitSubject *)subjects->pdata[s])->hash));
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    g_autofree char *id = g_uuid_string_random();
    const struct {
        const char *key;
        json_t *value; /* NULL to leave the field out */
    } fields[] = {
        {"type", json_string("run")},
        {"format", json_integer(LIT_RECORD_FORMAT)},
        {"id", json_string(id)},
        {"seed", json_integer((json_int_t)options->seed)},
        {"device", device},
        {"started", json_string(started)},
        {"version", json_string(LIT_VERSION)},
        {"model", json_string(options->rules.model->name)},
        {"cl_version", json_string(lit_cl_version_names[options->rules.version])},
        {"layout", json_string(lit_layout_names[options->target.layout])},
        {"units", json_integer(options->target.concurrent_groups)},
        {"shard", json_sprintf("%u/%u", run->shard.index, run->shard.count)},
        {"iterations", json_integer((json_int_t)options->iterations)},
        {"time_per_test", seconds(options->time_per_test)},
        {"budget", options->deadline ? seconds(options->deadline - run->start) : NULL},
        {"confidence", options->confidence > 0 ? json_real(options->confidence) : NULL},
        {"try_unclaimed", json_boolean(options->tries_unclaimed)},
        {"fixed_settings", json_string(run->settings)},
        {"build_options", json_string(options->build_options ? options->build_options : "")},
        {"labels", json_incref(run->labels)},
        {"selection", json_string(run->selection)},
        {"hashes", hashes},
    };
    json_t *record = json_object();
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
        if (fields[f].value)
            json_object_set_new(record, fields[f].key, fields[f].value);
    return record;
}

json_t *resume_record(const json_t *run)
{
    static const char *const keys[] = {"started",       "version", "seed",       "units", "iterations",
                                       "time_per_test", "budget",  "confidence", "labels"};
    json_t *record = json_pack("{ss}", "type", "resume");
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
        if (json_object_get(run, keys[k]))
            json_object_set(record, keys[k], json_object_get(run, keys[k]));
    return record;
}

static const char *value_of(const json_t *object, const char *key)
{
    const char *text = lit_json_text(object, key);
    return text ? text : json_is_true(json_object_get(object, key)) ? "on" : "";
}

static char *differ(const char *what, const json_t *saved, const json_t *run, const char *key)
{
    const char *then = value_of(saved, key);
    const char *now = value_of(run, key);
    return strcmp(then, now) == 0 ? NULL : g_strdup_printf("it has %s: '%s', and not '%s'", what, then, now);
}

/* How many of the hashes the others lack. */
static guint missing_from(const json_t *others, const json_t *hashes)
{
    g_autoptr(json_t) known = json_object();
    for (size_t h = 0; h < json_array_size(others); h++)
        json_object_set(known, json_string_value(json_array_get(others, h)), json_true());
    guint missing = 0;
    for (size_t h = 0; h < json_array_size(hashes); h++)
        missing += !json_object_get(known, json_string_value(json_array_get(hashes, h)));
    return missing;
}

static char *selection_difference(const json_t *saved, const json_t *run)
{
    const json_t *then = json_object_get(saved, "hashes");
    const json_t *now = json_object_get(run, "hashes");
    guint gone = missing_from(now, then);
    guint added = missing_from(then, now);
    if (gone || added)
        return g_strdup_printf("it has another selection: this one leaves out %u of its tests, and adds %u", gone,
                               added);
    if (json_object_get(saved, "selection") && strcmp(value_of(saved, "selection"), value_of(run, "selection")) != 0)
        return g_strdup("it has another selection, which differs in the other shards");
    return NULL;
}

/* Labels that are not given again stand. */
static char *label_difference(const json_t *saved, const json_t *run)
{
    json_t *labels = json_object_get(run, "labels");
    char *difference = NULL;
    for (void *label = json_object_iter(labels); label && !difference; label = json_object_iter_next(labels, label)) {
        const char *key = json_object_iter_key(label);
        g_autofree char *what = g_strdup_printf("another label '%s'", key);
        if (!g_strv_contains(lit_passing_labels, key))
            difference = differ(what, json_object_get(saved, "labels"), labels, key);
    }
    return difference;
}

char *run_difference(const json_t *saved, const json_t *run)
{
    static const struct {
        const char *what, *key;
        gboolean is_of_device;
    } fields[] = {
        {"another device", "name", TRUE},
        {"another platform", "platform", TRUE},
        {"another driver", "driver", TRUE},
        {"another driver", "version", TRUE},
        {"another model", "model"},
        {"another OpenCL version", "cl_version"},
        {"another layout", "layout"},
        {"another shard", "shard"},
        {"other build options", "build_options"},
        {"other fixed settings", "fixed_settings"},
        {"another --try-unclaimed", "try_unclaimed"},
    };
    char *difference = NULL;
    for (size_t f = 0; f < G_N_ELEMENTS(fields) && !difference; f++)
        difference = differ(fields[f].what, fields[f].is_of_device ? json_object_get(saved, "device") : saved,
                            fields[f].is_of_device ? json_object_get(run, "device") : run, fields[f].key);
    difference = difference ? difference : selection_difference(saved, run);
    return difference ? difference : label_difference(saved, run);
}
