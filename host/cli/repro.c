#include "cli/cli.h"
#include "repro/reproduce.h"

static void say(const char *line)
{
    lit_print_prose(0, line);
    fflush(stdout);
}

static ExitStatus repro_main(char **arguments)
{
    g_autofree char *folder = NULL;
    g_autofree char *form = NULL;
    g_autofree char *time = NULL;
    LitReproRequest request = {.say = say, .warn = warn};
    int form_choice = LIT_REPRO_FORMS;
    const GOptionEntry options[] = {
        TEXT_OPTION("output", &folder, "The folder to write to", "DIR"),
        TEXT_OPTION("form", &form,
                    "small (this test only), original (the very program that failed) or, for an error, bare (the "
                    "test's code with nothing around it); by default the smallest that shows it",
                    "F"),
        TEXT_OPTION("time", &time, "How long to try each form; by default, as the failure's rate suggests", "T"),
        FLAG_OPTION("no-try", &request.skips_try, "Write the folder without building or running anything"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_repro, arguments, options);
    if (!operands || !parse_choice("form", form, lit_repro_form_names, LIT_REPRO_FORMS, &form_choice) ||
        !parse_time("time", time, &request.time))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 2 || !folder || !*folder)
        return bad_usage("repro takes a result file, a test that failed and a folder, as in "
                         "'litmus repro night.jsonl SB+sc --output bug'");
    request.folder = folder;
    request.form = (LitReproForm)form_choice;
    g_autoptr(GError) error = NULL;
    return lit_reproduce(&request, operands[0], operands[1], &error) ? EXIT_CLEAN : refuse(error);
}

const Command command_repro = {
    .name = "repro",
    .operands = "RESULTS NAME",
    .summary = "Write a stand-alone reproducer of a failure or a crash",
    .examples = "Examples:\n  litmus repro night.jsonl SB+sc --output bug\n"
                "  litmus repro night.jsonl CAS+rlx+wg+float --output crash\n"
                "  litmus repro night.jsonl 3f9a01c2 --output bug --form original --time 1m\n",
    .main = repro_main,
};
