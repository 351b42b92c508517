/* host_group.h: the host's counterpart of a work-group of the harness. It plays some of a test's host threads
 * through all instances of a launch. Not for use outside device/. */
#pragma once

#include "kernel/launch.h"

typedef struct {
    const LitTest *test;
    const LitLaunch *launch;
    guint32 threads; /* a bit for each */
    guint32 *cells;
    LitValue *results; /* column after column, numbered as the kernel's */

    /* Only beside a running kernel. */
    guint32 *harness;
    guint party;
    guint rendezvous; /* that counted; set by the run */
} LitHostGroup;

void lit_host_group_play(LitHostGroup *group);

typedef struct {
    const LitTest *test;
    const LitPlan *plan;
    guint32 *cells;    /* of the instance */
    guint loop_budget; /* the rounds that its loops may still take; 0 once it has given up */
    LitValue registers[LIT_MAX_REGISTERS];
} LitInterpreter;

/* interpret.c: plays one instance of a host thread, straight from its syntax tree. */
void lit_interpret(LitInterpreter *in, const LitThread *thread);
