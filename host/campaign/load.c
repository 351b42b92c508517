#include "campaign/load.h"

/* Beside the tests, it has what shapes a kernel and its launches and is not in the device's record. */
static json_t *program_record(LitBatch batch, const char *source, int language, const LitTarget *target)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    json_t *sources = json_array();
    for (guint s = 0; s < batch.length; s++)
        json_array_append_new(sources, json_string(batch.subjects[s]->entry->test->source->text));
    return json_pack("{ss ss si si si si sI sI so}", "type", "program", "hash", hash, "language", language, "units",
                     target->concurrent_groups, "host_cores", target->host_cores, "max_group_size",
                     target->max_group_size, "local_bytes", (json_int_t)target->local_bytes, "buffer_bytes",
                     (json_int_t)target->buffer_bytes, "sources", sources);
}

/* Returns the most work-items that the kernel takes in a work-group, or 0 on failure. */
static int build(LitLoad *load, const LitTarget *target)
{
    const LitRunOptions *options = load->options;
    g_autofree char *source = lit_batch_source(load->batch, target, load->castings);
    json_decref(load->program);
    load->program = program_record(load->batch, source, options->device->language, target);
    for (guint s = 0; s < load->batch.length; s++)
        load->castings[s].program = load->program;
    LitBuild build = {source, options->device->language, options->build_options, options->deadline != 0};
    int group_limit = lit_worker_build(load->worker, options->device, build, &load->error);
    /* A 3.0 compiler hides what its device does not claim, but may show it as OpenCL C 2.0. */
    if (group_limit || !load->batch.subjects || !load->batch.subjects[0]->unclaimed ||
        load->error->code != LIT_RUN_ERROR_BUILD)
        return group_limit;
    build.language = 2;
    g_autoptr(GError) second = NULL;
    group_limit = lit_worker_build(load->worker, options->device, build, &second);
    if (group_limit || second->code == LIT_RUN_ERROR_INTERRUPTED || second->code == LIT_RUN_ERROR_DRIVER) {
        g_error_free(load->error);
        load->error = g_steal_pointer(&second);
        json_object_set_new(load->program, "language", json_integer(build.language));
    }
    return group_limit;
}

/* Only the built kernel tells how big its work-groups may be, so it may have to be built again with fewer lanes. */
static gboolean build_to_fit(LitLoad *load, LitTarget *target)
{
    for (int group_limit; (group_limit = build(load, target));) {
        LitGeometry shape = lit_batch_shape(load->batch, target);
        if (shape.slots * shape.lanes <= group_limit)
            return TRUE;
        if (shape.lanes == 1) {
            g_set_error(&load->error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                        "the device lacks work-groups of %d work-items for this kernel, whose limit is %d", shape.slots,
                        group_limit);
            break;
        }
        target->max_group_size = MAX(group_limit, shape.slots);
    }
    return FALSE;
}

static gpointer load_one(gpointer data)
{
    LitLoad *load = data;
    gint64 start = g_get_monotonic_time();
    load->castings = g_new0(LitCasting, load->batch.length);
    LitTarget target = load->options->target;
    lit_worker_end_at(load->worker, load->options->deadline);
    load->is_built = build_to_fit(load, &target);
    LitLaunch idle;
    lit_launch_plan_idle(&idle, lit_batch_shape(load->batch, &target), &target);
    if (load->is_built)
        g_free(lit_worker_launch(load->worker, &idle, NULL, &load->error));
    lit_worker_end_at(load->worker, 0);
    load->time_taken = g_get_monotonic_time() - start;
    return NULL;
}

void lit_load(LitLoad *loads, int count)
{
    /* A worker dies with the thread that started it. */
    gboolean has_thread = count > 1 && lit_worker_start(loads->worker, &loads->error);
    GThread *thread = has_thread ? g_thread_new("load", load_one, loads) : NULL;
    if (count > 1)
        lit_load(loads + 1, count - 1);
    else
        load_one(loads);
    if (thread)
        g_thread_join(thread);
}

void lit_load_clear(LitLoad *load)
{
    g_free(load->castings);
    json_decref(load->program);
    g_clear_error(&load->error);
}
