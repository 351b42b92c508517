/* The worker's side: the only process that loads a driver. */
#include "device/session.h"
#include "syntax/parse/parse.h"
#include "worker/mailbox.h"
#include "worker/wire.h"
#include "worker/worker.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { LINGER_MICROSECONDS = 300 };

static const LitWire wire = {.fd = LIT_WORKER_FD};

/* The program ends a worker whose launch has failed, so it reads no reply after an alarm's. */
static void send_error(const GError *error)
{
    LitHeader header;
    g_autofree char *body = lit_wire_error(error, &header);
    lit_wire_send(&wire, header.kind, body, header.size);
}

static GBytes *list_devices(const char *profile, GError **error)
{
    g_autoptr(GArray) devices = lit_query_devices(profile, error);
    return devices ? g_bytes_new(devices->data, devices->len * sizeof(LitDeviceInfo)) : NULL;
}

static GBytes *build(LitSession **session, LitMessageKind kind, const LitBuildRequest *request, GError **error)
{
    if (!*session)
        *session = lit_session_open(&request->device, send_error, error);
    if (!*session)
        return NULL;
    LitCode code = {.path = request->compile,
                    .options = request->texts,
                    .bytes = request->texts + strlen(request->texts) + 1,
                    .size = request->size};
    if (kind == LIT_REQUEST_BINARY)
        return lit_session_binary(*session, &code, error);
    size_t group_limit = 0;
    gboolean ok = lit_session_build(*session, &code, request->keeps, error) &&
                  lit_session_group_limit(*session, &group_limit, error);
    return ok ? g_bytes_new(&group_limit, sizeof group_limit) : NULL;
}

static GBytes *launch(LitSession *session, const LitLaunchRequest *request, GError **error)
{
    g_autoptr(LitTest) test = *request->test ? lit_parse_text("", request->test, NULL) : NULL;
    LitCounts *counts = lit_session_launch(session, &request->launch, test, error);
    return counts ? g_bytes_new_take(counts, lit_counts_size(counts)) : NULL;
}

static GBytes *play(LitSession *session, const LitPlayRequest *request, GError **error)
{
    static LitMailboxView views[LIT_MAX_POSTED];
    LitMailboxView *view = &views[request->mailbox];
    gint64 start = g_get_monotonic_time();
    LitMemory memory = {0};
    if (!lit_mailbox_map(LIT_FIRST_MAILBOX_FD + request->mailbox, &request->launch, view, error) ||
        !lit_session_play(session, &request->launch, view->start, &memory, error))
        return NULL;
    LitReceipt receipt = {.stamp = memory.stamp,
                          .has_wide = memory.wide != NULL,
                          .seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC};
    return g_bytes_new(&receipt, sizeof receipt);
}

/* Launches follow each other closely, and waking from sleep can take longer than a small one does. */
static void linger(void)
{
    gint64 end = g_get_monotonic_time() + LINGER_MICROSECONDS;
    while (poll(&(struct pollfd){.fd = wire.fd, .events = POLLIN}, 1, 0) == 0 && g_get_monotonic_time() < end)
        g_thread_yield();
}

void lit_worker_serve(void)
{
    static LitSession *session;
    for (;;) {
        linger();
        LitHeader header = {0};
        g_autofree void *request = lit_wire_receive(&wire, &header);
        /* A driver's exit handlers may hang or crash. */
        if (!request)
            _exit(0);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) reply = header.kind == LIT_REQUEST_DEVICES
                                      ? list_devices(header.size ? request : NULL, &error)
                                  : header.kind == LIT_REQUEST_LAUNCH ? launch(session, request, &error)
                                  : header.kind == LIT_REQUEST_PLAY   ? play(session, request, &error)
                                  : header.kind == LIT_REQUEST_LOG    ? lit_session_log(session, request, &error)
                                                                      : build(&session, header.kind, request, &error);
        if (reply)
            lit_wire_send(&wire, LIT_REPLY_OK, g_bytes_get_data(reply, NULL), g_bytes_get_size(reply));
        else
            send_error(error);
        /* Further launches may be waiting, which would add to the log of this one. */
        while (!reply && header.kind == LIT_REQUEST_PLAY)
            pause();
    }
}
