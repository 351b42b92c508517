#include "campaign/trial.h"

#include "campaign/tuner.h"

#include <string.h>

enum {
    MIN_LAUNCHES = 16,
    ENOUGH_SIGHTINGS = 12,
    RESTING_TWIN_ONE_IN = 7, /* rounds; odd, so that it gets every rotation of the seats */
    PATIENCE = 4,            /* a test without evidence gets up to this many times its launches */
    HOPELESS_WAITS = 32,     /* stop once this many times the wanted instances, or this many launches, only gave up */
    MAX_OUTCOMES = 1000,     /* beyond the allowed ones: only a driver that returns noise gets there */
};

typedef struct {
    const LitCasting *casting;
    LitWorker *worker;
    const LitRunOptions *options;
    const LitListener *listener;
    LitResult *result;
    GHashTable *outcomes; /* state text to LitOutcome */
    LitTuner tuner;
    LitSizing sizing;
    LitLaunch launch; /* the last one */
    gint64 start;
    guint64 launches_due; /* set once the test has had its share */
} Trial;

/* "P0 P2 | P1 P3": the threads that each unit plays. */
static char *describe_fold(const Trial *t)
{
    const LitTest *test = t->casting->test.test;
    GString *fold = g_string_new(NULL);
    guint32 listed = 0;
    for (int first = 0; first < test->n_threads; first++) {
        const char *separator = listed ? " | " : "";
        for (int thread = first; thread < test->n_threads; thread++) {
            if (listed >> thread & 1 || t->launch.unit_of[test->threads[thread]->work_group] !=
                                            t->launch.unit_of[test->threads[first]->work_group])
                continue;
            g_string_append_printf(fold, "%sP%d", separator, thread);
            separator = " ";
            listed |= 1U << thread;
        }
    }
    return g_string_free(fold, FALSE);
}

static void count_fold(Trial *t)
{
    g_autofree char *fold = describe_fold(t);
    if (!t->result->folds)
        t->result->folds = json_object();
    json_int_t before = json_integer_value(json_object_get(t->result->folds, fold));
    json_object_set_new(t->result->folds, fold, json_integer(before + 1));
}

static json_t *describe_launch(const Trial *t, const LitSettings *settings)
{
    g_autofree char *fold = describe_fold(t);
    g_autoptr(json_t) sizing =
        json_pack("{si sI sI si ss}", "rotation", t->launch.plan.rotation, "launch_seed", (json_int_t)t->sizing.seed,
                  "instances", (json_int_t)t->launch.plan.count, "halvings", t->sizing.halvings, "fold", fold);
    json_t *description = lit_settings_json(settings);
    json_object_update(description, sizing);
    return description;
}

static LitOutcome *find_outcome(Trial *t, const LitValue *values, LitClass class, const LitSettings *settings)
{
    const LitTest *test = t->casting->test.test;
    g_autofree char *state = lit_state_text(test, values);
    LitOutcome *outcome = g_hash_table_lookup(t->outcomes, state);
    if (outcome)
        return outcome;
    outcome = g_new(LitOutcome, 1);
    *outcome = (LitOutcome){g_steal_pointer(&state), lit_class_names[class], class == LIT_FORBIDDEN,
                            lit_state_satisfies(test, values)};
    outcome->settings = outcome->is_forbidden ? describe_launch(t, settings) : NULL;
    g_hash_table_insert(t->outcomes, outcome->state, outcome);
    g_ptr_array_add(t->result->outcomes, outcome);
    return outcome;
}

static gboolean has_too_many_outcomes(const Trial *t)
{
    return t->result->outcomes->len > t->casting->subject->analysis->states->len + MAX_OUTCOMES;
}

/* Returns how many instances had an outcome worth steering towards. */
static guint64 add_test_counts(Trial *t, const LitCounts *counts, const LitSettings *settings, gboolean *is_alarming)
{
    const LitAnalysis *analysis = t->casting->subject->analysis;
    LitResult *result = t->result;
    guint64 by_class[LIT_CLASSES] = {0};
    for (guint r = 0; r < counts->n_rows; r++) {
        const LitValue *row = lit_counts_row(counts, r);
        LitClass class = lit_classify(analysis, row + 1);
        if (class >= LIT_WEAK && has_too_many_outcomes(t) && (class != LIT_FORBIDDEN || *is_alarming))
            continue;
        LitOutcome *outcome = find_outcome(t, row + 1, class, settings);
        *is_alarming |= outcome->is_forbidden && outcome->count == 0;
        outcome->count += (guint64)row[0];
        outcome->launches++;
        by_class[class] += (guint64)row[0];
        result->instances += (guint64)row[0];
        result->overlapping += lit_needs_overlap(analysis, row + 1) ? (guint64)row[0] : 0;
    }
    guint64 surprising = by_class[LIT_WEAK] + by_class[LIT_DISPUTED] + by_class[LIT_FORBIDDEN];
    result->gave_up += counts->gave_up;
    result->meetings = MAX(result->meetings, counts->meetings);
    result->launches++;
    if (lit_result_is_folded(result))
        count_fold(t);
    return t->casting->twin.test ? by_class[LIT_FORBIDDEN] : surprising;
}

static guint64 add_twin_counts(Trial *t, const LitCounts *counts)
{
    guint64 targets = 0;
    for (guint r = 0; r < counts->n_rows; r++) {
        const LitValue *row = lit_counts_row(counts, r);
        t->result->control.instances += (guint64)row[0];
        targets += lit_control_is_target(t->casting->subject->control, row + 1) ? (guint64)row[0] : 0;
    }
    t->result->control.launches++;
    t->result->control.count += targets;
    t->result->control.sightings += targets > 0;
    return targets;
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const LitOutcome *const *)a)->state, (*(const LitOutcome *const *)b)->state);
}

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static void complete_result(Trial *t)
{
    g_ptr_array_sort(t->result->outcomes, by_state);
    json_decref(t->result->settings);
    t->result->settings = lit_tuner_json(&t->tuner);
    t->result->seconds = seconds_since(t->start);
}

static LitCounts *launch(Trial *t, const LitCast *cast, const LitSettings *settings, GError **error)
{
    lit_launch_plan(&t->launch, cast, &t->options->target, settings, t->sizing);
    return lit_worker_launch(t->worker, &t->launch, cast->test, error);
}

static gboolean discard_round(Trial *t, const LitCounts *counts, GError **error)
{
    if (counts->is_misplaced) {
        t->result->lack = g_strdup_printf("the device lacks sub-groups of %d neighbouring work-items for this kernel",
                                          t->launch.seats);
        return TRUE;
    }
    t->result->short_launches++;
    if (t->sizing.halvings++ < LIT_MAX_HALVINGS)
        return TRUE;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                "the kernel did not run as launched: even the smallest launch ended before its last instance");
    return FALSE;
}

/* Once it has proved its point, or cannot, the time is better spent on the test. */
static gboolean twin_plays(const Trial *t)
{
    const LitResult *result = t->result;
    guint64 sightings = result->control.sightings;
    gboolean is_settled =
        sightings >= ENOUGH_SIGHTINGS || (sightings == 0 && !result->spans_groups && t->options->device->is_cpu);
    return t->casting->twin.test && (result->launches < MIN_LAUNCHES || !is_settled ||
                                     result->launches % RESTING_TWIN_ONE_IN == RESTING_TWIN_ONE_IN - 1);
}

/* The first launches try the settings out, and are smaller. */
static guint64 instances_wished(const Trial *t)
{
    guint64 iterations = t->options->iterations;
    guint64 share = iterations / MIN_LAUNCHES / (t->result->launches < MIN_LAUNCHES ? 8 : 1);
    return t->options->time_per_test ? G_MAXUINT32 : share + 1;
}

/* The twin goes first, so that nothing can stand between a forbidden outcome and its record. */
static gboolean run_round(Trial *t, GRand *random, GError **error)
{
    gint64 start = g_get_monotonic_time();
    const LitSettings *settings = lit_tuner_choose(&t->tuner, random);
    t->sizing.seed = g_rand_int(random);
    t->sizing.rotation++;
    t->sizing.instances = instances_wished(t);
    g_autofree LitCounts *of_twin = NULL;
    if (twin_plays(t) && !(of_twin = launch(t, &t->casting->twin, settings, error)))
        return FALSE;
    if (of_twin && (of_twin->is_short || of_twin->is_misplaced))
        return discard_round(t, of_twin, error);
    g_autofree LitCounts *of_test = launch(t, &t->casting->test, settings, error);
    if (!of_test)
        return FALSE;
    if (of_test->is_short || of_test->is_misplaced)
        return discard_round(t, of_test, error);

    lit_tuner_count(&t->tuner);
    gboolean is_alarming = FALSE;
    guint64 telling = add_test_counts(t, of_test, settings, &is_alarming) + (of_twin ? add_twin_counts(t, of_twin) : 0);
    if (of_twin || !t->casting->twin.test)
        lit_tuner_reward(&t->tuner, telling, seconds_since(start));
    if (is_alarming) {
        complete_result(t);
        t->listener->alarm(t->result, t->listener->data);
    }
    return TRUE;
}

static double share_done(const Trial *t)
{
    const LitRunOptions *options = t->options;
    double share = MIN((double)t->result->launches / MIN_LAUNCHES, 1);
    if (options->iterations)
        share = MIN(share, (double)t->result->instances / (double)options->iterations);
    if (options->time_per_test)
        share = MIN(share, seconds_since(t->start) * G_USEC_PER_SEC / (double)options->time_per_test);
    return share;
}

static gboolean is_done(Trial *t)
{
    const LitResult *result = t->result;
    gboolean mostly_gives_up = t->options->iterations && result->gave_up / HOPELESS_WAITS > t->options->iterations;
    if (result->lack || has_too_many_outcomes(t) ||
        (result->launches >= HOPELESS_WAITS && (!result->instances || mostly_gives_up)))
        return TRUE;
    if (share_done(t) < 1)
        return FALSE;
    /* Work-groups that could overlap, but have not, may have met a busy moment. A stated time is kept to. */
    if (!t->launches_due)
        t->launches_due = result->launches + (t->options->time_per_test ? 0 : (PATIENCE - 1) * MIN_LAUNCHES);
    return result->launches >= t->launches_due || result->units == 1 || !result->spans_groups ||
           lit_judge(result).verdict != LIT_INCONCLUSIVE;
}

static void expect_values(LitPalette *palette, const LitAnalysis *analysis)
{
    /* Truth values come first, since a column of low codes makes a small table. */
    lit_palette_add(palette, 0);
    lit_palette_add(palette, 1);
    for (guint s = 0; s < analysis->states->len; s++) {
        const LitState *state = analysis->states->pdata[s];
        for (int v = 0; v < state->n_values; v++)
            lit_palette_add(palette, state->values[v]);
    }
}

gboolean lit_trial_run(const LitCasting *casting, LitWorker *worker, const LitRunOptions *options,
                       const LitListener *listener, LitResult *result, GError **error)
{
    g_autoptr(GHashTable) outcomes = g_hash_table_new(g_str_hash, g_str_equal);
    const guint32 seeds[] = {(guint32)options->seed, (guint32)(options->seed >> 32),
                             g_str_hash(casting->subject->hash)};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    Trial t = {casting, worker, options, listener, result, outcomes, lit_tuner_new(options->target.layout)};
    expect_values(&t.sizing.expected, casting->subject->analysis);
    if (casting->twin.test)
        expect_values(&t.sizing.expected, casting->subject->control->analysis);
    t.start = g_get_monotonic_time();
    gboolean ok = TRUE;
    while (ok && !is_done(&t)) {
        ok = run_round(&t, random, error);
        listener->progress(share_done(&t), listener->data);
    }
    complete_result(&t);
    return ok;
}
