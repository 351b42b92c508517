#include "report/terminal/list.h"
#include "cli/cli.h"
#include "suite/select.h"

/* Of the tests that `run` would take. */
static ExitStatus list_coverage(char *const *operands, const Choice *choice, LitFormat format)
{
    g_autoptr(GPtrArray) entries = select_tests(operands, choice);
    if (!entries)
        return EXIT_USAGE;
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

static ExitStatus list_tests(char *const *operands, const Choice *choice, LitFormat format)
{
    LitSuite suite = LIT_NO_SUITE;
    g_autoptr(GHashTable) beyond_core = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) entries =
        parse_suite(choice->suite, &suite) ? lit_select_widely(operands, suite, choice->families, beyond_core) : NULL;
    if (!entries || !narrow_tests(entries, choice))
        return EXIT_USAGE;
    if (format == LIT_FORMAT_JSON)
        print_records(lit_entry_records(entries, beyond_core));
    else
        lit_entries_print(entries, beyond_core);
    return all_readable(entries) ? EXIT_CLEAN : EXIT_USAGE;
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
    if (!operands || !parse_format(format_name, LIT_FORMAT_JSON, &format))
        return EXIT_USAGE;
    return (wants_coverage ? list_coverage : list_tests)(operands, &choice, format);
}

const Command command_list = {
    .name = "list",
    .operands = "[TEST...]",
    .summary = "List the tests, and what each is about",
    .examples =
        "A family or a pattern also shows its tests of the full suite, marked with a *.\n\n"
        "Examples:\n  litmus list idioms\n  litmus list 'SB+*'\n  litmus list --family coherence --feature local\n"
        "  litmus list --coverage\n",
    .main = list_main,
};
