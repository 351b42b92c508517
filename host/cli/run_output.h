/* run_output.h: runs prepared tests, and sends what happens to the result file and the terminal. */
#pragma once

#include "campaign/campaign.h"
#include "cli/cli.h"

typedef struct {
    LitRunOptions options;
    Format format;
    const char *output; /* NULL for a new file in the state folder */
    gint64 start;
    volatile sig_atomic_t *stop; /* set by a signal, or here when results cannot be saved */
} Run;

ExitStatus run_and_report(const Run *run, const GPtrArray *subjects, LitWorker *worker);
