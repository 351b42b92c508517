#include "worker/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, READ_BYTES = 1 << 16 };

typedef struct {
    LitEnvelope envelope;
    guint32 body_sum, own_sum; /* a damaged size must show before its body is waited for */
} Frame;

struct LitChannel {
    int input, output;
    LitWatch watch;
    LitChannelState state;
    gint64 patience, silence, last_look;
    GByteArray *incoming;
    GMutex lock; /* of the rest */
    GByteArray *outgoing;
    gint64 next_beat;
};

LitChannel *lit_channel_new(int input, int output, gint64 patience, LitWatch watch)
{
    LitChannel *channel = g_new(LitChannel, 1);
    *channel = (LitChannel){.input = input,
                            .output = output,
                            .watch = watch,
                            .patience = patience,
                            .last_look = g_get_monotonic_time(),
                            .incoming = g_byte_array_new(),
                            .outgoing = g_byte_array_new()};
    g_mutex_init(&channel->lock);
    fcntl(input, F_SETFL, fcntl(input, F_GETFL) | O_NONBLOCK);
    fcntl(output, F_SETFL, fcntl(output, F_GETFL) | O_NONBLOCK);
    return channel;
}

void lit_channel_free(LitChannel *channel)
{
    g_byte_array_unref(channel->incoming);
    g_byte_array_unref(channel->outgoing);
    g_mutex_clear(&channel->lock);
    g_free(channel);
}

void lit_channel_set_patience(LitChannel *channel, gint64 patience)
{
    channel->patience = patience;
}

/* FNV-1a. */
static guint32 checksum(const void *bytes, size_t size)
{
    guint32 sum = 2166136261U;
    for (size_t b = 0; b < size; b++)
        sum = (sum ^ ((const guint8 *)bytes)[b]) * 16777619U;
    return sum;
}

static void enqueue(LitChannel *channel, LitEnvelope envelope, const void *body)
{
    Frame frame = {.envelope = envelope, .body_sum = checksum(body, envelope.header.size)};
    frame.own_sum = checksum(&frame, offsetof(Frame, own_sum));
    g_byte_array_append(channel->outgoing, (const guint8 *)&frame, sizeof frame);
    g_byte_array_append(channel->outgoing, body, envelope.header.size);
    channel->next_beat = g_get_monotonic_time() + LIT_HEARTBEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
}

/* Returns whether some bytes must wait. If nothing can be written any more, the input tells why. */
static gboolean flush(LitChannel *channel)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&channel->lock);
    GByteArray *bytes = channel->outgoing;
    if (!bytes->len && g_get_monotonic_time() >= channel->next_beat)
        enqueue(channel, (LitEnvelope){.header.kind = LIT_HEARTBEAT}, NULL);
    if (!bytes->len)
        return FALSE;
    ssize_t done = send(channel->output, bytes->data, bytes->len, MSG_NOSIGNAL);
    if (done < 0 && errno == ENOTSOCK)
        done = write(channel->output, bytes->data, bytes->len);
    if (done < 0)
        done = errno == EAGAIN || errno == EINTR ? 0 : bytes->len;
    return g_byte_array_remove_range(bytes, 0, (guint)done)->len > 0;
}

void lit_channel_beat(LitChannel *channel)
{
    flush(channel);
}

static void take_input(LitChannel *channel)
{
    /* The time in which this end was not listening, or was stopped, says nothing about the other. */
    gint64 now = g_get_monotonic_time();
    channel->silence += MIN(now - channel->last_look, LIT_HEARTBEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    channel->last_look = now;
    guint8 bytes[READ_BYTES];
    ssize_t done = read(channel->input, bytes, sizeof bytes);
    if (done > 0) {
        g_byte_array_append(channel->incoming, bytes, (guint)done);
        channel->silence = 0;
    } else if (done == 0 || (errno != EAGAIN && errno != EINTR)) {
        channel->state = LIT_CHANNEL_CLOSED;
    } else if (channel->silence > channel->patience) {
        channel->state = LIT_CHANNEL_SILENT;
    }
}

LitChannelState lit_channel_tend(LitChannel *channel)
{
    if (channel->state == LIT_CHANNEL_SOUND) {
        flush(channel);
        take_input(channel);
    }
    return channel->state;
}

static gboolean may_go_on(const LitChannel *channel)
{
    return channel->state == LIT_CHANNEL_SOUND &&
           !(channel->watch.must_end && channel->watch.must_end(channel->watch.data));
}

/* Both ends may be sending, so input is taken in either case. */
static void await(LitChannel *channel)
{
    struct pollfd files[] = {{.fd = channel->input, .events = POLLIN}, {.fd = channel->output, .events = POLLOUT}};
    poll(files, flush(channel) ? 2 : 1, POLL_MILLISECONDS);
    take_input(channel);
}

gboolean lit_channel_send(LitChannel *channel, LitEnvelope envelope, const void *body)
{
    if (!may_go_on(channel))
        return FALSE;
    g_mutex_lock(&channel->lock);
    enqueue(channel, envelope, body);
    g_mutex_unlock(&channel->lock);
    while (may_go_on(channel) && flush(channel))
        await(channel);
    return may_go_on(channel);
}

/* The body of the first message, if that is whole. */
static void *dequeue(LitChannel *channel, LitEnvelope *envelope)
{
    GByteArray *bytes = channel->incoming;
    Frame frame;
    if (bytes->len < sizeof frame)
        return NULL;
    memcpy(&frame, bytes->data, sizeof frame);
    guint32 size = frame.envelope.header.size;
    gboolean is_whole = bytes->len - sizeof frame >= size;
    if (frame.own_sum != checksum(&frame, offsetof(Frame, own_sum)) ||
        (is_whole && frame.body_sum != checksum(bytes->data + sizeof frame, size))) {
        channel->state = LIT_CHANNEL_DAMAGED;
        return NULL;
    }
    if (!is_whole)
        return NULL;
    *envelope = frame.envelope;
    void *body = memcpy(g_malloc0((size_t)size + 1), bytes->data + sizeof frame, size);
    g_byte_array_remove_range(bytes, 0, (guint)sizeof frame + size);
    return body;
}

void *lit_channel_receive(LitChannel *channel, LitEnvelope *envelope)
{
    for (;;) {
        g_autofree void *body = dequeue(channel, envelope);
        if (body && envelope->header.kind != LIT_HEARTBEAT)
            return g_steal_pointer(&body);
        if (!body && !may_go_on(channel))
            return NULL;
        if (!body)
            await(channel);
    }
}
