/* channel.h: messages over a link, for both of its ends. Each is checked, so that a damaged one never gives counts.
 * Both ends send a heartbeat, so that silence means a lost link and never a busy driver. Not for use outside worker/.
 */
#pragma once

#include "worker/wire.h"

enum { LIT_HEARTBEAT_MILLISECONDS = 500 };

typedef struct {
    LitHeader header;
    guint64 number; /* of the request; its reply has the same */
    gint64 timeout; /* of a request */
} LitEnvelope;

typedef enum { LIT_CHANNEL_SOUND, LIT_CHANNEL_CLOSED, LIT_CHANNEL_SILENT, LIT_CHANNEL_DAMAGED } LitChannelState;

typedef struct LitChannel LitChannel;

/* The files stay the caller's, and no longer block. It gives up after `patience` without a byte from the other end. */
LitChannel *lit_channel_new(int input, int output, gint64 patience, LitWatch watch);
void lit_channel_free(LitChannel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitChannel, lit_channel_free)

void lit_channel_set_patience(LitChannel *channel, gint64 patience);

/* These fail if the channel is no longer sound, or the watch ends them. What came whole before that is still received.
 * The body is followed by a zero byte. */
gboolean lit_channel_send(LitChannel *channel, LitEnvelope envelope, const void *body);
void *lit_channel_receive(LitChannel *channel, LitEnvelope *envelope);

/* Takes in what has come and sends any heartbeat that is due, without waiting. The owner calls this while it waits for
 * something else. */
LitChannelState lit_channel_tend(LitChannel *channel);

/* Only the heartbeat. Another thread may call this, for an owner that is busy. */
void lit_channel_beat(LitChannel *channel);
