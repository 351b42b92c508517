/* Building a kernel that compares a counter with 0, both in a loop and after it, crashes the process.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *source =
    "typedef struct { uint steps, is_last; } Walk;\n"
    "__attribute__((noinline)) static void advance(uint *count, uint on, uint item, Walk *walk) {\n"
    "  if (on == 1 && item) { walk->steps++; ++*count; }\n"
    "}\n"
    "kernel void k(global const uint *p, local uint *votes) {\n"
    "  uint item = get_local_id(0), count = 0, budget = 0, turn = 0, n = p[1];\n"
    "  Walk walk = {0};\n"
    "  for (uint i = 0; i < n; i++) {\n"
    "    uint rounds = max(budget, 64u);\n"
    "    for (;;) {\n"
    "      walk.is_last = rounds == 0;\n"
    "      advance(&count, p[2], item, &walk);\n"
    "      uint vote = votes[turn];\n"
    "      turn ^= 1;\n"
    "      bool goes_on = (vote == 1) & (rounds > 0);\n"
    "      rounds -= goes_on;\n"
    "      if (!goes_on) break;\n"
    "      walk.is_last = rounds == 0;\n"
    "      advance(&count, p[2], item, &walk);\n"
    "    }\n"
    "    budget = rounds ? rounds + 1 : 0;\n"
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

static void on_crash(int signal_number)
{
    static const char message[] = "clBuildProgram crashed the process\n";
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

    signal(SIGSEGV, on_crash);
    check(clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL), "clBuildProgram");
    puts("the program builds");
    return 0;
}
