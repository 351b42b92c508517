/* runner.h: runs tests on a device, for every command that does. While one of these calls lasts, SIGINT, SIGTERM and
 * SIGHUP end it in good order, and each later call then fails with LIT_RUN_ERROR_INTERRUPTED. */
#pragma once

#include "campaign/journal.h"
#include "kernel/run_error.h"
#include "trace/trace.h"

typedef struct LitRunner LitRunner;

/* Loads no driver yet. `device` is as for lit_choose_device, and the others are as for lit_worker_new. */
LitRunner *lit_runner_new(const char *device, const char *via, gint64 timeout);
void lit_runner_free(LitRunner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitRunner, lit_runner_free)

const LitDeviceInfo *lit_runner_device(LitRunner *runner, GError **error);

/* Checks, runs and saves one shard of the readable LitEntry, afresh or from where its file ends. Fails only before the
 * run has begun. */
gboolean lit_runner_run(LitRunner *runner, LitRunRequest request, const GPtrArray *entries, LitGate *gate,
                        GError **error);

/* The same for a saved failure. Without a named device, it takes the one most like the failure's. */
gboolean lit_runner_replay(LitRunner *runner, LitRunRequest request, const char *path, const char *name, LitGate *gate,
                           GError **error);

/* A short run of one test, for the commands that teach; nothing is saved. A skip or a driver's failure is a verdict.
 * An interruption or a dead link is an error, but a result that has failed by then is returned with it. */
LitResult *lit_runner_try(LitRunner *runner, const LitEntry *entry, LitRules rules, GError **error);

/* The same, but it goes on for some seconds, unless the test fails sooner. */
LitResult *lit_runner_seek_bug(LitRunner *runner, const LitEntry *entry, LitRules rules, GError **error);

/* As lit_trace_new, on the runner's device, which is a simulated one. */
LitTrace *lit_runner_trace(LitRunner *runner, const LitAnalysis *analysis, const char *outcome, GError **error);

/* For a command that makes its tests as it goes. It catches the signals itself, prepares the request, which fills in
 * what depends on the device, opens a journal, and then takes samples. */
gboolean lit_runner_prepare(LitRunner *runner, LitRunRequest *request, GError **error);

/* Fails if the driver builds nothing with the user's options, which would make each test seem to break it. */
gboolean lit_runner_takes_options(LitRunner *runner, const LitRunOptions *options, GError **error);

/* Runs each LitSubject to its end or to the deadline, and leaves it to the caller to adopt them. If the sample
 * `counts`, the journal gets its incidents, and its failures as progress. */
void lit_runner_sample(LitRunner *runner, LitJournal *whole, LitRunOptions options, const GPtrArray *subjects,
                       gboolean counts);

/* The next build has a fresh process. */
void lit_runner_restart(LitRunner *runner);
