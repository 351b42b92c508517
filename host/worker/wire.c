#include "worker/wire.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum { MAX_BODY_BYTES = 1 << 28 };

char *lit_wire_error(const GError *error, LitHeader *header)
{
    GString *texts = g_string_new(error->message);
    const char *log = lit_run_error_log(error);
    if (log)
        g_string_append(g_string_append_c(texts, '\0'), log);
    *header = (LitHeader){.kind = LIT_REPLY_ERROR + (guint32)error->code, .size = (guint32)texts->len};
    return g_string_free(texts, FALSE);
}

const char *lit_wire_error_log(const LitHeader *header, const char *body)
{
    size_t length = strlen(body);
    return length < header->size ? body + length + 1 : NULL;
}

static gboolean transfer(const LitWire *wire, char *bytes, size_t size, short direction)
{
    int flags = MSG_NOSIGNAL | (wire->await ? MSG_DONTWAIT : 0);
    while (size > 0) {
        ssize_t done = direction == POLLIN ? recv(wire->fd, bytes, size, flags) : send(wire->fd, bytes, size, flags);
        if (done > 0) {
            bytes += done;
            size -= (size_t)done;
        } else if (done == 0 ||
                   (errno != EINTR && (errno != EAGAIN || !wire->await || !wire->await(direction, wire->data)))) {
            return FALSE;
        }
    }
    return TRUE;
}

gboolean lit_wire_send(const LitWire *wire, guint32 kind, const void *body, size_t size)
{
    /* In one piece, so that the other process wakes once. */
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&(LitHeader){.kind = kind, .size = (guint32)size}, sizeof(LitHeader));
    g_byte_array_append(message, body, (guint)size);
    return transfer(wire, (char *)message->data, message->len, POLLOUT);
}

void *lit_wire_receive(const LitWire *wire, LitHeader *header)
{
    if (!transfer(wire, (char *)header, sizeof *header, POLLIN) || header->size > MAX_BODY_BYTES)
        return NULL;
    g_autofree char *body = g_malloc0((size_t)header->size + 1);
    return transfer(wire, body, header->size, POLLIN) ? g_steal_pointer(&body) : NULL;
}
