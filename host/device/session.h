/* session.h: one device, one program at a time, and its launches. Only a worker process has a session, and it
 * lasts as long as that process. Failures are LIT_RUN_ERROR. */
#pragma once

#include "device/info.h"
#include "device/logged.h"
#include "kernel/tally.h"

typedef struct LitSession LitSession;

/* Called on another thread, with a failure after which the current launch may never return. */
typedef void (*LitAlarm)(const GError *error);

LitSession *lit_session_open(const LitDeviceInfo *device, LitAlarm alarm, GError **error);

/* Replaces the program. If `keeps`, the new one stays in memory while there is room, and is not built a second time.
 * A failure's log is the build log. */
gboolean lit_session_build(LitSession *session, const LitCode *code, gboolean keeps, GError **error);

/* The binary of another program, which is built from source and not kept. */
GBytes *lit_session_binary(const LitSession *session, const LitCode *code, GError **error);

/* The most work-items that the program's kernel takes in a work-group, which may be fewer than the device does. */
gboolean lit_session_group_limit(const LitSession *session, size_t *limit, GError **error);

/* `test` is NULL unless it has host threads. */
LitCounts *lit_session_launch(LitSession *session, const LitLaunch *launch, const LitTest *test, GError **error);

/* Leaves the counting to the caller. The launch is not direct, and has no host threads. `room` gets what is read of the
 * harness buffer, and behind that the wide results; `memory` points into it. */
gboolean lit_session_play(LitSession *session, const LitLaunch *launch, void *room, LitMemory *memory, GError **error);

/* Only for a simulated device. Returns SimEvent[]. */
GBytes *lit_session_log(LitSession *session, const LitLoggedRuns *runs, GError **error);
