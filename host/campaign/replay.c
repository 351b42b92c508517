#include "campaign/replay.h"

#include "campaign/tune/tuner.h"
#include "record/launch.h"
#include "syntax/parse/parse.h"

#include <string.h>

/* For a failure without a `program` record: what nearly every device has. */
enum { USUAL_GROUP_SIZE = 256, USUAL_LOCAL_BYTES = 1 << 15, LARGEST_COUNT = 1 << 16, LEAST_BUFFER_BYTES = 1 << 16 };

static gboolean damaged(const LitReplay *replay, const char *cause, GError **error)
{
    return LIT_REFUSE(error, DAMAGED, "cannot replay '%s': %s", replay->failure->name, cause);
}

static int count_or(int count, int otherwise)
{
    return count ? MIN(count, LARGEST_COUNT) : otherwise;
}

static LitDeviceInfo recorded_device(const LitRun *run, const LitProgramRecord *program)
{
    const LitDeviceRecord *record = run->device;
    int major = record->opencl && *record->opencl == '2' ? 2 : 3;
    int usable = count_or(program->compute_units, count_or(run->compute_units, 1));
    LitDeviceInfo device = {.index = count_or(record->index, 0),
                            .major = major,
                            .is_cpu = lit_run_is_on_cpu(run),
                            .is_gpu = g_strcmp0(record->kind, "gpu") == 0,
                            .is_simulated = record->is_simulated,
                            .compute_units = count_or(record->compute_units, usable),
                            .usable_compute_units = usable,
                            .host_cores = count_or(program->host_cores, usable),
                            .max_group_size = count_or(program->max_group_size, USUAL_GROUP_SIZE),
                            .local_bytes = program->local_bytes ? program->local_bytes : USUAL_LOCAL_BYTES,
                            .buffer_bytes = program->buffer_bytes ? MAX(program->buffer_bytes, LEAST_BUFFER_BYTES) : 0,
                            .spirv = record->spirv,
                            .language = count_or(program->language, major)};
    g_strlcpy(device.profile, record->profile, sizeof device.profile);
    g_strlcpy(device.name, record->name, sizeof device.name);
    g_strlcpy(device.platform, record->platform, sizeof device.platform);
    g_strlcpy(device.driver, record->driver, sizeof device.driver);
    g_strlcpy(device.version, record->version, sizeof device.version);
    for (int f = 0; f < LIT_FEATURES; f++)
        if (g_ptr_array_find_with_equal_func(record->features, lit_features[f].key, g_str_equal, NULL))
            device.features |= 1U << f;
    return device;
}

static gboolean read_options(LitReplay *replay, GError **error)
{
    const LitRun *run = replay->failure->run;
    const char *layout_name = lit_result_layout(replay->failure);
    LitLayout layout = layout_name || lit_run_is_on_cpu(run) ? LIT_LAYOUT_CPU : LIT_LAYOUT_GPU;
    while (layout_name && layout < LIT_LAYOUTS && strcmp(layout_name, lit_layout_names[layout]) != 0)
        layout++;
    LitRules rules;
    if (!*run->model || !lit_run_rules(run, &rules) || layout == LIT_LAYOUTS)
        return damaged(replay, "its run has a model, OpenCL version or layout that this litmus does not know", error);
    LitCompilePath compile = lit_compile_path(run->compile);
    if (compile == LIT_COMPILE_PATHS)
        return damaged(replay, "its run has a 'compile' path that this litmus does not know", error);
    replay->options = (LitRunOptions){.device = &replay->device,
                                      .target = lit_device_target(&replay->device, layout),
                                      .rules = rules,
                                      .tries_unclaimed = lit_result_is_unclaimed(replay->failure),
                                      .seed = run->seed,
                                      .compile = compile,
                                      .build_options = run->build_options};
    return !run->fixed_settings || lit_settings_parse(run->fixed_settings, &replay->options.fixed, NULL) ||
           damaged(replay, "its run has 'fixed_settings' that this litmus does not know", error);
}

static LitSubject *make_subject(LitReplay *replay, const char *source, GError **error)
{
    LitTest *test = lit_parse_text(replay->failure->name, source, error);
    if (!test)
        return NULL;
    LitEntry *entry = lit_entry_new(NULL, replay->failure->family, test);
    g_ptr_array_add(replay->entries, entry);
    return (replay->omits_controls ? lit_subject_check : lit_subject_new)(entry, &replay->options, error);
}

/* Those that cannot share the program here are left out, which changes its hash. */
static void add_neighbours(LitReplay *replay, const GPtrArray *sources)
{
    guint before = 0;
    gboolean is_placed = FALSE;
    for (guint s = 0; sources && s < sources->len; s++) {
        const char *source = sources->pdata[s];
        if (!is_placed && g_strcmp0(source, replay->failure->source) == 0) {
            is_placed = TRUE;
            continue;
        }
        LitSubject *neighbour = make_subject(replay, source, NULL);
        if (neighbour && neighbour->can_run && lit_can_share_program(neighbour, replay->subject))
            g_ptr_array_insert(replay->subjects, is_placed ? -1 : (int)before++, neighbour);
        else if (neighbour)
            lit_subject_free(neighbour);
    }
}

/* Returns whether it is that program's. */
static gboolean make_source(LitReplay *replay, const LitProgramRecord *program)
{
    g_free(replay->source);
    g_autofree LitLoadedTest *tests = g_new(LitLoadedTest, replay->subjects->len);
    replay->source =
        lit_batch_source(lit_replay_batch(replay), replay->subject->geometry, &replay->options.target, tests);
    guint place = 0;
    g_ptr_array_find(replay->subjects, replay->subject, &place);
    replay->loaded = tests[place];
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, replay->source, -1);
    return g_strcmp0(hash, program->hash) == 0;
}

static void rebuild(LitReplay *replay, const LitProgramRecord *program)
{
    add_neighbours(replay, program->sources);
    gboolean is_same = make_source(replay, program);
    /* Only its control can show that a failure is gone. So a replay adds that to a program which had none. */
    if (replay->omits_controls && replay->failure->forbidden) {
        lit_subject_seek_control(replay->subject, &replay->options);
        is_same = is_same || make_source(replay, program);
    }
    if (!program->hash)
        replay->warning = g_strdup("the results do not hold the program that failed, so the test is built alone");
    else if (!is_same)
        replay->warning = g_strdup("the kernel's source is not the one that failed: the device or litmus differs");
}

static void read_launches(LitReplay *replay)
{
    const LitResult *failure = replay->failure;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint o = 0; o < failure->outcomes->len; o++) {
        const LitOutcome *outcome = failure->outcomes->pdata[o];
        if (!outcome->is_forbidden)
            continue;
        LitFailingLaunch launch = {.state = outcome->state};
        lit_launch_read(outcome->launch, &launch.settings, &launch.sizing);
        launch.sizing.expected = lit_subject_dictionary(replay->subject);
        guint place = 0;
        while (place < counts->len && g_array_index(counts, guint64, place) >= outcome->count)
            place++;
        g_array_insert_vals(counts, place, &outcome->count, 1);
        g_array_insert_val(replay->launches, place, launch);
    }
}

/* An error of the build has no launch, and earlier releases saved none for any error. The run began with this one. */
static void read_error_launch(LitReplay *replay)
{
    enum { INSTANCES = 1 << 12 };
    LitFailingLaunch launch = {.sizing.instances = INSTANCES};
    if (replay->failure->error_launch) {
        lit_launch_read(replay->failure->error_launch, &launch.settings, &launch.sizing);
    } else {
        g_autoptr(LitTuner) tuner = lit_tuner_new(&replay->options.target, &replay->options.fixed);
        g_autoptr(GRand) random = g_rand_new_with_seed(0);
        lit_tuner_start_test(tuner, 0);
        launch.settings = lit_tuner_choose(tuner, random).settings;
    }
    launch.sizing.expected = lit_subject_dictionary(replay->subject);
    g_array_append_val(replay->launches, launch);
}

static gboolean is_finding(const LitResultFile *file, const LitResult *failure, GError **error)
{
    if (failure->run->is_audit)
        return LIT_REFUSE(error, UNFIT,
                          "'%s' is from an audit in '%s', so there is no launch to replay; 'litmus audit' "
                          "repeats it, and 'litmus repro' writes its kernel",
                          failure->name, file->path);
    if (failure->forbidden || lit_error_break(failure).kind)
        return TRUE;
    if (failure->error)
        return LIT_REFUSE(error, UNFIT, "the error of '%s' in '%s' is not the driver's: %s", failure->name, file->path,
                          failure->error);
    return LIT_REFUSE(error, UNFIT, "'%s' showed no forbidden outcome and no error in '%s'; its verdict is '%s'",
                      failure->name, file->path, lit_verdict_names[failure->verdict]);
}

static gboolean read_subject(LitReplay *replay, GError **error)
{
    if (!replay->failure->source)
        return damaged(replay, "its record has no 'source'", error);
    replay->subject = make_subject(replay, replay->failure->source, error);
    if (!replay->subject)
        return FALSE;
    g_ptr_array_add(replay->subjects, replay->subject);
    return strcmp(replay->subject->result->hash, replay->failure->hash) == 0 ||
           damaged(replay, "its 'source' does not have its 'hash'", error);
}

LitReplay *lit_replay_new(const LitResultFile *file, const LitResult *failure, const LitDeviceInfo *device,
                          GError **error)
{
    static const LitProgramRecord unknown_program;
    if (!is_finding(file, failure, error))
        return NULL;
    const LitProgramRecord *program = lit_result_file_program(file, failure);
    program = program ? program : &unknown_program;
    g_autoptr(LitReplay) replay = g_new(LitReplay, 1);
    *replay = (LitReplay){.failure = failure,
                          .omits_controls = program->omits_controls,
                          .error = failure->forbidden ? (LitBreak){0} : lit_error_break(failure),
                          .device = device ? *device : recorded_device(failure->run, program),
                          .entries = lit_entries_new(),
                          .subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free),
                          .launches = g_array_new(FALSE, FALSE, sizeof(LitFailingLaunch))};
    /* The kernel that failed may have taken smaller work-groups than its device. */
    replay->device.max_group_size = MIN(replay->device.max_group_size, count_or(program->max_group_size, G_MAXINT));
    if (!read_options(replay, error) || !read_subject(replay, error))
        return NULL;
    if (replay->subject->can_run)
        rebuild(replay, program);
    (replay->error.kind ? read_error_launch : read_launches)(replay);
    return g_steal_pointer(&replay);
}

void lit_replay_free(LitReplay *replay)
{
    g_ptr_array_unref(replay->subjects);
    g_ptr_array_unref(replay->entries);
    g_array_unref(replay->launches);
    g_free(replay->source);
    g_free(replay->warning);
    g_free(replay);
}

LitBatch lit_replay_batch(const LitReplay *replay)
{
    return (LitBatch){.subjects = (LitSubject **)replay->subjects->pdata, .length = replay->subjects->len};
}
