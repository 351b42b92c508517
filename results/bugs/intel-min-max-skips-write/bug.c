/* An atomic_fetch_min that does not lower the value writes nothing, so the fences around it give no order.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 1 << 16 };

static const char *source =
    "#define RELAXED memory_order_relaxed, memory_scope_device\n"
    "kernel void k(global atomic_int *cells, global int *seen, int n) {\n"
    "  int me = get_group_id(0), patience = 1 << 24;\n"
    "  global atomic_int *x = cells, *mine = cells + (1 + me) * n, *other = cells + (2 - me) * n;\n"
    "  global atomic_int *arrived = cells + 3 * n;\n"
    "  for (int i = 0; i < n; i++) {\n"
    "    if (i % 64 == 0) { // Keeps the two work-groups in step. The test does not rely on it.\n"
    "      atomic_fetch_add_explicit(arrived, 1, RELAXED);\n"
    "      while (atomic_load_explicit(arrived, RELAXED) < i / 32 + 2 && patience > 0)\n"
    "        patience--;\n"
    "    }\n"
    "    atomic_store_explicit(&mine[i], 1, RELAXED);\n"
    "    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);\n"
    "    atomic_fetch_min_explicit(&x[i], 1, RELAXED);\n"
    "    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);\n"
    "    seen[me * n + i] = atomic_load_explicit(&other[i], RELAXED);\n"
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
    cl_device_atomic_capabilities has, needs = CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_DEVICE;
    check(clGetDeviceInfo(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, sizeof has, &has, NULL), "clGetDeviceInfo");
    if ((has & needs) != needs) {
        puts("cannot run: the device lacks acq_rel atomics of device scope");
        return 2;
    }
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");

    static cl_int seen[2][N];
    const cl_int n = N, zero = 0;
    const size_t cell_bytes = (3 * N + 1) * sizeof(cl_int), groups = 2, one = 1;
    cl_mem cells = clCreateBuffer(context, 0, cell_bytes, NULL, &status);
    check(status, "clCreateBuffer");
    cl_mem results = clCreateBuffer(context, 0, sizeof seen, NULL, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof cells, &cells), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof results, &results), "clSetKernelArg");
    check(clSetKernelArg(kernel, 2, sizeof n, &n), "clSetKernelArg");

    const char *limit = getenv("BUG_SECONDS");
    const time_t end = time(NULL) + (limit ? strtol(limit, NULL, 10) : 20);
    long instances = 0, forbidden = 0;
    do {
        check(clEnqueueFillBuffer(queue, cells, &zero, sizeof zero, 0, cell_bytes, 0, NULL, NULL),
              "clEnqueueFillBuffer");
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &groups, &one, 0, NULL, NULL), "clEnqueueNDRangeKernel");
        check(clEnqueueReadBuffer(queue, results, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL), "clEnqueueReadBuffer");
        for (int i = 0; i < N; i++, instances++)
            forbidden += seen[0][i] == 0 && seen[1][i] == 0;
    } while (forbidden == 0 && time(NULL) < end);
    printf("both loads gave 0 in %ld of %ld instances; expected none\n", forbidden, instances);
    return forbidden > 0;
}
