#include "cli/cli.h"
#include "device/simulator.h"
#include "learn/course.h"
#include "learn/site/site.h"
#include "suite/suggest.h"

#include <string.h>

enum { ON_TERMINAL, AS_RECORDS, AS_SITE, VIEWS };

typedef struct {
    char *device, *via, *results, *course, *format, *output;
    gboolean no_device;
} Request;

static void request_clear(Request *request)
{
    char *texts[] = {request->device, request->via,    request->results,
                     request->course, request->format, request->output};
    for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
        g_free(texts[t]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static gboolean check_request(const Request *request, int *view)
{
    if (!parse_via(request->via) ||
        !parse_choice("format", request->format, (const char *[]){"text", "json", "html"}, VIEWS, view))
        return FALSE;
    if ((request->device || request->via) && request->no_device)
        return reject("--%s and --no-device exclude each other", request->device ? "device" : "via");
    if (*view == AS_SITE && !(request->output && *request->output))
        return reject("--format html writes several files, so it needs --output DIR");
    return *view == AS_SITE || !request->output || reject("--output goes with --format html");
}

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
            course->is_narrowed = TRUE;
            return TRUE;
        }
    }
    g_ptr_array_add(names, "all");
    g_autofree char *option = lit_course_option(course->folder);
    g_autofree char *listed = g_strdup_printf("'litmus learn%s' lists them", option);
    g_autofree char *advice = lit_suggestion(name, names, listed);
    return reject("there is no lesson '%s'; %s", wanted, advice);
}

static gboolean is_interruption(const GError *error)
{
    return g_error_matches(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED);
}

static ExitStatus publish(const LitCourse *course, LitLab *lab, const char *folder)
{
    g_autoptr(GError) error = NULL;
    if (lab->no_simulator)
        warn(lab->no_simulator);
    if (!lit_site_write(course, lab, folder, &error))
        return refuse(error);
    ExitStatus status = status_of(lit_gate(&lab->counts, (LitGateRules){0}));
    if (lab->counts.gaps)
        return status;
    g_autofree char *index = g_build_filename(folder, "index.html", NULL);
    lit_print_paragraph(0, "The course starts at %s", index);
    if (status != EXIT_CLEAN)
        lit_complain("a device %s, and the pages say so",
                     status == EXIT_FORBIDDEN ? "gave a forbidden outcome" : "failed");
    return status;
}

static ExitStatus start_course(const LitCourse *course, LitLab lab, const Request *request)
{
    const char *device = request->device;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitRunner) chosen = lit_runner_new(device, request->via, DEFAULT_TIMEOUT);
    const LitDeviceInfo *info = request->no_device ? NULL : lit_runner_device(chosen, &error);
    ExitStatus refusal = error ? refuse(error) : EXIT_CLEAN;
    /* Only someone who named a device counts on it. A learner can go on without it, but a site would lack its counts.
     */
    gboolean is_missed = error && (device || request->via);
    if ((refusal == EXIT_USAGE && device) || is_interruption(error) || (is_missed && request->output))
        return refusal;
    if (info)
        lab.runners[info->is_simulated ? LIT_SIMULATED_GPU : LIT_OWN_DEVICE] = chosen;

    g_autoptr(GError) lack = NULL;
    g_autoptr(LitRunner) beside = lit_runner_new(LIT_SIMULATOR, NULL, DEFAULT_TIMEOUT);
    if (!request->no_device && !lab.runners[LIT_SIMULATED_GPU] && !lit_simulator_profile_in(device) &&
        lit_runner_device(beside, &lack))
        lab.runners[LIT_SIMULATED_GPU] = beside;
    if (is_interruption(lack))
        return refuse(lack);
    lab.no_simulator = lack ? lack->message : NULL;

    if (request->output)
        return publish(course, &lab, request->output);
    lit_course_teach(course, &lab);
    ExitStatus status = status_of(lit_gate(&lab.counts, (LitGateRules){0}));
    return status == EXIT_CLEAN && is_missed ? refusal : status;
}

static ExitStatus learn_main(char **arguments)
{
    g_auto(Request) request = {0};
    const GOptionEntry options[] = {
        TEXT_OPTION(
            "device", &request.device,
            "An index from 'litmus devices' (default 0), part of a name, or sim[:PROFILE] for the simulated GPU", "D"),
        VIA_OPTION(&request.via),
        FLAG_OPTION("no-device", &request.no_device, "Run on the model alone, and load no driver"),
        TEXT_OPTION("results", &request.results, "Also show the counts in this file of 'litmus run'", "FILE"),
        TEXT_OPTION("course", &request.course, "Use the course in this folder, not the built-in one", "DIR"),
        TEXT_OPTION("format", &request.format, "text, html (pages for a site) or json (runs nothing)", "F"),
        TEXT_OPTION("output", &request.output, "The folder for the pages of --format html", "DIR"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_learn, arguments, options);
    int view = ON_TERMINAL;
    if (!operands || !check_request(&request, &view))
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitCourse) course = lit_course_load(request.course, &error);
    if (!course) {
        complain_of_test(error);
        return EXIT_USAGE;
    }
    if (!course->lessons->len && !(view == AS_SITE && course->exercises->len))
        return bad_usage("the folder '%s' has no lesson; call each NUMBER-NAME.txt, as in 01-fences.txt",
                         request.course);
    if (!choose_lessons(course, operands))
        return EXIT_USAGE;
    g_autoptr(LitResultFile) results = request.results ? lit_result_file_read(request.results, &error) : NULL;
    if (error)
        return refuse(error);
    for (guint r = 0; results && r < results->runs->len; r++)
        if (((const LitSavedRun *)results->runs->pdata[r])->header->is_audit)
            return bad_usage("--results takes a run on a device, and '%s' holds an audit", results->path);
    if (results && results->warning)
        warn(results->warning);

    if (view == AS_RECORDS)
        for (guint l = course->first; l < course->end; l++)
            print_record(lit_lesson_record(course->lessons->pdata[l]));
    else if (view == ON_TERMINAL && !*operands)
        lit_lessons_print(course);
    else
        return start_course(course, (LitLab){.results = results}, &request);
    return EXIT_CLEAN;
}

const Command command_learn = {
    .name = "learn",
    .operands = "[LESSON]",
    .summary = "Learn about fences and atomics from short experiments",
    .examples =
        "A LESSON is a number, a name or 'all'. Without one, the lessons are listed,\n"
        "or with --format html all are written.\n\n"
        "Examples:\n  litmus learn 1\n  litmus learn scopes --no-device\n  litmus learn all --results gpu.jsonl\n"
        "  litmus learn --format html --output site\n",
    .main = learn_main,
};
