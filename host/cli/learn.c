/* The options of `learn`, the list of lessons, and the choice of lessons and devices. */
#include "cli/device_choice.h"
#include "cli/learn_course.h"
#include "report/terminal/lesson.h"
#include "report/terminal/terminal.h"
#include "suite/suggest.h"

#include <string.h>

typedef struct {
    guint first, end;
} Range;

static gboolean choose_lessons(const GPtrArray *lessons, char *const *operands, Range *range)
{
    const char *wanted = operands[0];
    *range = (Range){0, lessons->len};
    if (wanted && operands[1]) {
        complain("learn takes one lesson, or 'all'");
        return FALSE;
    }
    if (!wanted || g_ascii_strcasecmp(wanted, "all") == 0)
        return TRUE;
    guint64 number = 0;
    g_ascii_string_to_unsigned(wanted, 10, 1, lessons->len, &number, NULL);
    g_autofree char *name = g_strdelimit(g_ascii_strdown(wanted, -1), "_ ", '-');
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint l = 0; l < lessons->len; l++) {
        g_ptr_array_add(names, ((const LitLesson *)lessons->pdata[l])->name);
        if (number == l + 1 || strcmp(name, names->pdata[l]) == 0) {
            *range = (Range){l, l + 1};
            return TRUE;
        }
    }
    g_ptr_array_add(names, "all");
    g_autofree char *listed = g_strdup_printf("'litmus learn' lists them, from 1 to %u", lessons->len);
    g_autofree char *advice = lit_suggestion(name, names, listed);
    complain("there is no lesson '%s'; %s", wanted, advice);
    return FALSE;
}

static void print_list(const GPtrArray *lessons)
{
    int width = 0;
    for (guint l = 0; l < lessons->len; l++)
        width = MAX(width, (int)strlen(((const LitLesson *)lessons->pdata[l])->name));
    lit_lesson_say("Short lessons on fences and atomics. In each you predict what a tiny program can do, see what "
                   "your device does, and read why.");
    for (guint l = 0; l < lessons->len; l++) {
        const LitLesson *lesson = lessons->pdata[l];
        lit_print_prose(printf("%3d  %-*s  ", lesson->number, width, lesson->name), lesson->title);
    }
    putchar('\n');
    lit_print_prose(0, "Start with 'litmus learn 1', or go through them in order with 'litmus learn all'.");
}

static json_t *lesson_record(const LitLesson *lesson)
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

static void print_devices(const Course *course)
{
    if (course->lab) {
        const LitDeviceInfo *device = lab_device(course->lab);
        g_autofree char *label = lit_device_label(device->name, device->platform);
        lit_print_prose(printf("Your device: "), label);
    } else {
        lit_print_prose(0, "No device is in use: the experiments run on the memory model alone.");
    }
    if (course->results) {
        const LitSavedRun *run = course->results->runs->pdata[0];
        const json_t *device = json_object_get(run->record, "device");
        g_autofree char *label = lit_device_label(lit_json_text(device, "name"), lit_json_text(device, "platform"));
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

static void teach(Course *course, const GPtrArray *lessons, Range range)
{
    print_devices(course);
    guint next = range.first;
    while (next < range.end && !course_is_over(course)) {
        course_teach(course, lessons->pdata[next]);
        if (!course_is_over(course) && ++next < range.end)
            prompt_pause(&course->prompt);
    }
    print_farewell(course, lessons, next);
}

static ExitStatus start_course(const GPtrArray *lessons, Range range, const char *device, gboolean no_device,
                               const LitResultFile *results)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lab) lab = no_device ? NULL : lab_open(device, &error);
    if (error && refuse_device(error) == EXIT_USAGE && device)
        return EXIT_USAGE;
    /* Only someone who named a device counts on it. */
    Course course = {lab, results, prompt_start(), .saw_trouble = error && device};
    teach(&course, lessons, range);
    return course.saw_forbidden ? EXIT_FORBIDDEN : course.saw_trouble ? EXIT_TROUBLE : EXIT_CLEAN;
}

static ExitStatus learn_main(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *path = NULL;
    g_autofree char *format_name = NULL;
    gboolean no_device = FALSE;
    const GOptionEntry options[] = {
        TEXT_OPTION("device", &device, "An index, or a part of a name (default 0)", "D"),
        FLAG_OPTION("no-device", &no_device, "Run on the model alone, and load no driver"),
        TEXT_OPTION("results", &path, "Also show the counts in this file of 'litmus run'", "FILE"),
        TEXT_OPTION("format", &format_name, "text, or json for the lessons as data; that runs nothing", "F"),
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_learn, arguments, options);
    g_autoptr(GPtrArray) lessons = lit_lessons_new();
    Format format = FORMAT_TEXT;
    Range range = {0};
    if (!operands || !parse_format(format_name, FORMAT_JSON, &format) || !choose_lessons(lessons, operands, &range))
        return EXIT_USAGE;
    if (device && no_device) {
        complain("--device and --no-device exclude each other");
        return EXIT_USAGE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(LitResultFile) results = path ? lit_result_file_read(path, &error) : NULL;
    if (error) {
        complain("%s", error->message);
        return EXIT_USAGE;
    }
    if (results && results->warning)
        complain("warning: %s", results->warning);

    if (format == FORMAT_JSON)
        for (guint l = range.first; l < range.end; l++)
            print_record(lesson_record(lessons->pdata[l]));
    else if (!*operands)
        print_list(lessons);
    else
        return start_course(lessons, range, device, no_device, results);
    return EXIT_CLEAN;
}

const Command command_learn = {
    "learn",
    "[LESSON]",
    "Learn about fences and atomics from short experiments",
    "A LESSON is a number, a name or 'all'. Without one, the lessons are listed.\n\n"
    "Examples:\n  litmus learn 1\n  litmus learn scopes --no-device\n  litmus learn all --results gpu.jsonl\n",
    learn_main,
};
