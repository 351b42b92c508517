#include "report/terminal/compare.h"
#include "cli/experiment.h"
#include "record/summary.h"

typedef struct {
    const LitEntry *entries[2];
    LitRules rules;
    Format format;
    Lab *lab; /* NULL without --device */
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

static LitResult *run_side(const Compare *compare, int side)
{
    g_autoptr(GError) error = NULL;
    LitResult *result = lab_run(compare->lab, compare->entries[side], compare->rules, &error);
    if (!result)
        complain_of_test(error);
    return result;
}

/* As `run` would end. */
static ExitStatus status_of(const LitComparison *comparison)
{
    LitSummary summary = {0};
    for (int side = 0; side < 2; side++)
        lit_summary_add(&summary, comparison->results[side]);
    if (summary.claimed.verdicts[LIT_FAIL])
        return EXIT_FORBIDDEN;
    if (summary.claimed.verdicts[LIT_ERROR])
        return EXIT_TROUBLE;
    return lit_summary_shows_nothing(&summary) ? EXIT_NOTHING_SHOWN : EXIT_CLEAN;
}

static ExitStatus compare_tests(const Compare *compare)
{
    g_autoptr(LitAnalysis) a = analyse(compare, 0);
    g_autoptr(LitAnalysis) b = analyse(compare, 1);
    if (!a || !b)
        return EXIT_USAGE;
    g_autoptr(LitResult) a_result = compare->lab ? run_side(compare, 0) : NULL;
    g_autoptr(LitResult) b_result = a_result ? run_side(compare, 1) : NULL;
    if (compare->lab && !b_result)
        return EXIT_USAGE;

    g_autoptr(LitDifference) difference = lit_difference_new(a, b);
    LitComparison comparison = {difference,
                                {compare->entries[0]->file, compare->entries[1]->file},
                                compare->lab ? lab_device(compare->lab)->name : NULL,
                                {a_result, b_result}};
    if (compare->format == FORMAT_JSON)
        print_record(lit_compare_record(&comparison));
    else
        lit_compare_print(&comparison);
    return compare->lab ? status_of(&comparison) : EXIT_CLEAN;
}

static ExitStatus compare_main(char **arguments)
{
    g_autofree char *model = NULL;
    g_autofree char *version = NULL;
    g_autofree char *device = NULL;
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        MODEL_OPTION(&model),
        TEXT_OPTION("cl-version", &version, "2.0, 3.0 or 3.1 (the default follows the device, or is 3.0)", "V"),
        TEXT_OPTION("device", &device, "Also run both tests there: an index, or a part of a name", "D"),
        TEXT_OPTION("format", &format, "text or json", "F"),
        {NULL},
    };
    g_auto(GStrv) operands = parse_options(&command_compare, arguments, options);
    Compare compare = {0};
    if (!operands || !parse_rules(model, version, &compare.rules) ||
        !parse_format(format, FORMAT_JSON, &compare.format))
        return EXIT_USAGE;
    if (g_strv_length(operands) != 2) {
        complain("compare takes two tests, as in 'litmus compare SB+rlx SB+sc-fences'");
        return EXIT_USAGE;
    }
    g_autoptr(GPtrArray) a = select_one(operands[0]);
    g_autoptr(GPtrArray) b = select_one(operands[1]);
    if (!a || !b)
        return EXIT_USAGE;
    compare.entries[0] = a->pdata[0];
    compare.entries[1] = b->pdata[0];

    g_autoptr(Lab) lab = NULL;
    ExitStatus status = lab_open_if_named(device, version, &compare.rules, &lab);
    compare.lab = lab;
    return status == EXIT_CLEAN ? compare_tests(&compare) : status;
}

const Command command_compare = {
    "compare",
    "A B",
    "Show the lines and the outcomes in which two tests differ, and why",
    "Examples:\n  litmus compare MP+rlx MP+fences\n  litmus compare SB+rlx SB+sc-fences --device 0\n",
    compare_main,
};
