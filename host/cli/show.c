#include "cli/cli.h"
#include "syntax/hash.h"

#include <stdio.h>

/* For a device that claims everything. */
static char *kernel_of(const LitTest *test, LitLayout layout)
{
    LitTarget target = {
        .layout = layout, .has_device_scope = TRUE, .max_group_size = G_MAXINT, .local_bytes = G_MAXINT};
    g_autoptr(LitProgram) program = lit_program_new(lit_geometry_of(test, &target), &target);
    lit_program_add(program, test);
    return lit_program_source(program);
}

static ExitStatus show_main(char **arguments)
{
    gboolean wants_kernel = FALSE;
    g_autofree char *layout_name = NULL;
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {
        FLAG_OPTION("kernel", &wants_kernel, "Show the OpenCL C that the test becomes"),
        TEXT_OPTION("layout", &layout_name, "Of the kernel: cpu (the default) or gpu", "L"),
        TEXT_OPTION("format", &format_name, "text or json", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_show, arguments, options);
    int layout = LIT_LAYOUT_CPU;
    LitFormat format = LIT_FORMAT_TEXT;
    if (!operands || !parse_choice("layout", layout_name, lit_layout_names, LIT_LAYOUTS, &layout) ||
        !parse_format(format_name, LIT_FORMAT_JSON, &format))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 1)
        return bad_usage("show takes one test, as in 'litmus show SB+rlx'");
    g_autoptr(GPtrArray) entries = select_one(operands[0]);
    if (!entries)
        return EXIT_USAGE;
    const LitTest *test = ((const LitEntry *)entries->pdata[0])->test;
    if (wants_kernel && lit_harness_obstacle(test))
        return bad_usage("'%s' has no kernel: %s", operands[0], lit_harness_obstacle(test));

    g_autofree char *kernel = wants_kernel ? kernel_of(test, (LitLayout)layout) : NULL;
    g_autofree char *hash = lit_test_hash(test);
    const char *text = kernel ? kernel : test->source->text;
    if (format == LIT_FORMAT_JSON)
        print_record(json_pack("{ss ss ss ss ss*}", "type", "show", "name", test->name, "hash", hash, "source",
                               test->source->text, "kernel", kernel));
    else
        printf("%s%s", text, g_str_has_suffix(text, "\n") ? "" : "\n");
    return EXIT_CLEAN;
}

const Command command_show = {
    .name = "show",
    .operands = "TEST",
    .summary = "Print a test's text, or the OpenCL C that it becomes",
    .examples = "Examples:\n  litmus show MP+fences > mine.litmus\n  litmus show --kernel SB+rlx\n",
    .main = show_main,
};
