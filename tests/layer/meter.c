/* A sound driver that keeps a log. FAULT_METER names a file, which gets a line for each of these commands:
 *   plan INSTANCES RESULTS        the write that begins a launch, with the results of each instance
 *   read BYTES                    a read, a copy from SVM or a map
 *   kernel PLAN QUEUED START END  once it has ended: the number of its plan, from 1, and the device's nanoseconds */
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
        g_error("fault layer: a kernel has no time");
    return time;
}

static void log_kernel(cl_event event, cl_int status, void *plan)
{
    if (status == CL_COMPLETE)
        dprintf(log_file, "kernel %u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
                GPOINTER_TO_UINT(plan), time_of(event, CL_PROFILING_COMMAND_QUEUED),
                time_of(event, CL_PROFILING_COMMAND_START), time_of(event, CL_PROFILING_COMMAND_END));
    driver->clReleaseEvent(event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    cl_event own = NULL;
    cl_int status =
        driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_waits, waits, &own);
    if (status != CL_SUCCESS)
        return status;
    if (event)
        driver->clRetainEvent(*event = own);
    return driver->clSetEventCallback(own, CL_COMPLETE, log_kernel, GUINT_TO_POINTER(plans));
}

static cl_int write_plans(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          const void *host, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    if (size && size % sizeof(LitPlan) == 0) {
        plans++;
        const LitPlan *last = (const LitPlan *)host + size / sizeof *last - 1;
        dprintf(log_file, "plan %u %u\n", last->count, last->first_gathered + last->n_gathered);
    }
    return driver->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, n_waits, waits, event);
}

static cl_int log_read(cl_int status, size_t size)
{
    dprintf(log_file, "read %zu\n", size);
    return status;
}

static cl_int read_back(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host,
                        cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    return log_read(driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, n_waits, waits, event),
                    size);
}

static cl_int copy_svm(cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t size, cl_uint n_waits,
                       const cl_event *waits, cl_event *event)
{
    return log_read(driver->clEnqueueSVMMemcpy(queue, blocks, to, from, size, n_waits, waits, event), size);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
                 cl_uint n_waits, const cl_event *waits, cl_event *event, cl_int *status)
{
    void *view = driver->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, n_waits, waits, event, status);
    log_read(CL_SUCCESS, size);
    return view;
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
    layer->clEnqueueSVMMemcpy = copy_svm;
    layer->clEnqueueMapBuffer = map;
}
