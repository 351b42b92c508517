#include "cli/nights.h"
#include "report/ci/review_records.h"
#include "report/terminal/review_text.h"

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
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_diff, arguments, options);
    Format format = FORMAT_TEXT;
    if (!operands || !parse_format(format_name, FORMAT_JSON, &format))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 2) {
        complain("diff takes two result files or folders, the older first; see 'litmus diff --help'");
        return EXIT_USAGE;
    }
    g_auto(Nights) nights = {0};
    if (!nights_read(&nights, NULL, (char *[]){operands[0], NULL}, operands + 1, expectations, rules))
        return EXIT_USAGE;
    g_autofree char *text = (format == FORMAT_JSON ? lit_json_difference : lit_text_difference)(nights.review);
    fputs(text, stdout);
    return status_of_review(nights.review);
}

const Command command_diff = {
    "diff",
    "OLD NEW",
    "Say what changed between two runs",
    "Examples:\n  litmus diff monday.jsonl tuesday.jsonl\n  litmus diff monday/ tuesday/ --format json\n",
    diff_main,
};
