/* mailbox.h: a file in memory, in which the worker leaves what it read back of one launch. The program counts that
 * while the next launch runs, and still can if that one takes the worker down. Not for use outside worker/. */
#pragma once

#include "kernel/tally.h"

/* What the worker says of a launch that is in a mailbox. */
typedef struct {
    guint32 stamp;
    gboolean has_wide;
    double seconds;
} LitReceipt;

typedef struct {
    void *start; /* NULL at first */
    size_t size;
} LitMailboxView;

size_t lit_mailbox_size(const LitLaunch *launch);

/* For the worker: makes the file large enough for the launch, and the view with it. */
gboolean lit_mailbox_map(int file, const LitLaunch *launch, LitMailboxView *view, GError **error);

/* For the program. It counts a copy, which a driver gone wild cannot change meanwhile; `copy` is kept for the next. */
LitCounts *lit_mailbox_count(int file, const LitLaunch *launch, const LitReceipt *receipt, GByteArray *copy,
                             GError **error);
