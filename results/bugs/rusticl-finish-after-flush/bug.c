/* After clFlush, clFinish returns while the queue's kernel still runs.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIES = 20 };

static const char *source = "kernel void k(global int *counter) {\n"
                            "  for (int i = 0; i < 1000; i++)\n"
                            "    atomic_inc(counter);\n"
                            "}\n";

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        printf("cannot run: %s gives %d\n", what, status);
        exit(2);
    }
}

static cl_device_id first_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count;
    cl_device_id device;
    check(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
    for (cl_uint p = 0; p < count && p < 16; p++)
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    puts("cannot run: no device");
    exit(2);
}

static int count_incomplete(cl_command_queue queue, cl_kernel kernel, bool flushes)
{
    int incomplete = 0;
    for (int try = 0; try < TRIES; try++) {
        size_t size = 256;
        cl_event event;
        cl_int state;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event), "clEnqueueNDRangeKernel");
        if (flushes)
            check(clFlush(queue), "clFlush");
        check(clFinish(queue), "clFinish");
        check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL), "clGetEventInfo");
        incomplete += state != CL_COMPLETE;
        check(clWaitForEvents(1, &event), "clWaitForEvents");
        clReleaseEvent(event);
    }
    return incomplete;
}

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, NULL, NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");
    cl_int zero = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");

    int without = count_incomplete(queue, kernel, false), with = count_incomplete(queue, kernel, true);
    printf("incomplete after clFinish: %d of %d times with clFlush, %d without; expected 0\n", with, TRIES, without);
    return with + without > 0;
}
