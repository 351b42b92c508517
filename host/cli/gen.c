#include "cli/cli.h"
#include "report/terminal/terminal.h"
#include "suite/builtin.h"

#include <errno.h>
#include <string.h>

static char *path_of(const char *folder, const LitEntry *entry)
{
    g_autofree char *file = g_strconcat(entry->test->name, ".litmus", NULL);
    return g_build_filename(folder, entry->family, file, NULL);
}

/* Someone may have edited a test since it was written. */
static gboolean would_lose_nothing(const char *folder, const GPtrArray *entries)
{
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        g_autofree char *path = path_of(folder, entry);
        g_autofree char *text = NULL;
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            (!g_file_get_contents(path, &text, NULL, NULL) || strcmp(text, entry->test->source->text) != 0)) {
            complain("'%s' exists and differs, so nothing was written; choose another folder", path);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean write_test(const char *folder, const LitEntry *entry)
{
    g_autofree char *path = path_of(folder, entry);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    if (g_mkdir_with_parents(parent, 0777) != 0) {
        complain("cannot create the folder '%s': %s", parent, g_strerror(errno));
        return FALSE;
    }
    if (g_file_test(path, G_FILE_TEST_EXISTS) ||
        g_file_set_contents_full(path, entry->test->source->text, -1,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &error))
        return TRUE;
    complain("%s", error->message);
    return FALSE;
}

static GPtrArray *tests_of_cycle(const char *cycle, const char *name)
{
    if (!g_regex_match_simple("^\\w[\\w.+-]{0,63}\\z", name, G_REGEX_RAW, 0) || !g_str_is_ascii(name)) {
        complain("--name takes up to 64 letters, digits and '_.+-', not '%s'", name);
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) entries = lit_cycle_tests(cycle, name, &error);
    if (entries && entries->len > 0)
        return g_steal_pointer(&entries);
    complain("--cycle: %s", error ? error->message : "no variation of this cycle is forbidden");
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
        {NULL},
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
    if (mistake) {
        complain("%s", mistake);
        return EXIT_USAGE;
    }
    g_autoptr(GPtrArray) entries = cycle ? tests_of_cycle(cycle, name ? name : "Cycle") : lit_generated_tests(suite);
    if (!entries || !narrow_tests(entries, &choice) || !would_lose_nothing(folder, entries))
        return EXIT_USAGE;
    for (guint e = 0; e < entries->len; e++)
        if (!write_test(folder, entries->pdata[e]))
            return EXIT_TROUBLE;
    complain("%s test%s in %s", lit_grouped(entries->len).text, lit_plural(entries->len), folder);
    return EXIT_CLEAN;
}

const Command command_gen = {
    "gen",
    NULL,
    "Write generated families of tests as .litmus files",
    "Examples:\n  litmus gen --output all\n  litmus gen --output floats --family atomicity --feature atomic_float\n"
    "  litmus gen --output mine --cycle 'Po Coe Rfi Po Fre' --name Mine\n",
    gen_main,
};
