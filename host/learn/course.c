#include "learn/course.h"

#include "learn/claims.h"
#include "learn/prompt.h"
#include "learn/sentences.h"
#include "report/terminal/story.h"
#include "report/terminal/terminal.h"
#include "report/terminal/trace.h"

#include <string.h>

typedef struct {
    const LitCourse *plan;
    LitLab *lab;
    LitPrompt prompt;
    guint predictions, right_predictions;
    guint absences; /* the experiments that the results lacked */
} Course;

static gboolean course_is_over(const Course *course)
{
    return course->prompt.has_quit || course->lab->counts.gaps || fflush(stdout) != 0 || ferror(stdout);
}

static void say(Course *course, const char *text)
{
    if (lit_prompt_make_room(&course->prompt, lit_prose_rows(g_str_has_prefix(text, "- ") ? 4 : 0, text) + 1))
        lit_lesson_say("%s", text);
}

/* A scene's steps stay together. */
static void tell_story(Course *course, const LitStory *story)
{
    lit_prompt_make_room(&course->prompt, lit_prose_rows(0, story->headline) + 1);
    lit_paint_line(LIT_BOLD, "What the memory model says, for every device:");
    lit_headline_print(story);
    for (guint s = 0; s < story->scenes->len; s++) {
        const LitScene *scene = story->scenes->pdata[s];
        for (guint i = 0, end; i < scene->sentences->len;) {
            int rows = 0;
            for (end = i; end < MAX(scene->n_steps, i + 1); end++)
                rows += lit_sentence_rows(scene, end);
            if (!lit_prompt_make_room(&course->prompt, rows + (end == scene->sentences->len)))
                return;
            while (i < end)
                lit_sentence_print(scene, i++);
        }
    }
    putchar('\n');
    for (guint n = 0; n < story->notes->len && !course_is_over(course); n++)
        say(course, story->notes->pdata[n]);
}

/* What 'litmus run' takes to run every experiment. */
static char *all_operands(const LitCourse *plan)
{
    if (!plan->folder->path)
        return g_strdup(" " LIT_LESSON_FAMILY);
    g_autoptr(GPtrArray) entries = lit_experiment_tests(plan->lessons);
    GString *operands = g_string_new(NULL);
    for (guint e = 0; e < entries->len; e++) {
        g_autofree char *word = lit_shell_word(lit_entry_origin(entries->pdata[e]));
        g_string_append_printf(operands, " %s", word);
    }
    return g_string_free(operands, FALSE);
}

static void print_observations(Course *course, const LitExperiment *experiment)
{
    const LitLessonTable *table = experiment->table;
    g_autofree char *operand = lit_shell_word(lit_entry_origin(experiment->step->entry));
    gboolean is_run = FALSE;
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!table->columns[side].test)
            continue;
        g_autofree char *observation = lit_observation(table, side, lit_side_names[side], operand);
        lit_print_prose(0, observation);
        is_run = TRUE;
    }
    if (is_run)
        putchar('\n');
    g_autofree char *caution = lit_caution(table, experiment->step->unseen);
    if (caution)
        lit_lesson_say("%s", caution);
    if (experiment->is_unrecorded && !course->absences++) {
        g_autofree char *operands = all_operands(course->plan);
        lit_lesson_say("%s 'litmus run%s --output FILE' on the other machine records them all.", experiment->absence,
                       operands);
    } else if (experiment->absence) {
        lit_lesson_say("%s", experiment->absence);
    }
}

static void print_primer(Course *course, const LitLessonStep *step)
{
    g_auto(GStrv) paragraphs = g_strsplit(step->primer, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        say(course, *paragraph);
    lit_prompt_pause(&course->prompt);
}

/* A listing that is taller than the screen comes a thread at a time. */
static void pose_question(Course *course, const LitLessonStep *step)
{
    const LitTest *test = step->entry->test;
    for (int t = 0; t < test->n_threads; t++) {
        int heading = t == 0 ? 2 : 0;
        int question = t + 1 == test->n_threads ? 1 + lit_prose_rows(0, step->text) : 0;
        if (!lit_prompt_make_room(&course->prompt, heading + lit_listed_thread_rows(test, t) + question))
            return;
        if (heading) {
            lit_paint_line(LIT_DIM, "Experiment %s", test->name);
            lit_memory_print(test);
        }
        lit_listed_thread_print(test, t);
    }
    putchar('\n');
    lit_paint_line(LIT_BOLD, "%s", step->text);
}

static void teach_experiment(Course *course, const LitLesson *lesson, const LitLessonStep *step)
{
    pose_question(course, step);
    if (course_is_over(course))
        return;
    LitAnswer prediction = lit_prompt_prediction(&course->prompt, lit_lesson_offers_race(lesson));
    g_autoptr(LitExperiment) experiment = course_is_over(course) ? NULL : lit_experiment_new(course->lab, step);
    if (!experiment)
        return;
    LitAnswer answer = lit_answer(experiment->analysis);
    course->predictions += prediction != LIT_ANSWER_NO_CONDITION;
    course->right_predictions += prediction == answer;

    lit_lesson_table_print(experiment->table);
    g_autofree char *sentence = lit_answer_sentence(answer, prediction);
    lit_paint(LIT_BOLD, "%s", sentence);
    puts("\n");
    print_observations(course, experiment);
    lit_prompt_pause(&course->prompt);
    if (step->primer && !course_is_over(course))
        print_primer(course, step);
    if (experiment->trace && !course_is_over(course)) {
        lit_trace_print(experiment->trace);
        putchar('\n');
        lit_prompt_pause(&course->prompt);
    }
    if (!course_is_over(course))
        tell_story(course, experiment->story);
}

static void teach_claim(Course *course, const LitLessonStep *step)
{
    if (!lit_prompt_make_room(&course->prompt, lit_prose_rows(4, step->text) + 3))
        return;
    g_autofree char *operand = lit_shell_word(lit_entry_origin(step->entry));
    lit_print_prose(printf("  - "), step->text);
    lit_paint(LIT_DIM, "    (%s) To see why, run:\n    litmus explain %s%s%s", lit_answer_phrase(lit_step_answer(step)),
              operand, step->version ? " --cl-version " : "", step->version ? step->version : "");
    puts("\n");
}

static void print_text(Course *course, const LitLessonStep *step)
{
    if (step->kind == LIT_LESSON_PROSE) {
        say(course, step->text);
        return;
    }
    g_auto(GStrv) lines = g_strsplit(step->text, "\n", -1);
    if (!lit_prompt_make_room(&course->prompt, (int)g_strv_length(lines) + 1))
        return;
    lit_print_lines(stdout, 4, step->text);
    putchar('\n');
}

static void point_to_exercise(Course *course, const LitLesson *lesson)
{
    const LitExercise *exercise = lit_exercise_numbered(course->plan->exercises, lesson->number);
    if (!exercise)
        return;
    g_autofree char *command = lit_exercise_command(exercise, "exercise");
    g_autofree char *text = g_strdup_printf("To practise, repair a broken test: '%s' (%s).", command, exercise->title);
    say(course, text);
}

static void teach_lesson(Course *course, const LitLesson *lesson)
{
    lit_prompt_make_room(&course->prompt, 2);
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
            print_text(course, step);
    }
}

static void print_labelled(Course *course, const char *label, const char *text)
{
    if (text && lit_prompt_make_room(&course->prompt, lit_prose_rows((int)strlen(label), text)))
        lit_print_prose(printf("%s", label), text);
}

static void print_devices(Course *course)
{
    const LitLab *lab = course->lab;
    g_autofree char *own = lit_lab_label(lab, LIT_OWN_DEVICE);
    g_autofree char *other = lit_lab_label(lab, LIT_OTHER_DEVICE);
    const LitDeviceInfo *simulated = lit_lab_device(lab, LIT_SIMULATED_GPU);
    print_labelled(course, "Your device: ", own);
    if (simulated) {
        g_autofree char *text = g_strdup_printf("a program that reorders memory as a GPU may (--device %s). Its counts "
                                                "say nothing about any hardware.",
                                                simulated->word);
        print_labelled(course, "The simulated GPU: ", text);
    }
    if (!own && !simulated)
        print_labelled(course, "", "No device is in use: the experiments run on the memory model alone.");
    print_labelled(course, "Note: ", lab->no_simulator);
    print_labelled(course, "Other device: ", other);
    print_labelled(course, "", "");
}

static void print_farewell(Course *course, guint next)
{
    enum { ROWS = 4 };
    lit_prompt_make_room(&course->prompt, ROWS);
    if (course->predictions)
        printf("You predicted %u of %u right.\n", course->right_predictions, course->predictions);
    const GPtrArray *lessons = course->plan->lessons;
    const LitLesson *lesson = next < lessons->len ? lessons->pdata[next] : NULL;
    g_autofree char *option = lit_course_option(course->plan->folder);
    g_autofree char *advice =
        !lesson ? g_strdup("That was the last lesson. To try your own code, change a copy of a test ('litmus show "
                           "MP+fences > my.litmus') and ask 'litmus explain my.litmus'.")
                : g_strdup_printf("%s: 'litmus learn %d%s' (%s).", course->prompt.has_quit ? "To come back" : "Next",
                                  lesson->number, option, lesson->title);
    lit_print_prose(0, advice);
}

void lit_course_teach(const LitCourse *plan, LitLab *lab)
{
    Course course = {.plan = plan, .lab = lab, .prompt = lit_prompt_start()};
    print_devices(&course);
    guint next = plan->first;
    while (next < plan->end && !course_is_over(&course)) {
        teach_lesson(&course, plan->lessons->pdata[next]);
        if (!course_is_over(&course))
            point_to_exercise(&course, plan->lessons->pdata[next]);
        if (!course_is_over(&course) && ++next < plan->end)
            lit_prompt_pause(&course.prompt);
    }
    if (!lab->counts.gaps)
        print_farewell(&course, next);
}

void lit_lessons_print(const LitCourse *course)
{
    const GPtrArray *lessons = course->lessons;
    int width = 0;
    for (guint l = 0; l < lessons->len; l++)
        width = MAX(width, lit_text_columns(((const LitLesson *)lessons->pdata[l])->name));
    lit_paint(LIT_BOLD, "%s", course->about->title);
    puts("\n");
    Course unattended = {.plan = course};
    for (guint s = 0; s < course->about->steps->len; s++)
        print_text(&unattended, &g_array_index(course->about->steps, LitLessonStep, s));
    for (guint l = 0; l < lessons->len; l++) {
        const LitLesson *lesson = lessons->pdata[l];
        int indent = printf("%3d  ", lesson->number) + width + 2;
        printf("%s%*s", lesson->name, width + 2 - lit_text_columns(lesson->name), "");
        lit_print_prose(indent, lesson->title);
    }
    putchar('\n');
    g_autofree char *option = lit_course_option(course->folder);
    lit_print_paragraph(0, "Start with 'litmus learn %d%s', or go through them in order with 'litmus learn all%s'.",
                        ((const LitLesson *)lessons->pdata[0])->number, option, option);
}

json_t *lit_lesson_record(const LitLesson *lesson)
{
    json_t *steps = json_array();
    for (guint s = 0; s < lesson->steps->len; s++) {
        const LitLessonStep *step = &g_array_index(lesson->steps, LitLessonStep, s);
        json_array_append_new(steps, json_pack("{ss ss* ss* ss* ss* ss* ss* ss* ss*}", "kind",
                                               lit_lesson_step_names[step->kind], "text",
                                               *step->text ? step->text : NULL, "test", step->test, "answer",
                                               step->claimed, "cl_version", step->version, "outcome", step->outcome,
                                               "unseen", step->unseen, "primer", step->primer, "bug", step->bug));
    }
    return json_pack("{ss si ss ss so}", "type", "lesson", "number", lesson->number, "name", lesson->name, "title",
                     lesson->title, "steps", steps);
}
