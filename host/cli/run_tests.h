/* run_tests.h: runs one shard of a selection, afresh or from where its file ends. */
#pragma once

#include "cli/run.h"
#include "worker/worker.h"

/* `entries` is the whole selection, as readable LitEntry. */
ExitStatus run_tests(const Run *run, const GPtrArray *entries, LitWorker *worker);
