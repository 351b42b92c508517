#include "device/region.h"

#include <string.h>

enum { AHEAD_MARGIN_BYTES = 1 << 14 }; /* the padding differs from launch to launch */

gboolean lit_region_release(LitRegion *region, cl_context context, GError **error)
{
    LitRegion old = *region;
    *region = (LitRegion){0};
    g_free(old.copy);
    if (old.svm)
        clSVMFree(context, old.svm);
    return !old.buffer || LIT_CL(error, clReleaseMemObject, old.buffer);
}

gboolean lit_region_reserve(LitRegion *region, cl_context context, LitMemoryKind kind, size_t size, GError **error)
{
    if ((region->buffer || region->svm) && kind == region->kind && size <= region->capacity)
        return TRUE;
    if (!lit_region_release(region, context, error))
        return FALSE;
    size_t capacity = (size_t)1 << g_bit_storage(MAX(size, LIT_PATTERN_BYTES) - 1);
    *region = (LitRegion){.kind = kind, .capacity = capacity, .copy = g_malloc0(capacity)};
    if (kind == LIT_BUFFER) {
        cl_int status = CL_SUCCESS;
        region->buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, capacity, NULL, &status);
        return lit_cl_check(status, "clCreateBuffer", error);
    }
    cl_svm_mem_flags sharing = kind == LIT_FINE_SVM ? CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS : 0;
    region->svm = clSVMAlloc(context, CL_MEM_READ_WRITE | sharing, capacity, LIT_PATTERN_BYTES);
    if (!region->svm)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "clSVMAlloc failed with NULL for %zu bytes", capacity);
    return region->svm != NULL;
}

gboolean lit_region_bind(const LitRegion *region, cl_kernel kernel, cl_uint index, GError **error)
{
    return region->svm ? LIT_CL(error, clSetKernelArgSVMPointer, kernel, index, region->svm)
                       : LIT_CL(error, clSetKernelArg, kernel, index, sizeof(cl_mem), &region->buffer);
}

static gboolean enqueue_fill(const LitRegion *region, cl_command_queue queue, const LitFill *area, GError **error)
{
    return region->svm ? LIT_CL(error, clEnqueueSVMMemFill, queue, (char *)region->svm + area->offset, area->pattern,
                                sizeof area->pattern, area->size, 0, NULL, NULL)
                       : LIT_CL(error, clEnqueueFillBuffer, queue, region->buffer, area->pattern, sizeof area->pattern,
                                area->offset, area->size, 0, NULL, NULL);
}

gboolean lit_region_fill(LitRegion *region, cl_command_queue queue, const LitFill *area, GError **error)
{
    const LitFill *ahead = &region->ahead;
    gboolean is_done = area->offset == ahead->offset && area->size <= ahead->size &&
                       memcmp(area->pattern, ahead->pattern, sizeof area->pattern) == 0;
    region->ahead.size = 0;
    return is_done || enqueue_fill(region, queue, area, error);
}

gboolean lit_region_fill_ahead(LitRegion *region, cl_command_queue queue, const LitFill *area, GError **error)
{
    region->ahead = *area;
    region->ahead.size = MIN(area->size + AHEAD_MARGIN_BYTES, region->capacity - area->offset);
    return enqueue_fill(region, queue, &region->ahead, error);
}

gboolean lit_region_read(const LitRegion *region, cl_command_queue queue, size_t offset, size_t size, void *into,
                         GError **error)
{
    return region->svm
               ? LIT_CL(error, clEnqueueSVMMemcpy, queue, CL_TRUE, into, (char *)region->svm + offset, size, 0, NULL,
                        NULL)
               : LIT_CL(error, clEnqueueReadBuffer, queue, region->buffer, CL_TRUE, offset, size, into, 0, NULL, NULL);
}

static void *checked_view(void *view, cl_int status, GError **error)
{
    return lit_cl_check(status || view ? status : CL_MAP_FAILURE, "clEnqueueMapBuffer", error) ? view : NULL;
}

void *lit_region_view(const LitRegion *region, cl_command_queue queue, size_t offset, size_t size, GError **error)
{
    cl_int status = CL_SUCCESS;
    void *view = clEnqueueMapBuffer(queue, region->buffer, CL_TRUE, CL_MAP_READ, offset, size, 0, NULL, NULL, &status);
    return checked_view(view, status, error);
}

void *lit_region_map(const LitRegion *region, LitQueuePoint at, size_t size, GError **error)
{
    const cl_map_flags access = CL_MAP_READ | CL_MAP_WRITE;
    if (region->svm)
        return LIT_CL(error, clEnqueueSVMMap, at.queue, CL_TRUE, access, region->svm, size, LIT_WAIT_LIST(at), NULL)
                   ? region->svm
                   : NULL;
    cl_int status = CL_SUCCESS;
    void *view =
        clEnqueueMapBuffer(at.queue, region->buffer, CL_TRUE, access, 0, size, LIT_WAIT_LIST(at), NULL, &status);
    return checked_view(view, status, error);
}

gboolean lit_region_unmap(const LitRegion *region, cl_command_queue queue, void *view, cl_event *done, GError **error)
{
    return region->svm ? LIT_CL(error, clEnqueueSVMUnmap, queue, view, 0, NULL, done)
                       : LIT_CL(error, clEnqueueUnmapMemObject, queue, region->buffer, view, 0, NULL, done);
}
