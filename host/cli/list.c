#include "report/terminal/list.h"
#include "cli/cli.h"

static ExitStatus list_coverage(const GPtrArray *entries, LitFormat format)
{
    g_autoptr(LitCoverage) coverage = lit_coverage_new();
    gboolean ok = all_readable(entries);
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_autoptr(GError) error = NULL;
        if (entry->test && !lit_coverage_add(coverage, entry->test, &error)) {
            complain_of_test(error);
            ok = FALSE;
        }
    }
    if (format == LIT_FORMAT_JSON)
        print_records(lit_coverage_records(coverage));
    else
        lit_coverage_print(coverage);
    return ok ? EXIT_CLEAN : EXIT_USAGE;
}

static ExitStatus list_main(char **arguments)
{
    g_auto(Choice) choice = {0};
    g_autofree char *format_name = NULL;
    gboolean wants_coverage = FALSE;
    const GOptionEntry options[] = {
        CHOICE_OPTIONS(&choice),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        FLAG_OPTION("coverage", &wants_coverage, "Count the tests that use each built-in, type, order and scope"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_list, arguments, options);
    LitFormat format = LIT_FORMAT_TEXT;
    g_autoptr(GPtrArray) entries =
        operands && parse_format(format_name, LIT_FORMAT_JSON, &format) ? select_tests(operands, &choice) : NULL;
    if (!entries)
        return EXIT_USAGE;
    if (wants_coverage)
        return list_coverage(entries, format);
    const LitEntry *previous = NULL;
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        if (!entry->test)
            continue;
        if (format == LIT_FORMAT_JSON)
            print_record(lit_entry_record(entry));
        else
            lit_entry_print(entry, previous);
        previous = entry;
    }
    return all_readable(entries) ? EXIT_CLEAN : EXIT_USAGE;
}

const Command command_list = {
    .name = "list",
    .operands = "[TEST...]",
    .summary = "List the tests, and what each is about",
    .examples =
        "Examples:\n  litmus list 'SB+*'\n  litmus list --suite full --family coherence --feature local\n  litmus list "
        "--coverage\n",
    .main = list_main,
};
