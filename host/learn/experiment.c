#include "learn/experiment.h"

#include "campaign/device_choice.h"
#include "learn/claims.h"
#include "learn/sentences.h"
#include "report/terminal/terminal.h"
#include "syntax/hash.h"

const LitDeviceInfo *lit_lab_device(const LitLab *lab, LitSide side)
{
    return lab->runners[side] ? lit_runner_device(lab->runners[side], NULL) : NULL;
}

char *lit_lab_label(const LitLab *lab, LitSide side)
{
    if (side != LIT_OTHER_DEVICE) {
        const LitDeviceInfo *device = lit_lab_device(lab, side);
        return device ? lit_device_label(device->name, device->platform, device->is_simulated) : NULL;
    }
    if (!lab->results)
        return NULL;
    const LitDeviceRecord *device = ((const LitSavedRun *)lab->results->runs->pdata[0])->header->device;
    return lit_device_label(device->name, device->platform, device->is_simulated);
}

/* NULL without a device. */
static LitResult *run_on(LitLab *lab, LitSide side, const LitExperiment *experiment)
{
    fflush(stdout);
    g_autoptr(GError) error = NULL;
    LitResult *result = NULL;
    if (lab->runners[side] && !lab->counts.gaps)
        result = (experiment->step->bug ? lit_runner_seek_bug : lit_runner_try)(
            lab->runners[side], experiment->step->entry, experiment->analysis->rules, &error);
    if (result) {
        LitStanding standing = lit_standing(result, NULL, NULL, NULL);
        standing.is_new_failure &= !lit_table_meets_bug(experiment->table, result);
        lit_gate_count(&lab->counts, result, &standing);
    }
    if (result && error)
        lit_complain("'%s': a forbidden outcome", result->name);
    if (error)
        lit_complain("%s", error->message);
    lab->counts.gaps += error != NULL;
    return result;
}

static LitTrace *trace_of(LitLab *lab, const LitExperiment *experiment)
{
    LitRunner *simulator = lab->runners[LIT_SIMULATED_GPU];
    if (!simulator || lab->counts.gaps || lit_answer(experiment->analysis) == LIT_ANSWER_NEVER)
        return NULL;
    g_autoptr(GError) error = NULL;
    LitTrace *trace = lit_runner_trace(simulator, experiment->analysis, experiment->step->outcome, &error);
    if (error)
        lit_complain("cannot trace '%s': %s", experiment->analysis->test->name, error->message);
    lab->counts.gaps += error && lit_is_unanswered(error->code);
    return trace;
}

static void add_other_device(LitLab *lab, LitExperiment *experiment)
{
    g_autofree char *hash = lit_test_hash(experiment->analysis->test);
    const LitResult *other = lit_result_file_find(lab->results, hash);
    experiment->is_unrecorded = !other;
    if (!other)
        experiment->absence = "The result file does not have this experiment.";
    else if (!lit_lesson_table_add(experiment->table, LIT_OTHER_DEVICE, other))
        experiment->absence =
            "The result file's record of this experiment is left out: its outcomes do not fit the test.";
    else if (experiment->table->columns[LIT_OTHER_DEVICE].forbidden && !lit_result_is_unclaimed(other) &&
             !lit_table_meets_bug(experiment->table, other))
        lab->counts.new_failures++;
}

LitExperiment *lit_experiment_new(LitLab *lab, const LitLessonStep *step)
{
    const LitDeviceInfo *device =
        lit_lab_device(lab, lab->runners[LIT_OWN_DEVICE] ? LIT_OWN_DEVICE : LIT_SIMULATED_GPU);
    LitRules rules = lit_step_rules(step, device ? lit_device_version(device) : LIT_DEFAULT_RULES.version);
    g_autoptr(LitExperiment) experiment = g_new0(LitExperiment, 1);
    experiment->step = step;

    /* The check of the lesson has analysed this test and read this outcome. */
    GError *error = NULL;
    experiment->analysis = lit_analyse(step->entry->test, rules, &error);
    g_assert_no_error(error);
    experiment->story = lit_story_new(experiment->analysis, step->outcome, &error);
    g_assert_no_error(error);
    if (step->kind == LIT_LESSON_CLAIM)
        return g_steal_pointer(&experiment);

    experiment->table = lit_lesson_table_new(experiment->analysis, step->outcome);
    experiment->table->bug = step->bug;
    for (LitSide side = 0; side < LIT_OTHER_DEVICE; side++) {
        experiment->results[side] = run_on(lab, side, experiment);
        if (experiment->results[side] && !lit_lesson_table_add(experiment->table, side, experiment->results[side]))
            g_error("the outcomes of '%s' are not integers", step->test);
    }
    experiment->trace = trace_of(lab, experiment);
    if (lab->counts.gaps)
        return NULL;
    if (lab->results)
        add_other_device(lab, experiment);
    return g_steal_pointer(&experiment);
}

void lit_experiment_free(LitExperiment *experiment)
{
    g_clear_pointer(&experiment->table, lit_lesson_table_free);
    for (LitSide side = 0; side < LIT_OTHER_DEVICE; side++)
        g_clear_pointer(&experiment->results[side], lit_record_unref);
    g_clear_pointer(&experiment->trace, lit_trace_free);
    lit_story_free(experiment->story);
    lit_analysis_free(experiment->analysis);
    g_free(experiment);
}

gboolean lit_lesson_offers_race(const LitLesson *lesson)
{
    for (guint s = 0; s < lesson->steps->len; s++) {
        const LitLessonStep *step = &g_array_index(lesson->steps, LitLessonStep, s);
        if (step->entry && lit_step_answer(step) == LIT_ANSWER_RACY)
            return TRUE;
    }
    return FALSE;
}
