#include "campaign/trial.h"

#include "campaign/pace.h"

#include <string.h>

enum {
    MAX_OUTCOMES = 1000, /* beyond the allowed ones: only a driver that returns noise gets there */
    MAX_LISTED_SETTINGS = 16,
};

typedef struct {
    const LitCasting *casting;
    LitWorker *worker;
    const LitRunOptions *options;
    const LitListener *listener;
    LitResult *result;
    GHashTable *outcomes; /* state text to LitOutcome */
    LitTuner *tuner;
    LitPace pace;
    LitSizing sizing;
    LitLaunch launch; /* the last one */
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

static json_t *describe_settings(const LitSettings *settings)
{
    json_t *description = json_object();
    for (const LitKnob *knob = lit_knobs; knob < lit_knobs + LIT_KNOBS; knob++) {
        int value = lit_knob_get(knob, settings);
        json_object_set_new(description, knob->name,
                            lit_knob_is_flag(knob) ? json_boolean(value) : json_integer(value));
    }
    return description;
}

static json_t *describe_launch(const Trial *t, const LitSettings *settings)
{
    g_autofree char *fold = describe_fold(t);
    g_autoptr(json_t) sizing =
        json_pack("{si sI sI si ss sb}", "rotation", t->launch.plan.rotation, "launch_seed", (json_int_t)t->sizing.seed,
                  "instances", (json_int_t)t->launch.plan.count, "halvings", t->sizing.halvings, "fold", fold,
                  "reverses_results", t->launch.order != LIT_RESULTS_IN_ORDER);
    json_t *description = describe_settings(settings);
    json_object_update(description, sizing);
    return description;
}

static json_t *describe_tuning(const LitTuner *tuner)
{
    g_autoptr(GArray) uses = lit_tuner_uses(tuner);
    json_t *used = json_array();
    for (guint u = 0; u < MIN(uses->len, MAX_LISTED_SETTINGS); u++) {
        const LitUse *use = &g_array_index(uses, LitUse, u);
        json_t *description = describe_settings(&use->settings);
        json_object_set_new(description, "launches", json_integer((json_int_t)use->launches));
        json_array_append_new(used, description);
    }
    return used;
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

/* Returns whether a forbidden outcome is new. */
static gboolean add_test_counts(Trial *t, const LitCounts *counts, const LitSettings *settings, LitYield *yield)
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
        outcome->launches++;
        by_class[class] += (guint64)row[0];
        yield->instances += (guint64)row[0];
        yield->overlapping += lit_needs_overlap(analysis, row + 1) ? (guint64)row[0] : 0;
    }
    result->instances += yield->instances;
    result->overlapping += yield->overlapping;
    result->gave_up += counts->gave_up;
    result->meetings = MAX(result->meetings, counts->meetings);
    result->launches++;
    /* A unit counts a meeting only if it had to wait, so even a team that keeps in step misses some. */
    guint64 enough = ((guint64)t->launch.plan.teams * t->launch.plan.chunks + 1) / 2;
    t->pace.together += yield->instances * MIN(counts->all_meetings, enough) / enough;
    if (lit_result_is_folded(result))
        count_fold(t);
    gboolean has_twin = t->casting->twin.test != NULL;
    yield->telling = by_class[LIT_FORBIDDEN] + (has_twin ? 0 : by_class[LIT_WEAK] + by_class[LIT_DISPUTED]);
    yield->judged = !has_twin || yield->telling ? yield->instances : 0;
    return is_alarming;
}

static void add_twin_counts(Trial *t, const LitCounts *counts, LitYield *yield)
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

static void complete_result(Trial *t)
{
    g_ptr_array_sort(t->result->outcomes, by_state);
    json_decref(t->result->settings);
    t->result->settings = describe_tuning(t->tuner);
    t->result->seconds = lit_pace_seconds(&t->pace);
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

/* The twin goes first, so that nothing can stand between a forbidden outcome and its record. */
static gboolean run_round(Trial *t, GRand *random, GError **error)
{
    LitChoice choice = lit_tuner_choose(t->tuner, random);
    LitRound round = lit_pace_round(&t->pace, &choice);
    t->sizing.seed = g_rand_int(random);
    t->sizing.rotation++;
    t->sizing.instances = round.instances;
    t->sizing.most_instances = round.most_instances;
    t->sizing.proves_overlap = round.proves_overlap;
    g_autofree LitCounts *of_twin = NULL;
    if (round.has_twin && !(of_twin = launch(t, &t->casting->twin, &choice.settings, error)))
        return FALSE;
    if (of_twin && (of_twin->is_short || of_twin->is_misplaced))
        return discard_round(t, of_twin, error);
    double start = lit_pace_seconds(&t->pace);
    g_autofree LitCounts *of_test = launch(t, &t->casting->test, &choice.settings, error);
    if (!of_test)
        return FALSE;
    if (of_test->is_short || of_test->is_misplaced)
        return discard_round(t, of_test, error);

    LitYield yield = {round.is_small, .seconds = lit_pace_seconds(&t->pace) - start};
    gboolean is_alarming = add_test_counts(t, of_test, &choice.settings, &yield);
    if (of_twin)
        add_twin_counts(t, of_twin, &yield);
    lit_tuner_learn(t->tuner, &yield);
    if (is_alarming) {
        complete_result(t);
        t->listener->alarm(t->result, t->listener->data);
    }
    return TRUE;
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

gboolean lit_trial_run(const LitCasting *casting, LitWorker *worker, LitTuner *tuner, const LitRunOptions *options,
                       const LitListener *listener, LitResult *result, GError **error)
{
    g_autoptr(GHashTable) outcomes = g_hash_table_new(g_str_hash, g_str_equal);
    const guint32 seeds[] = {(guint32)options->seed, (guint32)(options->seed >> 32),
                             g_str_hash(casting->subject->hash)};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    Trial t = {casting, worker, options, listener, result, outcomes, tuner, {options, result}};
    lit_tuner_start_test(tuner, lit_pace_enough_share(&t.pace));
    expect_values(&t.sizing.expected, casting->subject->analysis);
    if (casting->twin.test)
        expect_values(&t.sizing.expected, casting->subject->control->analysis);
    t.pace.start = g_get_monotonic_time();
    gboolean ok = TRUE;
    while (ok && !result->lack && !has_too_many_outcomes(&t) && !lit_pace_is_done(&t.pace)) {
        ok = run_round(&t, random, error);
        listener->progress(lit_pace_share_done(&t.pace), listener->data);
    }
    complete_result(&t);
    return ok;
}
