#include "campaign/replay.h"

#include "campaign/describe.h"
#include "campaign/restore.h"
#include "syntax/parse/parse.h"

#include <string.h>

/* For a failure without a `program` record: what nearly every device has. */
enum { USUAL_GROUP_SIZE = 256, USUAL_LOCAL_BYTES = 1 << 15, MOST_UNITS = 1 << 16, LEAST_BUFFER_BYTES = 1 << 16 };

static gboolean damaged(const LitReplay *replay, const char *cause, GError **error)
{
    g_set_error(error, LIT_READ_ERROR, LIT_READ_ERROR_DAMAGED, "cannot replay '%s': %s", replay->failure->name, cause);
    return FALSE;
}

static int count_or(const json_t *record, const char *key, int otherwise)
{
    guint64 count = lit_json_count(record, key);
    return count ? (int)MIN(count, MOST_UNITS) : otherwise;
}

static void copy_text(char *target, const json_t *record, const char *key)
{
    const char *text = lit_json_text(record, key);
    g_strlcpy(target, text ? text : "", LIT_NAME_BYTES);
}

static LitDeviceInfo recorded_device(const LitSavedTest *failure, const json_t *program)
{
    const json_t *record = json_object_get(failure->run, "device");
    const char *opencl = lit_json_text(record, "opencl");
    int major = opencl && *opencl == '2' ? 2 : 3;
    int units = count_or(program, "units", count_or(failure->run, "units", 1));
    guint64 local_bytes = lit_json_count(program, "local_bytes");
    guint64 buffer_bytes = lit_json_count(program, "buffer_bytes");
    LitDeviceInfo device = {count_or(record, "index", 0),
                            .major = major,
                            .is_cpu = failure->is_on_cpu,
                            .is_gpu = g_strcmp0(lit_json_text(record, "kind"), "gpu") == 0,
                            .compute_units = count_or(record, "compute_units", units),
                            .usable_compute_units = units,
                            .host_cores = count_or(program, "host_cores", units),
                            .max_group_size = count_or(program, "max_group_size", USUAL_GROUP_SIZE),
                            .local_bytes = local_bytes ? local_bytes : USUAL_LOCAL_BYTES,
                            .buffer_bytes = buffer_bytes ? MAX(buffer_bytes, LEAST_BUFFER_BYTES) : 0,
                            .language = count_or(program, "language", major)};
    copy_text(device.name, record, "name");
    copy_text(device.platform, record, "platform");
    copy_text(device.driver, record, "driver");
    copy_text(device.version, record, "version");
    const json_t *features = json_object_get(record, "features");
    for (size_t f = 0; f < json_array_size(features); f++)
        for (int known = 0; known < LIT_FEATURES; known++)
            if (g_strcmp0(json_string_value(json_array_get(features, f)), lit_features[known].key) == 0)
                device.features |= 1U << known;
    return device;
}

/* Returns -1 if the run names something else. */
static int read_choice(const char *text, const char *const *names, int length, int otherwise)
{
    for (int n = 0; text && n < length; n++)
        if (strcmp(text, names[n]) == 0)
            return n;
    return text ? -1 : otherwise;
}

static gboolean read_options(LitReplay *replay, GError **error)
{
    const json_t *run = replay->failure->run;
    const char *model_name = lit_json_text(run, "model");
    const LitModel *model = model_name ? lit_model_find(model_name) : lit_models;
    int version = read_choice(lit_json_text(run, "cl_version"), lit_cl_version_names, LIT_CL_VERSIONS, LIT_CL_3_0);
    int layout = read_choice(replay->failure->layout, lit_layout_names, LIT_LAYOUTS,
                             replay->failure->is_on_cpu ? LIT_LAYOUT_CPU : LIT_LAYOUT_GPU);
    if (!model || version < 0 || layout < 0)
        return damaged(replay, "its run has a model, OpenCL version or layout that this litmus does not know", error);
    replay->options = (LitRunOptions){&replay->device,
                                      lit_device_target(&replay->device, (LitLayout)layout),
                                      {model, (LitClVersion)version},
                                      replay->failure->is_unclaimed,
                                      .seed = lit_json_count(run, "seed"),
                                      .build_options = lit_json_text(run, "build_options")};
    const char *fixed = lit_json_text(run, "fixed_settings");
    return !fixed || lit_settings_parse(fixed, &replay->options.fixed, NULL) ||
           damaged(replay, "its run has 'fixed_settings' that this litmus does not know", error);
}

static LitSubject *make_subject(LitReplay *replay, const char *source, GError **error)
{
    LitTest *test = lit_parse_text(replay->failure->name, source, error);
    if (!test)
        return NULL;
    LitEntry *entry = lit_entry_new(NULL, replay->failure->family, test);
    g_ptr_array_add(replay->entries, entry);
    return lit_subject_new(entry, &replay->options, error);
}

/* Those that cannot share the program here are left out, which changes its hash. */
static void add_neighbours(LitReplay *replay, const json_t *sources)
{
    guint before = 0;
    gboolean is_placed = FALSE;
    for (size_t s = 0; s < json_array_size(sources); s++) {
        const char *source = json_string_value(json_array_get(sources, s));
        if (!is_placed && g_strcmp0(source, replay->failure->source) == 0) {
            is_placed = TRUE;
            continue;
        }
        LitSubject *neighbour = source ? make_subject(replay, source, NULL) : NULL;
        if (neighbour && lit_subject_can_run(neighbour) && lit_can_share_program(neighbour, replay->subject))
            g_ptr_array_insert(replay->subjects, is_placed ? -1 : (int)before++, neighbour);
        else if (neighbour)
            lit_subject_free(neighbour);
    }
}

static void rebuild(LitReplay *replay, const json_t *program)
{
    add_neighbours(replay, json_object_get(program, "sources"));
    g_autofree LitCasting *castings = g_new(LitCasting, replay->subjects->len);
    replay->source = lit_batch_source(lit_replay_batch(replay), &replay->options.target, castings);
    guint place = 0;
    g_ptr_array_find(replay->subjects, replay->subject, &place);
    replay->casting = castings[place];
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, replay->source, -1);
    if (!program)
        replay->warning = g_strdup("the results do not hold the program that failed, so the test is built alone");
    else if (strcmp(hash, lit_json_text(program, "hash")) != 0)
        replay->warning = g_strdup("the kernel's source is not the one that failed: the device or litmus differs");
}

static void read_launches(LitReplay *replay)
{
    const LitSavedTest *failure = replay->failure;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint o = 0; o < failure->outcomes->len; o++) {
        const LitSavedOutcome *outcome = &g_array_index(failure->outcomes, LitSavedOutcome, o);
        if (!outcome->is_forbidden)
            continue;
        const json_t *record = json_array_get(json_object_get(failure->record, "outcomes"), o);
        LitFailingLaunch launch = {outcome->state};
        lit_read_launch(json_object_get(record, "settings"), &launch.settings, &launch.sizing);
        launch.sizing.expected = lit_subject_palette(replay->subject);
        guint place = 0;
        while (place < counts->len && g_array_index(counts, guint64, place) >= outcome->count)
            place++;
        g_array_insert_vals(counts, place, &outcome->count, 1);
        g_array_insert_val(replay->launches, place, launch);
    }
}

static gboolean read_subject(LitReplay *replay, GError **error)
{
    if (!replay->failure->source)
        return damaged(replay, "its record has no 'source'", error);
    replay->subject = make_subject(replay, replay->failure->source, error);
    if (!replay->subject)
        return FALSE;
    g_ptr_array_add(replay->subjects, replay->subject);
    return strcmp(replay->subject->hash, replay->failure->hash) == 0 ||
           damaged(replay, "its 'source' does not have its 'hash'", error);
}

LitReplay *lit_replay_new(const LitResultFile *file, const LitSavedTest *failure, const LitDeviceInfo *device,
                          GError **error)
{
    if (!failure->forbidden) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "'%s' showed no forbidden outcome in '%s'; its verdict is '%s'", failure->name, file->path,
                    lit_verdict_names[failure->verdict]);
        return NULL;
    }
    const json_t *program = lit_program_of(file, failure);
    g_autoptr(LitReplay) replay = g_new(LitReplay, 1);
    *replay = (LitReplay){failure, device ? *device : recorded_device(failure, program), .entries = lit_entries_new(),
                          .subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free),
                          .launches = g_array_new(FALSE, FALSE, sizeof(LitFailingLaunch))};
    /* The kernel that failed may have taken smaller work-groups than its device. */
    replay->device.max_group_size = MIN(replay->device.max_group_size, count_or(program, "max_group_size", G_MAXINT));
    if (!read_options(replay, error) || !read_subject(replay, error))
        return NULL;
    if (lit_subject_can_run(replay->subject))
        rebuild(replay, program);
    read_launches(replay);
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
    return (LitBatch){(LitSubject *const *)replay->subjects->pdata, replay->subjects->len};
}
