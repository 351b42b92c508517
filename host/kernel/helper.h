/* helper.h: a test's `helper { ... }` as a function of OpenCL C. */
#pragma once

#include "kernel/body.h"

/* Prints the call, and adds the function to the body's helpers. The caller works out the addresses, so the function is
 * the same in any layout. */
void lit_print_helper(LitBody *caller, const LitNode *helper);
