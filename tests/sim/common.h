/* common.h: what the programs of these tests share. They use only OpenCL, on the first device that there is, and exit
 * with status 1 at the first surprise. */
#pragma once

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(wanted, call) expect((long)(wanted), (long)(call), #call, __LINE__)
#define OK(call) EXPECT(CL_SUCCESS, call)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void expect(long wanted, long got, const char *call, int line)
{
    if (got == wanted)
        return;
    fprintf(stderr, "line %d: %s gave %ld, not %ld\n", line, call, got, wanted);
    _Exit(1);
}

static cl_command_queue new_queue(cl_command_queue_properties properties)
{
    cl_int status = 0;
    cl_command_queue made = clCreateCommandQueueWithProperties(
        context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, properties, 0}, &status);
    OK(status);
    return made;
}

static void open_device(void)
{
    cl_platform_id platform = NULL;
    cl_int status = 0;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    OK(status);
    queue = new_queue(0);
}

static void close_device(void)
{
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
}

static cl_program new_program(const char *source)
{
    cl_int status = 0;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    OK(status);
    return program;
}

static const char *log_of(cl_program program)
{
    static char log[1 << 16];
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    return log;
}

/* Takes the program, whose kernel is named k. */
static cl_kernel kernel_of(cl_program program)
{
    cl_int status = 0;
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    OK(status);
    OK(clReleaseProgram(program));
    return kernel;
}

static cl_kernel build(const char *source, const char *options)
{
    cl_program program = new_program(source);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status)
        fputs(log_of(program), stderr);
    OK(status);
    return kernel_of(program);
}

static cl_mem new_buffer(size_t size, const void *contents)
{
    cl_int status = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, (void *)contents, &status);
    OK(status);
    return buffer;
}
