#include "advise/kernel/kernel_advice.h"
#include "cli/cli.h"
#include "report/terminal/advice.h"

#define DEFAULT_TIME_LIMIT (10 * G_TIME_SPAN_SECOND)

typedef struct {
    LitRules rules;
    gint64 time_limit;
    guint64 diff; /* the number of the one piece of advice to print, or 0 */
    LitFormat format;
} Request;

/* `file` is NULL for a built-in test. */
static ExitStatus show(const Request *request, const LitAdviceList *list, const char *file, const LitDeviceInfo *device)
{
    const LitTest *test = list->analysis->test;
    if (request->diff > list->advice->len)
        return bad_usage("there is no advice %" G_GUINT64_FORMAT " for '%s', which has %u", request->diff,
                         file ? file : test->name, list->advice->len);
    g_autofree char *title = device ? lit_device_title(device->name, device->is_simulated) : NULL;
    const LitAdvice *chosen = request->diff ? list->advice->pdata[request->diff - 1] : NULL;
    if (chosen && chosen->patch && chosen->patch->results)
        lit_complain("warning: %s", chosen->patch->results);
    if (chosen)
        lit_advice_print_diff(test, chosen, file);
    else if (request->format == LIT_FORMAT_JSON)
        print_records(lit_advice_records(list, file, device));
    else
        lit_advice_print(list, file, title);
    return EXIT_CLEAN;
}

static ExitStatus advise(const Request *request, const LitEntry *entry, const LitDeviceInfo *device)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitAnalysis) analysis = lit_analyse(entry->test, request->rules, &error);
    g_autoptr(LitAdviceList) list =
        analysis ? lit_advise(analysis, device ? ~device->features : 0, request->time_limit, &error) : NULL;
    if (!list) {
        complain_of_test(error);
        return EXIT_USAGE;
    }
    warn_of_test(analysis);
    return show(request, list, entry->file, device);
}

static ExitStatus advise_kernel(const Request *request, const char *path, const LitClfileOptions *options,
                                const LitDeviceInfo *device)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LitClfile) file = lit_clfile_open(path, options, &error);
    g_autoptr(LitLifted) lifted = NULL;
    g_autoptr(LitAnalysis) analysis = file ? lit_clfile_analyse(file, request->rules, &lifted, &error) : NULL;
    g_autoptr(LitAdviceList) list = analysis ? lit_advise_kernel(file, lifted, analysis, device ? ~device->features : 0,
                                                                 request->time_limit, &error)
                                             : NULL;
    g_autofree char *shown = g_filename_display_name(path);
    return list ? show(request, list, shown, device) : refuse_kernel(error);
}

static ExitStatus advise_main(char **arguments)
{
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_autofree char *device = NULL;
    g_autofree char *via = NULL;
    g_autofree char *diff = NULL;
    g_autofree char *time_limit = NULL;
    g_autofree char *format_name = NULL;
    g_auto(KernelChoice) kernel = {0};
    const GOptionEntry options[] = {
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "2.0, 3.0 or 3.1; the default is the device's, or 3.0", "V"),
        TEXT_OPTION("device", &device, "Only what it supports: " DEVICE_WORDS, "D"),
        VIA_OPTION(&via),
        TEXT_OPTION("diff", &diff, "Print only the diff of the advice with this number", "N"),
        TEXT_OPTION("time-limit", &time_limit, "The processor time that the search may take; 10s by default", "T"),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        KERNEL_OPTIONS(&kernel),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_advise, arguments, options);
    Request request = {.time_limit = DEFAULT_TIME_LIMIT};
    if (!operands || !parse_via(via) || !parse_rules(model, version, &request.rules) ||
        !parse_format(format_name, LIT_FORMAT_JSON, &request.format) ||
        !parse_time("time-limit", time_limit, &request.time_limit))
        return EXIT_USAGE;
    if (diff &&
        (request.format == LIT_FORMAT_JSON || !g_ascii_string_to_unsigned(diff, 10, 1, G_MAXINT, &request.diff, NULL)))
        return bad_usage("--diff takes the number of a piece of advice, from 1, and does not go with --format json");
    gboolean is_kernel = FALSE;
    LitClfileOptions launch;
    if (!parse_kernel_choice(operands, &kernel, &is_kernel, &launch))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 1)
        return bad_usage("advise takes one test, as in 'litmus advise MP+rlx'");
    g_autoptr(GPtrArray) entries = is_kernel ? NULL : select_one(operands[0]);
    if (!entries && !is_kernel)
        return EXIT_USAGE;

    g_autoptr(LitRunner) runner = device || via ? lit_runner_new(device, via, DEFAULT_TIMEOUT) : NULL;
    const LitDeviceInfo *info = NULL;
    ExitStatus status = follow_device(runner, version, &request.rules, &info);
    if (status != EXIT_CLEAN)
        return status;
    return is_kernel ? advise_kernel(&request, operands[0], &launch, info) : advise(&request, entries->pdata[0], info);
}

const Command command_advise = {
    .name = "advise",
    .operands = "TEST",
    .summary = "List the minimal changes that make a test right, or what it can do without",
    .examples = "Examples:\n  litmus advise MP+rlx\n  litmus advise my.litmus --device 0\n"
                "  litmus advise my.litmus --diff 1 | patch my.litmus\n"
                "  litmus advise sum.cl --groups 1 --local 64 --arg 'out[1]'\n",
    .main = advise_main,
};
