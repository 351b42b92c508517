/* tool.h: runs another program as a filter. */
#pragma once

#include "spirv/spirv.h"

/* Returns what the command printed. Fails with LIT_RUN_ERROR_TOOL, whose log is its standard error, or with
 * LIT_RUN_ERROR_INTERRUPTED. */
GBytes *lit_tool_run(char *const *command, GBytes *input, const LitToolLimits *limits, GError **error);
