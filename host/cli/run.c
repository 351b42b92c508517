#include "cli/options/run_options.h"

#include <string.h>

enum { DEFAULT_ITERATIONS = 2000000 };

static gboolean parse_confidence(const char *text, double *confidence)
{
    if (!text)
        return TRUE;
    char *end = NULL;
    *confidence = g_ascii_strtod(text, &end) / (g_str_has_suffix(text, "%") ? 100 : 1);
    if (*confidence > 0 && (float)*confidence <= (float)LIT_MAX_CONFIDENCE && (!*end || strcmp(end, "%") == 0)) {
        *confidence = MIN(*confidence, LIT_MAX_CONFIDENCE);
        return TRUE;
    }
    return reject("--confidence takes a probability above 0 and up to %g, such as 0.99 or 99%%, not '%s'",
                  LIT_MAX_CONFIDENCE, text);
}

/* How long a test runs, where the options leave that open. */
static void set_default_effort(RunOptions *run, gboolean is_replay)
{
    LitRunOptions *options = &run->request.options;
    gboolean is_stated = run->texts.iterations || run->texts.time_per_test;
    if (!is_stated && run->texts.budget && !is_replay)
        options->time_per_test = LIT_UNLIMITED_TIME;
    else if (options->confidence > 0 || (!is_stated && is_replay))
        options->time_per_test = G_TIME_SPAN_SECOND;
    else if (!is_stated)
        options->iterations = DEFAULT_ITERATIONS;
}

static gboolean suits_replay(const RunOptions *run, const Choice *choice, char *const *operands)
{
    const RunTexts *texts = &run->texts;
    const LitRunRequest *request = &run->request;
    const struct {
        const char *name;
        gboolean is_given;
    } others[] = {
        {"suite", !!choice->suite},
        {"family", !!choice->families},
        {"feature", !!choice->features},
        {"shard", !!texts->shard},
        {"resume", request->resumes},
        {"fail-fast", request->fails_fast},
        {"model", !!texts->model},
        {"cl-version", !!texts->version},
        {"layout", !!texts->layout},
        {"compile", !!texts->compile},
        {"settings", !!texts->settings},
        {"seed", !!texts->seed},
        {"confidence", request->options.confidence > 0},
        {"expectations", !!texts->expectations},
        {"try-unclaimed", request->options.tries_unclaimed},
    };
    for (size_t o = 0; o < G_N_ELEMENTS(others); o++) {
        if (others[o].is_given)
            return reject("--replay repeats one test as it failed, and takes no --%s", others[o].name);
    }
    if (operands[0] && !operands[1])
        return TRUE;
    return reject("--replay needs the name of one test that failed or had an error: litmus run --replay RESULTS NAME");
}

static ExitStatus run_main(char **arguments)
{
    g_auto(RunOptions) run = {.timeout = DEFAULT_TIMEOUT};
    g_auto(Choice) choice = {0};
    g_autofree char *confidence = NULL;
    g_autofree char *replay = NULL;
    gboolean is_detailed = FALSE;
    RunTexts *texts = &run.texts;
    const GOptionEntry entries[] = {
        DEVICE_OPTION(&run),
        TEXT_OPTION("iterations", &texts->iterations,
                    "Run each test at least N times (default 2M; fewer in the families 'values' and 'series')", "N"),
        TEXT_OPTION("time-per-test", &texts->time_per_test, "Run each test for this long, such as 500ms", "T"),
        TEXT_OPTION("confidence", &confidence,
                    "End a test once a fault like that of its weakened copy would have shown with probability P, or "
                    "after --time-per-test (default 1s)",
                    "P"),
        TEXT_OPTION("budget", &texts->budget, "Spread this much time over all tests, such as 8h", "T"),
        TEXT_OPTION("timeout", &texts->timeout, "The limit for one build or launch (default 60s)", "T"),
        TEXT_OPTION("seed", &texts->seed, "Seed the random choice of launch sizes and timing (default random)", "N"),
        HARNESS_OPTIONS(&run),
        CHOICE_OPTIONS(&choice),
        TEXT_OPTION("shard", &texts->shard, "Run only part I of N of the tests, from 1", "I/N"),
        EXPECTATIONS_OPTION(&texts->expectations),
        FLAG_OPTION("fail-fast", &run.request.fails_fast,
                    "Stop at the first failure or error that --expectations does not list"),
        TEXT_OPTION("replay", &replay, "Repeat TEST exactly as it failed, or had an error, in this result file",
                    "RESULTS"),
        LABEL_OPTION(&run),
        TEXT_OPTION("output", &texts->output, "Save the results in this new file", "FILE"),
        FLAG_OPTION("resume", &run.request.resumes, "Go on from the --output file, if there is one"),
        TEXT_OPTION("format", &texts->format, "text, json or herd", "F"),
        DETAILS_OPTION(&is_detailed),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_run, arguments, entries);
    if (!operands || !parse_confidence(confidence, &run.request.options.confidence) ||
        (replay && !suits_replay(&run, &choice, operands)))
        return EXIT_USAGE;
    if (run.request.resumes && !texts->output)
        return bad_usage("--resume needs --output FILE, the file to go on from");
    set_default_effort(&run, replay != NULL);
    ExitStatus status = parse_run_options(&run, 0, LIT_FORMAT_HERD);
    if (status != EXIT_CLEAN)
        return status;
    if (!suits_details(is_detailed, run.format == LIT_FORMAT_TEXT))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) tests = replay ? NULL : select_tests(operands, &choice);
    if (!replay && (!tests || !all_readable(tests)))
        return EXIT_USAGE;

    g_auto(LitRunView) view = lit_terminal_view(run.format, is_detailed);
    run.request.view = &view;
    g_autoptr(LitRunner) runner = lit_runner_new(texts->device, texts->via, run.timeout);
    LitGate gate = LIT_GATE_INCOMPLETE;
    g_autoptr(GError) error = NULL;
    if (replay ? lit_runner_replay(runner, run.request, replay, operands[0], &gate, &error)
               : lit_runner_run(runner, run.request, tests, &gate, &error))
        return status_of(gate);
    if (replay || error->domain != LIT_TEST_ERROR)
        return refuse(error);
    complain_of_test(error);
    return EXIT_USAGE;
}

const Command command_run = {
    .name = "run",
    .operands = "[TEST...]",
    .summary = "Run tests on a device, and say whether it keeps to the memory model",
    .examples = "Examples:\n  litmus run --device 0\n  litmus run --fail-fast --expectations known.txt\n  litmus run "
                "SB+rlx --time-per-test 2s\n  litmus run my-tests/ --format "
                "json\n"
                "  litmus run --suite full --budget 8h --shard 1/4 --output night.jsonl --resume\n"
                "  litmus run --via 'ssh lab3 /opt/litmus/bin/litmus'\n"
                "  litmus run --replay night.jsonl SB+sc\n",
    .main = run_main,
};
