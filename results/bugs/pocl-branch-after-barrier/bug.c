/* After a barrier in a loop, the whole work-group takes one work-item's side of a branch.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void k(global int *out, int m, int n) {\n"
                            "  int id = get_local_id(0);\n"
                            "  for (int i = 0; i < m; i++)\n"
                            "    for (int j = 0; j < n; j++) {\n"
                            "      int seen = 0;\n"
                            "      if (id == 0) out[1] = 5;\n"
                            "      barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "      if (id == 0) atomic_inc(&out[0]);\n"
                            "      if (id == 1) seen = out[1];\n"
                            "      barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "      if (id == 1) out[2] = seen;\n"
                            "      barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "    }\n"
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
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, NULL, NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    check(status, "clCreateKernel");

    cl_int out[3] = {0}, m = 1, n = 1;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof m, &m), "clSetKernelArg");
    check(clSetKernelArg(kernel, 2, sizeof n, &n), "clSetKernelArg");
    size_t size = 4;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL), "clEnqueueReadBuffer");

    printf("the increment for work-item 0 ran %d times; expected 1\n", out[0]);
    return out[0] != 1;
}
