#include "cli/cli.h"
#include "report/terminal/terminal.h"
#include "syntax/hash.h"
#include "syntax/needs.h"

static json_t *entry_record(const LitEntry *entry)
{
    const LitTest *test = entry->test;
    g_autofree char *hash = lit_test_hash(test);
    g_auto(GStrv) needs = lit_features_keys(lit_test_needs(test));
    return json_pack("{ss ss ss ss ss* ss si si so}", "type", "entry", "name", test->name, "hash", hash, "family",
                     entry->family, "file", entry->file, "description", test->description, "threads", test->n_threads,
                     "work_groups", test->n_work_groups, "needs", lit_json_strings(needs));
}

static void print_entry(const LitEntry *entry, const LitEntry *previous)
{
    if (!previous || g_strcmp0(previous->family, entry->family) != 0) {
        lit_paint(LIT_BOLD, "%s%s", previous ? "\n" : "", entry->family);
        putchar('\n');
    }
    const LitTest *test = entry->test;
    lit_print_prose(printf(*test->description ? "  %-20s " : "  %s", test->name), test->description);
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
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_list, arguments, options);
    Format format = FORMAT_TEXT;
    g_autoptr(GPtrArray) entries =
        operands && parse_format(format_name, FORMAT_JSON, &format) ? select_tests(operands, &choice) : NULL;
    if (!entries)
        return EXIT_USAGE;
    if (wants_coverage)
        return print_coverage(entries, format);
    const LitEntry *previous = NULL;
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        if (!entry->test)
            continue;
        if (format == FORMAT_JSON)
            print_record(entry_record(entry));
        else
            print_entry(entry, previous);
        previous = entry;
    }
    return all_readable(entries) ? EXIT_CLEAN : EXIT_USAGE;
}

const Command command_list = {
    "list",
    "[TEST...]",
    "List the tests, and what each is about",
    "Examples:\n  litmus list 'SB+*'\n  litmus list --suite full --family coherence --feature local\n  litmus list "
    "--coverage\n",
    list_main,
};
