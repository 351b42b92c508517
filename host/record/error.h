/* error.h: how a result's error broke the driver, read from its reason and its log, which every release has saved. */
#pragma once

#include "record/result.h"

typedef enum {
    LIT_BREAK_NONE, /* no error, or one that is not the driver's, such as a limit of litmus */
    LIT_BREAK_BUILD,
    LIT_BREAK_SIGNAL,
    LIT_BREAK_EXIT,
    LIT_BREAK_HANG,
    LIT_BREAK_CALL,
    LIT_BREAK_LAUNCH, /* the kernel did not run as it was launched or written */
} LitBreakKind;

typedef struct {
    LitBreakKind kind;
    gboolean is_in_build;
    double number; /* the OpenCL status, the signal, the exit status, or the seconds of the time-out */
} LitBreak;

/* How the reason starts if the command that is audited breaks. What it printed is the log. */
#define LIT_COMPILER_FAILED "the compiler failed"   /* " with status 1", or any other clause */
#define LIT_COMPILER_CRASHED "the compiler crashed" /* ends with "(signal 11)" */
#define LIT_COMPILER_HUNG "the compiler hung"       /* ends with ": no answer within the timeout of 60 s" */

LitBreak lit_error_break(const LitResult *result);

/* Whether it is an error of the driver that a program can tell without the checks of the harness. */
gboolean lit_error_shows_outside(const LitResult *result);

/* Stands in a telling line for what may differ from one build to the next, such as a path or a line number. */
#define LIT_VARIES "#"

/* The line of the log that names the cause, such as an assertion or the first compiler error. NULL if none does. */
char *lit_error_telling_line(const LitResult *result);

/* One line, which is equal for two errors that break the driver in the same way, and differs as far as their logs
 * tell their causes apart. NULL without an error. It is for comparing, and may change from release to release. */
char *lit_error_signature(const LitResult *result);
