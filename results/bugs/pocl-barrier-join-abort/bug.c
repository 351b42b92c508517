/* The first launch of a kernel that uses a value from one of two arms with barriers aborts the process.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *source = "kernel void k(global int *out, int n) {\n"
                            "  int value = 0;\n"
                            "  if (n > 0) {\n"
                            "    if (n > 1) {\n"
                            "      value = out[2];\n"
                            "      barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "    } else {\n"
                            "      barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "    }\n"
                            "    value *= 3;\n"
                            "  }\n"
                            "  if (out[3])\n"
                            "    out[4] = 1;\n"
                            "  out[get_local_id(0)] = value;\n"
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

static int launch(const char *folder)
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

    cl_int out[5] = {0, 0, 5, 0, 0}, n = 2;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof n, &n), "clSetKernelArg");
    check(chdir(folder), "chdir");
    size_t size = 2;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL), "clEnqueueReadBuffer");

    printf("out = %d %d; expected 15 15\n", out[0], out[1]);
    return out[0] != 15 || out[1] != 15;
}

/* pocl writes broken.dot to the current folder before it aborts, so a child launches in a folder of its own. */
int main(void)
{
    char folder[] = "/tmp/bug-XXXXXX", dump[64];
    pid_t child = mkdtemp(folder) ? fork() : -1;
    if (child == 0)
        return launch(folder);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("cannot run");
        return 2;
    }
    snprintf(dump, sizeof dump, "%s/broken.dot", folder);
    remove(dump);
    remove(folder);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    printf("the launch crashed the process with signal %d\n", WTERMSIG(status));
    return 1;
}
