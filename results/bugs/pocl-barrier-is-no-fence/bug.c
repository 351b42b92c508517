/* A work-group barrier of device scope is no fence: a load after it gives the value of a load before it.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char *source =
    "#define RELAXED memory_order_relaxed, memory_scope_device\n"
    "#define BARRIER work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)\n"
    "kernel void k(global int *data, global int *seen) {\n"
    "  global atomic_int *turn = (global atomic_int *)(data + 1);\n"
    "  int patience = 1 << 24;\n"
    "  if (get_group_id(0) == 0) {\n"
    "    int before = *data;\n"
    "    BARRIER;\n"
    "    atomic_store_explicit(turn, 1, RELAXED);\n"
    "    while (atomic_load_explicit(turn, RELAXED) != 2 && --patience) {}\n"
    "    BARRIER;\n"
    "    int after = patience ? *data : -1;\n"
    "    seen[0] = before;\n"
    "    seen[1] = after;\n"
    "  } else {\n"
    "    while (atomic_load_explicit(turn, RELAXED) != 1 && --patience) {}\n"
    "    BARRIER;\n"
    "    if (patience) *data = 1;\n"
    "    BARRIER;\n"
    "    if (patience) atomic_store_explicit(turn, 2, RELAXED);\n"
    "  }\n"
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
    /* Without this, pocl's threads may share a core for a long time. Other drivers ignore it. */
    setenv("POCL_AFFINITY", "1", 0);
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_device_atomic_capabilities has;
    check(clGetDeviceInfo(device, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, sizeof has, &has, NULL), "clGetDeviceInfo");
    if (!(has & CL_DEVICE_ATOMIC_SCOPE_DEVICE)) {
        puts("cannot run: the device lacks fences of device scope");
        return 2;
    }
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");

    cl_int seen[2];
    cl_mem buffers[2];
    for (cl_uint b = 0; b < 2; b++) {
        buffers[b] = clCreateBuffer(context, 0, sizeof seen, NULL, &status);
        check(status, "clCreateBuffer");
        check(clSetKernelArg(kernel, b, sizeof buffers[b], &buffers[b]), "clSetKernelArg");
    }

    const char *limit = getenv("BUG_SECONDS");
    const time_t end = time(NULL) + (limit ? atoi(limit) : 20);
    const size_t groups = 2, one = 1;
    const cl_int zero = 0;
    do {
        for (int b = 0; b < 2; b++)
            check(clEnqueueFillBuffer(queue, buffers[b], &zero, sizeof zero, 0, sizeof seen, 0, NULL, NULL),
                  "clEnqueueFillBuffer");
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &groups, &one, 0, NULL, NULL), "clEnqueueNDRangeKernel");
        check(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL),
              "clEnqueueReadBuffer");
    } while (seen[1] < 0 && time(NULL) < end);
    if (seen[1] < 0) {
        puts("cannot run: the two work-groups never ran at the same time");
        return 2;
    }
    printf("the loads gave %d and %d; expected 0 and 1\n", seen[0], seen[1]);
    return seen[0] != 0 || seen[1] != 1;
}
