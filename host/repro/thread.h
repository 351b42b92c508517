/* thread.h: a thread of a test as a function that reads like the test: OpenCL C, or C11 for a host thread. */
#pragma once

#include "kernel/body.h"

typedef struct {
    GString *helpers, *functions; /* added to */
    GString *call;                /* set to a call that plays instance `i` */
} LitThreadText;

/* Writes the interval from `barrier`, or from the thread's start if that is NULL. Returns the next barrier, or NULL.
 * The registers of thread 0 cross a barrier in `me->p0`, whose type P0_registers comes with the first interval. */
const LitNode *lit_repro_thread(LitThreadText text, const LitTest *test, int thread, const LitNode *barrier);
