#include "campaign/rerun.h"

#include "campaign/trial.h"
#include "review/exposure.h"

enum {
    LEAST_LAUNCHES = 64, /* outcomes come in bursts, so a few big launches prove little */
    MOST_EFFORT = 16,    /* times the launches and instances that would do if every rendezvous were kept */
};

/* What the failure calls for, or the iterations if those are more. */
static guint64 instances_wanted(const LitReplay *replay)
{
    return MAX(lit_exposure_needed(replay->failure), replay->options.iterations);
}

/* On a busy CPU, most launches run their work-groups one after another. */
static guint64 exposure(const LitReplay *replay, const LitTrial *trial, const LitResult *result)
{
    gboolean needs_rendezvous = replay->device.is_cpu && result->spans_groups;
    return needs_rendezvous ? lit_trial_together(trial) : result->instances;
}

/* An error is one event in the launches before it, and may come with their number as well as with their size. */
static guint64 launches_wanted(const LitReplay *replay)
{
    return MAX(LEAST_LAUNCHES, replay->error.kind ? lit_launches_needed(replay->failure) : 0);
}

/* An instance that gave up a wait has tried the driver too. Work-groups must meet only if they did before the error. */
static guint64 exposure_to_error(const LitReplay *replay, const LitTrial *trial, const LitResult *result)
{
    guint64 instances = replay->failure->rendezvous >= LIT_RENDEZVOUS_FOR_OVERLAP ? exposure(replay, trial, result)
                                                                                  : result->instances + result->gave_up;
    guint64 wanted = launches_wanted(replay);
    if (!replay->failure->launches || result->launches >= wanted)
        return instances;
    return MIN(instances, instances_wanted(replay) / wanted * result->launches);
}

static gboolean is_over(const LitReplay *replay, const LitTrial *trial, const LitResult *result)
{
    const LitRunOptions *options = &replay->options;
    gboolean is_decided = !replay->error.kind && (result->forbidden || (result->is_incomplete && result->launches));
    if (is_decided || result->lack || (options->deadline && g_get_monotonic_time() >= options->deadline))
        return TRUE;
    if (result->launches < launches_wanted(replay) ||
        lit_trial_seconds(trial) * G_USEC_PER_SEC < (double)options->time_per_test)
        return FALSE;
    guint64 wanted = instances_wanted(replay);
    gboolean can_overlap = result->compute_units > 1 || !result->spans_groups;
    gboolean awaits_evidence = result->spans_groups && !lit_result_evidence(result);
    gboolean has_enough = replay->error.kind
                              ? exposure_to_error(replay, trial, result) >= wanted
                              : !can_overlap || (exposure(replay, trial, result) >= wanted && !awaits_evidence);
    return has_enough || (result->launches / MOST_EFFORT >= LEAST_LAUNCHES &&
                          (result->instances + result->gave_up) / MOST_EFFORT >= wanted);
}

static guint64 repeat(const LitReplay *replay, const LitLoad *load, LitJournal *journal, GError **error)
{
    const LitResult *result = replay->subject->result;
    guint place = 0;
    g_ptr_array_find(replay->subjects, replay->subject, &place);
    g_autoptr(LitTuner) tuner = lit_tuner_new(&replay->options.target, &replay->options.fixed);
    g_autoptr(LitTrial) trial = lit_trial_start(&load->tests[place], load->worker, tuner, journal);
    g_autoptr(GArray) launches = g_array_copy(replay->launches);
    for (guint round = 0; !*error && !is_over(replay, trial, result); round++) {
        LitFailingLaunch *launch = &g_array_index(launches, LitFailingLaunch, round % launches->len);
        LitSizing sizing = launch->sizing;
        /* A simulated launch repeats exactly, so only the first time tells anything. */
        sizing.seed += replay->device.is_simulated ? round / launches->len : 0;
        /* The launch that failed may have too few rendezvous to count as evidence. */
        sizing.proves_overlap |= round / launches->len % 2 && result->rendezvous < LIT_RENDEZVOUS_FOR_OVERLAP;
        lit_trial_repeat(trial, &launch->settings, &sizing, error);
        /* What led up to an error may have been any of the tuner's launches. */
        if (replay->error.kind && !*error && !result->lack && lit_trial_round(trial, error))
            lit_trial_settle(trial, error);
        launch->sizing.halvings = sizing.halvings;
        lit_journal_progress(journal,
                             MIN((double)exposure(replay, trial, result) / (double)instances_wanted(replay), 1));
    }
    return (replay->error.kind ? exposure_to_error : exposure)(replay, trial, result);
}

/* Of the instances that had a chance, those that speak against the failure or the error. */
static guint64 clean_instances(const LitReplay *replay, guint64 exposed, const GError *error)
{
    const LitResult *result = replay->subject->result;
    if (!replay->error.kind)
        return MIN(lit_clean_instances(replay->failure, result), exposed);
    return !error && !result->lack && lit_is_same_device(replay->failure, result) ? exposed : 0;
}

void lit_rerun(const LitReplay *replay, LitJournal *journal, LitWorker *worker)
{
    LitReplayRecord *record = journal->header->replay = lit_record_new(&lit_replay_schema);
    record->run_id = g_strdup(replay->failure->run->id);
    record->instances_needed = instances_wanted(replay);
    journal->saved_error = replay->error.kind ? replay->failure : NULL;
    lit_journal_begin(journal);

    LitSubject *subject = replay->subject;
    g_auto(LitLoad) load = lit_load_of(lit_replay_batch(replay), worker, &replay->options);
    if (subject->can_run)
        lit_load((LitLoad *[]){&load}, 1);
    guint64 exposed = subject->can_run && !load.error ? repeat(replay, &load, journal, &load.error) : 0;
    gboolean has_ended = load.error ? !lit_is_unanswered(load.error->code)
                                    : !subject->can_run || subject->result->launches || subject->result->lack;
    if (load.error && lit_is_link_error(load.error->code))
        lit_journal_link_lost(journal, load.error, subject);
    if (has_ended && load.error)
        lit_subject_blame(subject, load.program, load.error);
    if (has_ended || subject->result->forbidden)
        lit_journal_finish(journal, subject);
    journal->clean_instances = has_ended ? clean_instances(replay, exposed, load.error) : 0;
    lit_journal_end(journal);
}
