#include "cli/cli.h"
#include "report/documents.h"
#include "report/save.h"

#include <stdio.h>

static const struct {
    const char *name;
    char *(*make)(const LitReview *review);
} formats[] = {
    {"text", lit_text_report},         {"html", lit_html_report}, {"junit", lit_junit_report},
    {"markdown", lit_markdown_report}, {"json", lit_json_report}, {"expectations", lit_expectation_lines},
};

static gboolean parse_report_format(const char *text, int *format)
{
    const char *names[G_N_ELEMENTS(formats)];
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++)
        names[f] = formats[f].name;
    return parse_choice("format", text, names, G_N_ELEMENTS(formats), format);
}

/* A report can be made again, and a night's results cannot. */
static gboolean may_replace(const char *path)
{
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) || !lit_is_result_file(path))
        return TRUE;
    return reject("'%s' is a result file, and those are never overwritten", path);
}

static gboolean save(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    return lit_save_document(path, text, &error) || reject("cannot write the report to '%s': %s", path, error->message);
}

LitReview *read_review(const LitReviewPaths *paths, LitGateRules rules)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    LitReview *review = lit_review_read(paths, rules, warnings, &error);
    for (guint w = 0; w < warnings->len; w++)
        warn(warnings->pdata[w]);
    if (!review)
        refuse(error);
    return review;
}

static ExitStatus report_main(char **arguments)
{
    g_auto(GStrv) baseline = NULL;
    g_auto(GStrv) history = NULL;
    g_auto(GStrv) expectations = NULL;
    g_autofree char *format_name = NULL;
    g_autofree char *output = NULL;
    gboolean is_detailed = FALSE;
    LitGateRules rules = {0};
    const GOptionEntry options[] = {
        LIST_OPTION("baseline", &baseline, "Compare with these earlier results; repeat it for the files of one run",
                    "PATH"),
        LIST_OPTION("history", &history,
                    "Results from before the baseline, to follow rare failures; repeat it, oldest first", "PATH"),
        EXPECTATIONS_OPTION(&expectations),
        STRICT_OPTION(&rules),
        TEXT_OPTION("format", &format_name, "text, html, junit, markdown, json or expectations", "F"),
        DETAILS_OPTION(&is_detailed),
        TEXT_OPTION("output", &output, "Write the report to this file, not to standard output", "FILE"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_report, arguments, options);
    int format = 0;
    if (!operands || !parse_report_format(format_name, &format) ||
        !suits_details(is_detailed, formats[format].make == lit_text_report) || !may_replace(output))
        return EXIT_USAGE;
    if (!*operands)
        return bad_usage("report needs a result file, or a folder of them; 'litmus run --output FILE' writes one");
    g_autoptr(LitReview) review = read_review(
        &(LitReviewPaths){.history = history, .baseline = baseline, .tonight = operands, .expectations = expectations},
        rules);
    if (!review)
        return EXIT_USAGE;
    g_autofree char *text = (is_detailed ? lit_detailed_report : formats[format].make)(review);
    if (!output && formats[format].make == lit_text_report)
        lit_text_print(text);
    else if (!output)
        fputs(text, stdout);
    ExitStatus status = status_of(review->gate);
    return !output || save(output, text) || status == EXIT_FORBIDDEN ? status : EXIT_TROUBLE;
}

const Command command_report = {
    .name = "report",
    .operands = "RESULTS...",
    .summary = "Make one report from saved results, as text, a web page or for CI",
    .examples = "Examples:\n  litmus report tonight.jsonl\n  litmus report --details tonight.jsonl\n  litmus report "
                "shard-*.jsonl --baseline last-night/ --format html "
                "--output report.html\n  litmus report tonight/ --expectations known.txt --strict --format junit\n",
    .main = report_main,
};
