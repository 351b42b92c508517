/* remote.h: the worker at the far end of a link, behind a relay. The relay keeps the time and says how a worker ended,
 * so whatever else goes wrong is the link's. The functions are as their namesakes in worker.h and process.h. Not for
 * use outside worker/. */
#pragma once

#include "device/info.h"
#include "worker/wire.h"

typedef struct LitRemote LitRemote;

/* `timeout` also bounds the wait for a link. */
LitRemote *lit_remote_new(const char *via, gint64 timeout, LitWatch watch);
void lit_remote_free(LitRemote *remote);

/* Opens the link, unless it is open. One that has been up before is tried again and again, within the timeout. */
gboolean lit_remote_start(LitRemote *remote, GError **error);

/* Stops the worker, and keeps the link. */
void lit_remote_stop(LitRemote *remote);

/* Whole once the link has been open. */
const LitFarEnd *lit_remote_far_end(const LitRemote *remote);

void *lit_remote_request(LitRemote *remote, LitHeader *header, const void *body, gint64 timeout, GError **error);
void lit_remote_post(LitRemote *remote, const LitHeader *header, const void *body, gint64 timeout);
void *lit_remote_collect(LitRemote *remote, LitHeader *header, GError **error);
