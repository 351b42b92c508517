/* logged.h: launches of which the simulated GPU keeps a log, as plain data that can cross to another process.
 *
 * The kernel takes `global ulong *cells` and `uint run`. Each launch is one run, whose number is also its seed. It has
 * `n_cells` words of its own, from `run % LIT_LOGGED_RUNS * n_cells` on. */
#pragma once

#include "simgpu/extension.h"
#include "syntax/test.h"

enum { LIT_LOGGED_RUNS = 512 }; /* at a time. If their events outgrow the log, the last ones are lost */

typedef struct {
    size_t groups, group_size;
    guint32 first_run; /* a multiple of LIT_LOGGED_RUNS */
    guint32 n_cells;
    guint64 initial[LIT_MAX_RUN_CELLS];
} LitLoggedRuns;
