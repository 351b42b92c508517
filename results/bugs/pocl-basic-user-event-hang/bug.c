/* On pocl's basic device, clSetUserEventStatus never returns if a command waits for the event.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

static void on_alarm(int signal_number)
{
    static const char message[] = "clSetUserEventStatus has not returned after 5 seconds\n";
    (void)signal_number;
    (void)!write(STDOUT_FILENO, message, sizeof message - 1);
    _exit(1);
}

int main(void)
{
    /* Other drivers ignore this. */
    setenv("POCL_DEVICES", "basic", 0);
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");
    cl_mem buffer = clCreateBuffer(context, 0, sizeof(cl_int), NULL, &status);
    check(status, "clCreateBuffer");
    cl_event gate = clCreateUserEvent(context, &status);
    check(status, "clCreateUserEvent");

    cl_int value = 1;
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof value, &value, 1, &gate, NULL),
          "clEnqueueWriteBuffer");
    signal(SIGALRM, on_alarm);
    alarm(5);
    check(clSetUserEventStatus(gate, CL_COMPLETE), "clSetUserEventStatus");
    alarm(0);
    check(clFinish(queue), "clFinish");
    puts("clSetUserEventStatus returned");
    return 0;
}
