/* A compare-exchange does not link if the compiler knows the address space of its object, but not that of `expected`.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void k(global atomic_int *x, global int *a, local int *b, int which) {\n"
                            "  int in_private = 0, *either = which ? (int *)a : (int *)b;\n"
                            "  atomic_compare_exchange_strong_explicit(x, EXPECTED, 1,\n"
                            "      memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);\n"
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

static cl_int build(cl_context context, cl_device_id device, const char *options)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    char log[4096] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("%s: status %d\n%s", options, status, status == CL_SUCCESS ? "" : log);
    return status;
}

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");

    cl_bool has_generic = CL_FALSE;
    clGetDeviceInfo(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof has_generic, &has_generic, NULL);
    if (!has_generic) {
        puts("cannot run: no generic address space");
        return 2;
    }
    check(build(context, device, "-cl-std=CL3.0 -DEXPECTED=&in_private"), "clBuildProgram");
    return build(context, device, "-cl-std=CL3.0 -DEXPECTED=either") != CL_SUCCESS;
}
