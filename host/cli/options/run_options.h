/* run_options.h: the options of the commands that run tests on a device. */
#pragma once

#include "cli/cli.h"

typedef struct {
    char *device, *via, *iterations, *time_per_test, *budget, *timeout, *seed, *layout, *model, *version, *compile;
    char *compiler, *build_options, *settings, *shard, *output, *format;
    GStrv labels, expectations;
} RunTexts;

typedef struct {
    RunTexts texts;
    LitRunRequest request;
    gint64 timeout;
    LitFormat format;
    GPtrArray *labels;
    LitExpectations *expectations;
} RunOptions;

void run_options_clear(RunOptions *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

#define DEVICE_OPTION(run)                                                                                             \
    TEXT_OPTION("device", &(run)->texts.device,                                                                        \
                "An index from 'litmus devices' (default 0), part of a name, or sim[:PROFILE] for the simulated GPU",  \
                "D"),                                                                                                  \
        VIA_OPTION(&(run)->texts.via)

/* For a command that takes a compiler in place of a device. */
#define COMPILER_OPTION(run)                                                                                           \
    TEXT_OPTION(                                                                                                       \
        "compiler", &(run)->texts.compiler,                                                                            \
        "Test this compiler in place of a device; it turns the OpenCL C in {in} into LLVM IR or SPIR-V in {out}",      \
        "COMMAND")

/* How a test is built, launched and judged. */
#define HARNESS_OPTIONS(run)                                                                                           \
    TEXT_OPTION("settings", &(run)->texts.settings,                                                                    \
                "Fix launch settings that litmus would tune, such as chunk=64,skew=0", "LIST"),                        \
        TEXT_OPTION("layout", &(run)->texts.layout,                                                                    \
                    "Spread the tests over work-items as suits this kind of device: cpu or gpu (the default follows "  \
                    "the device)",                                                                                     \
                    "L"),                                                                                              \
        MODEL_OPTION(&(run)->texts.model),                                                                             \
        TEXT_OPTION("cl-version", &(run)->texts.version,                                                               \
                    "The OpenCL version to judge by: 2.0, 3.0 or 3.1 (the default follows the device)", "V"),          \
        FLAG_OPTION("try-unclaimed", &(run)->request.options.tries_unclaimed,                                          \
                    "Also try orders and scopes that the device does not claim; such tests never fail the run"),       \
        TEXT_OPTION("compile", &(run)->texts.compile,                                                                  \
                    "Give each program to the driver as source (the default), link, binary or il (SPIR-V)", "HOW"),    \
        TEXT_OPTION("build-options", &(run)->texts.build_options, "More options for the driver's compiler", "TEXT")

#define LABEL_OPTION(run)                                                                                              \
    LIST_OPTION("label", &(run)->texts.labels,                                                                         \
                "Save this with the results, such as commit=1a2b3c; repeat it for several", "KEY=VALUE")

/* Fills in the request from the texts. What the command has set there already stays where a text is NULL. Returns
 * EXIT_CLEAN, or complains. */
ExitStatus parse_run_options(RunOptions *run, gint64 budget, LitFormat last_format);

/* For a command that builds each program once. */
void spare_the_driver_cache(void);
