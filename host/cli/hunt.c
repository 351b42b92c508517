#include "hunt/hunt.h"
#include "cli/options/run_options.h"

enum { DEFAULT_ITERATIONS = 250000 };

static ExitStatus hunt_main(char **arguments)
{
    g_auto(RunOptions) run = {.timeout = DEFAULT_TIMEOUT};
    RunTexts *texts = &run.texts;
    const GOptionEntry entries[] = {
        DEVICE_OPTION(&run),
        COMPILER_OPTION(&run),
        TEXT_OPTION("output", &texts->output, "The folder for the results, and for a small test of each fault found",
                    "DIR"),
        TEXT_OPTION("budget", &texts->budget, "Try tests, and shrink those that fail, for this long (default 10m)",
                    "T"),
        TEXT_OPTION("seed", &texts->seed, "Seed the making of the tests (default random)", "N"),
        TEXT_OPTION("iterations", &texts->iterations, "Run each test at least N times (default 250k)", "N"),
        TEXT_OPTION("timeout", &texts->timeout,
                    "The limit for one build or launch (default 60s for a build, 10s for a launch)", "T"),
        HARNESS_OPTIONS(&run),
        TEXT_OPTION("shard", &texts->shard, "Run only part I of N of the seed's tests, from 1", "I/N"),
        EXPECTATIONS_OPTION(&texts->expectations),
        LABEL_OPTION(&run),
        FLAG_OPTION("resume", &run.request.resumes, "Go on from the hunt in DIR, if there is one, for another budget"),
        TEXT_OPTION("format", &texts->format, "text or json", "F"),
        {0},
    };
    g_auto(GStrv) operands = parse_options(&command_hunt, arguments, entries);
    if (!operands)
        return EXIT_USAGE;
    run.request.options.iterations = DEFAULT_ITERATIONS;
    /* Random code hangs a faulty driver far more often than the suites do. A launch should take milliseconds. */
    run.request.options.launch_limit = texts->timeout ? 0 : 10 * G_TIME_SPAN_SECOND;
    ExitStatus status = parse_run_options(&run, 10 * G_TIME_SPAN_MINUTE, LIT_FORMAT_JSON);
    if (status != EXIT_CLEAN)
        return status;
    if (*operands)
        return bad_usage("hunt makes its own tests, and takes no operand such as '%s'", *operands);
    if (!texts->output || !*texts->output)
        return bad_usage("hunt needs a folder, as in 'litmus hunt --budget 10m --output findings'");
    spare_the_driver_cache();
    g_auto(LitRunView) view = lit_terminal_view(run.format, FALSE);
    run.request.view = &view;
    g_autoptr(GError) error = NULL;
    g_autoptr(LitTester) tester = lit_tester_new(texts->device, texts->via, texts->compiler, run.timeout, &error);
    LitGate gate = LIT_GATE_INCOMPLETE;
    return tester && lit_hunt(tester, run.request, texts->output, &gate, &error) ? status_of(gate) : refuse(error);
}

const Command command_hunt = {
    .name = "hunt",
    .summary = "Try random tests on a device or a compiler, and shrink what fails",
    .examples = "Examples:\n  litmus hunt --device 0 --budget 10m --output findings\n"
                "  litmus hunt --budget 2h --seed 7 --shard 1/4 --compile il --output findings --resume\n"
                "  litmus hunt --compiler './build.sh {in} {out}' --budget 5m --output findings\n",
    .main = hunt_main,
};
