#include "worker/remote.h"

#include "worker/carrier.h"
#include "worker/channel.h"

#include <poll.h>

static const gint64 least_patience = 3 * G_TIME_SPAN_SECOND, most_patience = 30 * G_TIME_SPAN_SECOND;
static const gint64 first_pause = 250 * G_TIME_SPAN_MILLISECOND, longest_pause = 8 * G_TIME_SPAN_SECOND;

/* They switch off the drivers' caches, as a hunt and a bisection do. No other variable crosses the link. */
static const char *const passed_variables[] = {"POCL_KERNEL_CACHE", "MESA_SHADER_CACHE_DISABLE", "CUDA_CACHE_DISABLE",
                                               "NEO_CACHE_PERSISTENT", "AMD_COMGR_CACHE"};

struct LitRemote {
    LitFarEnd far;
    gint64 timeout;
    LitWatch watch;
    LitCarrier carrier;
    LitChannel *channel; /* NULL while there is no link */
    GThread *heart;
    GAsyncQueue *heart_stop;
    gboolean has_been_up;
    guint64 sent, settled; /* requests; the replies to those that are settled are of no more interest */
};

LitRemote *lit_remote_new(const char *via, gint64 timeout, LitWatch watch)
{
    LitRemote *remote = g_new(LitRemote, 1);
    *remote = (LitRemote){.timeout = timeout, .watch = watch, .heart_stop = g_async_queue_new()};
    g_strlcpy(remote->far.via, via, sizeof remote->far.via);
    return remote;
}

const LitFarEnd *lit_remote_far_end(const LitRemote *remote)
{
    return &remote->far;
}

static gboolean must_end(const LitRemote *remote)
{
    return remote->watch.must_end(remote->watch.data);
}

static gint64 patience_of(const LitRemote *remote)
{
    return CLAMP(remote->timeout, least_patience, most_patience);
}

/* The program may check tests, or wait for its user, for longer than the relay's patience. */
static gpointer keep_beating(gpointer data)
{
    const LitRemote *remote = data;
    while (!g_async_queue_timeout_pop(remote->heart_stop, LIT_HEARTBEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND))
        lit_channel_beat(remote->channel);
    return NULL;
}

/* `error` says what became of the link, as a clause. */
static void hang_up(LitRemote *remote, GError **error)
{
    if (!remote->channel)
        return;
    g_async_queue_push(remote->heart_stop, remote);
    g_thread_join(remote->heart);
    LitChannelState state = lit_channel_tend(remote->channel);
    g_clear_pointer(&remote->channel, lit_channel_free);
    remote->settled = remote->sent;
    g_autofree char *errors = NULL;
    g_autofree char *end = lit_carrier_stop(&remote->carrier, &errors);
    g_autofree char *silence = g_strdup_printf("nothing came for %g s", (double)patience_of(remote) / G_USEC_PER_SEC);
    const char *cause = state == LIT_CHANNEL_SILENT    ? silence
                        : state == LIT_CHANNEL_DAMAGED ? "a message was damaged, or something else wrote among them"
                        : end                          ? end
                                                       : "the command closed its output";
    if (error)
        lit_run_error_set(error, LIT_RUN_ERROR_LINK_LOST, cause, *errors ? errors : NULL);
}

void lit_remote_free(LitRemote *remote)
{
    hang_up(remote, NULL);
    g_async_queue_unref(remote->heart_stop);
    g_free(remote);
}

void lit_remote_post(LitRemote *remote, const LitHeader *header, const void *body, gint64 timeout)
{
    /* A failure shows when this request is collected. The replies to those before it can still be read. */
    lit_channel_send(remote->channel, (LitEnvelope){.header = *header, .number = ++remote->sent, .timeout = timeout},
                     body);
}

static char *next_reply(LitRemote *remote, LitHeader *header)
{
    remote->settled++;
    for (;;) {
        LitEnvelope envelope = {0};
        g_autofree char *reply = lit_channel_receive(remote->channel, &envelope);
        *header = envelope.header;
        if (!reply || envelope.number == remote->settled)
            return g_steal_pointer(&reply);
    }
}

static gboolean open_link(LitRemote *remote, GError **error)
{
    if (!lit_carrier_start(&remote->carrier, &remote->far, MAX(remote->timeout, least_patience), remote->watch, error))
        return FALSE;
    int socket = remote->carrier.socket;
    remote->channel = lit_channel_new(socket, socket, patience_of(remote), remote->watch);
    remote->heart = g_thread_new("heartbeat", keep_beating, remote);
    g_autoptr(GString) settings = g_string_new(NULL);
    for (size_t v = 0; v < G_N_ELEMENTS(passed_variables); v++)
        if (g_getenv(passed_variables[v]))
            g_string_append_printf(settings, "%s=%s%c", passed_variables[v], g_getenv(passed_variables[v]), '\0');
    LitHeader header = {.kind = LIT_REQUEST_OPEN, .size = (guint32)settings->len};
    lit_remote_post(remote, &header, settings->str, patience_of(remote));
    g_autofree char *reply = next_reply(remote, &header);
    if (reply)
        return remote->has_been_up = TRUE;
    hang_up(remote, error);
    g_prefix_error(error, "litmus started, but did not get its input, as with 'ssh -n' or a container without -i: ");
    return FALSE;
}

static void pause_for(const LitRemote *remote, gint64 time)
{
    for (gint64 end = g_get_monotonic_time() + time; g_get_monotonic_time() < end && !must_end(remote);)
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
}

static gboolean is_open(const LitRemote *remote)
{
    return remote->channel && poll(&(struct pollfd){.fd = remote->carrier.socket, .events = POLLRDHUP}, 1, 0) <= 0;
}

gboolean lit_remote_start(LitRemote *remote, GError **error)
{
    if (is_open(remote))
        return TRUE;
    hang_up(remote, NULL);
    gint64 deadline = g_get_monotonic_time() + remote->timeout;
    for (gint64 pause = first_pause; !must_end(remote); pause = MIN(2 * pause, longest_pause)) {
        g_autoptr(GError) cause = NULL;
        if (open_link(remote, &cause))
            return TRUE;
        gint64 left = deadline - g_get_monotonic_time();
        if (!must_end(remote) && (!remote->has_been_up || remote->carrier.is_unfit || left <= 0)) {
            g_autofree char *message =
                g_strdup_printf("cannot open the link '%s': %s", remote->far.via, cause->message);
            lit_run_error_set(error, LIT_RUN_ERROR_NO_LINK, message, lit_run_error_log(cause));
            return FALSE;
        }
        pause_for(remote, MIN(pause, left));
    }
    lit_run_error_set(error, LIT_RUN_ERROR_INTERRUPTED, "interrupted", NULL);
    return FALSE;
}

void lit_remote_stop(LitRemote *remote)
{
    if (remote->channel)
        lit_remote_post(remote, &(LitHeader){.kind = LIT_REQUEST_STOP}, NULL, 0);
    remote->settled = remote->sent;
}

void *lit_remote_collect(LitRemote *remote, LitHeader *header, GError **error)
{
    g_assert(remote->settled != remote->sent);
    g_autofree char *reply = next_reply(remote, header);
    if (reply && header->kind == LIT_REPLY_OK)
        return g_steal_pointer(&reply);
    if (reply) {
        remote->settled = remote->sent;
        lit_run_error_set(error, header->kind - LIT_REPLY_ERROR, reply, lit_wire_error_log(header, reply));
        return NULL;
    }
    g_autoptr(GError) loss = NULL;
    hang_up(remote, &loss);
    /* The signal that ends a job also reaches the command, and perhaps first. */
    if (must_end(remote))
        lit_run_error_set(error, LIT_RUN_ERROR_INTERRUPTED, "interrupted", NULL);
    else
        g_propagate_prefixed_error(error, g_steal_pointer(&loss), "the link to '%s' was lost: ", remote->far.host);
    return NULL;
}

void *lit_remote_request(LitRemote *remote, LitHeader *header, const void *body, gint64 timeout, GError **error)
{
    g_assert(remote->settled == remote->sent);
    /* A launch needs the link that its program came over. */
    if (header->kind != LIT_REQUEST_LAUNCH && !lit_remote_start(remote, error))
        return NULL;
    lit_remote_post(remote, header, body, timeout);
    return lit_remote_collect(remote, header, error);
}
