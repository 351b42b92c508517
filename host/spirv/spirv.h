/* spirv.h: OpenCL C to SPIR-V, by clang and the Khronos translator, which are found and run as other programs.
 * Nothing here involves the driver, so a failure is LIT_RUN_ERROR_TOOL, or else LIT_RUN_ERROR_INTERRUPTED. */
#pragma once

#include "device/info.h"

typedef struct {
    gint64 timeout; /* for each program, in microseconds */
    gboolean (*must_end)(gconstpointer data);
    gconstpointer data;
} LitToolLimits;

/* Fails, naming the packages, if this machine lacks the programs. */
gboolean lit_spirv_find_tools(GError **error);

/* Their names, such as "clang-15, llvm-spirv-15". */
char *lit_spirv_tool_names(void);

GBytes *lit_spirv_translate(const LitDeviceInfo *device, const char *source, const char *options,
                            const LitToolLimits *limits, GError **error);

gboolean lit_is_spirv(GBytes *module);

/* The other way: bitcode in which each instruction that LLVM lacks is a call. Without the translator, it fails with
 * LIT_RUN_ERROR_LACK. */
GBytes *lit_spirv_to_llvm(GBytes *module, const LitToolLimits *limits, GError **error);

/* What lit_spirv_translate does, as a shell's pipeline from standard input to standard output. */
char *lit_spirv_pipeline(const LitDeviceInfo *device, const char *options);
