/* program.h: many tests as one OpenCL C program, whose one kernel plays whichever test its plan names. A program
 * of direct tests has a kernel for each instead. */
#pragma once

#include "kernel/body.h"
#include "kernel/layout.h"
#include "kernel/steps.h"

/* The texts of budget.cl and rendezvous.cl, which every kernel and reproducer holds, and the host includes. */
extern const char lit_text_budget_cl[], lit_text_rendezvous_cl[];
extern const char lit_text_extensions_cl[];

/* Where in a program one test is. */
typedef struct {
    const LitTest *test;
    LitGeometry geometry;
    guint lockstep[LIT_RESULT_ORDERS];                         /* 0 unless the test has barriers */
    guint bodies[LIT_RESULT_ORDERS][LIT_MAX_RUN_THREADS];      /* 0 for a host thread */
    guint weak_bodies[LIT_RESULT_ORDERS][LIT_MAX_RUN_THREADS]; /* 0 but in a thinned control */
    int weak_threads;                                          /* that have one */
    guint64 not_to_read; /* the locations that the harness's own 32-bit loads would race with */
    gboolean has_dictionary;
    int active_lanes; /* the most */
    LitTestSteps steps;
    guint direct_kernel; /* the number of its own kernel, or 0 */
} LitCompiledTest;

typedef struct LitProgram LitProgram;

LitProgram *lit_program_new(LitGeometry geometry, const LitTarget *target);
void lit_program_free(LitProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitProgram, lit_program_free)

/* The test must have no obstacle, and need no more than the program's geometry. Threads with equal code share it. */
LitCompiledTest lit_program_add(LitProgram *program, const LitTest *test);

/* Makes the two get the same launch. */
void lit_compiled_pair(LitCompiledTest *test, LitCompiledTest *control);

/* The thinned control of such a pair: the test, in which each thread is the control's in one instance of LIT_THINNING.
 * It has no `weak_threads` if the threads of the two cannot be mixed. */
LitCompiledTest lit_compiled_thinned(const LitCompiledTest *test, const LitCompiledTest *control);

char *lit_program_source(const LitProgram *program);

/* For clBuildProgram, with this major version of OpenCL C. `more` may be NULL. */
char *lit_build_options(int language, const char *more);
