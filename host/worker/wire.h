/* wire.h: the messages between the program and its worker. Both are the same binary, so structures cross as they
 * are. Each request gets one reply, in order: LIT_REPLY_OK, or LIT_REPLY_ERROR plus a LitRunError, with the message
 * and, if there is a log, a zero byte and the log. */
#pragma once

#include "device/info.h"
#include "kernel/launch.h"

enum { LIT_WORKER_FD = 3, LIT_FIRST_MAILBOX_FD };

typedef enum {
    LIT_REQUEST_DEVICES, /* nothing, or a profile and a zero byte; gives LitDeviceInfo[] */
    LIT_REQUEST_BUILD,   /* LitBuildRequest; gives a size_t, the largest work-group of the kernel */
    LIT_REQUEST_LAUNCH,  /* LitLaunchRequest; gives LitCounts */
    LIT_REQUEST_PLAY,    /* LitPlayRequest; gives LitReceipt */
    LIT_REPLY_OK,
    LIT_REPLY_ERROR,
} LitMessageKind;

typedef struct {
    LitDeviceInfo device;
    LitCompilePath compile;
    gboolean keeps;
    size_t size;  /* of the code */
    char texts[]; /* the options, a zero byte, and the code */
} LitBuildRequest;

typedef struct {
    LitLaunch launch;
    char test[]; /* its text if it has host threads, and otherwise empty */
} LitLaunchRequest;

typedef struct {
    LitLaunch launch;
    int mailbox;
} LitPlayRequest;

typedef struct {
    guint32 kind, size;
} LitHeader;

/* Blocks until the socket is ready for these poll events, or returns FALSE to give up. */
typedef gboolean (*LitAwait)(short events, gpointer data);

typedef struct {
    int fd;
    LitAwait await; /* NULL to wait for ever */
    gpointer data;
} LitWire;

/* These fail if the other end is gone, or `await` gives up. */
gboolean lit_wire_send(const LitWire *wire, guint32 kind, const void *body, size_t size);
void *lit_wire_receive(const LitWire *wire, LitHeader *header); /* the body is followed by a zero byte */
