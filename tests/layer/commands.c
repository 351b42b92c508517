/* Faults in the order and the effect of a queue's commands. */
#include "layer.h"

enum { MAP_ALIGNMENT = 128 }; /* of long16, the largest type */

static const cl_icd_dispatch *driver;
static GHashTable *copies; /* those handed out in place of a mapping */
static GMutex copies_lock;

static cl_int launch_at_once(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                             const size_t *global, const size_t *local, cl_uint n_waits G_GNUC_UNUSED,
                             const cl_event *waits G_GNUC_UNUSED, cl_event *event)
{
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, event);
}

static void *map_at_once(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint n_waits G_GNUC_UNUSED, const cl_event *waits G_GNUC_UNUSED,
                         cl_event *event, cl_int *status)
{
    return driver->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, 0, NULL, event, status);
}

static cl_int map_svm_at_once(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *memory, size_t size,
                              cl_uint n_waits G_GNUC_UNUSED, const cl_event *waits G_GNUC_UNUSED, cl_event *event)
{
    return driver->clEnqueueSVMMap(queue, blocks, flags, memory, size, 0, NULL, event);
}

/* A read stands in for the map, so that the copy is filled when the command runs and not when it is enqueued. */
static void *map_copy(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags G_GNUC_UNUSED,
                      size_t offset, size_t size, cl_uint n_waits, const cl_event *waits, cl_event *event,
                      cl_int *status)
{
    void *copy = g_aligned_alloc0(1, size, MAP_ALIGNMENT);
    cl_int outcome = driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, copy, n_waits, waits, event);
    if (status)
        *status = outcome;
    if (outcome != CL_SUCCESS) {
        g_aligned_free(copy);
        return NULL;
    }
    g_mutex_lock(&copies_lock);
    g_hash_table_add(copies, copy);
    g_mutex_unlock(&copies_lock);
    return copy;
}

static void free_copy(cl_event event G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *copy)
{
    g_aligned_free(copy);
}

static cl_int discard_copy(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint n_waits, const cl_event *waits,
                           cl_event *event)
{
    g_mutex_lock(&copies_lock);
    gboolean is_copy = g_hash_table_remove(copies, mapped);
    g_mutex_unlock(&copies_lock);
    if (!is_copy)
        return driver->clEnqueueUnmapMemObject(queue, buffer, mapped, n_waits, waits, event);

    cl_event marker = NULL;
    cl_int status = driver->clEnqueueMarkerWithWaitList(queue, n_waits, waits, &marker);
    if (status != CL_SUCCESS)
        return status;
    /* The read into the copy may still be waiting. */
    driver->clSetEventCallback(marker, CL_COMPLETE, free_copy, mapped);
    if (!event)
        return driver->clReleaseEvent(marker);
    *event = marker;
    return CL_SUCCESS;
}

void plant_command_fault(cl_icd_dispatch *layer, const cl_icd_dispatch *below, CommandFault fault)
{
    driver = below;
    if (fault == IGNORES_WAIT_LISTS) {
        layer->clEnqueueNDRangeKernel = launch_at_once;
        layer->clEnqueueMapBuffer = map_at_once;
        layer->clEnqueueSVMMap = map_svm_at_once;
    } else {
        copies = g_hash_table_new(NULL, NULL);
        layer->clEnqueueMapBuffer = map_copy;
        layer->clEnqueueUnmapMemObject = discard_copy;
    }
}
