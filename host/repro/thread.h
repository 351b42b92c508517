/* thread.h: a thread of a test as a function that reads like the test: OpenCL C, or C11 for a host thread. */
#pragma once

#include "kernel/interval.h"
#include "repro/template.h"

/* Adds the function to the blank THREADS or HOST_THREADS, and what it needs to HELPERS. Returns a call that plays
 * instance `i`. The registers of thread 0 cross a barrier in `me->p0`, whose type P0_registers comes with the first
 * interval. */
char *lit_repro_thread(LitBlanks *blanks, const LitTest *test, LitInterval interval);
