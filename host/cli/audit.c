#include "audit/driver.h"
#include "audit/ledger.h"
#include "audit/source.h"
#include "campaign/signals.h"
#include "cli/options/run_options.h"
#include "report/terminal/audit/view.h"

static gboolean is_stopped(gconstpointer data G_GNUC_UNUSED)
{
    return lit_stop;
}

static ExitStatus show_kernel(char *const *operands)
{
    if (!operands[0] || operands[1])
        return bad_usage("--show-kernel takes one test, as in 'litmus audit --show-kernel SB+sc'");
    g_autoptr(GPtrArray) entries = select_one(operands[0]);
    if (!entries)
        return EXIT_USAGE;
    g_autofree char *source = lit_audit_source_of(((const LitEntry *)entries->pdata[0])->test);
    fputs(source, stdout);
    return EXIT_CLEAN;
}

static ExitStatus audit(RunOptions *run, LitCompiler *compiler, LitAudited *audited, const GPtrArray *tests)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    g_autoptr(GError) error = NULL;
    LitAuditOptions options = {.rules = run->request.options.rules,
                               .limits = {.timeout = run->timeout, .must_end = is_stopped}};
    g_autoptr(LitAuditor) auditor = audited->auditor = lit_auditor_new(compiler, options, &error);
    if (!auditor)
        return refuse(error);
    LitRunView view = lit_audit_view(run->format);
    run->request.view = &view;
    LitGate gate = LIT_GATE_INCOMPLETE;
    gboolean has_begun = lit_audit_run(audited, run->request, tests, &gate, &error);
    run->request.view = NULL;
    lit_audit_view_clear(&view);
    return has_begun ? status_of(gate) : refuse(error);
}

static ExitStatus audit_main(char **arguments)
{
    g_auto(RunOptions) run = {.timeout = DEFAULT_TIMEOUT};
    g_auto(Choice) choice = {0};
    g_autofree char *command = NULL;
    gboolean shows_kernel = FALSE;
    RunTexts *texts = &run.texts;
    const GOptionEntry entries[] = {
        TEXT_OPTION("compiler", &command, "Turns the OpenCL C in {in} into LLVM IR or SPIR-V in {out}", "COMMAND"),
        TEXT_OPTION("device", &texts->device, "Instead, read the IR in the binaries of this device's driver", "D"),
        VIA_OPTION(&texts->via),
        TEXT_OPTION("build-options", &texts->build_options, "More options for the driver's compiler", "TEXT"),
        TEXT_OPTION("timeout", &texts->timeout, "The limit for one run of the compiler (default 60s)", "T"),
        TEXT_OPTION("cl-version", &texts->version, "The OpenCL version to judge by: 2.0, 3.0 (the default) or 3.1",
                    "V"),
        CHOICE_OPTIONS(&choice),
        TEXT_OPTION("shard", &texts->shard, "Audit only part I of N of the tests, from 1", "I/N"),
        EXPECTATIONS_OPTION(&texts->expectations),
        LABEL_OPTION(&run),
        TEXT_OPTION("output", &texts->output, "Save the results in this new file", "FILE"),
        TEXT_OPTION("format", &texts->format, "text or json", "F"),
        FLAG_OPTION("show-kernel", &shows_kernel, "Only print the OpenCL C that the compiler gets for TEST"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_audit, arguments, entries);
    if (!operands)
        return EXIT_USAGE;
    if (shows_kernel)
        return show_kernel(operands);
    ExitStatus status = parse_run_options(&run, 0, LIT_FORMAT_JSON);
    if (status != EXIT_CLEAN)
        return status;
    if (!parse_suite(choice.suite, &(LitSuite){LIT_NO_SUITE}))
        return EXIT_USAGE;
    if (command && (texts->device || texts->via || texts->build_options))
        return bad_usage(
            "--compiler does not go with --device, --via or --build-options, which are for a driver's own");
    if (!command && !texts->device && !texts->via)
        return bad_usage("audit needs --device D or a compiler, as in "
                         "--compiler 'clang -cl-std=CL2.0 -target spir64 -O2 -c -emit-llvm {in} -o {out}'");
    if (command && !g_utf8_validate(command, -1, NULL))
        return bad_usage("--compiler takes UTF-8 text");
    g_autoptr(GPtrArray) tests = select_tests(operands, &choice);
    if (!tests || !all_readable(tests))
        return EXIT_USAGE;
    spare_the_driver_cache();
    LitAudited audited = {.command = command};
    LitDriverChoice driver = {
        .device = texts->device, .via = texts->via, .build_options = texts->build_options, .timeout = run.timeout};
    g_autoptr(GError) error = NULL;
    g_autoptr(LitCompiler) compiler =
        command ? lit_command_compiler_new(command, &error) : lit_driver_compiler_new(driver, &audited.device, &error);
    return compiler ? audit(&run, compiler, &audited, tests) : refuse(error);
}

const Command command_audit = {
    .name = "audit",
    .operands = "[TEST...]",
    .summary = "Check that a compiler keeps the order of atomics, by reading its IR",
    .examples = "Examples:\n"
                "  litmus audit --compiler 'clang -cl-std=CL2.0 -target spir64 -O2 -c -emit-llvm {in} -o {out}'\n"
                "  litmus audit --family atomicity --compiler './build.sh {in} {out}' --format json\n"
                "  litmus audit --device 0 'MP+*'\n"
                "  litmus audit --show-kernel SB+sc\n",
    .main = audit_main,
};
