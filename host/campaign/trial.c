#include "campaign/trial.h"

#include "campaign/describe.h"
#include "campaign/tune/pace.h"
#include "campaign/tune/seeds.h"

#include <string.h>

enum { MAX_OUTCOMES = 1000 }; /* beyond the allowed ones: only a driver that returns noise gets there */

static const gint64 checkpoint_interval = G_TIME_SPAN_MINUTE;

struct LitTrial {
    const LitCasting *casting;
    LitWorker *worker;
    const LitRunOptions *options;
    const LitListener *listener;
    LitResult *result;
    GHashTable *outcomes;  /* state text to LitOutcome */
    GHashTable *by_values; /* GBytes to the same, since printing a state takes longer than counting a small launch */
    LitTuner *tuner;
    LitSeeds seeds;
    LitPace pace;
    LitSizing sizing;
    LitLaunch launch; /* the last one */
    GRand *random;
    json_t *uses; /* of settings that the tuner does not know of: those of earlier trials, and of repeated launches */
    gint64 next_save;
};

static void count_fold(LitTrial *t)
{
    g_autofree char *fold = lit_describe_fold(t->casting->test.test, &t->launch);
    if (!t->result->folds)
        t->result->folds = json_object();
    json_int_t before = json_integer_value(json_object_get(t->result->folds, fold));
    json_object_set_new(t->result->folds, fold, json_integer(before + 1));
}

static LitOutcome *outcome_by_text(LitTrial *t, const LitValue *values, LitClass class, const LitSettings *settings)
{
    const LitTest *test = t->casting->test.test;
    g_autofree char *state = lit_state_text(test, values);
    LitOutcome *outcome = g_hash_table_lookup(t->outcomes, state);
    if (outcome)
        return outcome;
    outcome = g_new(LitOutcome, 1);
    *outcome = (LitOutcome){g_steal_pointer(&state), lit_class_names[class], class == LIT_FORBIDDEN,
                            lit_state_satisfies(test, values)};
    outcome->settings = outcome->is_forbidden ? lit_describe_launch(test, &t->launch, settings, &t->sizing) : NULL;
    g_hash_table_insert(t->outcomes, outcome->state, outcome);
    g_ptr_array_add(t->result->outcomes, outcome);
    return outcome;
}

static LitOutcome *find_outcome(LitTrial *t, const LitValue *values, LitClass class, const LitSettings *settings)
{
    g_autoptr(GBytes) key = g_bytes_new(values, sizeof *values * (size_t)t->casting->test.test->n_observed);
    LitOutcome *outcome = g_hash_table_lookup(t->by_values, key);
    if (!outcome)
        g_hash_table_insert(t->by_values, g_bytes_ref(key), outcome = outcome_by_text(t, values, class, settings));
    return outcome;
}

static gboolean has_too_many_outcomes(const LitTrial *t)
{
    return t->result->outcomes->len > t->casting->subject->analysis->states->len + MAX_OUTCOMES;
}

/* Returns whether a forbidden outcome is new. */
static gboolean add_test_counts(LitTrial *t, const LitCounts *counts, const LitSettings *settings, LitYield *yield)
{
    gboolean is_alarming = FALSE;
    const LitAnalysis *analysis = t->casting->subject->analysis;
    LitResult *result = t->result;
    guint64 by_class[LIT_CLASSES] = {0};
    for (guint r = 0; r < counts->n_rows; r++) {
        const LitValue *row = lit_counts_row(counts, r);
        LitClass class = lit_classify(analysis, row + 1);
        if (class >= LIT_WEAK && has_too_many_outcomes(t) && (class != LIT_FORBIDDEN || is_alarming))
            continue;
        LitOutcome *outcome = find_outcome(t, row + 1, class, settings);
        is_alarming |= outcome->is_forbidden && outcome->count == 0;
        outcome->count += (guint64)row[0];
        outcome->launches += !t->seeds.is_repeated || !outcome->launches;
        by_class[class] += (guint64)row[0];
        yield->instances += (guint64)row[0];
        yield->overlapping += lit_needs_overlap(analysis, row + 1) ? (guint64)row[0] : 0;
    }
    result->instances += yield->instances;
    result->repeated += t->seeds.is_repeated ? yield->instances : 0;
    result->overlapping += yield->overlapping;
    result->gave_up += counts->gave_up;
    result->meetings = MAX(result->meetings, counts->most_rendezvous);
    result->launches++;
    result->failing_launches += by_class[LIT_FORBIDDEN] > 0;
    /* A unit counts a meeting only if it had to wait, so even a team that keeps in step misses some. */
    guint64 enough = ((guint64)t->launch.plan.clusters * t->launch.plan.chunks + 1) / 2;
    t->pace.together += yield->instances * MIN(counts->all_rendezvous, enough) / enough;
    yield->is_disturbed = t->options->target.layout == LIT_LAYOUT_CPU && t->launch.plan.parties > 1 &&
                          2 * counts->all_rendezvous < enough;
    if (lit_result_is_folded(result))
        count_fold(t);
    gboolean has_twin = t->casting->twin.test != NULL;
    yield->telling = by_class[LIT_FORBIDDEN] + (has_twin ? 0 : by_class[LIT_WEAK] + by_class[LIT_DISPUTED]);
    yield->judged = !has_twin || yield->telling ? yield->instances : 0;
    return is_alarming;
}

static void add_twin_counts(LitTrial *t, const LitCounts *counts, LitYield *yield)
{
    guint64 targets = 0;
    for (guint r = 0; r < counts->n_rows; r++) {
        const LitValue *row = lit_counts_row(counts, r);
        t->result->control.instances += (guint64)row[0];
        targets += lit_control_is_target(t->casting->subject->control, row + 1) ? (guint64)row[0] : 0;
    }
    t->result->control.launches++;
    t->result->control.count += targets;
    t->result->control.sightings += targets > 0 && yield->instances > 0;
    yield->telling += targets;
    yield->judged = yield->instances;
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const LitOutcome *const *)a)->state, (*(const LitOutcome *const *)b)->state);
}

static void complete_result(LitTrial *t)
{
    g_ptr_array_sort(t->result->outcomes, by_state);
    json_decref(t->result->settings);
    t->result->settings = lit_describe_uses(t->uses, t->tuner);
    t->result->seconds = lit_pace_seconds(&t->pace);
}

static LitCounts *launch(LitTrial *t, const LitCompiledTest *cast, const LitSettings *settings, GError **error)
{
    lit_launch_plan(&t->launch, cast, &t->options->target, settings, t->sizing);
    return lit_worker_launch(t->worker, &t->launch, cast->test, error);
}

static gboolean discard_round(LitTrial *t, const LitCounts *counts, GError **error)
{
    if (counts->is_misplaced) {
        t->result->lack = g_strdup_printf("the device lacks sub-groups of %d neighbouring work-items for this kernel",
                                          t->launch.slots);
        return TRUE;
    }
    t->result->short_launches++;
    if (t->sizing.halvings++ < LIT_MAX_HALVINGS)
        return TRUE;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                "the kernel did not run as launched: even the smallest launch ended before its last instance");
    return FALSE;
}

static void save_if_due(LitTrial *t)
{
    if (g_get_monotonic_time() < t->next_save)
        return;
    complete_result(t);
    t->listener->save(t->result, t->listener->data);
    t->next_save = g_get_monotonic_time() + checkpoint_interval;
}

/* The twin goes first, so that nothing can stand between a forbidden outcome and its record. `yield` is left empty if
 * the round is discarded. */
static gboolean play(LitTrial *t, const LitSettings *settings, gboolean has_twin, LitYield *yield, GError **error)
{
    g_autofree LitCounts *of_twin = NULL;
    if (has_twin && !(of_twin = launch(t, &t->casting->twin, settings, error)))
        return FALSE;
    if (of_twin && (of_twin->is_short || of_twin->is_misplaced))
        return discard_round(t, of_twin, error);
    double start = lit_pace_seconds(&t->pace);
    g_autofree LitCounts *of_test = launch(t, &t->casting->test, settings, error);
    if (!of_test)
        return FALSE;
    if (of_test->is_short || of_test->is_misplaced)
        return discard_round(t, of_test, error);

    yield->seconds = lit_pace_seconds(&t->pace) - start;
    gboolean is_alarming = add_test_counts(t, of_test, settings, yield);
    if (of_twin)
        add_twin_counts(t, of_twin, yield);
    if (is_alarming && !t->result->program)
        t->result->program = json_incref(t->casting->program);
    if (is_alarming)
        t->next_save = 0;
    return TRUE;
}

/* Comparisons take each launch that showed an outcome for a separate event, which one with a repeated seed is not. So
 * only a hunt by time repeats any, not a night's budget, and only until the test fails. */
static gboolean may_repeat_seeds(const LitTrial *t)
{
    const LitRunOptions *options = t->options;
    return options->time_per_test && !options->deadline && !t->result->failing_launches &&
           !lit_settings_are_all_fixed(&options->fixed);
}

static void learn(LitTrial *t, LitYield yield)
{
    gboolean judges_seed = may_repeat_seeds(t) && yield.judged && (yield.telling || !yield.is_disturbed);
    if (judges_seed && !lit_seeds_learn(&t->seeds, (double)yield.telling / (double)yield.judged))
        yield.judged = 0;
    lit_tuner_learn(t->tuner, &yield);
}

gboolean lit_trial_round(LitTrial *t, GError **error)
{
    LitChoice choice = lit_tuner_choose(t->tuner, t->random);
    LitRound round = lit_pace_round(&t->pace, &choice);
    t->sizing.seed = lit_seeds_choose(&t->seeds, t->random, may_repeat_seeds(t));
    t->sizing.rotation++;
    t->sizing.instances = round.instances;
    t->sizing.most_instances = round.most_instances;
    t->sizing.proves_overlap = round.proves_overlap;
    LitYield yield = {round.is_small};
    guint64 launches = t->result->launches;
    if (!play(t, &choice.settings, round.has_twin, &yield, error))
        return FALSE;
    if (t->result->launches > launches)
        learn(t, yield);
    save_if_due(t);
    return TRUE;
}

gboolean lit_trial_repeat(LitTrial *t, const LitSettings *settings, LitSizing *sizing, GError **error)
{
    LitSizing own = t->sizing;
    t->sizing = *sizing;
    guint64 launches = t->result->launches;
    gboolean has_twin = lit_pace_round(&t->pace, &(LitChoice){*settings}).has_twin;
    gboolean ok = play(t, settings, has_twin, &(LitYield){0}, error);
    if (t->result->launches > launches)
        lit_uses_add(t->uses, settings, 1);
    save_if_due(t);
    *sizing = t->sizing;
    t->sizing = own;
    return ok;
}

LitTrial *lit_trial_start(const LitCasting *casting, LitWorker *worker, LitTuner *tuner, const LitRunOptions *options,
                          const LitListener *listener, LitResult *result)
{
    const guint32 seeds[] = {(guint32)options->seed, (guint32)(options->seed >> 32),
                             g_str_hash(casting->subject->hash) + (guint32)result->launches};
    gint64 now = g_get_monotonic_time();
    LitTrial *t = g_new(LitTrial, 1);
    *t =
        (LitTrial){casting,
                   worker,
                   options,
                   listener,
                   result,
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
                   tuner,
                   .pace = {options, result, now - (gint64)(result->seconds * G_USEC_PER_SEC), result->instances},
                   .sizing = {.rotation = (guint32)result->launches, .expected = lit_subject_palette(casting->subject)},
                   .random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds)),
                   .uses = result->settings ? json_deep_copy(result->settings) : json_array(),
                   .next_save = now + checkpoint_interval};
    for (guint o = 0; o < result->outcomes->len; o++) {
        LitOutcome *outcome = result->outcomes->pdata[o];
        g_hash_table_insert(t->outcomes, outcome->state, outcome);
    }
    lit_tuner_start_test(tuner, lit_pace_enough_share(&t->pace));
    return t;
}

void lit_trial_end(LitTrial *t)
{
    complete_result(t);
    g_hash_table_unref(t->outcomes);
    g_hash_table_unref(t->by_values);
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
    return t->result->lack || has_too_many_outcomes(t) || lit_pace_is_done(&t->pace);
}

gboolean lit_trial_run(const LitCasting *casting, LitWorker *worker, LitTuner *tuner, const LitRunOptions *options,
                       const LitListener *listener, LitResult *result, GError **error)
{
    g_autoptr(LitTrial) t = lit_trial_start(casting, worker, tuner, options, listener, result);
    gboolean ok = TRUE;
    while (ok && !lit_trial_is_done(t))
        ok = lit_trial_round(t, error);
    return ok;
}
