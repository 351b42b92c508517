/* A compare-exchange of an atomic_float in local memory compares values, where it should compare bits.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *source =
    "#define CAS(object, expected) atomic_compare_exchange_strong_explicit(object, expected, 1.0f, \\\n"
    "    memory_order_relaxed, memory_order_relaxed, memory_scope_work_group)\n"
    "kernel void k(global atomic_float *in_global, global int *swapped, uint held, uint expected) {\n"
    "  local atomic_float in_local;\n"
    "  atomic_init(in_global, as_float(held));\n"
    "  atomic_init(&in_local, as_float(held));\n"
    "  float a = as_float(expected), b = a;\n"
    "  swapped[0] = CAS(in_global, &a);\n"
    "  swapped[1] = CAS(&in_local, &b);\n"
    "}\n";

static const struct {
    const char *name;
    cl_uint held, expected;
} cases[] = {
    {"holds 2, expects 2", 0x40000000, 0x40000000},
    {"holds +0, expects -0", 0x00000000, 0x80000000},
    {"holds a NaN, expects that NaN", 0x7fc00000, 0x7fc00000},
};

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

static void on_abort(int signal_number)
{
    static const char message[] = "cannot run: clBuildProgram aborted the process\n";
    (void)signal_number;
    (void)!write(STDOUT_FILENO, message, sizeof message - 1);
    _exit(2);
}

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");

    signal(SIGABRT, on_abort);
    check(clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL), "clBuildProgram");
    signal(SIGABRT, SIG_DFL);
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");

    cl_int swapped[2];
    cl_mem cell = clCreateBuffer(context, 0, sizeof(cl_float), NULL, &status);
    check(status, "clCreateBuffer");
    cl_mem results = clCreateBuffer(context, 0, sizeof swapped, NULL, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof cell, &cell), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof results, &results), "clSetKernelArg");

    const size_t one = 1;
    int wrong = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check(clSetKernelArg(kernel, 2, sizeof cases[i].held, &cases[i].held), "clSetKernelArg");
        check(clSetKernelArg(kernel, 3, sizeof cases[i].expected, &cases[i].expected), "clSetKernelArg");
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL), "clEnqueueNDRangeKernel");
        check(clEnqueueReadBuffer(queue, results, CL_TRUE, 0, sizeof swapped, swapped, 0, NULL, NULL),
              "clEnqueueReadBuffer");
        const int right = cases[i].held == cases[i].expected;
        printf("%s: global gives %d, local gives %d; expected %d\n", cases[i].name, swapped[0], swapped[1], right);
        wrong |= swapped[0] != right || swapped[1] != right;
    }
    return wrong;
}
