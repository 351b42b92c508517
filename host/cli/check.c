#include "report/terminal/check.h"
#include "cli/cli.h"
#include "cli/options/exercise_choice.h"
#include "explain/defects.h"
#include "learn/exercise_view.h"
#include "report/save.h"
#include "report/terminal/herd.h"
#include "report/terminal/kernel.h"
#include "suite/select.h"

#include <stdio.h>

typedef struct {
    LitRules rules;
    LitFormat format;
    const GPtrArray *demands; /* LitDemand */
    guint answered;
    gboolean saw_bad_input, saw_unexpected;
    gboolean is_alone; /* there is only one test */
} Check;

/* Complains of each expectation that is not met, and adds all to the record, which may be NULL. */
static void check_expectations(Check *check, const char *origin, const LitAnalysis *analysis, json_t *record)
{
    json_t *rulings = json_array();
    gboolean are_met = TRUE;
    for (guint d = 0; d < check->demands->len; d++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(LitRuling) ruling = lit_judge_demand(check->demands, d, analysis, &error);
        g_autofree char *text = lit_demand_text(check->demands->pdata[d]);
        if (!ruling && error->code == LIT_TEST_ERROR_NOT_FOUND)
            lit_complain("'%s' %s", origin, error->message);
        else if (!ruling)
            lit_complain("'%s' cannot be judged: %s", origin, error->message);
        else if (ruling->answer)
            lit_complain("'%s': expected %s, but the answer is %s: %s", origin, text, ruling->answer, ruling->reason);
        else if (ruling->reason)
            lit_complain("'%s': expected %s, but %s", origin, text, ruling->reason);
        else if (ruling->warning)
            lit_complain("warning: '%s': %s: %s", origin, text, ruling->warning);
        check->saw_bad_input |= !ruling;
        check->saw_unexpected |= ruling && ruling->reason;
        are_met &= ruling && !ruling->reason;
        json_array_append_new(rulings, lit_ruling_record(check->demands->pdata[d],
                                                         ruling ? ruling : &(LitRuling){.reason = error->message}));
    }
    if (record && check->demands->len) {
        json_object_set_new(record, "met", json_boolean(are_met));
        json_object_set(record, "expectations", rulings);
    }
    json_decref(rulings);
}

static void check_entry(Check *check, const LitEntry *entry)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) too_big = NULL;
    g_autoptr(LitAnalysis) analysis = entry->test ? lit_analyse(entry->test, check->rules, &too_big) : NULL;
    if (!analysis) {
        const GError *error = too_big ? too_big : entry->error;
        if (check->format == LIT_FORMAT_JSON)
            print_error_record("check", lit_entry_origin(entry), error);
        complain_of_test(error);
        check->saw_bad_input = TRUE;
        return;
    }

    if (check->format == LIT_FORMAT_TEXT && check->answered++)
        putchar('\n');
    warn_of_test(analysis);
    json_t *record = check->format == LIT_FORMAT_JSON ? lit_check_record(analysis, lit_entry_origin(entry)) : NULL;
    if (check->format == LIT_FORMAT_HERD)
        lit_herd_print_states(analysis, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    else if (!record)
        lit_check_print(analysis, entry->file);
    if (check->format == LIT_FORMAT_TEXT && check->is_alone)
        lit_check_print_legend(analysis);
    check_expectations(check, lit_entry_origin(entry), analysis, record);
    if (record)
        print_record(record);
}

static gboolean write_test(const LitLifted *lifted, const char *path)
{
    g_autofree char *text = lit_clfile_test_text(lifted);
    g_autoptr(GError) error = NULL;
    if (!lit_save_document(path, text, &error))
        return reject("cannot write '%s': %s", path, error->message);
    if (!lifted->test->source->author->assertions->len)
        warn("the launch reaches no assert(), so running the written test cannot show a wrong value");
    return TRUE;
}

static ExitStatus check_kernel(const Check *check, const char *path, const LitClfileOptions *options,
                               const char *output)
{
    if (check->format == LIT_FORMAT_HERD)
        return bad_usage("a kernel has no states for --format herd; write it as a test with --output, and check that");
    for (guint d = 0; d < check->demands->len; d++) {
        const LitDemand *demand = check->demands->pdata[d];
        if (demand->kind != LIT_DEMAND_NEVER || demand->source)
            return bad_usage("a kernel takes only '--expect never', which covers its races, hangs and assertions");
    }
    if (output && lit_is_clfile(output))
        return bad_usage("--output writes a test, so give it a name that ends in .litmus, not '%s'", output);
    g_autoptr(GError) error = NULL;
    g_autoptr(LitLifted) lifted = NULL;
    g_autoptr(LitAnalysis) analysis = analyse_kernel(path, options, check->rules, &lifted, &error);
    if (lifted && output && !write_test(lifted, output))
        return EXIT_TROUBLE;
    if (!analysis && check->format == LIT_FORMAT_JSON)
        print_error_record("check", path, error);
    if (!analysis)
        return refuse_kernel(error);
    g_autofree char *file = g_filename_display_name(path);
    if (check->format == LIT_FORMAT_JSON)
        print_record(lit_check_record(analysis, file));
    else
        lit_kernel_check_print(analysis);
    if (!check->demands->len || lit_worst_defect(analysis) == LIT_DEFECT_NONE)
        return EXIT_CLEAN;
    lit_complain("'%s': expected never, but the kernel %s", file, lit_defects_headline(analysis));
    return EXIT_FORBIDDEN;
}

static ExitStatus check_main(char **arguments)
{
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_auto(GStrv) expect = NULL;
    g_auto(Choice) choice = {0};
    g_autofree char *format = NULL;
    g_auto(KernelChoice) kernel = {0};
    g_autofree char *output = NULL;
    const GOptionEntry options[] = {
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "The OpenCL version to judge by: 2.0, 3.0 (the default) or 3.1", "V"),
        LIST_OPTION(
            "expect", &expect,
            "Exit with 1 unless the test is: never, reachable, race-free, racy, minimal, opencl-c, same-code or "
            "same-effect; may be repeated",
            "WHAT"),
        CHOICE_OPTIONS(&choice),
        TEXT_OPTION("format", &format, "text, json or herd", "F"),
        KERNEL_OPTIONS(&kernel),
        TEXT_OPTION("output", &output, "Also write the launch of a .cl file as a .litmus file", "FILE"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_check, arguments, options);
    g_autoptr(GPtrArray) demands = operands ? parse_demands(expect) : NULL;
    Check check = {.demands = demands};
    if (!demands || !parse_rules(model, version, &check.rules) || !parse_format(format, LIT_FORMAT_HERD, &check.format))
        return EXIT_USAGE;
    gboolean is_kernel = FALSE;
    LitClfileOptions launch;
    if (!parse_kernel_choice(operands, &kernel, &is_kernel, &launch))
        return EXIT_USAGE;
    if (is_kernel && (choice.suite || choice.families || choice.features))
        return bad_usage("--suite, --family and --feature choose tests, and do not go with a .cl file");
    if (is_kernel)
        return check_kernel(&check, operands[0], &launch, output);
    if (output)
        return bad_usage("--output goes only with a .cl file; 'litmus show' prints a test");
    g_autoptr(GPtrArray) entries = select_tests(operands, &choice);
    if (!entries)
        return EXIT_USAGE;
    check.is_alone = entries->len == 1;
    for (guint e = 0; e < entries->len; e++)
        check_entry(&check, entries->pdata[e]);
    return check.saw_bad_input ? EXIT_USAGE : check.saw_unexpected ? EXIT_FORBIDDEN : EXIT_CLEAN;
}

const Command command_check = {
    .name = "check",
    .operands = "[TEST...] or FILE.cl",
    .summary = "Say whether a test's condition can happen, or find the faults of a kernel",
    .examples =
        "never and reachable speak of the test's condition, or of one after a colon, and fail on a race or a hang.\n"
        "same-code and same-effect take the original of a repaired test after a colon.\n\n"
        "Examples:\n  litmus check MP+rel-acq\n  litmus check --expect never my-lock.litmus\n"
        "  litmus check mine.litmus --expect same-code:MP+rlx --expect 'never:1:r0=1 1:r1=0' --expect minimal\n"
        "  litmus check sum.cl --groups 2 --local 4 --arg 'in[8]' --arg 'out[2]' --arg n=8\n",
    .main = check_main,
};
