/* What the programs of all forms share: how they reach the driver, and how they tell that it broke. */
#include "device/simulator.h"
#include "repro/launch.h"
#include "spirv/spirv.h"

#include <math.h>
#include <string.h>

extern const char lit_text_build_in[], lit_text_counting_in[], lit_text_driver_in[], lit_text_watch_in[];

/* In seconds. Below the first, a sound driver on a busy machine would count as hung. */
enum { LEAST_PATIENCE = 5, USUAL_PATIENCE = 300 };

static void add_claims(LitBlanks *blanks, LitFeatures needs)
{
    static const char *const claims[LIT_FEATURES] = {
        [LIT_FEATURE_ATOMIC_ACQ_REL] = "ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL",
        [LIT_FEATURE_ATOMIC_SEQ_CST] = "ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_SEQ_CST",
        [LIT_FEATURE_ATOMIC_DEVICE] = "ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE",
        [LIT_FEATURE_ATOMIC_ALL_DEVICES] = "ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES",
        [LIT_FEATURE_FENCE_SEQ_CST] = "ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_SEQ_CST",
        [LIT_FEATURE_FENCE_DEVICE] = "ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE",
        [LIT_FEATURE_FENCE_ALL_DEVICES] = "ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES",
        [LIT_FEATURE_SVM_ATOMICS] = "SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS",
        [LIT_FEATURE_ADDRESS_64] = "ADDRESS_BITS, 64",
    };
    for (int f = 0; f < LIT_FEATURES; f++)
        if (needs >> f & 1 && claims[f])
            lit_blank_add(blanks, "CLAIMS", "    require(device, CL_DEVICE_%s);\n", claims[f]);
}

static void add_options(LitBlanks *blanks, const char *key, int language, const char *more)
{
    g_autofree char *options = lit_build_options(language, more);
    lit_blank_string(blanks, key, g_strchomp(options));
}

static void add_device(LitBlanks *blanks, const LitRepro *repro)
{
    lit_blank_string(blanks, "DEVICE", repro->device->name);
    lit_blank_string(blanks, "PLATFORM", repro->device->platform);
    lit_blank_string(blanks, "DRIVER", repro->device->driver);
    g_autofree char *library = lit_simulator_library();
    lit_blank_flag(blanks, "SIMULATED", repro->device->is_simulated);
    lit_blank_string(blanks, "LIBRARY", library);
    lit_blank_string(blanks, "PROFILE", repro->device->profile);
    add_options(blanks, "OPTIONS", repro->device->language, repro->build_options);
    if (repro->is_unclaimed)
        add_options(blanks, "OLD_OPTIONS", 2, repro->build_options);
    add_claims(blanks, repro->needs);
}

/* As watch.in words it. The reason of a failed call does not say when it was made. */
static char *ending_of(LitBreak error)
{
    const char *activity = error.is_in_build ? "building the kernel" : "running the kernel";
    if (error.kind == LIT_BREAK_CALL)
        return g_strdup_printf("error %d while", error.number ? (int)error.number : -4 /* a failed clSVMAlloc */);
    if (error.kind == LIT_BREAK_HANG)
        return g_strdup_printf("a hang while %s", activity);
    const char *what = error.kind == LIT_BREAK_BUILD    ? "error"
                       : error.kind == LIT_BREAK_SIGNAL ? "signal"
                                                        : "an exit with status";
    return g_strdup_printf("%s %d while %s", what, (int)error.number, activity);
}

static void add_template(LitBlanks *blanks, const char *key, const char *template)
{
    g_autofree char *text = lit_template_fill(template, blanks);
    lit_blank_add(blanks, key, "%s", text);
}

static void add_compile(LitBlanks *blanks, const LitRepro *repro)
{
    const LitDeviceInfo *device = repro->device;
    g_autofree char *options = lit_build_options(device->language, repro->build_options);
    g_autofree char *il_options = lit_step_options(LIT_STEP_BUILD_IL, options);
    g_autofree char *pipeline = repro->compile == LIT_COMPILE_IL ? lit_spirv_pipeline(device, options) : g_strdup("");
    lit_blank_string(blanks, "IL_OPTIONS", il_options);
    lit_blank_string(blanks, "PIPELINE", pipeline);
    lit_blank_add(blanks, "UNIT", LIT_UNIT_MACRO);
    lit_blank_flag(blanks, "IL_IS_EXTENSION", device->major < 3);
    lit_blank_flag(blanks, "BY_BUILD", repro->compile == LIT_COMPILE_SOURCE || repro->compile == LIT_COMPILE_BINARY);
    lit_blank_flag(blanks, "BY_LINK", repro->compile == LIT_COMPILE_LINK);
    lit_blank_flag(blanks, "BY_BINARY", repro->compile == LIT_COMPILE_BINARY);
    lit_blank_flag(blanks, "BY_IL", repro->compile == LIT_COMPILE_IL);
    add_template(blanks, "COMPILE", lit_text_build_in);
}

static void add_watch(LitBlanks *blanks, const LitResult *broken)
{
    LitBreak error = lit_error_break(broken);
    g_autofree char *ending = ending_of(error);
    lit_blank_string(blanks, "ENDING", ending);
    g_autofree char *line = lit_error_telling_line(broken);
    g_auto(GStrv) pieces = g_strsplit(line ? line : "", LIT_VARIES, 0);
    for (char **piece = pieces; *piece; piece++) {
        if (!*g_strstrip(*piece))
            continue;
        lit_blank_add(blanks, "WORDS", "%s", lit_blank(blanks, "WORDS")->len ? ", " : "");
        lit_blank_string(blanks, "WORDS", *piece);
    }
    lit_blank_add(blanks, "PATIENCE", "%d",
                  error.kind == LIT_BREAK_HANG ? MAX((int)ceil(error.number), LEAST_PATIENCE) : USUAL_PATIENCE);
    add_template(blanks, "WATCH", lit_text_watch_in);
}

void lit_repro_add_driver(LitBlanks *blanks, const LitRepro *repro)
{
    enum { ROOM_FOR_EDITS = 1 << 20 };
    add_device(blanks, repro);
    add_compile(blanks, repro);
    lit_blank_add(blanks, "KERNEL_BYTES", "%zu << 20", strlen(repro->source) / ROOM_FOR_EDITS + 2);
    add_template(blanks, "DRIVER_CALLS", lit_text_driver_in);
    if (repro->broken && lit_error_shows_outside(repro->broken))
        add_watch(blanks, repro->broken);
    else
        add_template(blanks, "COUNTING", lit_text_counting_in);
}
