#include "worker/mailbox.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static gboolean fail(GError **error)
{
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "cannot share memory with the worker: %s",
                g_strerror(errno));
    return FALSE;
}

size_t lit_mailbox_size(const LitLaunch *launch)
{
    return (size_t)1 << g_bit_storage(lit_launch_bytes_read(launch) + launch->wide_bytes - 1);
}

gboolean lit_mailbox_map(int file, const LitLaunch *launch, LitMailboxView *view, GError **error)
{
    size_t size = lit_mailbox_size(launch);
    if (size <= view->size)
        return TRUE;
    if (view->start)
        munmap(view->start, view->size);
    *view = (LitMailboxView){0};
    void *start =
        ftruncate(file, (off_t)size) == 0 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (start == MAP_FAILED)
        return fail(error);
    *view = (LitMailboxView){.start = start, .size = size};
    return TRUE;
}

LitCounts *lit_mailbox_count(int file, const LitLaunch *launch, const LitReceipt *receipt, GByteArray *copy,
                             GError **error)
{
    gint64 start = g_get_monotonic_time();
    size_t wide_at = lit_launch_bytes_read(launch);
    g_byte_array_set_size(copy, (guint)(wide_at + (receipt->has_wide ? launch->wide_bytes : 0)));
    if (pread(file, copy->data, copy->len, 0) != (ssize_t)copy->len) {
        fail(error);
        return NULL;
    }
    LitMemory memory = {.stamp = receipt->stamp,
                        .read_back = (const guint32 *)copy->data,
                        .wide = receipt->has_wide ? (const LitValue *)(copy->data + wide_at) : NULL};
    LitCounts *counts = lit_tally(launch, &memory, error);
    /* The slower of the two sets the pace. */
    if (counts)
        counts->seconds = MAX(receipt->seconds, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    return counts;
}
