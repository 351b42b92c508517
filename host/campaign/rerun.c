#include "campaign/rerun.h"

#include "review/exposure.h"

enum {
    LEAST_LAUNCHES = 64, /* outcomes come in bursts, so a few big launches prove little */
    PATIENCE = 16,       /* times the launches and instances that would do if the threads kept meeting */
};

guint64 lit_rerun_wanted(const LitReplay *replay)
{
    return MAX(lit_exposure_needed(replay->failure), replay->options.iterations);
}

/* On a busy CPU, most launches run their work-groups one after another. */
static guint64 exposure(const LitReplay *replay, const LitTrial *trial, const LitResult *result)
{
    gboolean should_meet = replay->device.is_cpu && result->spans_groups;
    return should_meet ? lit_trial_together(trial) : result->instances;
}

static gboolean is_over(const LitReplay *replay, const LitTrial *trial, const LitResult *result)
{
    const LitRunOptions *options = &replay->options;
    if (lit_result_forbidden(result) || result->lack || (result->is_incomplete && result->launches) ||
        (options->deadline && g_get_monotonic_time() >= options->deadline))
        return TRUE;
    if (result->launches < LEAST_LAUNCHES || lit_trial_seconds(trial) * G_USEC_PER_SEC < (double)options->time_per_test)
        return FALSE;
    guint64 wanted = lit_rerun_wanted(replay);
    gboolean can_meet = result->units > 1 || !result->spans_groups;
    gboolean awaits_evidence = result->spans_groups && lit_judge(result).verdict == LIT_INCONCLUSIVE;
    return !can_meet || (exposure(replay, trial, result) >= wanted && !awaits_evidence) ||
           (result->launches / PATIENCE >= LEAST_LAUNCHES &&
            (result->instances + result->gave_up) / PATIENCE >= wanted);
}

static guint64 repeat(const LitReplay *replay, const LitLoad *load, LitResult *result, const LitListener *listener,
                      GError **error)
{
    guint place = 0;
    g_ptr_array_find(replay->subjects, replay->subject, &place);
    g_autoptr(LitTuner) tuner = lit_tuner_new(&replay->options.target, &replay->options.fixed);
    g_autoptr(LitTrial) trial =
        lit_trial_start(&load->castings[place], load->worker, tuner, &replay->options, listener, result);
    g_autoptr(GArray) launches = g_array_copy(replay->launches);
    for (guint round = 0; !*error && !is_over(replay, trial, result); round++) {
        LitFailingLaunch *launch = &g_array_index(launches, LitFailingLaunch, round % launches->len);
        LitSizing sizing = launch->sizing;
        /* The launch that failed may be too short for its meetings to count as evidence. */
        sizing.proves_overlap |= round / launches->len % 2 && result->meetings < LIT_MEETINGS_FOR_OVERLAP;
        lit_trial_repeat(trial, &launch->settings, &sizing, error);
        launch->sizing.halvings = sizing.halvings;
        listener->progress(MIN((double)exposure(replay, trial, result) / (double)lit_rerun_wanted(replay), 1),
                           listener->data);
    }
    return exposure(replay, trial, result);
}

guint64 lit_rerun(const LitReplay *replay, LitResult *result, LitWorker *worker, const LitListener *listener)
{
    g_auto(LitLoad) load = {lit_replay_batch(replay), worker, &replay->options};
    g_autoptr(GError) error = NULL;
    guint64 exposed = 0;
    if (lit_subject_can_run(replay->subject)) {
        lit_load(&load, 1);
        error = g_steal_pointer(&load.error);
        exposed = error ? 0 : repeat(replay, &load, result, listener, &error);
        if (g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED) ||
            (!error && !result->launches && !result->lack))
            return 0;
    }
    if (error)
        lit_subject_blame(replay->subject, result, error);
    listener->result(replay->subject, result, listener->data);
    return exposed;
}
