#include "cli/advise_output.h"
#include "cli/experiment.h"

#define DEFAULT_TIME_LIMIT (10 * G_TIME_SPAN_SECOND)

static ExitStatus advise_entry(Advising *job, LitRules rules, guint64 number, Format format)
{
    LitFeatures lacking = job->device ? ~job->device->features : 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitAnalysis) analysis = lit_analyse(job->entry->test, rules, &error);
    g_autoptr(LitCounsel) counsel = analysis ? lit_advise(analysis, lacking, job->time_limit, &error) : NULL;
    if (!counsel) {
        complain_of_test(error);
        return EXIT_USAGE;
    }
    warn_of_test(analysis);
    job->analysis = analysis;
    job->counsel = counsel;
    if (number > counsel->advice->len) {
        complain("there is no advice %" G_GUINT64_FORMAT " for '%s', which has %u", number,
                 lit_entry_origin(job->entry), counsel->advice->len);
        return EXIT_USAGE;
    }
    if (number)
        print_advice_diff(job, counsel->advice->pdata[number - 1]);
    else if (format == FORMAT_JSON)
        print_counsel_records(job);
    else
        print_counsel(job);
    return EXIT_CLEAN;
}

static ExitStatus advise_main(char **arguments)
{
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_autofree char *device = NULL;
    g_autofree char *diff = NULL;
    g_autofree char *time_limit = NULL;
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "2.0, 3.0 or 3.1; the default is the device's, or 3.0", "V"),
        TEXT_OPTION("device", &device, "Advise only what this device supports: an index or part of a name", "D"),
        TEXT_OPTION("diff", &diff, "Print only the diff of the advice with this number", "N"),
        TEXT_OPTION("time-limit", &time_limit, "The processor time that the search may take; 10s by default", "T"),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_advise, arguments, options);
    Advising job = {.time_limit = DEFAULT_TIME_LIMIT};
    LitRules rules;
    Format format = FORMAT_TEXT;
    guint64 number = 0;
    if (!operands || !parse_rules(model, version, &rules) || !parse_format(format_name, FORMAT_JSON, &format) ||
        !parse_time("time-limit", time_limit, &job.time_limit))
        return EXIT_USAGE;
    if (diff && (format == FORMAT_JSON || !g_ascii_string_to_unsigned(diff, 10, 1, G_MAXINT, &number, NULL))) {
        complain("--diff takes the number of a piece of advice, from 1, and does not go with --format json");
        return EXIT_USAGE;
    }
    if (g_strv_length(operands) != 1) {
        complain("advise takes one test, as in 'litmus advise MP+rlx'");
        return EXIT_USAGE;
    }
    g_autoptr(GPtrArray) entries = select_one(operands[0]);
    if (!entries)
        return EXIT_USAGE;
    job.entry = entries->pdata[0];

    g_autoptr(Lab) lab = NULL;
    ExitStatus status = lab_open_if_named(device, version, &rules, &lab);
    job.device = lab ? lab_device(lab) : NULL;
    return status == EXIT_CLEAN ? advise_entry(&job, rules, number, format) : status;
}

const Command command_advise = {
    "advise",
    "TEST",
    "List the minimal changes that make a test right, or what it can do without",
    "Examples:\n  litmus advise MP+rlx\n  litmus advise my.litmus --device 0\n"
    "  litmus advise my.litmus --diff 1 | patch my.litmus\n",
    advise_main,
};
