/* worker.h: the driver in a process of its own, so that a crash or a hang costs one request.
 * Failures are LIT_RUN_ERROR, whose log is what the driver printed. A lost worker is replaced at the next build,
 * and so is a lost link to one on another machine. */
#pragma once

#include "device/info.h"
#include "device/logged.h"
#include "kernel/tally.h"

#include <signal.h>

/* The argument with which the program runs itself as a worker. */
#define LIT_WORKER_COMMAND "--internal-worker"

/* Those that are added to the command of --via. A release that has no relay then names itself, too. */
#define LIT_RELAY_COMMAND "--internal-relay"
#define LIT_RELAY_ARGUMENTS "--version " LIT_RELAY_COMMAND

typedef struct LitWorker LitWorker;

/* `via` is a command that starts litmus elsewhere, or NULL. `timeout` is for each request, in microseconds. A request
 * ends early once `*interrupted` is set. */
LitWorker *lit_worker_new(const char *via, gint64 timeout, const volatile sig_atomic_t *interrupted);
void lit_worker_free(LitWorker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitWorker, lit_worker_free)

gboolean lit_worker_is_remote(const LitWorker *worker);
gboolean lit_worker_is_interrupted(const LitWorker *worker);

/* Lengthens the timeout to this, if it is shorter. */
void lit_worker_wait_at_least(LitWorker *worker, gint64 timeout);

/* Shortens it for the requests that follow. 0 lifts that. */
void lit_worker_limit(LitWorker *worker, gint64 limit);

/* From this monotonic time on, requests end as if they were interrupted. 0 lifts that. */
void lit_worker_end_at(LitWorker *worker, gint64 end);

/* Each request does this if there is no process. It lives no longer than the thread that starts it. */
gboolean lit_worker_start(LitWorker *worker, GError **error);
void lit_worker_stop(LitWorker *worker);

/* As lit_query_devices. A process loads its drivers once, so this starts a fresh one. */
GArray *lit_worker_devices(LitWorker *worker, const char *profile, GError **error);

typedef struct {
    const char *source;
    LitCompilePath compile;
    int language;        /* the major version of OpenCL C */
    const char *options; /* more for the compiler, or NULL */
    gboolean keeps;      /* it will be asked for again */
} LitBuild;

/* A source that every device builds. */
extern const char lit_least_kernel[];

/* Fails, saying what the device or this machine lacks, if no program can take this path with these options. */
gboolean lit_worker_has_path(LitWorker *worker, const LitDeviceInfo *device, LitCompilePath compile,
                             const char *options, GError **error);

/* Returns the most work-items that the kernel takes in a work-group, or 0 on failure. */
int lit_worker_build(LitWorker *worker, const LitDeviceInfo *device, LitBuild build, GError **error);

/* What CL_PROGRAM_BINARIES gives after a build from source. An empty one is LIT_RUN_ERROR_LACK. */
GBytes *lit_worker_binary(LitWorker *worker, const LitDeviceInfo *device, const char *source, const char *options,
                          GError **error);

/* Needs a program. `test` is NULL for an idle launch. After a failure the driver's state is not trusted, and the
 * program is gone. */
LitCounts *lit_worker_launch(LitWorker *worker, const LitLaunch *launch, const LitTest *test, GError **error);

/* Needs a program, on a simulated device. Returns SimEvent[]. */
GBytes *lit_worker_log(LitWorker *worker, const LitLoggedRuns *runs, GError **error);

enum { LIT_MAX_POSTED = 6 };

/* For a worker on this machine: a posted launch comes back through a file in memory, which `ulimit -f` limits too. */
gboolean lit_worker_can_post(const LitLaunch *launch);

/* Posted launches run in order, each as soon as the one before is read back, and are counted as they are collected.
 * Only a remote worker takes one that is direct or has host threads. Until all are collected, the worker takes no other
 * request, but it may be stopped. */
void lit_worker_post(LitWorker *worker, const LitLaunch *launch, const LitTest *test);

/* `launch` is the oldest that was posted. A failure is its own, and drops the later ones. */
LitCounts *lit_worker_collect(LitWorker *worker, const LitLaunch *launch, GError **error);

/* The worker process's main loop. */
G_GNUC_NORETURN void lit_worker_serve(void);

/* That of the relay, which serves a program elsewhere over standard input and output. Returns why it ended, or NULL if
 * that hung up. */
const char *lit_worker_relay(void);
