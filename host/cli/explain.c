#include "cli/cli.h"
#include "device/simulator.h"
#include "report/picture/picture.h"
#include "report/terminal/story.h"
#include "report/terminal/trace.h"
#include "syntax/listing.h"

typedef struct {
    LitRules rules;
    const char *outcome;
    Form form;
    guint64 scene; /* of a slide, from 1 */
    guint explained;
    LitRunner *simulator; /* for traces, or NULL */
} Request;

static gboolean print_story(Request *request, const LitStory *story, const LitTrace *trace, const char *origin)
{
    guint n_slides = MAX(story->scenes->len, 1);
    if (request->scene > n_slides)
        return reject("there is no scene %" G_GUINT64_FORMAT ": the explanation of '%s' has only %u", request->scene,
                      story->analysis->test->name, n_slides);
    if (request->form == AS_TEXT && request->explained++)
        putchar('\n');
    warn_of_test(story->analysis);
    if (request->form == AS_TEXT) {
        lit_explanation_print(story);
        if (trace) {
            putchar('\n');
            lit_trace_print(trace);
        }
    } else if (request->form == AS_JSON) {
        json_t *record = lit_story_record(story, origin);
        if (trace)
            json_object_set_new(record, "trace", lit_trace_record(trace, story->analysis->test));
        print_record(record);
    } else {
        g_autofree char *picture =
            request->form == AS_SLIDE ? lit_slide_svg(story, (guint)request->scene - 1) : lit_picture_svg(story);
        fputs(picture, stdout);
    }
    return TRUE;
}

static ExitStatus explain_entry(Request *request, const LitEntry *entry)
{
    g_autoptr(GError) failure = NULL;
    /* A built-in test has no file whose lines a reader could look up. */
    if (!entry->file && request->form != AS_JSON)
        lit_test_make_listing(entry->test);
    g_autoptr(LitAnalysis) analysis = entry->test ? lit_analyse(entry->test, request->rules, &failure) : NULL;
    g_autoptr(LitStory) story = analysis ? lit_story_new(analysis, request->outcome, &failure) : NULL;
    if (!story) {
        const GError *error = failure ? failure : entry->error;
        if (request->form == AS_JSON)
            print_error_record("explain", lit_entry_origin(entry), error);
        complain_of_test(error);
        return EXIT_USAGE;
    }
    g_autoptr(LitTrace) trace =
        request->simulator ? lit_runner_trace(request->simulator, analysis, request->outcome, &failure) : NULL;
    if (failure)
        return refuse(failure);
    return print_story(request, story, trace, lit_entry_origin(entry)) ? EXIT_CLEAN : EXIT_USAGE;
}

static ExitStatus explain_kernel(Request *request, const char *path, const LitClfileOptions *options)
{
    if (request->outcome)
        return bad_usage("a kernel has no outcomes for --outcome; put an assert(...) in it");
    g_autoptr(GError) error = NULL;
    g_autoptr(LitLifted) lifted = NULL;
    g_autoptr(LitAnalysis) analysis = analyse_kernel(path, options, request->rules, &lifted, &error);
    g_autoptr(LitStory) story = analysis ? lit_story_new(analysis, NULL, &error) : NULL;
    if (!story && request->form == AS_JSON)
        print_error_record("explain", path, error);
    if (!story)
        return refuse_kernel(error);
    g_autofree char *file = g_filename_display_name(path);
    return print_story(request, story, NULL, file) ? EXIT_CLEAN : EXIT_USAGE;
}

static ExitStatus explain_main(char **arguments)
{
    g_autofree char *outcome = NULL;
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_autofree char *format = NULL;
    g_autofree char *scene = NULL;
    gboolean traces = FALSE;
    g_auto(KernelChoice) kernel = {0};
    const GOptionEntry options[] = {
        TEXT_OPTION("outcome", &outcome, "Explain this state, or part of one, and not the condition", "STATE"),
        FLAG_OPTION("trace", &traces, "Also show how the simulated GPU gives the outcome"),
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "The OpenCL version to judge by: 2.0, 3.0 (the default) or 3.1", "V"),
        FORM_OPTION(&format),
        TEXT_OPTION("scene", &scene, "Of several executions, the one for the slide (default 1)", "N"),
        KERNEL_OPTIONS(&kernel),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_explain, arguments, options);
    Request request = {.outcome = outcome, .scene = 1};
    if (!operands || !parse_rules(model, version, &request.rules) || !parse_form(format, &request.form) ||
        !parse_count("scene", scene, &request.scene))
        return EXIT_USAGE;
    if (scene && request.form != AS_SLIDE)
        return bad_usage("--scene needs --format slide; the other formats show every scene");
    if (!*operands)
        return bad_usage("explain takes a test, as in 'litmus explain MP+fences'");
    gboolean is_kernel = FALSE;
    LitClfileOptions launch;
    if (!parse_kernel_choice(operands, &kernel, &is_kernel, &launch))
        return EXIT_USAGE;
    if (traces && is_kernel)
        return bad_usage("--trace takes a test, and not a .cl file");
    if (traces && request.form >= AS_SVG)
        return bad_usage("--trace takes --format text or json");
    if (is_kernel)
        return explain_kernel(&request, operands[0], &launch);
    g_autoptr(GPtrArray) entries = select_tests(operands, &(Choice){0});
    if (!entries)
        return EXIT_USAGE;
    if (request.form >= AS_SVG && entries->len > 1)
        return bad_usage("a picture shows one test, but several are named, which 'litmus list' can show");
    g_autoptr(LitRunner) simulator = traces ? lit_runner_new(LIT_SIMULATOR, NULL, DEFAULT_TIMEOUT) : NULL;
    g_autoptr(GError) error = NULL;
    if (simulator && !lit_runner_device(simulator, &error))
        return refuse(error);
    request.simulator = simulator;
    ExitStatus status = EXIT_CLEAN;
    for (guint e = 0; e < entries->len && status <= EXIT_USAGE; e++) {
        ExitStatus own = explain_entry(&request, entries->pdata[e]);
        status = MAX(status, own);
    }
    return status;
}

const Command command_explain = {
    .name = "explain",
    .operands = "TEST... or FILE.cl",
    .summary = "Say why a test's outcome can or cannot happen, or how a kernel goes wrong",
    .examples = "Examples:\n  litmus explain MP+fences\n  litmus explain SB+rlx --outcome '0:r0=1 1:r0=1'\n"
                "  litmus explain MP+rlx --trace\n"
                "  litmus explain MP+rel-acq --format svg > mp.svg\n"
                "  litmus explain MP+fences --format slide > slide.svg\n"
                "  litmus explain sum.cl --groups 2 --local 4 --arg 'in[8]' --arg 'out[2]' --arg n=8\n",
    .main = explain_main,
};
