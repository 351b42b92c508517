/* wire.h: the messages between the program and its worker. Both are the same code, so structures cross as they
 * are. Each request gets one reply, in order: LIT_REPLY_OK, or LIT_REPLY_ERROR plus a LitRunError, with the message
 * and, if there is a log, a zero byte and the log. */
#pragma once

#include "device/info.h"
#include "kernel/launch.h"

enum { LIT_WORKER_FD = 3, LIT_FIRST_MAILBOX_FD };

typedef enum {
    LIT_REQUEST_DEVICES, /* nothing, or a profile and a zero byte; gives LitDeviceInfo[] */
    LIT_REQUEST_BUILD,   /* LitBuildRequest; gives a size_t, the largest work-group of the kernel */
    LIT_REQUEST_BINARY,  /* LitBuildRequest; gives the program's binary */
    LIT_REQUEST_LAUNCH,  /* LitLaunchRequest; gives LitCounts */
    LIT_REQUEST_PLAY,    /* LitPlayRequest; gives LitReceipt */
    LIT_REQUEST_LOG,     /* LitLoggedRuns; gives SimEvent[] */
    LIT_REQUEST_OPEN,    /* to a relay, first: variables to set, each as NAME=VALUE and a zero byte; gives nothing */
    LIT_REQUEST_STOP,    /* to a relay, which ends its worker and does not reply */
    LIT_HEARTBEAT,       /* either way over a link, and with no reply */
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

/* The body of the reply that tells of an error. The caller frees it. */
char *lit_wire_error(const GError *error, LitHeader *header);
const char *lit_wire_error_log(const LitHeader *header, const char *body); /* or NULL */

/* Asked often during a wait. */
typedef struct {
    gboolean (*must_end)(gpointer data);
    gpointer data;
} LitWatch;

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
