/* Two units do not link if only one of them adds signed integers.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *sources[] = {"int next(int a);\n"
                                "kernel void k(global int *x) { *x = next(*x); }\n",
                                "int next(int a) { return a + 1; }\n"};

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
    cl_program units[2];
    for (int u = 0; u < 2; u++) {
        units[u] = clCreateProgramWithSource(context, 1, &sources[u], NULL, &status);
        check(status, "clCreateProgramWithSource");
        check(clCompileProgram(units[u], 1, &device, "", 0, NULL, NULL, NULL, NULL), "clCompileProgram");
    }

    cl_program program = clLinkProgram(context, 1, &device, "", 2, units, NULL, NULL, &status);
    if (status != CL_LINK_PROGRAM_FAILURE) {
        check(status, "clLinkProgram");
        puts("the units link");
        return 0;
    }
    static char log[1 << 16];
    if (program)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("clLinkProgram gives CL_LINK_PROGRAM_FAILURE\n%s\n", log);
    return 1;
}
