/* run_replay.h: `run --replay`. */
#pragma once

#include "cli/run.h"
#include "worker/worker.h"

/* `device` is that of --device, or NULL for the one most like the failure's. */
ExitStatus run_replay(Run run, const char *path, const char *name, const char *device, LitWorker *worker);
