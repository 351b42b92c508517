#include "cli/cli.h"
#include "report/terminal/terminal.h"
#include "suite/builtin.h"
#include "suite/export.h"

static GPtrArray *tests_of_cycle(const char *cycle, const char *name)
{
    if (!g_regex_match_simple("^\\w[\\w.+-]{0,63}\\z", name, G_REGEX_RAW, 0) || !g_str_is_ascii(name)) {
        lit_complain("--name takes up to 64 letters, digits and '_.+-', not '%s'", name);
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) entries = lit_cycle_tests(cycle, name, &error);
    if (entries && entries->len > 0)
        return g_steal_pointer(&entries);
    lit_complain("--cycle: %s", error ? error->message : "no variation of this cycle is forbidden");
    return NULL;
}

static ExitStatus gen_main(char **arguments)
{
    g_auto(Choice) choice = {0};
    g_autofree char *folder = NULL;
    g_autofree char *cycle = NULL;
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("output", &folder, "The folder to write to; each family gets one inside it", "DIR"),
        TEXT_OPTION("suite", &choice.suite, "core or full (the default)", "S"),
        NARROWING_OPTIONS(&choice),
        TEXT_OPTION("cycle", &cycle, "In place of a suite, the variations of this cycle of edges", "EDGES"),
        TEXT_OPTION("name", &name, "Of that cycle and its family (default Cycle)", "NAME"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_gen, arguments, options);
    LitSuite suite = LIT_FULL_SUITE;
    if (!operands || !parse_suite(choice.suite, &suite))
        return EXIT_USAGE;
    const char *mistake = *operands               ? "gen takes no operand; choose tests with --family and --feature"
                          : !folder || !*folder   ? "gen needs a folder, as in 'litmus gen --output tests'"
                          : cycle && choice.suite ? "--cycle and --suite exclude each other"
                          : name && !cycle        ? "--name names a --cycle"
                                                  : NULL;
    if (mistake)
        return bad_usage("%s", mistake);
    g_autoptr(GPtrArray) entries = cycle ? tests_of_cycle(cycle, name ? name : "Cycle") : lit_generated_tests(suite);
    if (!entries || !narrow_tests(entries, &choice))
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    if (!lit_export_tests(entries, folder, &error)) {
        lit_complain("%s", error->message);
        return error->domain == G_FILE_ERROR ? EXIT_TROUBLE : EXIT_USAGE;
    }
    lit_complain("%s test%s in %s", lit_grouped(entries->len).text, lit_plural(entries->len), folder);
    return EXIT_CLEAN;
}

const Command command_gen = {
    .name = "gen",
    .summary = "Write generated families of tests as .litmus files",
    .examples =
        "Examples:\n  litmus gen --output all\n  litmus gen --output floats --family atomicity --feature atomic_float\n"
        "  litmus gen --output mine --cycle 'Po Coe Rfi Po Fre' --name Mine\n",
    .main = gen_main,
};
