#include "review/configuration.h"

#include "review/parts.h"
#include "text/text.h"

#include <string.h>

GPtrArray *lit_configuration_identity(const LitRun *run)
{
    GPtrArray *identity = lit_labels_new();
    lit_labels_add(identity, "name", run->device->name);
    lit_labels_add(identity, "nature", run->device->is_simulated ? "simulated" : "");
    lit_labels_add(identity, "audit", run->is_audit ? "audit" : "");
    lit_labels_add(identity, "profile", run->device->profile);
    lit_labels_add(identity, "platform", run->device->platform);
    lit_labels_add(identity, "driver", run->device->driver);
    lit_labels_add(identity, "model", run->model);
    lit_labels_add(identity, "OpenCL", run->cl_version ? run->cl_version : "");
    lit_labels_add(identity, "compile", run->compile);
    lit_labels_add(identity, "IL tools", run->il_tools ? run->il_tools : "");
    lit_labels_add(identity, "build options", run->build_options);
    lit_labels_add(identity, "version", run->device->version);
    lit_labels_add(identity, "compiler", run->compiler ? run->compiler : "");
    for (guint l = 0; l < run->labels->len; l++) {
        const LitLabel *label = run->labels->pdata[l];
        g_autofree char *key = g_strconcat("label ", label->key, NULL);
        if (!lit_label_is_passing(label->key))
            lit_labels_add(identity, key, label->value);
    }
    return identity;
}

gboolean lit_identities_are_equal(const GPtrArray *a, const GPtrArray *b)
{
    for (guint l = 0; l < a->len; l++)
        if (g_strcmp0(((const LitLabel *)a->pdata[l])->value, lit_label(b, ((const LitLabel *)a->pdata[l])->key)) != 0)
            return FALSE;
    return a->len == b->len;
}

const char *lit_configuration_version(const LitConfiguration *config)
{
    return *config->device->driver || !config->run->compiler ? config->device->driver : "unknown";
}

char *lit_configuration_build(const LitConfiguration *config)
{
    GString *build = g_string_new(lit_configuration_version(config));
    for (guint l = 0; l < config->run->labels->len; l++) {
        const LitLabel *label = config->run->labels->pdata[l];
        if (!lit_label_is_passing(label->key))
            g_string_append_printf(build, ", %s=%s", label->key, label->value);
    }
    return g_string_free(build, FALSE);
}

gboolean lit_is_same_build(const LitConfiguration *earlier, const LitConfiguration *later)
{
    g_autofree char *before = lit_configuration_build(earlier);
    g_autofree char *now = lit_configuration_build(later);
    return lit_is_same_name(earlier->device->driver, later->device->driver) &&
           g_strcmp0(earlier->run->compiler, later->run->compiler) == 0 &&
           g_str_equal(before + strlen(lit_configuration_version(earlier)),
                       now + strlen(lit_configuration_version(later)));
}

static void extend(GPtrArray *records, const GPtrArray *more)
{
    for (guint m = 0; m < more->len; m++)
        g_ptr_array_add(records, lit_record_ref(more->pdata[m]));
}

static LitRun *joint_run(const GPtrArray *runs)
{
    LitRun *joint = lit_record_copy(((const LitSavedRun *)runs->pdata[0])->header);
    g_ptr_array_set_size(joint->parts, 0);
    g_ptr_array_set_size(joint->hashes, 0);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint r = 0; r < runs->len; r++) {
        const LitSavedRun *run = runs->pdata[r];
        lit_record_merge(joint, run->header);
        extend(joint->parts, run->parts);
        g_string_append(ids, ((const LitRunPart *)run->parts->pdata[0])->id);
    }
    if (runs->len > 1) {
        g_autofree char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, ids->str, -1);
        lit_set_text(&joint->id, id);
        lit_set_text(&joint->shard, "1/1");
    }
    return joint;
}

static void row_free(gpointer data)
{
    LitRow *row = data;
    lit_record_unref(row->test);
    g_ptr_array_unref(row->parts);
    g_free(row->path);
    g_free(row);
}

/* No pass takes back a failure or an error. */
static int weight_of(const LitResult *result)
{
    static const int verdicts[LIT_VERDICTS] = {
        [LIT_FAIL] = 5, [LIT_ERROR] = 4, [LIT_PASS] = 3, [LIT_RACY] = 2, [LIT_INCONCLUSIVE] = 1};
    return 8 * verdicts[result->verdict] + 4 * !lit_result_is_unclaimed(result) +
           2 * (result->evidence == LIT_BY_CONTROL) + !result->is_multiplexed;
}

static void add_result(LitConfiguration *config, const LitResult *result, const char *path)
{
    LitRow *row = g_hash_table_lookup(config->by_hash, result->hash);
    if (!row) {
        g_ptr_array_add(config->rows, row = g_new0(LitRow, 1));
        g_hash_table_insert(config->by_hash, result->hash, row);
        row->parts = lit_records_new();
    }
    g_ptr_array_add(row->parts, lit_record_ref(result));
    int lead = row->best ? weight_of(result) - weight_of(row->best) : 1;
    if (lead > 0 || (lead == 0 && result->forbidden > row->best->forbidden)) {
        row->best = result;
        lit_set_text(&row->path, path);
    }
}

/* Whether what a lost link cost is still missing. */
static gboolean is_open(const LitConfiguration *config, const LitIncident *loss)
{
    const LitRow *row = loss->test ? g_hash_table_lookup(config->by_hash, loss->test) : NULL;
    return config->summary.not_run && !(row && row->test->is_finished);
}

static void find_gaps(LitConfiguration *config)
{
    guint begun = 0;
    for (guint h = 0; h < config->run->hashes->len; h++) {
        const LitRow *row = g_hash_table_lookup(config->by_hash, config->run->hashes->pdata[h]);
        config->summary.not_run += !row || !row->test->is_finished;
        begun += row && !row->test->is_finished;
    }
    lit_parts_gaps(config->run->parts, config->gaps);
    guint not_run = config->summary.not_run;
    g_autofree char *in_totals = g_strdup_printf("; the totals count %u by the verdict so far", begun);
    if (not_run)
        g_ptr_array_add(config->gaps, g_strdup_printf("%u selected test%s did not finish%s", not_run,
                                                      lit_plural(not_run), begun ? in_totals : ""));
    for (guint i = 0; i < config->incidents->len; i++) {
        const LitIncident *incident = config->incidents->pdata[i];
        config->summary.incidents += !lit_incident_is_of_link(incident);
        if (!lit_incident_is_of_link(incident) || is_open(config, incident))
            g_ptr_array_add(config->gaps, g_strconcat(incident->what, ": ", incident->reason, NULL));
    }
}

LitConfiguration *lit_configuration_new(const GPtrArray *runs, GError **error)
{
    LitRun *joint = joint_run(runs);
    g_autoptr(LitConfiguration) config = g_rc_box_new(LitConfiguration);
    *config = (LitConfiguration){.run = joint,
                                 .device = joint->device,
                                 .summary.is_audit = joint->is_audit,
                                 .rows = g_ptr_array_new_with_free_func(row_free),
                                 .by_hash = g_hash_table_new(g_str_hash, g_str_equal),
                                 .gaps = g_ptr_array_new_with_free_func(g_free),
                                 .incidents = lit_records_new(),
                                 .programs = lit_records_new()};
    for (guint r = 0; r < runs->len; r++) {
        const LitSavedRun *run = runs->pdata[r];
        for (guint t = 0; t < run->results->len; t++)
            add_result(config, run->results->pdata[t], run->path);
        extend(config->incidents, run->incidents);
        extend(config->programs, run->programs);
        config->summary.seconds += run->seconds;
    }
    for (guint r = 0; r < config->rows->len; r++) {
        LitRow *row = config->rows->pdata[r];
        row->test = lit_result_sum(row->parts, row->best, joint, error);
        if (!row->test) {
            g_prefix_error(error, "%s: cannot add up '%s': ", row->path, row->best->name);
            return NULL;
        }
        lit_summary_add(&config->summary, row->test);
    }
    find_gaps(config);
    return g_steal_pointer(&config);
}

LitConfiguration *lit_configuration_ref(LitConfiguration *config)
{
    return g_rc_box_acquire(config);
}

static void clear_configuration(gpointer data)
{
    LitConfiguration *config = data;
    lit_record_unref(config->run);
    g_free(config->name);
    g_free(config->title);
    g_hash_table_unref(config->by_hash);
    g_ptr_array_unref(config->rows);
    g_ptr_array_unref(config->gaps);
    g_ptr_array_unref(config->incidents);
    g_ptr_array_unref(config->programs);
}

void lit_configuration_unref(LitConfiguration *config)
{
    g_rc_box_release_full(config, clear_configuration);
}
