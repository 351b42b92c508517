/* process.h: the worker as a child of this process. It bounds each request in time, and says how a lost worker ended.
 * The functions are as their namesakes in worker.h. Not for use outside worker/. */
#pragma once

#include "kernel/tally.h"
#include "worker/wire.h"

typedef struct LitProcess LitProcess;

/* An emulator may be unable to run its own program a second time, so a relay forks. That needs a caller with no other
 * thread, and the worker has no mailboxes. */
typedef enum { LIT_PROCESS_SPAWNED, LIT_PROCESS_FORKED } LitProcessKind;

LitProcess *lit_process_new(LitProcessKind kind, LitWatch watch);
void lit_process_free(LitProcess *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitProcess, lit_process_free)

gboolean lit_process_start(LitProcess *process, GError **error);
void lit_process_stop(LitProcess *process);
gboolean lit_process_is_running(const LitProcess *process);

/* Returns the body of the reply, and leaves its header in `header`. */
void *lit_process_request(LitProcess *process, LitHeader *header, const void *body, gint64 timeout, GError **error);

void lit_process_post(LitProcess *process, const LitLaunch *launch, gint64 timeout);
LitCounts *lit_process_collect(LitProcess *process, const LitLaunch *launch, gint64 timeout, GError **error);
