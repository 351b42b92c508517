/* interpret.h: plays one instance of a host thread, straight from its syntax tree. Not for use outside device/. */
#pragma once

#include "kernel/plan.h"

typedef struct {
    const LitTest *test;
    const LitPlan *plan;
    guint32 *cells;    /* of the instance */
    guint loop_budget; /* the rounds that its loops may still take; 0 once it has given up */
    LitValue registers[LIT_MAX_REGISTERS];
} LitInterpreter;

void lit_interpret(LitInterpreter *in, const LitThread *thread);
