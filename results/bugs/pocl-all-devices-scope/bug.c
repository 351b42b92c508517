/* The device reports the all-devices scope, but its compiler does not know it.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void k(global atomic_int *x) {\n"
                            "  atomic_store_explicit(x, 1, memory_order_relaxed, memory_scope_all_devices);\n"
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

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_device_atomic_capabilities reported;
    check(clGetDeviceInfo(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, sizeof reported, &reported, NULL),
          "clGetDeviceInfo");
    if (!(reported & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)) {
        puts("cannot run: the device does not report CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES");
        return 2;
    }

    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
    char log[4096] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("the scope is reported, and clBuildProgram gives %d\n%s", status, status == CL_SUCCESS ? "" : log);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        return 1;
    check(status, "clBuildProgram");
    return 0;
}
