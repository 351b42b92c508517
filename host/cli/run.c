#include "cli/cli.h"

#include <string.h>

enum { DEFAULT_ITERATIONS = 2000000 };

typedef struct {
    char *device, *iterations, *time_per_test, *timeout, *seed, *layout, *model, *version, *output, *format;
    char *confidence, *settings, *budget, *shard, *compile, *build_options, *replay;
    GStrv labels, expectations;
} Texts;

static void texts_clear(Texts *texts)
{
    char *all[] = {texts->device,     texts->iterations, texts->time_per_test, texts->timeout, texts->seed,
                   texts->layout,     texts->model,      texts->version,       texts->output,  texts->format,
                   texts->confidence, texts->settings,   texts->budget,        texts->shard,   texts->build_options,
                   texts->replay,     texts->compile};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
    g_strfreev(texts->labels);
    g_strfreev(texts->expectations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Texts, texts_clear)

static gboolean parse_seed(const char *text, guint64 *seed)
{
    *seed = g_random_int();
    if (!text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, seed, NULL))
        return TRUE;
    return reject("--seed takes a whole number from 0 to 2^63 - 1, not '%s'", text);
}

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

static gboolean parse_settings(const char *text, LitFixedSettings *fixed)
{
    g_autoptr(GError) error = NULL;
    if (!text || lit_settings_parse(text, fixed, &error))
        return TRUE;
    return reject("--settings: %s", error->message);
}

static gboolean parse_shard(const char *text, LitShard *shard)
{
    if (lit_shard_parse(text, shard) || !text)
        return TRUE;
    return reject("--shard takes I/N, with I from 1 to N and N up to %d, such as 2/8, not '%s'", LIT_MAX_SHARDS, text);
}

static gboolean is_utf8(const char *option, const char *text)
{
    if (!text || g_utf8_validate(text, -1, NULL))
        return TRUE;
    return reject("--%s takes UTF-8 text", option);
}

static gboolean parse_labels(char *const *texts, GPtrArray *labels)
{
    for (char *const *text = texts; text && *text; text++) {
        if (!is_utf8("label", *text))
            return FALSE;
        g_auto(GStrv) parts = g_strsplit(*text, "=", 2);
        if (g_strv_length(parts) < 2 || !*parts[0])
            return reject("--label takes KEY=VALUE, such as commit=1a2b3c, not '%s'", *text);
        const char *earlier = lit_label(labels, parts[0]);
        if (earlier && strcmp(earlier, parts[1]) != 0)
            return reject("--label '%s' has two values: '%s' and '%s'", parts[0], earlier, parts[1]);
        if (!earlier)
            lit_labels_add(labels, parts[0], parts[1]);
    }
    return TRUE;
}

/* How long a test runs. */
static gboolean parse_effort(const Texts *texts, LitRunRequest *request)
{
    LitRunOptions *options = &request->options;
    gboolean is_stated = texts->iterations || texts->time_per_test;
    options->is_effort_stated = is_stated;
    if (!is_stated && texts->budget && !texts->replay)
        options->time_per_test = LIT_UNLIMITED_TIME;
    else if (texts->confidence || (!is_stated && texts->replay))
        options->time_per_test = G_TIME_SPAN_SECOND;
    else if (!is_stated)
        options->iterations = DEFAULT_ITERATIONS;
    gint64 budget = 0;
    gboolean ok = parse_count("iterations", texts->iterations, &options->iterations) &&
                  parse_time("time-per-test", texts->time_per_test, &options->time_per_test) &&
                  parse_time("budget", texts->budget, &budget) &&
                  parse_confidence(texts->confidence, &options->confidence);
    options->deadline = budget ? request->start + budget : 0;
    return ok;
}

static gboolean suits_replay(const Texts *texts, const LitRunRequest *request, const Choice *choice,
                             char *const *operands)
{
    const struct {
        const char *name;
        gboolean is_given;
    } others[] = {
        {"suite", !!choice->suite},
        {"family", !!choice->families},
        {"feature", !!choice->features},
        {"shard", !!texts->shard},
        {"resume", request->resumes},
        {"model", !!texts->model},
        {"cl-version", !!texts->version},
        {"layout", !!texts->layout},
        {"compile", !!texts->compile},
        {"settings", !!texts->settings},
        {"seed", !!texts->seed},
        {"confidence", !!texts->confidence},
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
    g_auto(Texts) texts = {0};
    g_auto(Choice) choice = {0};
    g_autoptr(GPtrArray) labels = lit_labels_new();
    LitRunRequest request = {.labels = labels, .start = g_get_monotonic_time()};
    LitRunOptions *options = &request.options;
    const GOptionEntry entries[] = {
        TEXT_OPTION("device", &texts.device, "An index, or a part of a name (default 0)", "D"),
        TEXT_OPTION("iterations", &texts.iterations,
                    "At least N instances of each test (default 2M; fewer for the family values)", "N"),
        TEXT_OPTION("time-per-test", &texts.time_per_test, "Run each test for this long, such as 500ms", "T"),
        TEXT_OPTION("confidence", &texts.confidence, "End a test once its control gives this, or after T (1s)", "P"),
        TEXT_OPTION("budget", &texts.budget, "Spread this much time over all tests, such as 8h", "T"),
        TEXT_OPTION("timeout", &texts.timeout, "The limit for one build or launch (default 60s)", "T"),
        TEXT_OPTION("seed", &texts.seed, "For the settings of the launches (default random)", "N"),
        TEXT_OPTION("settings", &texts.settings, "Fix settings of the harness, such as chunk=64,skew=0", "LIST"),
        TEXT_OPTION("layout", &texts.layout, "cpu or gpu (the default follows the device)", "L"),
        MODEL_OPTION(&texts.model),
        TEXT_OPTION("cl-version", &texts.version, "2.0, 3.0 or 3.1 (the default follows the device)", "V"),
        FLAG_OPTION("try-unclaimed", &options->tries_unclaimed, "Also try orders and scopes that are not claimed"),
        TEXT_OPTION("compile", &texts.compile, "Into the driver as source (the default), link, binary or il", "HOW"),
        TEXT_OPTION("build-options", &texts.build_options, "More options for the driver's compiler", "TEXT"),
        CHOICE_OPTIONS(&choice),
        TEXT_OPTION("shard", &texts.shard, "Run only part I of N of the tests, from 1", "I/N"),
        EXPECTATIONS_OPTION(&texts.expectations),
        TEXT_OPTION("replay", &texts.replay, "Repeat the kernel and launches of TEST's failure or error there",
                    "RESULTS"),
        LIST_OPTION("label", &texts.labels, "Record this, such as commit=1a2b3c; repeat it for several", "KEY=VALUE"),
        TEXT_OPTION("output", &texts.output, "Save the results in this new file", "FILE"),
        FLAG_OPTION("resume", &request.resumes, "Go on from the --output file, if there is one"),
        TEXT_OPTION("format", &texts.format, "text, json or herd", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_run, arguments, entries);
    LitFormat format = LIT_FORMAT_TEXT;
    int layout = LIT_LAYOUTS;
    int compile = LIT_COMPILE_SOURCE;
    gint64 timeout = DEFAULT_TIMEOUT;
    request.is_timeout_stated = texts.timeout != NULL;
    request.output = texts.output;
    request.fixed_settings = texts.settings;
    request.follows_version = !texts.version;
    options->build_options = texts.build_options;
    if (!operands || !parse_effort(&texts, &request) || !parse_time("timeout", texts.timeout, &timeout) ||
        !parse_seed(texts.seed, &options->seed) || !parse_settings(texts.settings, &options->fixed) ||
        !parse_shard(texts.shard, &request.shard) || !parse_labels(texts.labels, labels) ||
        !is_utf8("build-options", texts.build_options) || !parse_rules(texts.model, texts.version, &options->rules) ||
        !parse_format(texts.format, LIT_FORMAT_HERD, &format) ||
        (texts.replay && !suits_replay(&texts, &request, &choice, operands)) ||
        !parse_choice("compile", texts.compile, lit_compile_names, LIT_COMPILE_PATHS, &compile) ||
        !parse_choice("layout", texts.layout, lit_layout_names, LIT_LAYOUTS, &layout))
        return EXIT_USAGE;
    if (request.resumes && !request.output)
        return bad_usage("--resume needs --output FILE, the file to go on from");
    request.layout = (LitLayout)layout;
    options->compile = (LitCompilePath)compile;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitExpectations) expectations =
        texts.expectations ? lit_expectations_read((const char *const *)texts.expectations, &error) : NULL;
    if (error)
        return refuse(error);
    request.expectations = expectations;
    g_autoptr(GPtrArray) tests = texts.replay ? NULL : select_tests(operands, &choice);
    if (!texts.replay && (!tests || !all_readable(tests)))
        return EXIT_USAGE;

    /* A closed pipe, and a file past its size limit, are then write errors like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_auto(LitRunView) view = lit_terminal_view(format);
    request.view = &view;
    g_autoptr(LitRunner) runner = lit_runner_new(texts.device, timeout);
    LitGate gate = LIT_GATE_INCOMPLETE;
    if (texts.replay ? lit_runner_replay(runner, request, texts.replay, operands[0], &gate, &error)
                     : lit_runner_run(runner, request, tests, &gate, &error))
        return status_of(gate);
    if (texts.replay || error->domain != LIT_TEST_ERROR)
        return refuse(error);
    complain_of_test(error);
    return EXIT_USAGE;
}

const Command command_run = {
    .name = "run",
    .operands = "[TEST...]",
    .summary = "Run tests on a device, and judge their outcomes",
    .examples =
        "Examples:\n  litmus run --device 0\n  litmus run SB+rlx --time-per-test 2s\n  litmus run my-tests/ --format "
        "json\n"
        "  litmus run --suite full --budget 8h --shard 1/4 --output night.jsonl --resume\n"
        "  litmus run --replay night.jsonl SB+sc\n",
    .main = run_main,
};
