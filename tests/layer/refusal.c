/* A driver that refuses a call with CL_OUT_OF_HOST_MEMORY. Set some of:
 *   FAULT_CALL   the name of the call; one query of a device is named as in clGetDeviceInfo-0x102b
 *   FAULT_TRACE  a folder, in which each use of a call adds its process's id to the file of that name
 *   FAULT_USE    with a trace: only this use fails, counted from 1 over all processes */
#include "layer.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 11 };

/* How a call fails, unless it is through the argument of some number. */
enum { RETURNS_STATUS = -1, RETURNS_NULL = -2 };

/* clang-format off */
#define CALLS(X) \
    X(clGetPlatformIDs, RETURNS_STATUS)         X(clGetPlatformInfo, RETURNS_STATUS) \
    X(clGetDeviceIDs, RETURNS_STATUS)           X(clGetDeviceInfo, RETURNS_STATUS) \
    X(clCreateContext, 5)                       X(clCreateCommandQueue, 3) \
    X(clCreateProgramWithSource, 4)             X(clBuildProgram, RETURNS_STATUS) \
    X(clGetProgramBuildInfo, RETURNS_STATUS)    X(clReleaseProgram, RETURNS_STATUS) \
    X(clCreateKernel, 2)                        X(clGetKernelWorkGroupInfo, RETURNS_STATUS) \
    X(clRetainKernel, RETURNS_STATUS)           X(clReleaseKernel, RETURNS_STATUS) \
    X(clSetKernelArg, RETURNS_STATUS)           X(clSetKernelArgSVMPointer, RETURNS_STATUS) \
    X(clSetKernelExecInfo, RETURNS_STATUS) \
    X(clCreateBuffer, 4)                        X(clReleaseMemObject, RETURNS_STATUS) \
    X(clEnqueueFillBuffer, RETURNS_STATUS)      X(clEnqueueWriteBuffer, RETURNS_STATUS) \
    X(clEnqueueReadBuffer, RETURNS_STATUS)      X(clEnqueueNDRangeKernel, RETURNS_STATUS) \
    X(clEnqueueMapBuffer, 9)                    X(clEnqueueUnmapMemObject, RETURNS_STATUS) \
    X(clSVMAlloc, RETURNS_NULL)                 X(clEnqueueMarkerWithWaitList, RETURNS_STATUS) \
    X(clEnqueueSVMMemFill, RETURNS_STATUS)      X(clEnqueueSVMMemcpy, RETURNS_STATUS) \
    X(clEnqueueSVMMap, RETURNS_STATUS)          X(clEnqueueSVMUnmap, RETURNS_STATUS) \
    X(clCreateUserEvent, 1)                     X(clSetUserEventStatus, RETURNS_STATUS) \
    X(clWaitForEvents, RETURNS_STATUS)          X(clGetEventInfo, RETURNS_STATUS) \
    X(clReleaseEvent, RETURNS_STATUS)           X(clFlush, RETURNS_STATUS) \
    X(clFinish, RETURNS_STATUS)                 X(clGetProgramInfo, RETURNS_STATUS) \
    X(clCompileProgram, RETURNS_STATUS)         X(clLinkProgram, 8) \
    X(clCreateProgramWithBinary, 6)             X(clCreateProgramWithIL, 3)
/* clang-format on */

/* No call has more than ten arguments, and each of those is passed as one word, so one signature serves for all. */
#define PARAMETERS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j
typedef gintptr (*Call)(PARAMETERS);
typedef void (*AnyFunction)(void);

static const cl_icd_dispatch *driver;

/* Returns the number of this use, or 0 without a trace. */
static gint64 trace(const char *name)
{
    if (!*setting("FAULT_TRACE"))
        return 0;
    g_autofree char *path = g_build_filename(setting("FAULT_TRACE"), name, NULL);
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (dprintf(file, "%*d\n", LINE_BYTES - 1, getpid()) != LINE_BYTES)
        g_error("fault layer: cannot write '%s'", path);
    off_t end = lseek(file, 0, SEEK_CUR);
    close(file);
    return end / LINE_BYTES;
}

static gboolean is_refused(const char *name)
{
    gint64 use = trace(name);
    return strcmp(name, setting("FAULT_CALL")) == 0 &&
           (!*setting("FAULT_USE") || use == g_ascii_strtoll(setting("FAULT_USE"), NULL, 10));
}

static gintptr make_call(const char *name, Call call, int failure, void *const *w)
{
    g_autofree char *query =
        strcmp(name, "clGetDeviceInfo") == 0 ? g_strdup_printf("%s-%#x", name, GPOINTER_TO_UINT(w[1])) : NULL;
    if (!is_refused(name) && !(query && is_refused(query)))
        return call(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]);
    if (failure >= 0 && w[failure])
        *(cl_int *)w[failure] = CL_OUT_OF_HOST_MEMORY;
    return failure == RETURNS_STATUS ? CL_OUT_OF_HOST_MEMORY : 0;
}

#define DEFINE(name, failure)                                                                                          \
    static gintptr through_##name(PARAMETERS)                                                                          \
    {                                                                                                                  \
        return make_call(#name, (Call)(AnyFunction)driver->name, failure, (void *[]){a, b, c, d, e, f, g, h, i, j});   \
    }
CALLS(DEFINE)

#define PLANT(name, failure) layer->name = (__typeof__(layer->name))(AnyFunction)through_##name;

void plant_refusals(cl_icd_dispatch *layer, const cl_icd_dispatch *below)
{
    driver = below;
    CALLS(PLANT)
}
