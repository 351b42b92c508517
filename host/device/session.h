/* session.h: one device, one program at a time, and its launches. Only a worker process has a session, and it
 * lasts as long as that process. Failures are LIT_RUN_ERROR. */
#pragma once

#include "device/info.h"
#include "kernel/tally.h"

typedef struct LitSession LitSession;

LitSession *lit_session_open(const LitDeviceInfo *device, GError **error);

/* Replaces the program. If `keeps`, the new one stays in memory while there is room, and is not built a second time.
 * A failure carries the driver's log. */
gboolean lit_session_build(LitSession *session, const char *source, const char *options, gboolean keeps,
                           GError **error);

/* `test` is NULL unless it has host threads. */
LitCounts *lit_session_launch(LitSession *session, const LitLaunch *launch, const LitTest *test, GError **error);
