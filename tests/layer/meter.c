/* A sound driver that keeps a log of the commands on buffers. FAULT_METER names a file, which gets these lines:
 *   plan INSTANCES RESULTS        a launch writes its plans; with the results of each instance
 *   read BYTES                    a read or a map is enqueued
 *   kernel PLAN QUEUED START END  a kernel has ended: the number of the last plan before it, from 1, and the device's
 *                                 times in nanoseconds
 *   other PLAN QUEUED START END   the same for a transfer or a fill */
#include "layer.h"

#include "kernel/plan.h"

#include <fcntl.h>
#include <stdio.h>

static const cl_icd_dispatch *driver;
static int log_file;
static guint plans;

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *status)
{
    return driver->clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
}

static guint64 time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    if (driver->clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL) != CL_SUCCESS)
        g_error("fault layer: a command has no time");
    return time;
}

static void log_times(cl_event event, cl_int status, void *plan)
{
    cl_command_type type = 0;
    driver->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (status == CL_COMPLETE)
        dprintf(log_file, "%s %u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
                type == CL_COMMAND_NDRANGE_KERNEL ? "kernel" : "other", GPOINTER_TO_UINT(plan),
                time_of(event, CL_PROFILING_COMMAND_QUEUED), time_of(event, CL_PROFILING_COMMAND_START),
                time_of(event, CL_PROFILING_COMMAND_END));
    driver->clReleaseEvent(event);
}

/* `*own` is the event of a command that gave this status, and `wanted` is where the caller wants it. */
static cl_int follow(cl_int status, const cl_event *own, cl_event *wanted)
{
    if (status != CL_SUCCESS)
        return status;
    if (wanted)
        driver->clRetainEvent(*wanted = *own);
    return driver->clSetEventCallback(*own, CL_COMPLETE, log_times, GUINT_TO_POINTER(plans));
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    cl_event own = NULL;
    return follow(
        driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_waits, waits, &own), &own,
        event);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset,
                   size_t size, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    cl_event own = NULL;
    return follow(driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, n_waits, waits, &own),
                  &own, event);
}

static cl_int write_plans(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          const void *host, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    if (size && size % sizeof(LitPlan) == 0) {
        plans++;
        const LitPlan *last = (const LitPlan *)host + size / sizeof *last - 1;
        dprintf(log_file, "plan %u %u\n", last->count, last->first_gathered + last->n_gathered);
    }
    cl_event own = NULL;
    return follow(driver->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, n_waits, waits, &own), &own,
                  event);
}

static cl_int read_back(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host,
                        cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    dprintf(log_file, "read %zu\n", size);
    cl_event own = NULL;
    return follow(driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, n_waits, waits, &own), &own,
                  event);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
                 cl_uint n_waits, const cl_event *waits, cl_event *event, cl_int *status)
{
    dprintf(log_file, "read %zu\n", size);
    return driver->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, n_waits, waits, event, status);
}

void plant_meter(cl_icd_dispatch *layer, const cl_icd_dispatch *below)
{
    if (!*setting("FAULT_METER"))
        return;
    driver = below;
    log_file = open(setting("FAULT_METER"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log_file < 0)
        g_error("fault layer: cannot write '%s'", setting("FAULT_METER"));
    layer->clCreateCommandQueue = create_queue;
    layer->clEnqueueNDRangeKernel = launch;
    layer->clEnqueueWriteBuffer = write_plans;
    layer->clEnqueueReadBuffer = read_back;
    layer->clEnqueueFillBuffer = fill;
    layer->clEnqueueMapBuffer = map;
}
