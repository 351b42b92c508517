/* source.h: a test with Kernel=direct as a kernel of its own, written as a user would write it.
 *
 * It cannot blame a sound driver. Each work-item runs one thread's statements in their order (merge.h), on the memory
 * of one instance, and a test is refused unless all reach each barrier alike whatever they read (flow.h). A loop that
 * gives up is left with a `break`, by all work-items if it has a barrier, and the instance is not counted. Besides what
 * body.c adds, there are only the barriers around the setting up and the saving of local memory, which add order.
 *
 * A broken driver cannot pass: counts.h checks that each work-item ended once and wrote its results. */
#pragma once

#include "syntax/test.h"

/* A few such waits stay below the 65,535 rounds at which llvmpipe ends all loops. */
enum { LIT_DIRECT_LOOP_ROUNDS = 2048 };

/* Why the test can have no such kernel, or NULL. The text is never freed. */
const char *lit_direct_obstacle(const LitTest *test);

/* Whether the kernel has a loop without a bound. Only the checker knows that such a one ends. */
gboolean lit_direct_trusts_a_loop(const LitTest *test);

/* Of a program's kernels, counted from 1. The first has the name of the harness's. */
char *lit_direct_kernel_name(guint number);

/* The kernel takes `global uchar *instances, uint stamp, uint rotation`, where the stamp is never 0. The functions that
 * it calls are added to `helpers`. */
void lit_print_direct_kernel(GString *out, GString *helpers, const LitTest *test, guint number);

/* The program around them. `kernels` may be empty. */
char *lit_direct_source(const char *helpers, const char *kernels);
