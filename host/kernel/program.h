/* program.h: many tests as one OpenCL C program, whose one kernel plays whichever test its plan names. */
#pragma once

#include "kernel/body.h"
#include "kernel/cast.h"

/* kernel/harness.cl, written by cmake/embed.cmake. */
extern const char lit_harness_text[];

/* Where in a program one test is. */
typedef struct {
    const LitTest *test;
    LitShape shape;
    guint lockstep[LIT_RESULT_ORDERS];               /* 0 unless the test has barriers */
    guint parts[LIT_RESULT_ORDERS][LIT_MAX_THREADS]; /* 0 for a host thread */
    guint64 not_to_read; /* the locations that the harness's own 32-bit loads would race with */
    gboolean has_palette;
} LitCast;

typedef struct LitProgram LitProgram;

LitProgram *lit_program_new(LitShape shape, const LitTarget *target);
void lit_program_free(LitProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitProgram, lit_program_free)

/* The test must have no obstacle, and need no more than the program's shape. Threads with equal code share it. */
LitCast lit_program_add(LitProgram *program, const LitTest *test);

char *lit_program_source(const LitProgram *program);

/* For clBuildProgram, with this major version of OpenCL C. `more` may be NULL. */
char *lit_build_options(int language, const char *more);
