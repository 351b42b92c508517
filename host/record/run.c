#include "record/run.h"

#include <string.h>

static void keep_earlier(gpointer sum, gconstpointer part)
{
    const char *time = *(char *const *)part;
    if (*time && (!**(char **)sum || strcmp(time, *(char **)sum) < 0))
        lit_set_text(sum, time);
}

/* Values that differ are joined by ", ". */
static void join_labels(gpointer sum, gconstpointer part)
{
    GPtrArray *labels = *(GPtrArray **)sum;
    const GPtrArray *more = *(GPtrArray *const *)part;
    for (guint m = 0; m < more->len; m++) {
        const LitLabel *added = more->pdata[m];
        if (!lit_label(labels, added->key))
            lit_labels_add(labels, added->key, added->value);
        LitLabel **label = (LitLabel **)labels->pdata;
        while (strcmp((*label)->key, added->key) != 0)
            label++;
        g_auto(GStrv) values = g_strsplit((*label)->value, ", ", -1);
        g_autofree char *joined = g_strjoin(", ", (*label)->value, added->value, NULL);
        if (strcmp((*label)->value, added->value) != 0 && !g_strv_contains((const char *const *)values, added->value))
            lit_set_text(&(*label)->value, joined);
    }
}

static gboolean has_index(gconstpointer record)
{
    return ((const LitDeviceRecord *)record)->index != LIT_NO_INDEX;
}

static gboolean is_device(gconstpointer record)
{
    return g_strcmp0(((const LitDeviceRecord *)record)->kind, LIT_COMPILER_KIND) != 0;
}

static gboolean launches(gconstpointer record)
{
    return !((const LitRun *)record)->is_audit;
}

#define RECORD LitDeviceRecord
static const LitField device_fields[] = {
    LIT_FIELD("index", index, INT, LIT_KEEP, .is_written = has_index),
    LIT_FIELD("simulated", is_simulated, FLAG, LIT_KEEP),
    LIT_FIELD("profile", profile, TEXT, LIT_KEEP, .otherwise = ""),
    LIT_FIELD("name", name, TEXT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("platform", platform, TEXT, LIT_KEEP, LIT_ALWAYS, .otherwise = ""),
    LIT_FIELD("driver", driver, TEXT, LIT_KEEP, LIT_ALWAYS, .otherwise = ""),
    LIT_FIELD("version", version, TEXT, LIT_KEEP, .is_written = is_device, .otherwise = ""),
    LIT_FIELD("via", via, TEXT, LIT_KEEP),
    LIT_FIELD("host", host, TEXT, LIT_KEEP),
    LIT_FIELD("architecture", architecture, TEXT, LIT_KEEP),
    LIT_FIELD("opencl", opencl, TEXT, LIT_KEEP),
    LIT_FIELD("kind", kind, TEXT, LIT_KEEP),
    LIT_FIELD("compute_units", compute_units, INT, LIT_KEEP, .is_written = is_device),
    LIT_FIELD("c11_atomics", has_atomics, FLAG, LIT_KEEP, .is_written = is_device),
    LIT_FIELD("spirv", spirv, INT, LIT_KEEP),
    LIT_FIELD("unusable", obstacle, TEXT, LIT_KEEP),
    LIT_FIELD("features", features, TEXTS, LIT_KEEP, .is_written = is_device),
    LIT_FIELD("lacks", lacks, TEXTS, LIT_KEEP, .is_written = is_device),
    LIT_FIELD("without_compiler", without_compiler, TEXTS, LIT_KEEP, .is_written = is_device),
    LIT_FIELD("without_device", without_device, TEXTS, LIT_KEEP, .is_written = is_device),
    {0},
};
static const LitSchema device_schema = {.size = sizeof(RECORD), .fields = device_fields};
#undef RECORD

#define RECORD LitRunPart
static const LitField part_fields[] = {
    LIT_FIELD("id", id, TEXT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("shard", shard, TEXT, LIT_KEEP),
    LIT_FIELD("selection", selection, TEXT, LIT_KEEP),
    LIT_FIELD("finished", is_finished, FLAG, lit_set_by_caller, LIT_ALWAYS),
    {0},
};
const LitSchema lit_run_part_schema = {.size = sizeof(RECORD), .fields = part_fields};
#undef RECORD

#define RECORD LitReplayRecord
static const LitField replay_fields[] = {
    LIT_FIELD("run", run_id, TEXT, LIT_KEEP),
    LIT_FIELD("instances_needed", instances_needed, COUNT, LIT_KEEP),
    {0},
};
const LitSchema lit_replay_schema = {.size = sizeof(RECORD), .fields = replay_fields};
#undef RECORD

#define RECORD LitRun
static const LitField run_fields[] = {
    LIT_FIELD("format", format, INT, LIT_KEEP),
    LIT_FIELD("id", id, TEXT, lit_set_by_caller),
    LIT_FIELD("seed", seed, COUNT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("audit", is_audit, FLAG, LIT_KEEP),
    LIT_FIELD("compiler", compiler, TEXT, LIT_KEEP),
    LIT_FIELD("device", device, RECORD, LIT_KEEP, .schema = &device_schema),
    LIT_FIELD("started", started, TEXT, keep_earlier, .otherwise = ""),
    LIT_FIELD("version", version, TEXT, LIT_KEEP),
    LIT_FIELD("model", model, TEXT, LIT_KEEP, .otherwise = "opencl"),
    LIT_FIELD("cl_version", cl_version, TEXT, LIT_KEEP),
    LIT_FIELD("layout", layout, TEXT, LIT_KEEP),
    LIT_FIELD("units", compute_units, INT, LIT_KEEP, .is_written = launches),
    LIT_FIELD("shard", shard, TEXT, lit_set_by_caller),
    LIT_FIELD("iterations", iterations, COUNT, LIT_KEEP, .is_written = launches),
    LIT_FIELD("time_per_test", time_per_test, REAL, LIT_KEEP, .is_written = launches),
    LIT_FIELD("budget", budget, REAL, LIT_KEEP),
    LIT_FIELD("confidence", confidence, REAL, LIT_KEEP),
    LIT_FIELD("try_unclaimed", tries_unclaimed, FLAG, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("fixed_settings", fixed_settings, TEXT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("compile", compile, TEXT, LIT_KEEP, .otherwise = "source"),
    LIT_FIELD("il_tools", il_tools, TEXT, LIT_KEEP),
    LIT_FIELD("build_options", build_options, TEXT, LIT_KEEP, LIT_ALWAYS, .otherwise = ""),
    LIT_FIELD("labels", labels, LABELS, join_labels, LIT_ALWAYS),
    LIT_FIELD("selection", selection, TEXT, LIT_KEEP),
    LIT_FIELD("hashes", hashes, TEXTS, lit_unite_texts, LIT_ALWAYS),
    LIT_FIELD("replay", replay, RECORD, LIT_KEEP, .schema = &lit_replay_schema),
    LIT_FIELD("parts", parts, LIST, lit_set_by_caller, .schema = &lit_run_part_schema),
    {0},
};
const LitSchema lit_run_schema = {.type = "run", .size = sizeof(RECORD), .fields = run_fields};
#undef RECORD

#define RECORD LitProgramRecord
static const LitField program_fields[] = {
    LIT_FIELD("hash", hash, TEXT, LIT_KEEP),
    LIT_FIELD("language", language, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("units", compute_units, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("host_cores", host_cores, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("max_group_size", max_group_size, INT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("local_bytes", local_bytes, COUNT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("buffer_bytes", buffer_bytes, COUNT, LIT_KEEP, LIT_ALWAYS),
    LIT_FIELD("sources", sources, TEXTS, LIT_KEEP),
    LIT_FIELD("omits_controls", omits_controls, FLAG, LIT_KEEP),
    {0},
};
const LitSchema lit_program_schema = {.type = "program", .size = sizeof(RECORD), .fields = program_fields};
#undef RECORD

#define RECORD LitIncident
static const LitField incident_fields[] = {
    LIT_FIELD("kind", kind, TEXT, LIT_KEEP),
    LIT_FIELD("reason", reason, TEXT, LIT_KEEP, .otherwise = ""),
    LIT_FIELD("what", what, TEXT, LIT_KEEP, .otherwise = "the driver failed, and no one test is to blame"),
    LIT_FIELD("test", test, TEXT, LIT_KEEP),
    {0},
};
const LitSchema lit_incident_schema = {.type = "incident", .size = sizeof(RECORD), .fields = incident_fields};
#undef RECORD

gboolean lit_incident_is_of_link(const LitIncident *incident)
{
    return g_strcmp0(incident->kind, LIT_LINK_LOST) == 0;
}

const char *lit_device_kind(const LitDeviceInfo *device)
{
    return device->is_cpu ? "cpu" : device->is_gpu ? "gpu" : "other";
}

LitFeatures lit_device_lacks(const LitDeviceInfo *device)
{
    return ((1U << LIT_FEATURES) - 1) & ~LIT_FEATURE(SEVERAL_DEVICES) & ~device->features;
}

void lit_add_feature_keys(GPtrArray *keys, LitFeatures features)
{
    for (int f = 0; f < LIT_FEATURES; f++)
        if (features >> f & 1)
            g_ptr_array_add(keys, g_strdup(lit_features[f].key));
}

LitDeviceRecord *lit_device_record(const LitDeviceInfo *device)
{
    LitDeviceRecord *record = lit_record_new(&device_schema);
    record->index = device->index;
    record->is_simulated = device->is_simulated;
    record->profile = g_strdup(device->profile);
    record->name = g_strdup(device->name);
    record->platform = g_strdup(device->platform);
    record->driver = g_strdup(device->driver);
    record->version = g_strdup(device->version);
    if (*device->far.via) {
        record->via = g_strdup(device->far.via);
        record->host = g_strdup(device->far.host);
        record->architecture = g_strdup(device->far.architecture);
    }
    record->opencl = g_strdup_printf("%d.%d", device->major, device->minor);
    record->kind = g_strdup(lit_device_kind(device));
    record->obstacle = g_strdup(device->obstacle);
    record->compute_units = device->compute_units;
    record->spirv = device->spirv;
    record->has_atomics = device->language != 0;
    lit_add_feature_keys(record->features, device->features);
    lit_add_feature_keys(record->lacks, lit_device_lacks(device));
    lit_add_feature_keys(record->without_compiler, device->without_compiler);
    lit_add_feature_keys(record->without_device, device->without_device);
    return record;
}

LitDeviceRecord *lit_compiler_record(const LitDeviceInfo *stand_in)
{
    LitDeviceRecord *record = lit_record_new(&device_schema);
    record->index = LIT_NO_INDEX;
    record->kind = g_strdup(LIT_COMPILER_KIND);
    record->name = g_strdup(stand_in->name);
    record->platform = g_strdup(stand_in->platform);
    record->driver = g_strdup(stand_in->driver);
    record->version = g_strdup("");
    record->profile = g_strdup("");
    return record;
}

json_t *lit_device_json(const LitDeviceInfo *device)
{
    LitDeviceRecord *record = lit_device_record(device);
    json_t *json = json_pack("{ss}", "type", "device");
    g_autoptr(json_t) fields = lit_record_json(record);
    json_object_update(json, fields);
    lit_record_unref(record);
    return json;
}

static const char *damage_of(const LitRun *run, const json_t *json)
{
    const json_t *hashes = json_object_get(json, "hashes");
    const json_t *shard = json_object_get(json, "shard");
    gboolean has_valid_parts = run->parts->len > 0 || !json_object_get(json, "parts");
    for (guint p = 0; p < run->parts->len; p++)
        has_valid_parts &= ((const LitRunPart *)run->parts->pdata[p])->id != NULL;
    if (run->format < 1)
        return "the run has no valid 'format'";
    if (!run->device || !run->device->name)
        return "the run has no 'device' with a 'name'";
    if (hashes && !(json_is_array(hashes) && json_array_size(hashes) == run->hashes->len))
        return "the run's 'hashes' are not a list of strings";
    if (!has_valid_parts)
        return "the run's 'parts' are not a list of runs, each with an 'id'";
    if (shard && !json_is_null(shard) && !lit_shard_parse(run->shard, &(LitShard){0}))
        return "the run's 'shard' is not of the form I/N";
    return NULL;
}

LitRun *lit_run_read(json_t *json, GError **error)
{
    g_autoptr(LitRun) run = lit_record_read(&lit_run_schema, json);
    run->has_seed = json_object_get(json, "seed") != NULL;
    const char *damage = damage_of(run, json);
    gboolean ok = (run->format <= LIT_RECORD_FORMAT ||
                   LIT_REFUSE(error, NEWER, "the results have format %d, which needs a newer litmus; this one reads %d",
                              run->format, LIT_RECORD_FORMAT)) &&
                  (!damage || LIT_REFUSE(error, DAMAGED, "%s", damage));
    return ok ? g_steal_pointer(&run) : NULL;
}

gboolean lit_run_is_on_cpu(const LitRun *run)
{
    return g_strcmp0(run->device->kind, "cpu") == 0;
}

char *lit_device_title(const char *name, gboolean is_simulated)
{
    return g_strconcat(name, is_simulated && !strcasestr(name, "simulated") ? " (simulated)" : "", NULL);
}

char *lit_name_as_cut(const char *name)
{
    enum { KEPT_CHARACTERS = 63 };
    return g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), KEPT_CHARACTERS));
}

gboolean lit_is_same_name(const char *saved, const char *later)
{
    g_autofree char *cut = lit_name_as_cut(later);
    return strcmp(saved, later) == 0 || strcmp(saved, cut) == 0;
}

const char *lit_run_caveat(const LitRun *run)
{
    return lit_compile_path(run->compile) == LIT_COMPILE_IL
               ? "the kernels passed through clang and the SPIR-V translator, which may be at fault and not the driver"
               : NULL;
}

gboolean lit_run_rules(const LitRun *run, LitRules *rules)
{
    *rules = LIT_DEFAULT_RULES;
    if (*run->model)
        rules->model = lit_model_find(run->model);
    if (run->cl_version)
        rules->version = 0;
    while (run->cl_version && rules->version < LIT_CL_VERSIONS &&
           strcmp(lit_cl_version_names[rules->version], run->cl_version) != 0)
        rules->version++;
    return rules->model && rules->version < LIT_CL_VERSIONS;
}

json_t *lit_resume_json(const LitRun *run)
{
    static const char *const keys[] = {"started",       "version", "seed",       "units", "iterations",
                                       "time_per_test", "budget",  "confidence", "labels"};
    g_autoptr(json_t) header = lit_record_json(run);
    json_t *json = json_pack("{ss}", "type", "resume");
    for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
        if (json_object_get(header, keys[k]))
            json_object_set(json, keys[k], json_object_get(header, keys[k]));
    return json;
}

gboolean lit_label_is_passing(const char *key)
{
    return g_strv_contains((const char *[]){"machine", "host", "night", "job", NULL}, key);
}

gboolean lit_shard_parse(const char *text, LitShard *shard)
{
    g_auto(GStrv) numbers = g_strsplit(text ? text : "", "/", 2);
    guint64 index = 0;
    guint64 count = 0;
    gboolean ok = g_strv_length(numbers) == 2 &&
                  g_ascii_string_to_unsigned(numbers[1], 10, 1, LIT_MAX_SHARDS, &count, NULL) &&
                  g_ascii_string_to_unsigned(numbers[0], 10, 1, count, &index, NULL);
    *shard = (LitShard){.index = ok ? (guint)index : 1, .count = ok ? (guint)count : 1};
    return ok;
}

gboolean lit_shard_holds(LitShard shard, const char *hash)
{
    g_autofree char *start = g_strndup(hash, 8);
    return g_ascii_strtoull(start, NULL, 16) % shard.count == shard.index - 1;
}
