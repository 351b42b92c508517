/* The tests that a command line names. */
#include "cli/cli.h"
#include "suite/select.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void choice_clear(Choice *choice)
{
    g_free(choice->suite);
    g_strfreev(choice->families);
    g_strfreev(choice->features);
}

gboolean narrow_tests(GPtrArray *entries, const Choice *choice)
{
    g_autoptr(GError) error = NULL;
    if (lit_filter(entries, choice->families, choice->features, &error))
        return TRUE;
    all_readable(entries);
    return reject("%s", error->message);
}

GPtrArray *select_tests(char *const *operands, const Choice *choice)
{
    LitSuite suite = *operands ? LIT_NO_SUITE : LIT_CORE_SUITE;
    g_autoptr(GPtrArray) entries = parse_suite(choice->suite, &suite) ? lit_select(operands, suite) : NULL;
    return entries && narrow_tests(entries, choice) ? g_steal_pointer(&entries) : NULL;
}

GPtrArray *select_one(char *operand)
{
    g_autoptr(GPtrArray) entries = select_tests((char *[]){operand, NULL}, &(Choice){0});
    if (!entries || !all_readable(entries))
        return NULL;
    if (entries->len == 1)
        return g_steal_pointer(&entries);
    lit_complain("'%s' is ambiguous: it names several tests, which 'litmus list' can show", operand);
    return NULL;
}

gboolean all_readable(const GPtrArray *entries)
{
    gboolean ok = TRUE;
    for (guint e = 0; e < entries->len; e++) {
        const LitEntry *entry = entries->pdata[e];
        if (entry->error)
            complain_of_test(entry->error);
        ok &= !entry->error;
    }
    return ok;
}

void kernel_choice_clear(KernelChoice *choice)
{
    g_free(choice->kernel);
    g_free(choice->groups);
    g_free(choice->local);
    g_free(choice->sub_group);
    g_free(choice->standard);
    g_strfreev(choice->arguments);
    g_strfreev(choice->defines);
    g_strfreev(choice->include_folders);
}

static gboolean parse_positive(const char *text, guint *number)
{
    guint64 value = 0;
    gboolean ok = g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &value, NULL);
    *number = (guint)value;
    return ok;
}

static gboolean parse_size(const char *option, const char *text, guint size[3], guint *dimensions)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    guint count = g_strv_length(parts);
    gboolean ok = count >= 1 && count <= 3;
    for (guint d = 0; d < 3 && ok; d++)
        ok = parse_positive(d < count ? g_strstrip(parts[d]) : "1", &size[d]);
    *dimensions = MAX(*dimensions, count);
    return ok || reject("--%s takes one to three positive numbers, such as 4 or 4,2, not '%s'", option, text);
}

static gboolean parse_launch(const char *path, const KernelChoice *choice, LitClfileOptions *options)
{
    static char *const none[] = {NULL};
    static const char *const standards[] = {"1.2", "2.0", "3.0"};
    *options = (LitClfileOptions){
        .launch = {.kernel = choice->kernel, .arguments = choice->arguments ? choice->arguments : none},
        .defines = choice->defines,
        .include_folders = choice->include_folders};
    LitKernelLaunch *launch = &options->launch;
    if (access(path, R_OK) != 0)
        return reject("cannot read '%s': %s", path, g_strerror(errno));
    if (!choice->groups || !choice->local)
        return reject("'%s' needs the size of a launch; add%s%s, or another small size", path,
                      choice->groups ? "" : " --groups 2", choice->local ? "" : " --local 4");
    if (choice->sub_group && !parse_positive(choice->sub_group, &launch->sub_group))
        return reject("--sub-group-size takes a positive number, not '%s'", choice->sub_group);
    int standard = 0;
    if (!parse_choice("cl-std", choice->standard, standards, G_N_ELEMENTS(standards), &standard))
        return FALSE;
    options->standard = choice->standard ? standards[standard] : NULL;
    return parse_size("groups", choice->groups, launch->groups, &launch->dimensions) &&
           parse_size("local", choice->local, launch->local, &launch->dimensions);
}

gboolean parse_kernel_choice(char *const *operands, const KernelChoice *choice, gboolean *is_kernel,
                             LitClfileOptions *options)
{
    const char *path = NULL;
    for (char *const *operand = operands; *operand && !path; operand++)
        path = lit_is_clfile(*operand) && !g_file_test(*operand, G_FILE_TEST_IS_DIR) ? *operand : NULL;
    *is_kernel = path != NULL;
    if (!path)
        return memcmp(choice, &(KernelChoice){0}, sizeof *choice) == 0 ||
               reject("--kernel, --groups, --local, --arg and the like describe a launch, and need a file whose name "
                      "ends in .cl");
    if (operands[1])
        return reject("a launch is of one .cl file, so '%s' cannot go with '%s'; put a list in quotes, as in "
                      "--arg 'in={1,2,3}'",
                      operands[path == operands[0]], path);
    return parse_launch(path, choice, options);
}

LitAnalysis *analyse_kernel(const char *path, const LitClfileOptions *options, LitRules rules, LitLifted **lifted,
                            GError **error)
{
    g_autoptr(LitClfile) file = lit_clfile_open(path, options, error);
    return file ? lit_clfile_analyse(file, rules, lifted, error) : NULL;
}

void print_error_record(const char *type, const char *file, const GError *error)
{
    g_autofree char *path = g_filename_display_name(file);
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    print_record(json_pack("{ss ss ss}", "type", type, "file", path, "error", message));
}

ExitStatus refuse_kernel(const GError *error)
{
    if (error->domain != LIT_TEST_ERROR)
        return refuse(error);
    complain_of_test(error);
    return EXIT_USAGE;
}
