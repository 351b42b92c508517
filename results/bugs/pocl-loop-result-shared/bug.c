/* After a barrier, every work-item has the count that the last one reached in its own loop.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void k(global int *out) {\n"
                            "  int id = get_local_id(0);\n"
                            "  int count = 0;\n"
                            "  do\n"
                            "    count++;\n"
                            "  while (out[count] <= id);\n"
                            "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "  out[5 + id] = count;\n"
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

    cl_int out[9] = {0, 1, 2, 3, 4};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
    size_t size = 4;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL), "clEnqueueReadBuffer");

    printf("counts = %d %d %d %d; expected 1 2 3 4\n", out[5], out[6], out[7], out[8]);
    return out[5] != 1 || out[6] != 2 || out[7] != 3 || out[8] != 4;
}
