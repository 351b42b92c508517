#include "campaign/trial.h"

#include "campaign/counter.h"
#include "campaign/tune/pace.h"
#include "campaign/tune/seeds.h"
#include "record/launch.h"

static const gint64 checkpoint_interval = G_TIME_SPAN_MINUTE;
static const double seconds_in_one_place = 0.3; /* a move costs a millisecond or two */

/* In instances a second. It sizes launches in place of the clock, so that a seed repeats a whole run. */
static const double simulated_speed = 1e5;

struct LitTrial {
    const LitLoadedTest *loaded;
    LitWorker *worker;
    const LitRunOptions *options;
    LitJournal *journal;
    LitResult *result;
    LitCounter counter;
    LitTuner *tuner;
    LitCompiledTest thinned; /* the control */
    LitSeeds seeds;
    LitPace pace;
    LitSizing sizing;
    LitVolley *running; /* posted, and not yet counted */
    guint32 hop;        /* from one place of the cells to the next */
    GRand *random;
    json_t *uses; /* of settings that the tuner does not know of: those of earlier trials, and of repeated launches */
    gint64 next_save;
};

static void complete_result(LitTrial *t)
{
    LitResult *result = t->result;
    lit_result_sort_outcomes(result);
    json_decref(result->settings);
    result->settings = json_incref(t->uses);
    lit_tuner_count_uses(t->tuner, &result->settings);
    result->seconds = lit_pace_seconds(&t->pace);
}

/* Makes later launches smaller, or ends the test. */
static gboolean heed_cut(LitTrial *t, const LitVolley *volley, GError **error)
{
    const LitPart *part = &volley->parts[LIT_TEST_PART];
    if (volley->is_misplaced) {
        g_free(t->result->lack);
        t->result->lack = g_strdup_printf("the device lacks sub-groups of %d neighbouring work-items for this kernel",
                                          part->launch.slots);
        return TRUE;
    }
    t->result->short_launches++;
    t->sizing.halvings = MAX(t->sizing.halvings, MIN(part->sizing.halvings + 1, LIT_MAX_HALVINGS));
    if (part->sizing.halvings < LIT_MAX_HALVINGS)
        return TRUE;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                "the kernel did not run as launched: even the smallest launch ended before its last instance");
    return FALSE;
}

/* A wrong value or a miscompiled loop may lead a thread astray, and yet leave an outcome that is allowed. */
static gboolean check_barriers(LitTrial *t, const LitCounts *counts, GError **error)
{
    LitResult *result = t->result;
    if (result->race || result->forbidden)
        return TRUE;
    if (counts->unplayable && !result->instances && !result->lack)
        result->lack = g_strdup("the sub-groups of one work-group pass different barriers, which litmus cannot run");
    if (!counts->strayed || result->is_incomplete || !t->options->rules.model->has_races)
        return TRUE;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                "the threads of a work-group reached different barriers, which no execution of the test does");
    return FALSE;
}

static void save_if_due(LitTrial *t)
{
    /* Clean launches that no control has shared are not worth keeping. */
    if (g_get_monotonic_time() < t->next_save || (t->loaded->subject->awaits_control && !t->result->forbidden))
        return;
    complete_result(t);
    lit_journal_save(t->journal, t->loaded->subject);
    t->next_save = g_get_monotonic_time() + checkpoint_interval;
}

static gboolean add_counts(LitTrial *t, const LitVolley *volley, LitYield *yield, GError **error)
{
    gboolean is_alarming = lit_counter_add(&t->counter, volley, yield);
    t->pace.together = t->counter.together;
    if (is_alarming) {
        lit_subject_keep_program(t->loaded->subject, t->loaded->program);
        t->next_save = 0;
    }
    return check_barriers(t, volley->parts[LIT_TEST_PART].counts, error);
}

/* `yield` is left empty if the test's launch is discarded. */
static gboolean play(LitTrial *t, LitVolley *volley, LitYield *yield, GError **error)
{
    if (lit_volley_run(volley, t->worker, error))
        return (!volley->parts[LIT_TEST_PART].counts || add_counts(t, volley, yield, error)) &&
               (!(volley->is_short || volley->is_misplaced) || heed_cut(t, volley, error));
    const LitPart *part = volley->failed;
    if (!lit_is_unanswered((*error)->code) && !t->result->error_launch)
        t->result->error_launch = lit_launch_json(part->test, &part->launch, &volley->choice.settings, &part->sizing);
    return FALSE;
}

/* Comparisons take each launch that showed an outcome for a separate event, which one with a repeated seed is not. So
 * only a run by time repeats any, not a night's budget, and only until the test fails. A simulated device would repeat
 * the very launch. */
static gboolean may_repeat_seeds(const LitTrial *t)
{
    const LitRunOptions *options = t->options;
    return options->time_per_test && !options->deadline && !t->result->failing_launches &&
           !options->device->is_simulated && !lit_settings_are_all_fixed(&options->fixed);
}

static void learn(LitTrial *t, const LitChoice *choice, LitYield yield)
{
    LitRatio hits = yield.hits[LIT_PLAIN_HIT];
    if (may_repeat_seeds(t) && hits.whole > 0 && !lit_seeds_learn(&t->seeds, hits.part / hits.whole))
        yield = (LitYield){.instances = yield.instances, .seconds = yield.seconds};
    lit_tuner_learn(t->tuner, choice, &yield);
}

static LitVolley *plan_volley(const LitTrial *t, LitChoice choice, LitPaceRound paced)
{
    const LitTarget *target = &t->options->target;
    LitVolley *volley = lit_volley_new(choice);
    volley->repeats_seed = t->seeds.is_repeated;
    const LitCompiledTest *codes[LIT_PARTS] = {&t->loaded->control, &t->thinned, &t->loaded->test};
    const guint64 instances[LIT_PARTS] = {paced.of_control, paced.of_thinned, t->sizing.instances};
    for (LitPartName part = 0; part < LIT_PARTS; part++) {
        LitSizing sizing = t->sizing;
        sizing.instances = instances[part];
        if (sizing.instances || part == LIT_TEST_PART)
            lit_volley_plan(volley, part, codes[part], target, sizing);
    }
    return volley;
}

/* The pace as it will be once the running volley is counted. It rests on `result`. */
static LitPace foreseen_pace(const LitTrial *t, LitResult *result)
{
    *result = *t->result;
    if (t->running) {
        result->launches++;
        result->instances += t->running->parts[LIT_TEST_PART].launch.plan.count;
    }
    LitPace pace = t->pace;
    pace.result = result;
    return pace;
}

static LitVolley *choose_volley(LitTrial *t)
{
    LitChoice choice = lit_tuner_choose(t->tuner, t->random);
    if (t->options->device->is_simulated && lit_settings_are_all_fixed(&t->options->fixed))
        choice.instances_per_second = simulated_speed;
    LitResult foreseen;
    LitPace pace = foreseen_pace(t, &foreseen);
    LitPaceRound paced = lit_pace_round(&pace, &choice);
    t->sizing.seed = lit_seeds_choose(&t->seeds, t->random, may_repeat_seeds(t));
    t->sizing.rotation++;
    t->sizing.place = (guint32)(lit_pace_seconds(&t->pace) / seconds_in_one_place) * t->hop;
    t->sizing.instances = paced.instances;
    t->sizing.most_instances = paced.most_instances;
    t->sizing.timed_instances = paced.timed_instances;
    t->sizing.proves_overlap = paced.proves_overlap;
    return plan_volley(t, choice, paced);
}

gboolean lit_trial_settle(LitTrial *t, GError **error)
{
    g_autoptr(LitVolley) volley = g_steal_pointer(&t->running);
    if (!volley)
        return TRUE;
    t->seeds.current = volley->parts[LIT_TEST_PART].sizing.seed;
    t->seeds.is_repeated = volley->repeats_seed;
    LitYield yield = {0};
    if (!play(t, volley, &yield, error))
        return FALSE;
    /* No setting has a part in a direct launch. */
    if (volley->parts[LIT_TEST_PART].counts && !t->result->is_direct)
        learn(t, &volley->choice, yield);
    save_if_due(t);
    return TRUE;
}

gboolean lit_trial_round(LitTrial *t, GError **error)
{
    g_autoptr(LitVolley) next = choose_volley(t);
    lit_volley_post(next, t->worker, &t->options->target);
    if (!lit_trial_settle(t, error)) {
        /* The worker is of no more use, and must not go on with `next`. */
        lit_worker_stop(t->worker);
        return FALSE;
    }
    t->running = g_steal_pointer(&next);
    LitResult foreseen;
    LitPace pace = foreseen_pace(t, &foreseen);
    return (t->running->is_posted && lit_pace_share_done(&pace) < 1) || lit_trial_settle(t, error);
}

gboolean lit_trial_repeat(LitTrial *t, const LitSettings *settings, LitSizing *sizing, GError **error)
{
    g_assert(!t->running);
    LitSizing own = t->sizing;
    t->sizing = *sizing;
    guint64 launches = t->result->launches;
    LitChoice choice = {.settings = *settings};
    LitPaceRound paced = lit_pace_round(&t->pace, &choice);
    paced.of_control = paced.of_control ? sizing->instances : 0;
    g_autoptr(LitVolley) volley = plan_volley(t, choice, paced);
    gboolean ok = play(t, volley, &(LitYield){0}, error);
    if (t->result->launches > launches)
        lit_count_settings(&t->uses, settings, 1);
    save_if_due(t);
    *sizing = t->sizing;
    t->sizing = own;
    return ok;
}

LitTrial *lit_trial_start(const LitLoadedTest *loaded, LitWorker *worker, LitTuner *tuner, LitJournal *journal)
{
    const LitRunOptions *options = &journal->request->options;
    LitResult *result = loaded->subject->result;
    const guint32 seeds[] = {(guint32)options->seed, (guint32)(options->seed >> 32),
                             g_str_hash(result->hash) + (guint32)result->launches};
    gint64 now = g_get_monotonic_time();
    LitTrial *t = g_new(LitTrial, 1);
    *t = (LitTrial){
        .loaded = loaded,
        .worker = worker,
        .options = options,
        .journal = journal,
        .result = result,
        .tuner = tuner,
        .pace = {.options = options,
                 .result = result,
                 .policy = lit_policy(&options->target),
                 .start = now - (gint64)(result->seconds * G_USEC_PER_SEC),
                 .together = result->instances},
        .sizing = {.rotation = (guint32)result->launches, .expected = lit_subject_dictionary(loaded->subject)},
        .hop = (g_str_hash(result->hash) ^ (guint32)options->seed) | 1,
        .random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds)),
        .uses = json_incref(result->settings),
        .next_save = now + checkpoint_interval,
    };
    if (loaded->control.test && !result->control_fires_anywhere)
        t->thinned = lit_compiled_thinned(&loaded->test, &loaded->control);
    t->counter = lit_counter_start(loaded, options, t->thinned.weak_threads);
    t->pace.can_thin = t->thinned.weak_threads > 0;
    lit_tuner_start_test(tuner, lit_pace_enough_hits(&t->pace));
    return t;
}

void lit_trial_end(LitTrial *t)
{
    g_assert(!t->running);
    complete_result(t);
    lit_counter_clear(&t->counter);
    g_rand_free(t->random);
    json_decref(t->uses);
    g_free(t);
}

double lit_trial_share_done(const LitTrial *t)
{
    return lit_pace_share_done(&t->pace);
}

double lit_trial_seconds(const LitTrial *t)
{
    return lit_pace_seconds(&t->pace);
}

guint64 lit_trial_together(const LitTrial *t)
{
    return t->pace.together;
}

gboolean lit_trial_is_done(LitTrial *t)
{
    return t->result->lack || lit_counter_is_full(&t->counter) || lit_pace_is_done(&t->pace);
}
