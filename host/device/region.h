/* region.h: one allocation that a kernel gets as an argument, as a buffer or as SVM. Not for use outside device/. */
#pragma once

#include "device/opencl.h"

/* Starts as zeros, and then holds nothing. */
typedef struct {
    LitMemoryKind kind;
    cl_mem buffer;
    void *svm;
    size_t capacity;
    void *copy;    /* on the host, of the same size */
    LitFill ahead; /* filled since the last launch */
} LitRegion;

/* Where the next command goes, and the event that it waits for, if any. */
typedef struct {
    cl_command_queue queue;
    cl_event after;
} LitQueuePoint;

#define LIT_WAIT_LIST(at) (at).after != NULL, (at).after ? &(at).after : NULL

/* No command may be using an SVM region. */
gboolean lit_region_reserve(LitRegion *region, cl_context context, LitMemoryKind kind, size_t size, GError **error);

gboolean lit_region_release(LitRegion *region, cl_context context, GError **error);

gboolean lit_region_bind(const LitRegion *region, cl_kernel kernel, cl_uint index, GError **error);

/* Leaves out what was filled ahead in the same way. That holds for one call only. */
gboolean lit_region_fill(LitRegion *region, cl_command_queue queue, const LitFill *area, GError **error);

/* Fills at least that area of a buffer, on the guess that the next fill will ask for it. */
gboolean lit_region_fill_ahead(LitRegion *region, cl_command_queue queue, const LitFill *area, GError **error);

/* Blocks. */
gboolean lit_region_read(const LitRegion *region, cl_command_queue queue, size_t offset, size_t size, void *into,
                         GError **error);

/* Maps part of a buffer for reading. Blocks. Returns NULL on failure. */
void *lit_region_view(const LitRegion *region, cl_command_queue queue, size_t offset, size_t size, GError **error);

/* Blocks. Returns NULL on failure. */
void *lit_region_map(const LitRegion *region, LitQueuePoint at, size_t size, GError **error);
gboolean lit_region_unmap(const LitRegion *region, cl_command_queue queue, void *view, cl_event *done, GError **error);
