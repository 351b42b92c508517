/* Creating a kernel that atomically stores what it has just loaded from the same place crashes the process.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *source = "kernel void k(global uchar *bytes) {\n"
                            "  global atomic_int *x = (global atomic_int *)(bytes + 8);\n"
                            "  int value = atomic_load_explicit(x, memory_order_relaxed, memory_scope_work_group);\n"
                            "  atomic_store_explicit(x, value, memory_order_relaxed, memory_scope_work_group);\n"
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

static void on_crash(int signal_number)
{
    static const char message[] = "clCreateKernel crashed the process\n";
    (void)signal_number;
    (void)!write(STDOUT_FILENO, message, sizeof message - 1);
    _exit(1);
}

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");

    check(clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL), "clBuildProgram");
    signal(SIGSEGV, on_crash);
    clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");
    puts("the kernel is created");
    return 0;
}
