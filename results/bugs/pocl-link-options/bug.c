/* clLinkProgram refuses an option that the specification lists for it.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void k(global float *x) { *x = 1.0f; }\n";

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

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_program unit = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clCompileProgram(unit, 1, &device, "", 0, NULL, NULL, NULL, NULL), "clCompileProgram");

    clLinkProgram(context, 1, &device, "-cl-fast-relaxed-math", 1, &unit, NULL, NULL, &status);
    if (status == CL_INVALID_LINKER_OPTIONS) {
        puts("clLinkProgram gives CL_INVALID_LINKER_OPTIONS");
        return 1;
    }
    check(status, "clLinkProgram");
    puts("the program links");
    return 0;
}
