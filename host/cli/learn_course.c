#include "cli/learn_course.h"

#include "report/terminal/lesson.h"
#include "report/terminal/story.h"
#include "report/terminal/terminal.h"
#include "syntax/hash.h"

gboolean course_is_over(const Course *course)
{
    return course->prompt.has_quit || fflush(stdout) != 0 || ferror(stdout);
}

/* A lesson's tests are small and its outcomes are theirs, so neither the checker nor a story can refuse one. */
static LitAnalysis *analyse(const Course *course, const LitLessonStep *step, const LitEntry *entry)
{
    LitClVersion version = course->lab ? lab_version(course->lab) : LIT_DEFAULT_RULES.version;
    LitRules rules;
    parse_rules(NULL, step->version ? step->version : lit_cl_version_names[version], &rules);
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
    prompt_pause(&course->prompt);
    for (guint n = 0; n < story->notes->len && !course_is_over(course); n++)
        lit_lesson_say("%s", (const char *)story->notes->pdata[n]);
}

/* In the shape of a saved result, so that both devices are shown alike. NULL without a device. */
static LitSavedTest *run_experiment(Course *course, const LitEntry *entry, LitRules rules)
{
    if (!course->lab)
        return NULL;
    fflush(stdout);
    GError *error = NULL;
    g_autoptr(LitResult) result = lab_run(course->lab, entry, rules, &error);
    g_assert_no_error(error);
    course->saw_forbidden |= lit_judge(result).verdict == LIT_FAIL;
    course->saw_trouble |= lit_judge(result).verdict == LIT_ERROR;

    g_autoptr(json_t) record = lit_result_record(result, "test");
    g_autoptr(json_t) run = json_pack("{so}", "device", device_record(lab_device(course->lab)));
    LitSavedTest *saved = lit_saved_test_new(record, run, &error);
    g_assert_no_error(error);
    return saved;
}

/* Returns why the other machine has no column, or NULL. */
static const char *add_other_device(Course *course, LitLessonTable *table)
{
    g_autofree char *hash = lit_test_hash(table->analysis->test);
    const LitSavedTest *other = lit_result_file_find(course->results, hash);
    if (!other)
        return course->absences++ ? "The result file does not have this experiment."
                                  : "The result file does not have this experiment. 'litmus run " LIT_LESSON_FAMILY
                                    " --output FILE' on the other machine records them all.";
    if (!lit_lesson_table_add(table, LIT_OTHER_DEVICE, other))
        return "The result file's record of this experiment is left out: its outcomes do not fit the test.";
    course->saw_forbidden |= table->columns[LIT_OTHER_DEVICE].forbidden && !other->is_unclaimed;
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
    lit_paint(LIT_DIM, "Experiment %s", entry->test->name);
    putchar('\n');
    lit_threads_print(entry->test);
    putchar('\n');
    lit_paint(LIT_BOLD, "%s", step->text);
    putchar('\n');
    LitAnswer prediction = prompt_prediction(&course->prompt, speaks_of_races(lesson));
    if (course_is_over(course))
        return;

    g_autoptr(LitAnalysis) analysis = analyse(course, step, entry);
    g_autoptr(LitSavedTest) own = run_experiment(course, entry, analysis->rules);
    g_autoptr(LitLessonTable) table = lit_lesson_table_new(analysis, step->outcome);
    if (own && !lit_lesson_table_add(table, LIT_OWN_DEVICE, own))
        g_error("the outcomes of '%s' are not integers", step->test);
    const char *absence = course->results ? add_other_device(course, table) : NULL;
    course->predictions += prediction != LIT_ANSWER_NO_CONDITION;
    course->right_predictions += prediction == lit_answer(analysis);

    lit_lesson_table_print(table);
    lit_answer_print(lit_answer(analysis), prediction);
    lit_observations_print(table, step->unseen);
    if (absence)
        lit_lesson_say("%s", absence);
    prompt_pause(&course->prompt);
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

void course_teach(Course *course, const LitLesson *lesson)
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
            prompt_pause(&course->prompt);
        else
            lit_lesson_say("%s", step->text);
    }
}
