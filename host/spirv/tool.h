/* tool.h: runs another program, within limits. */
#pragma once

#include "kernel/run_error.h"
#include "spirv/spirv.h"

/* Returns what the command printed. Fails with LIT_RUN_ERROR_TOOL, whose log is its standard error, or with
 * LIT_RUN_ERROR_INTERRUPTED. */
GBytes *lit_tool_run(char *const *command, GBytes *input, const LitToolLimits *limits, GError **error);

/* The same, and gives the status with which the command exited, or 0 if it did not. */
GBytes *lit_tool_run_for_status(char *const *command, GBytes *input, const LitToolLimits *limits, int *status,
                                GError **error);

/* The caller owns both texts. */
typedef struct {
    char *trouble;    /* "exited with status 1", or NULL if all went well */
    LitRunError code; /* of that trouble: BUILD, CRASH, TIMEOUT, TOOL if no shell started, or INTERRUPTED */
    char *log;        /* the start of its standard output and error */
} LitShellEnd;

/* Runs a line by /bin/sh, with no input. */
LitShellEnd lit_shell_run(const char *line, const LitToolLimits *limits);
