/* An atomic whose scope is not a constant does not build.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

/* The first is a control: it differs only in that the scope is a constant. */
static const char *sources[] = {"kernel void k(global atomic_int *x) {\n"
                                "  atomic_store_explicit(x, 1, memory_order_relaxed, memory_scope_work_group);\n"
                                "}\n",
                                "kernel void k(global atomic_int *x) {\n"
                                "  memory_scope scope = memory_scope_work_group;\n"
                                "  atomic_store_explicit(x, 1, memory_order_relaxed, scope);\n"
                                "}\n"};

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

static cl_int build(cl_context context, cl_device_id device, const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        static char log[65536];
        check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL),
              "clGetProgramBuildInfo");
        puts(log);
    }
    return status;
}

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    check(build(context, device, sources[0]), "clBuildProgram with a constant scope");

    status = build(context, device, sources[1]);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        puts("the program does not build with a variable scope");
        return 1;
    }
    check(status, "clBuildProgram");
    puts("the program builds");
    return 0;
}
