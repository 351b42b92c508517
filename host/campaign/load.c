/* Builds the program of a batch in a worker, so that it can be launched. */
#include "campaign/batch.h"

static LitProgramRecord *program_record(LitBatch batch, const char *source, int language, const LitTarget *target)
{
    LitProgramRecord *program = lit_record_new(&lit_program_schema);
    program->hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    program->language = language;
    program->compute_units = target->concurrent_groups;
    program->host_cores = target->host_cores;
    program->max_group_size = target->max_group_size;
    program->local_bytes = target->local_bytes;
    program->buffer_bytes = target->buffer_bytes;
    for (guint s = 0; s < batch.length; s++) {
        g_ptr_array_add(program->sources, g_strdup(batch.subjects[s]->entry->test->source->text));
        program->omits_controls |= batch.subjects[s]->awaits_control;
    }
    return program;
}

/* Returns the most work-items that the kernel takes in a work-group, or 0 on failure. */
static int build(LitLoad *load, const LitTarget *target)
{
    const LitRunOptions *options = load->options;
    g_autofree char *source = lit_batch_source(load->batch, load->geometry, target, load->tests);
    lit_record_unref(load->program);
    load->program = program_record(load->batch, source, options->device->language, target);
    for (guint s = 0; s < load->batch.length; s++)
        load->tests[s].program = load->program;
    LitBuild build = {.source = source,
                      .compile = options->compile,
                      .language = options->device->language,
                      .options = options->build_options,
                      .keeps = options->deadline && !options->is_one_pass};
    int group_limit = lit_worker_build(load->worker, options->device, build, &load->error);
    /* A 3.0 compiler hides what its device does not claim, but may show it as OpenCL C 2.0. */
    if (group_limit || !load->is_unclaimed ||
        (load->error->code != LIT_RUN_ERROR_BUILD && load->error->code != LIT_RUN_ERROR_TOOL))
        return group_limit;
    build.language = 2;
    g_autoptr(GError) second = NULL;
    group_limit = lit_worker_build(load->worker, options->device, build, &second);
    if (group_limit || lit_is_unanswered(second->code) || second->code == LIT_RUN_ERROR_DRIVER) {
        g_error_free(load->error);
        load->error = g_steal_pointer(&second);
        load->program->language = build.language;
    }
    return group_limit;
}

/* Only the built kernel tells how big its work-groups may be, so it may have to be built again with fewer lanes. */
static gboolean build_to_fit(LitLoad *load, LitTarget *target)
{
    for (int group_limit; (group_limit = build(load, target));) {
        LitGeometry geometry = lit_geometry_within(load->geometry, target->max_group_size);
        if (geometry.slots * geometry.lanes <= group_limit)
            return TRUE;
        if (geometry.lanes == 1) {
            g_set_error(&load->error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                        "the device lacks work-groups of %d work-items for this kernel, whose limit is %d",
                        geometry.slots, group_limit);
            break;
        }
        target->max_group_size = MAX(group_limit, geometry.slots);
    }
    return FALSE;
}

/* pocl compiles each kernel at its first launch, which here takes place beside another load. */
static void launch_each_kernel(LitLoad *load, const LitTarget *target)
{
    for (guint s = 0; s < load->batch.length && load->options->is_one_pass && !load->error; s++) {
        LitSubject *subject = load->batch.subjects[s];
        LitLaunch launch;
        lit_launch_plan(&launch, &load->tests[s].test, target, NULL,
                        (LitSizing){.instances = 1, .expected = lit_subject_dictionary(subject)});
        g_free(lit_worker_launch(load->worker, &launch, subject->entry->test, &load->error));
        load->culprit = load->error ? subject : NULL;
    }
}

static gpointer load_one(gpointer data)
{
    LitLoad *load = data;
    load->tests = g_new0(LitLoadedTest, load->batch.length);
    LitTarget target = load->options->target;
    lit_worker_end_at(load->worker, load->options->deadline);
    lit_worker_limit(load->worker, load->options->build_limit);
    gint64 start = g_get_monotonic_time();
    load->is_built = build_to_fit(load, &target);
    gint64 built = g_get_monotonic_time();
    LitLaunch idle;
    lit_launch_plan_idle(&idle, lit_geometry_within(load->geometry, target.max_group_size), &target);
    if (load->is_built && !load->geometry.is_direct)
        g_free(lit_worker_launch(load->worker, &idle, NULL, &load->error));
    gint64 launched = g_get_monotonic_time();
    load->build_time = MAX(built - start, launched - built);
    lit_worker_limit(load->worker, load->options->launch_limit);
    if (load->is_built && load->geometry.is_direct)
        launch_each_kernel(load, &target);
    lit_worker_end_at(load->worker, 0);
    return NULL;
}

LitLoad lit_load_of(LitBatch batch, LitWorker *worker, const LitRunOptions *options)
{
    return (LitLoad){.batch = batch,
                     .geometry = batch.subjects[0]->geometry,
                     .is_unclaimed = batch.subjects[0]->unclaimed != 0,
                     .worker = worker,
                     .options = options};
}

void lit_load(LitLoad *const *loads, guint count)
{
    /* A worker dies with the thread that started it. */
    gboolean has_thread = count > 1 && lit_worker_start(loads[0]->worker, &loads[0]->error);
    GThread *thread = has_thread ? g_thread_new("load", load_one, loads[0]) : NULL;
    if (count > 1)
        lit_load(loads + 1, count - 1);
    else
        load_one(loads[0]);
    if (thread)
        g_thread_join(thread);
}

void lit_load_clear(LitLoad *load)
{
    g_free(load->tests);
    lit_record_unref(load->program);
    g_clear_error(&load->error);
}
