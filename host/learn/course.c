#include "learn/course.h"

#include "campaign/device_choice.h"
#include "learn/prompt.h"
#include "learn/sentences.h"
#include "report/terminal/story.h"
#include "report/terminal/terminal.h"
#include "syntax/hash.h"

#include <string.h>

typedef struct {
    LitRunner *runners[LIT_OTHER_DEVICE]; /* for each side that runs here, or NULL */
    const LitDeviceInfo *devices[LIT_OTHER_DEVICE];
    const LitResultFile *results;
    LitPrompt prompt;
    guint predictions, right_predictions;
    guint absences; /* the experiments that the results lacked */
    LitGateCounts counts;
} Course;

static gboolean course_is_over(const Course *course)
{
    return course->prompt.has_quit || course->counts.gaps || fflush(stdout) != 0 || ferror(stdout);
}

/* A lesson's tests are small and its outcomes are theirs, so neither the checker nor a story can refuse one. */
static LitAnalysis *analyse(const Course *course, const LitLessonStep *step, const LitEntry *entry)
{
    LitRules rules = LIT_DEFAULT_RULES;
    const LitDeviceInfo *device = course->devices[course->runners[LIT_OWN_DEVICE] ? LIT_OWN_DEVICE : LIT_SIMULATED_GPU];
    rules.version = device ? lit_device_version(device) : rules.version;
    for (LitClVersion version = 0; version < LIT_CL_VERSIONS; version++)
        rules.version = g_strcmp0(step->version, lit_cl_version_names[version]) == 0 ? version : rules.version;
    GError *error = NULL;
    LitAnalysis *analysis = lit_analyse(entry->test, rules, &error);
    g_assert_no_error(error);
    return analysis;
}

/* The notes wait for the next screen, so that the steps fit on one. */
static void tell_story(Course *course, const LitAnalysis *analysis, const char *outcome)
{
    GError *error = NULL;
    g_autoptr(LitStory) story = lit_story_new(analysis, outcome, &error);
    g_assert_no_error(error);
    lit_scenes_print(story);
    putchar('\n');
    lit_prompt_pause(&course->prompt);
    for (guint n = 0; n < story->notes->len && !course_is_over(course); n++)
        lit_lesson_say("%s", (const char *)story->notes->pdata[n]);
}

/* NULL without a device. An interruption ends the course. */
static LitResult *run_experiment(Course *course, LitSide side, const LitEntry *entry, LitRules rules)
{
    fflush(stdout);
    g_autoptr(GError) error = NULL;
    LitResult *result = course->runners[side] && !course->counts.gaps
                            ? lit_runner_try(course->runners[side], entry, rules, &error)
                            : NULL;
    if (result) {
        LitStanding standing = lit_standing(result, NULL, NULL, NULL);
        lit_gate_count(&course->counts, result, &standing);
    }
    if (result && error)
        lit_complain("'%s': a forbidden outcome", result->name);
    if (error)
        lit_complain("%s", error->message);
    course->counts.gaps += error != NULL;
    return result;
}

/* Returns why the other machine has no column, or NULL. */
static const char *add_other_device(Course *course, LitLessonTable *table)
{
    g_autofree char *hash = lit_test_hash(table->analysis->test);
    const LitResult *other = lit_result_file_find(course->results, hash);
    if (!other)
        return course->absences++ ? "The result file does not have this experiment."
                                  : "The result file does not have this experiment. 'litmus run " LIT_LESSON_FAMILY
                                    " --output FILE' on the other machine records them all.";
    if (!lit_lesson_table_add(table, LIT_OTHER_DEVICE, other))
        return "The result file's record of this experiment is left out: its outcomes do not fit the test.";
    course->counts.new_failures += table->columns[LIT_OTHER_DEVICE].forbidden && !lit_result_is_unclaimed(other);
    return NULL;
}

/* To offer a race only where there is one would give the answer away, so a whole lesson does or does not. */
static gboolean speaks_of_races(const LitLesson *lesson)
{
    for (guint s = 0; s < lesson->steps->len; s++)
        if (g_strcmp0(g_array_index(lesson->steps, LitLessonStep, s).claimed, lit_answer_names[LIT_ANSWER_RACY]) == 0)
            return TRUE;
    return FALSE;
}

static void teach_experiment(Course *course, const LitLesson *lesson, const LitLessonStep *step)
{
    g_autoptr(GPtrArray) entries = lit_lesson_step_test(step);
    const LitEntry *entry = entries->pdata[0];
    lit_paint_line(LIT_DIM, "Experiment %s", entry->test->name);
    lit_threads_print(entry->test, LIT_ALL_THREADS);
    putchar('\n');
    lit_paint_line(LIT_BOLD, "%s", step->text);
    LitAnswer prediction = lit_prompt_prediction(&course->prompt, speaks_of_races(lesson));
    if (course_is_over(course))
        return;

    g_autoptr(LitAnalysis) analysis = analyse(course, step, entry);
    g_autoptr(LitResult) own = run_experiment(course, LIT_OWN_DEVICE, entry, analysis->rules);
    g_autoptr(LitResult) simulated = run_experiment(course, LIT_SIMULATED_GPU, entry, analysis->rules);
    if (course->counts.gaps)
        return;
    g_autoptr(LitLessonTable) table = lit_lesson_table_new(analysis, step->outcome);
    if ((own && !lit_lesson_table_add(table, LIT_OWN_DEVICE, own)) ||
        (simulated && !lit_lesson_table_add(table, LIT_SIMULATED_GPU, simulated)))
        g_error("the outcomes of '%s' are not integers", step->test);
    const char *absence = course->results ? add_other_device(course, table) : NULL;
    course->predictions += prediction != LIT_ANSWER_NO_CONDITION;
    course->right_predictions += prediction == lit_answer(analysis);

    lit_lesson_table_print(table);
    lit_answer_print(lit_answer(analysis), prediction);
    lit_observations_print(table, step->unseen);
    if (absence)
        lit_lesson_say("%s", absence);
    lit_prompt_pause(&course->prompt);
    if (!course_is_over(course))
        tell_story(course, analysis, step->outcome);
}

static void teach_claim(const Course *course, const LitLessonStep *step)
{
    g_autoptr(GPtrArray) entries = lit_lesson_step_test(step);
    g_autoptr(LitAnalysis) analysis = analyse(course, step, entries->pdata[0]);
    lit_print_prose(printf("  - "), step->text);
    lit_paint(LIT_DIM, "    litmus explain %s%s%s  (%s)", step->test, step->version ? " --cl-version " : "",
              step->version ? step->version : "", lit_answer_phrase(lit_answer(analysis)));
    puts("\n");
}

static void teach_lesson(Course *course, const LitLesson *lesson)
{
    lit_paint(LIT_BOLD, "Lesson %d: %s", lesson->number, lesson->title);
    puts("\n");
    for (guint s = 0; s < lesson->steps->len && !course_is_over(course); s++) {
        const LitLessonStep *step = &g_array_index(lesson->steps, LitLessonStep, s);
        if (step->kind == LIT_LESSON_EXPERIMENT)
            teach_experiment(course, lesson, step);
        else if (step->kind == LIT_LESSON_CLAIM)
            teach_claim(course, step);
        else if (step->kind == LIT_LESSON_PAUSE)
            lit_prompt_pause(&course->prompt);
        else
            lit_lesson_say("%s", step->text);
    }
}

static void print_devices(const Course *course, const char *no_simulator)
{
    const LitDeviceInfo *own = course->devices[LIT_OWN_DEVICE];
    const LitDeviceInfo *simulated = course->devices[LIT_SIMULATED_GPU];
    if (own) {
        g_autofree char *label = lit_device_label(own->name, own->platform, FALSE);
        lit_print_prose(printf("Your device: "), label);
    }
    if (simulated) {
        g_autofree char *text = g_strdup_printf("a program that reorders memory as a GPU may (--device %s). Its counts "
                                                "say nothing about any hardware.",
                                                simulated->word);
        lit_print_prose(printf("The simulated GPU: "), text);
    }
    if (!own && !simulated)
        lit_print_prose(0, "No device is in use: the experiments run on the memory model alone.");
    if (no_simulator)
        lit_print_prose(printf("Note: "), no_simulator);
    if (course->results) {
        const LitDeviceRecord *device = ((const LitSavedRun *)course->results->runs->pdata[0])->header->device;
        g_autofree char *label = lit_device_label(device->name, device->platform, device->is_simulated);
        lit_print_prose(printf("Other device: "), label);
    }
    putchar('\n');
}

static void print_farewell(const Course *course, const GPtrArray *lessons, guint next)
{
    if (course->predictions)
        printf("You predicted %u of %u right.\n", course->right_predictions, course->predictions);
    const LitLesson *lesson = next < lessons->len ? lessons->pdata[next] : NULL;
    g_autofree char *advice =
        !lesson ? g_strdup("That was the last lesson. To try your own code, change a copy of a test ('litmus show "
                           "MP+fences > my.litmus') and ask 'litmus explain my.litmus'.")
                : g_strdup_printf("%s: 'litmus learn %d' (%s).", course->prompt.has_quit ? "To come back" : "Next",
                                  lesson->number, lesson->title);
    lit_print_prose(0, advice);
}

LitGate lit_course_teach(const LitCourse *plan)
{
    Course course = {.runners = {[LIT_OWN_DEVICE] = plan->own, [LIT_SIMULATED_GPU] = plan->simulated},
                     .results = plan->results,
                     .prompt = lit_prompt_start()};
    for (LitSide side = 0; side < LIT_OTHER_DEVICE; side++)
        course.devices[side] = course.runners[side] ? lit_runner_device(course.runners[side], NULL) : NULL;
    print_devices(&course, plan->no_simulator);
    guint next = plan->first;
    while (next < plan->end && !course_is_over(&course)) {
        teach_lesson(&course, plan->lessons->pdata[next]);
        if (!course_is_over(&course) && ++next < plan->end)
            lit_prompt_pause(&course.prompt);
    }
    if (!course.counts.gaps)
        print_farewell(&course, plan->lessons, next);
    return lit_gate(&course.counts, (LitGateRules){0});
}

void lit_lessons_print(const GPtrArray *lessons)
{
    int width = 0;
    for (guint l = 0; l < lessons->len; l++)
        width = MAX(width, (int)strlen(((const LitLesson *)lessons->pdata[l])->name));
    lit_lesson_say("Short lessons on fences and atomics. In each you predict what a tiny program can do, see what "
                   "your device and a simulated GPU do, and read why.");
    for (guint l = 0; l < lessons->len; l++) {
        const LitLesson *lesson = lessons->pdata[l];
        lit_print_prose(printf("%3d  %-*s  ", lesson->number, width, lesson->name), lesson->title);
    }
    putchar('\n');
    lit_print_prose(0, "Start with 'litmus learn 1', or go through them in order with 'litmus learn all'.");
}

json_t *lit_lesson_record(const LitLesson *lesson)
{
    json_t *steps = json_array();
    for (guint s = 0; s < lesson->steps->len; s++) {
        const LitLessonStep *step = &g_array_index(lesson->steps, LitLessonStep, s);
        json_array_append_new(
            steps, json_pack("{ss ss* ss* ss* ss* ss* ss*}", "kind", lit_lesson_step_names[step->kind], "text",
                             *step->text ? step->text : NULL, "test", step->test, "answer", step->claimed, "cl_version",
                             step->version, "outcome", step->outcome, "unseen", step->unseen));
    }
    return json_pack("{ss si ss ss so}", "type", "lesson", "number", lesson->number, "name", lesson->name, "title",
                     lesson->title, "steps", steps);
}
