#include "cli/cli.h"
#include "device/simulator.h"
#include "learn/claims.h"
#include "learn/course.h"
#include "suite/suggest.h"

#include <string.h>

static gboolean choose_lessons(LitCourse *course, char *const *operands)
{
    const GPtrArray *lessons = course->lessons;
    const char *wanted = operands[0];
    if (wanted && operands[1])
        return reject("learn takes one lesson, or 'all'");
    if (!wanted || g_ascii_strcasecmp(wanted, "all") == 0)
        return TRUE;
    guint64 number = G_MAXUINT64;
    gboolean is_number = g_ascii_string_to_unsigned(wanted, 10, 0, G_MAXINT, &number, NULL);
    g_autofree char *name = lit_lesson_name(wanted);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint l = 0; l < lessons->len; l++) {
        const LitLesson *lesson = lessons->pdata[l];
        g_ptr_array_add(names, lesson->name);
        if (is_number ? (int)number == lesson->number : strcmp(name, lesson->name) == 0) {
            course->first = l;
            course->end = l + 1;
            return TRUE;
        }
    }
    g_ptr_array_add(names, "all");
    g_autofree char *option = lit_course_option(course->folder);
    g_autofree char *listed = g_strdup_printf("'litmus learn%s' lists them", option);
    g_autofree char *advice = lit_suggestion(name, names, listed);
    return reject("there is no lesson '%s'; %s", wanted, advice);
}

/* LitLesson, or NULL after a complaint. */
static GPtrArray *load_lessons(const LitCourseFolder *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) lessons = lit_lessons_load(folder, &error);
    if (!lessons || !lit_lessons_check(lessons, &error))
        complain_of_test(error);
    else if (!lessons->len)
        lit_complain("the folder '%s' has no lesson; call each NUMBER-NAME.txt, as in 01-fences.txt", folder->path);
    else
        return g_steal_pointer(&lessons);
    return NULL;
}

static gboolean is_interruption(const GError *error)
{
    return g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
}

static ExitStatus start_course(const LitCourse *course, LitLab lab, const char *device, const char *via,
                               gboolean no_device)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitRunner) chosen = lit_runner_new(device, via, DEFAULT_TIMEOUT);
    const LitDeviceInfo *info = no_device ? NULL : lit_runner_device(chosen, &error);
    ExitStatus refusal = error ? refuse(error) : EXIT_CLEAN;
    if ((refusal == EXIT_USAGE && device) || is_interruption(error))
        return refusal;
    if (info)
        lab.runners[info->is_simulated ? LIT_SIMULATED_GPU : LIT_OWN_DEVICE] = chosen;

    g_autoptr(GError) lack = NULL;
    g_autoptr(LitRunner) beside = lit_runner_new(LIT_SIMULATOR, NULL, DEFAULT_TIMEOUT);
    if (!no_device && !lab.runners[LIT_SIMULATED_GPU] && !lit_simulator_profile_in(device) &&
        lit_runner_device(beside, &lack))
        lab.runners[LIT_SIMULATED_GPU] = beside;
    if (is_interruption(lack))
        return refuse(lack);
    lab.no_simulator = lack ? lack->message : NULL;

    lit_course_teach(course, &lab);
    ExitStatus status = status_of(lit_gate(&lab.counts, (LitGateRules){0}));
    /* Only someone who named a device counts on it. */
    return status == EXIT_CLEAN && (device || via) ? refusal : status;
}

static ExitStatus learn_main(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *via = NULL;
    g_autofree char *path = NULL;
    g_autofree char *format_name = NULL;
    g_autofree char *folder_path = NULL;
    gboolean no_device = FALSE;
    const GOptionEntry options[] = {
        TEXT_OPTION(
            "device", &device,
            "An index from 'litmus devices' (default 0), part of a name, or sim[:PROFILE] for the simulated GPU", "D"),
        VIA_OPTION(&via),
        FLAG_OPTION("no-device", &no_device, "Run on the model alone, and load no driver"),
        TEXT_OPTION("results", &path, "Also show the counts in this file of 'litmus run'", "FILE"),
        TEXT_OPTION("course", &folder_path, "Take the lessons from this folder, not the built-in ones", "DIR"),
        TEXT_OPTION("format", &format_name, "text, or json for the lessons as data; that runs nothing", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_learn, arguments, options);
    LitFormat format = LIT_FORMAT_TEXT;
    if (!operands || !parse_via(via) || !parse_format(format_name, LIT_FORMAT_JSON, &format))
        return EXIT_USAGE;
    if ((device || via) && no_device)
        return bad_usage("--%s and --no-device exclude each other", device ? "device" : "via");
    g_autoptr(GError) error = NULL;
    g_autoptr(LitCourseFolder) folder = lit_course_folder_open(folder_path, &error);
    if (!folder)
        return refuse(error);
    g_autoptr(GPtrArray) lessons = load_lessons(folder);
    LitCourse course = {.folder = folder, .lessons = lessons, .end = lessons ? lessons->len : 0};
    if (!lessons || !choose_lessons(&course, operands))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) exercises = lit_exercises_load(folder, &error);
    if (!exercises) {
        complain_of_test(error);
        return EXIT_USAGE;
    }
    course.exercises = exercises;
    g_autoptr(LitResultFile) results = path ? lit_result_file_read(path, &error) : NULL;
    if (error)
        return refuse(error);
    for (guint r = 0; results && r < results->runs->len; r++)
        if (((const LitSavedRun *)results->runs->pdata[r])->header->is_audit)
            return bad_usage("--results takes a run on a device, and '%s' holds an audit", results->path);
    if (results && results->warning)
        warn(results->warning);

    if (format == LIT_FORMAT_JSON)
        for (guint l = course.first; l < course.end; l++)
            print_record(lit_lesson_record(lessons->pdata[l]));
    else if (!*operands)
        lit_lessons_print(&course);
    else
        return start_course(&course, (LitLab){.results = results}, device, via, no_device);
    return EXIT_CLEAN;
}

const Command command_learn = {
    .name = "learn",
    .operands = "[LESSON]",
    .summary = "Learn about fences and atomics from short experiments",
    .examples =
        "A LESSON is a number, a name or 'all'. Without one, the lessons are listed.\n\n"
        "Examples:\n  litmus learn 1\n  litmus learn scopes --no-device\n  litmus learn all --results gpu.jsonl\n",
    .main = learn_main,
};
