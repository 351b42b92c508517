/* SPIR-V with an atomic on a generic pointer builds only with -cl-std, an option that should be ignored.
 * cc -std=c11 bug.c -lOpenCL && ./a.out    exits 1 if it sees the bug, 0 if not, 2 if it cannot run. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OP(code, ...) (sizeof((cl_uint[]){code, __VA_ARGS__}) / sizeof(cl_uint)) << 16 | code, __VA_ARGS__

enum { K = 1, UINT, VOID, GLOBAL_POINTER, GENERIC_POINTER, SIGNATURE, WORK_GROUP, RELAXED, ONE, X, START, P, IDS };

/* kernel void k(global atomic_uint *x) {
 *   atomic_store_explicit((generic atomic_uint *)x, 1, memory_order_relaxed, memory_scope_work_group);
 * } */
/* clang-format off */
static const cl_uint module[] = {
    0x07230203, 0x10000, 0, IDS, 0,           /* SPIR-V 1.0 */
    OP(17, 4), OP(17, 6), OP(17, 38),         /* OpCapability Addresses, Kernel and GenericPointer */
    OP(14, 2, 2),                             /* OpMemoryModel Physical64 OpenCL */
    OP(15, 6, K, 'k'),                        /* OpEntryPoint Kernel */
    OP(3, 3, 200000),                         /* OpSource OpenCL_C 2.0 */
    OP(21, UINT, 32, 0),                      /* OpTypeInt */
    OP(19, VOID),                             /* OpTypeVoid */
    OP(32, GLOBAL_POINTER, 5, UINT),          /* OpTypePointer CrossWorkgroup */
    OP(32, GENERIC_POINTER, 8, UINT),         /* OpTypePointer Generic */
    OP(33, SIGNATURE, VOID, GLOBAL_POINTER),  /* OpTypeFunction */
    OP(43, UINT, WORK_GROUP, 2),              /* OpConstant */
    OP(43, UINT, RELAXED, 0),
    OP(43, UINT, ONE, 1),
    OP(54, VOID, K, 0, SIGNATURE),            /* OpFunction */
    OP(55, GLOBAL_POINTER, X),                /* OpFunctionParameter */
    OP(248, START),                           /* OpLabel */
    OP(121, GENERIC_POINTER, P, X),           /* OpPtrCastToGeneric */
    OP(228, P, WORK_GROUP, RELAXED, ONE),     /* OpAtomicStore */
    1 << 16 | 253, 1 << 16 | 56,              /* OpReturn, OpFunctionEnd */
};
/* clang-format on */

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

static cl_int build(cl_context context, cl_device_id device, const char *options)
{
    cl_int status;
    cl_program program = clCreateProgramWithIL(context, module, sizeof module, &status);
    check(status, "clCreateProgramWithIL");
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    static char log[1 << 16];
    check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL), "clGetProgramBuildInfo");
    printf("with the options '%s', clBuildProgram gives %d\n%s\n", options, status, status ? log : "");
    return status;
}

int main(void)
{
    cl_int status;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    char versions[4096] = "";
    cl_bool has_generic = CL_FALSE;
    check(clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof versions, versions, NULL), "CL_DEVICE_IL_VERSION");
    check(clGetDeviceInfo(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof has_generic, &has_generic, NULL),
          "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT");
    if (!strstr(versions, "SPIR-V") || !has_generic) {
        puts("cannot run: the device lacks SPIR-V or generic pointers");
        return 2;
    }
    check(build(context, device, "-cl-std=CL3.0"), "clBuildProgram");
    return build(context, device, "") != CL_SUCCESS;
}
