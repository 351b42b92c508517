/* rewrite.h: plants a fault in any OpenCL C, for a compiler that is built on Clang. The caller owns the result. */
#pragma once

#include "faults.h"

char *rewrite_calls(const char *text, const CallFault *fault);
char *move_accesses(const char *text, const MoveFault *fault);
char *move_out_of_loops(const char *text, const LoopFault *fault);
char *widen_stores(const char *text, int bytes);

/* The helpers that a fault's code may use, as the start of a program. */
GString *new_prelude(void);
