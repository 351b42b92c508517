#include "cli/cli.h"
#include "report/documents.h"

#include <stdio.h>

static ExitStatus diff_main(char **arguments)
{
    g_autofree char *format_name = NULL;
    g_auto(GStrv) expectations = NULL;
    LitGateRules rules = {.is_difference = TRUE};
    const GOptionEntry options[] = {
        EXPECTATIONS_OPTION(&expectations),
        STRICT_OPTION(&rules),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_diff, arguments, options);
    LitFormat format = LIT_FORMAT_TEXT;
    if (!operands || !parse_format(format_name, LIT_FORMAT_JSON, &format))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 2)
        return bad_usage("diff takes two result files or folders, the older first; see 'litmus diff --help'");
    LitReviewPaths paths = {
        .baseline = (char *[]){operands[0], NULL}, .tonight = operands + 1, .expectations = expectations};
    g_autoptr(LitReview) review = read_review(&paths, rules);
    if (!review)
        return EXIT_USAGE;
    g_autofree char *text = (format == LIT_FORMAT_JSON ? lit_json_difference : lit_text_difference)(review);
    if (format == LIT_FORMAT_JSON)
        fputs(text, stdout);
    else
        lit_text_print(text);
    return status_of(review->gate);
}

const Command command_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Say what changed between two runs",
    .examples = "Examples:\n  litmus diff monday.jsonl tuesday.jsonl\n  litmus diff monday/ tuesday/ --format json\n",
    .main = diff_main,
};
