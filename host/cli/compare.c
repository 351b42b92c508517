#include "report/terminal/compare.h"
#include "cli/cli.h"
#include "report/picture/picture.h"

typedef struct {
    const LitEntry *entries[2];
    LitRules rules;
    Form form;
    LitRunner *runner;
    const LitDeviceInfo *device; /* NULL without --device */
} Compare;

static LitAnalysis *analyse(const Compare *compare, int side)
{
    g_autoptr(GError) error = NULL;
    LitAnalysis *analysis = lit_analyse(compare->entries[side]->test, compare->rules, &error);
    if (analysis)
        warn_of_test(analysis);
    else
        complain_of_test(error);
    return analysis;
}

/* As `run` would end. */
static ExitStatus status_of_results(const LitResult *const results[2], gboolean is_interrupted)
{
    LitSummary summary = {0};
    LitGateCounts counts = {.gaps = is_interrupted};
    for (int side = 0; side < 2 && results[side]; side++) {
        LitStanding standing = lit_standing(results[side], NULL, NULL, NULL);
        lit_gate_count(&counts, results[side], &standing);
        lit_summary_add(&summary, results[side]);
        if (is_interrupted && standing.is_new_failure)
            lit_complain("'%s': a forbidden outcome", results[side]->name);
    }
    counts.empty = lit_summary_shortfall(&summary, FALSE) != NULL;
    return status_of(lit_gate(&counts, (LitGateRules){0}));
}

static void print_comparison(const LitComparison *comparison, Form form)
{
    if (form == AS_TEXT) {
        lit_compare_print(comparison);
    } else if (form == AS_JSON) {
        print_record(lit_compare_record(comparison));
    } else {
        g_autofree char *picture =
            (form == AS_SLIDE ? lit_comparison_slide_svg : lit_comparison_svg)(comparison->difference);
        fputs(picture, stdout);
    }
}

static ExitStatus compare_tests(const Compare *compare)
{
    g_autoptr(LitAnalysis) a = analyse(compare, 0);
    g_autoptr(LitAnalysis) b = analyse(compare, 1);
    if (!a || !b)
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitResult) of_a =
        compare->device ? lit_runner_try(compare->runner, compare->entries[0], compare->rules, &error) : NULL;
    g_autoptr(LitResult) of_b =
        of_a && !error ? lit_runner_try(compare->runner, compare->entries[1], compare->rules, &error) : NULL;
    g_autoptr(LitDifference) difference = error ? NULL : lit_difference_new(a, b);
    LitComparison comparison = {.difference = difference,
                                .files = {compare->entries[0]->file, compare->entries[1]->file},
                                .device = compare->device ? compare->device->name : NULL,
                                .is_simulated = compare->device && compare->device->is_simulated,
                                .results = {of_a, of_b}};
    if (error)
        refuse(error);
    else
        print_comparison(&comparison, compare->form);
    return compare->device ? status_of_results(comparison.results, error != NULL) : EXIT_CLEAN;
}

static ExitStatus compare_main(char **arguments)
{
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_autofree char *device = NULL;
    g_autofree char *via = NULL;
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "2.0, 3.0 or 3.1 (the default follows the device, or is 3.0)", "V"),
        TEXT_OPTION("device", &device, "Also run both tests there: " DEVICE_WORDS, "D"),
        VIA_OPTION(&via),
        FORM_OPTION(&format),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_compare, arguments, options);
    Compare compare = {0};
    if (!operands || !parse_via(via) || !parse_rules(model, version, &compare.rules) ||
        !parse_form(format, &compare.form))
        return EXIT_USAGE;
    if (compare.form >= AS_SVG && (device || via))
        return bad_usage("a picture shows no counts, so --format %s takes no --%s", format, device ? "device" : "via");
    if (g_strv_length(operands) != 2)
        return bad_usage("compare takes two tests, as in 'litmus compare SB+rlx SB+sc-fences'");
    g_autoptr(GPtrArray) a = select_one(operands[0]);
    g_autoptr(GPtrArray) b = select_one(operands[1]);
    if (!a || !b)
        return EXIT_USAGE;
    compare.entries[0] = a->pdata[0];
    compare.entries[1] = b->pdata[0];

    g_autoptr(LitRunner) runner = compare.runner = device || via ? lit_runner_new(device, via, DEFAULT_TIMEOUT) : NULL;
    ExitStatus status = follow_device(runner, version, &compare.rules, &compare.device);
    return status == EXIT_CLEAN ? compare_tests(&compare) : status;
}

const Command command_compare = {
    .name = "compare",
    .operands = "A B",
    .summary = "Show the lines and the outcomes in which two tests differ, and why",
    .examples = "Examples:\n  litmus compare MP+rlx MP+fences\n  litmus compare SB+rlx SB+sc-fences --device 0\n"
                "  litmus compare MP+rlx MP+fences --format slide > slide.svg\n",
    .main = compare_main,
};
