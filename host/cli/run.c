/* The options of `run`, and everything else that can refuse a run before it starts. */
#include "cli/device_choice.h"
#include "cli/run_output.h"

#include <string.h>

enum { DEFAULT_ITERATIONS = 2000000 };

typedef struct {
    char *device, *iterations, *time_per_test, *timeout, *seed, *layout, *model, *version, *output, *format;
    char *confidence, *settings;
} Texts;

static void texts_clear(Texts *texts)
{
    char *all[] = {texts->device, texts->iterations, texts->time_per_test, texts->timeout,
                   texts->seed,   texts->layout,     texts->model,         texts->version,
                   texts->output, texts->format,     texts->confidence,    texts->settings};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Texts, texts_clear)

static volatile sig_atomic_t stop;

static void on_signal(int number G_GNUC_UNUSED)
{
    stop = TRUE;
}

static GPtrArray *prepare(const GPtrArray *entries, const LitRunOptions *options)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)lit_subject_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean ok = TRUE;
    for (guint e = 0; e < entries->len && !stop; e++) {
        g_autoptr(GError) error = NULL;
        LitSubject *subject = lit_subject_new(entries->pdata[e], options, &error);
        if (!subject) {
            complain_of_test(error);
            ok = FALSE;
        } else if (g_hash_table_add(seen, g_strconcat(subject->hash, subject->entry->test->name, NULL))) {
            warn_of_test(subject->analysis);
            g_ptr_array_add(subjects, subject);
        } else {
            complain("'%s' repeats a test of the same name, which runs once", lit_entry_origin(subject->entry));
            lit_subject_free(subject);
        }
    }
    return ok ? g_steal_pointer(&subjects) : NULL;
}

static ExitStatus run_on_device(Run run, const Texts *texts, const GPtrArray *entries, gint64 timeout, int layout)
{
    g_autoptr(LitWorker) worker = lit_worker_new(timeout, &stop);
    g_autoptr(GError) error = NULL;
    LitDeviceInfo device;
    if (!choose_device(worker, texts->device, &device, &error)) {
        complain("%s", error->message);
        return error->domain == G_OPTION_ERROR ? EXIT_USAGE : EXIT_TROUBLE;
    }
    if (!texts->version)
        run.options.rules.version = device_version(&device);
    run.options.device = &device;
    run.options.target = lit_device_target(&device, texts->layout ? (LitLayout)layout : device_layout(&device));

    g_autoptr(GPtrArray) subjects = prepare(entries, &run.options);
    if (subjects && !stop)
        return run_and_report(&run, subjects, worker);
    if (subjects)
        complain("interrupted");
    return subjects ? EXIT_TROUBLE : EXIT_USAGE;
}

static gboolean parse_seed(const char *text, guint64 *seed)
{
    *seed = g_random_int();
    if (!text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, seed, NULL))
        return TRUE;
    complain("--seed takes a whole number from 0 to 2^63 - 1, not '%s'", text);
    return FALSE;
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
    complain("--confidence takes a probability above 0 and up to %g, such as 0.99 or 99%%, not '%s'",
             LIT_MAX_CONFIDENCE, text);
    return FALSE;
}

static gboolean parse_settings(const char *text, LitFixedSettings *fixed)
{
    g_autoptr(GError) error = NULL;
    if (!text || lit_settings_parse(text, fixed, &error))
        return TRUE;
    complain("--settings: %s", error->message);
    return FALSE;
}

static ExitStatus run_main(char **arguments)
{
    g_auto(Texts) texts = {0};
    g_auto(Choice) choice = {0};
    Run run = {.start = g_get_monotonic_time(), .stop = &stop};
    LitRunOptions *options = &run.options;
    const GOptionEntry entries[] = {
        TEXT_OPTION("device", &texts.device, "An index, or a part of a name (default 0)", "D"),
        TEXT_OPTION("iterations", &texts.iterations, "At least N instances of each test (default 2M)", "N"),
        TEXT_OPTION("time-per-test", &texts.time_per_test, "Run each test for this long, such as 500ms", "T"),
        TEXT_OPTION("confidence", &texts.confidence, "End a test once its control gives this, or after T (1s)", "P"),
        TEXT_OPTION("timeout", &texts.timeout, "The limit for one build or launch (default 60s)", "T"),
        TEXT_OPTION("seed", &texts.seed, "For the settings of the launches (default random)", "N"),
        TEXT_OPTION("settings", &texts.settings, "Fix settings of the harness, such as chunk=64,skew=0", "LIST"),
        TEXT_OPTION("layout", &texts.layout, "cpu or gpu (the default follows the device)", "L"),
        MODEL_OPTION(&texts.model),
        TEXT_OPTION("cl-version", &texts.version, "2.0, 3.0 or 3.1 (the default follows the device)", "V"),
        FLAG_OPTION("try-unclaimed", &options->tries_unclaimed, "Also try orders and scopes that are not claimed"),
        CHOICE_OPTIONS(&choice),
        TEXT_OPTION("output", &texts.output, "Save the results in this new file", "FILE"),
        TEXT_OPTION("format", &texts.format, "text, json or herd", "F"),
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_run, arguments, entries);
    gint64 timeout = DEFAULT_TIMEOUT;
    int layout = LIT_LAYOUT_CPU;
    run.output = texts.output;
    options->iterations = texts.time_per_test || texts.confidence ? 0 : DEFAULT_ITERATIONS;
    options->time_per_test = texts.confidence ? G_TIME_SPAN_SECOND : 0;
    if (!operands || !parse_count("iterations", texts.iterations, &options->iterations) ||
        !parse_time("time-per-test", texts.time_per_test, &options->time_per_test) ||
        !parse_time("timeout", texts.timeout, &timeout) || !parse_seed(texts.seed, &options->seed) ||
        !parse_confidence(texts.confidence, &options->confidence) || !parse_settings(texts.settings, &options->fixed) ||
        !parse_choice("layout", texts.layout, lit_layout_names, LIT_LAYOUTS, &layout) ||
        !parse_rules(texts.model, texts.version, &options->rules) ||
        !parse_format(texts.format, FORMAT_HERD, &run.format))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) tests = select_tests(operands, &choice);
    if (!tests || !all_readable(tests))
        return EXIT_USAGE;

    struct sigaction stopping = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stopping, NULL);
    sigaction(SIGTERM, &stopping, NULL);
    /* A closed pipe, and a file past its size limit, are then write errors like any other. */
    struct sigaction ignoring = {.sa_handler = SIG_IGN};
    sigaction(SIGPIPE, &ignoring, NULL);
    sigaction(SIGXFSZ, &ignoring, NULL);
    return run_on_device(run, &texts, tests, timeout, layout);
}

const Command command_run = {
    "run",
    "[TEST...]",
    "Run tests on a device, and judge their outcomes",
    "Examples:\n  litmus run --device 0\n  litmus run SB+rlx --time-per-test 2s\n  litmus run my-tests/ --format "
    "json\n",
    run_main,
};
