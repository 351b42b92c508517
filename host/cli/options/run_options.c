#include "cli/options/run_options.h"

#include <signal.h>
#include <string.h>

void run_options_clear(RunOptions *run)
{
    const RunTexts *texts = &run->texts;
    char *all[] = {texts->device,        texts->iterations, texts->time_per_test, texts->budget,  texts->timeout,
                   texts->seed,          texts->layout,     texts->model,         texts->version, texts->compile,
                   texts->build_options, texts->settings,   texts->shard,         texts->output,  texts->format,
                   texts->via,           texts->compiler};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
    g_strfreev(texts->labels);
    g_strfreev(texts->expectations);
    g_clear_pointer(&run->labels, g_ptr_array_unref);
    g_clear_pointer(&run->expectations, lit_expectations_free);
}

static gboolean parse_seed(const char *text, guint64 *seed)
{
    *seed = g_random_int();
    if (!text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, seed, NULL))
        return TRUE;
    return reject("--seed takes a whole number from 0 to 2^63 - 1, not '%s'", text);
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

static gboolean suits_compiler(const RunOptions *run)
{
    const RunTexts *texts = &run->texts;
    const struct {
        const char *name;
        gboolean is_given;
    } others[] = {
        {"device", !!texts->device},
        {"via", !!texts->via},
        {"iterations", !!texts->iterations},
        {"time-per-test", !!texts->time_per_test},
        {"settings", !!texts->settings},
        {"layout", !!texts->layout},
        {"model", !!texts->model},
        {"compile", !!texts->compile},
        {"build-options", !!texts->build_options},
        {"try-unclaimed", run->request.options.tries_unclaimed},
    };
    for (size_t o = 0; texts->compiler && o < G_N_ELEMENTS(others); o++)
        if (others[o].is_given)
            return reject("--compiler stands in place of a device, and takes no --%s", others[o].name);
    return is_utf8("compiler", texts->compiler);
}

ExitStatus parse_run_options(RunOptions *run, gint64 budget, LitFormat last_format)
{
    const RunTexts *texts = &run->texts;
    LitRunRequest *request = &run->request;
    LitRunOptions *options = &request->options;
    int layout = LIT_LAYOUTS;
    int compile = LIT_COMPILE_SOURCE;
    request->start = g_get_monotonic_time();
    request->labels = run->labels = lit_labels_new();
    request->output = texts->output;
    request->fixed_settings = texts->settings;
    request->follows_version = !texts->version;
    request->is_seed_stated = texts->seed != NULL;
    request->is_timeout_stated = texts->timeout != NULL;
    options->is_effort_stated = texts->iterations || texts->time_per_test;
    options->build_options = texts->build_options;
    if (!suits_compiler(run) || !parse_count("iterations", texts->iterations, &options->iterations) ||
        !parse_time("time-per-test", texts->time_per_test, &options->time_per_test) ||
        !parse_time("budget", texts->budget, &budget) || !parse_time("timeout", texts->timeout, &run->timeout) ||
        !parse_seed(texts->seed, &options->seed) || !parse_settings(texts->settings, &options->fixed) ||
        !parse_shard(texts->shard, &request->shard) || !parse_labels(texts->labels, run->labels) ||
        !parse_via(texts->via) || !is_utf8("build-options", texts->build_options) ||
        !parse_rules(texts->model, texts->version, &options->rules) ||
        !parse_format(texts->format, last_format, &run->format) ||
        !parse_choice("compile", texts->compile, lit_compile_names, LIT_COMPILE_PATHS, &compile) ||
        !parse_choice("layout", texts->layout, lit_layout_names, LIT_LAYOUTS, &layout))
        return EXIT_USAGE;
    options->deadline = budget ? request->start + budget : 0;
    options->compile = (LitCompilePath)compile;
    request->layout = (LitLayout)layout;
    g_autoptr(GError) error = NULL;
    if (texts->expectations)
        request->expectations = run->expectations =
            lit_expectations_read((const char *const *)texts->expectations, &error);
    /* A closed pipe is then a write error like any other. */
    signal(SIGPIPE, SIG_IGN);
    return error ? refuse(error) : EXIT_CLEAN;
}

/* pocl's has no limit, and would take a gigabyte an hour. */
void spare_the_driver_cache(void)
{
    g_setenv("POCL_KERNEL_CACHE", "0", FALSE);
}
