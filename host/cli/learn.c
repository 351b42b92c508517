#include "cli/cli.h"
#include "device/simulator.h"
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
    guint64 number = 0;
    g_ascii_string_to_unsigned(wanted, 10, 1, lessons->len, &number, NULL);
    g_autofree char *name = g_strdelimit(g_ascii_strdown(wanted, -1), "_ ", '-');
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint l = 0; l < lessons->len; l++) {
        g_ptr_array_add(names, ((const LitLesson *)lessons->pdata[l])->name);
        if (number == l + 1 || strcmp(name, names->pdata[l]) == 0) {
            course->first = l;
            course->end = l + 1;
            return TRUE;
        }
    }
    g_ptr_array_add(names, "all");
    g_autofree char *listed = g_strdup_printf("'litmus learn' lists them, from 1 to %u", lessons->len);
    g_autofree char *advice = lit_suggestion(name, names, listed);
    return reject("there is no lesson '%s'; %s", wanted, advice);
}

static gboolean is_interruption(const GError *error)
{
    return g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
}

static ExitStatus start_course(LitCourse course, const char *device, const char *via, gboolean no_device)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitRunner) chosen = lit_runner_new(device, via, DEFAULT_TIMEOUT);
    const LitDeviceInfo *info = no_device ? NULL : lit_runner_device(chosen, &error);
    ExitStatus refusal = error ? refuse(error) : EXIT_CLEAN;
    if ((refusal == EXIT_USAGE && device) || is_interruption(error))
        return refusal;
    if (info)
        *(info->is_simulated ? &course.simulated : &course.own) = chosen;

    g_autoptr(GError) lack = NULL;
    g_autoptr(LitRunner) beside = lit_runner_new(LIT_SIMULATOR, NULL, DEFAULT_TIMEOUT);
    if (!no_device && !course.simulated && !lit_simulator_profile_in(device) && lit_runner_device(beside, &lack))
        course.simulated = beside;
    if (is_interruption(lack))
        return refuse(lack);
    course.no_simulator = lack ? lack->message : NULL;

    ExitStatus status = status_of(lit_course_teach(&course));
    /* Only someone who named a device counts on it. */
    return status == EXIT_CLEAN && (device || via) ? refusal : status;
}

static ExitStatus learn_main(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *via = NULL;
    g_autofree char *path = NULL;
    g_autofree char *format_name = NULL;
    gboolean no_device = FALSE;
    const GOptionEntry options[] = {
        TEXT_OPTION("device", &device, "An index (default 0), part of a name, or sim[:PROFILE]", "D"),
        VIA_OPTION(&via),
        FLAG_OPTION("no-device", &no_device, "Run on the model alone, and load no driver"),
        TEXT_OPTION("results", &path, "Also show the counts in this file of 'litmus run'", "FILE"),
        TEXT_OPTION("format", &format_name, "text, or json for the lessons as data; that runs nothing", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_learn, arguments, options);
    g_autoptr(GPtrArray) lessons = lit_lessons_new();
    LitFormat format = LIT_FORMAT_TEXT;
    LitCourse course = {.lessons = lessons, .end = lessons->len};
    if (!operands || !parse_via(via) || !parse_format(format_name, LIT_FORMAT_JSON, &format) ||
        !choose_lessons(&course, operands))
        return EXIT_USAGE;
    if ((device || via) && no_device)
        return bad_usage("--%s and --no-device exclude each other", device ? "device" : "via");
    g_autoptr(GError) error = NULL;
    g_autoptr(LitResultFile) results = path ? lit_result_file_read(path, &error) : NULL;
    if (error)
        return refuse(error);
    for (guint r = 0; results && r < results->runs->len; r++)
        if (((const LitSavedRun *)results->runs->pdata[r])->header->is_audit)
            return bad_usage("--results takes a run on a device, and '%s' holds an audit", results->path);
    if (results && results->warning)
        warn(results->warning);
    course.results = results;

    if (format == LIT_FORMAT_JSON)
        for (guint l = course.first; l < course.end; l++)
            print_record(lit_lesson_record(lessons->pdata[l]));
    else if (!*operands)
        lit_lessons_print(lessons);
    else
        return start_course(course, device, via, no_device);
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
