/* Programs, kernels and launches. */
#include "cases.h"

/* Takes the program. */
static int result_of(cl_program program)
{
    cl_kernel kernel = kernel_of(program);
    cl_mem buffer = new_buffer(sizeof(int), &(int){0});
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(launch(kernel, 1, 1));
    OK(clReleaseKernel(kernel));
    int result = word_of(buffer, 0);
    OK(clReleaseMemObject(buffer));
    return result;
}

static cl_program link_all(const char *options, cl_uint count, const cl_program *programs, cl_int wanted)
{
    cl_int status = 0;
    cl_program program = clLinkProgram(context, 0, NULL, options, count, programs, NULL, NULL, &status);
    EXPECT(wanted, status);
    return program;
}

static void units_and_libraries_link(void)
{
    cl_program header = new_program("int twice(int x);\n#define N 21\n");
    cl_program caller = new_program("#include \"sub/twice.h\"\nkernel void k(global int *x) { *x = twice(N); }");
    cl_program callee = new_program("int twice(int x) { return FACTOR * x; }");
    link_all("", 1, &caller, CL_INVALID_OPERATION);
    OK(clCompileProgram(caller, 0, NULL, NULL, 1, &header, (const char *[]){"sub/twice.h"}, NULL, NULL));
    OK(clCompileProgram(callee, 0, NULL, "-D FACTOR=2", 0, NULL, NULL, NULL, NULL));
    link_all("-DX", 1, &caller, CL_INVALID_LINKER_OPTIONS);
    cl_program incomplete = link_all("", 1, &caller, CL_LINK_PROGRAM_FAILURE);
    EXPECT(1, strstr(log_of(incomplete), "'twice'") != NULL);
    cl_program library = link_all("-create-library", 1, &callee, CL_SUCCESS);
    EXPECT(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernelsInProgram(library, 0, NULL, NULL));
    EXPECT(42, result_of(link_all("-cl-fast-relaxed-math", 2, (cl_program[]){caller, library}, CL_SUCCESS)));
    OK(clReleaseProgram(header) | clReleaseProgram(caller) | clReleaseProgram(callee) | clReleaseProgram(incomplete) |
       clReleaseProgram(library));
}

static void a_binary_runs_unless_it_is_damaged(void)
{
    static unsigned char binary[1 << 16];
    size_t size = 0;
    cl_int status = 0;
    cl_program program = new_program("kernel void k(global int *x) { *x = N; }");
    OK(clBuildProgram(program, 0, NULL, "-DN=7", NULL, NULL));
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    EXPECT(1, size > 0 && size < sizeof binary);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), (void *)(unsigned char *[]){binary}, NULL));
    OK(clReleaseProgram(program));
    program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char *[]){binary}, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    EXPECT(7, result_of(program));
    binary[size / 2] ^= 1;
    EXPECT(NULL,
           clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char *[]){binary}, NULL, &status));
    EXPECT(CL_INVALID_BINARY, status);
}

static void a_failed_build_says_why(void)
{
    static const char *const invalid[] = {"-O3", "-D", "-cl-std=CL9.9", "-create-library", "-DX='"};
    cl_program program = new_program("kernel void k(global int *x) { *x = N; }");
    for (size_t o = 0; o < COUNT(invalid); o++) {
        EXPECT(CL_INVALID_BUILD_OPTIONS, clBuildProgram(program, 0, NULL, invalid[o], NULL, NULL));
        EXPECT(1, strstr(log_of(program), "option") != NULL);
    }
    EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    EXPECT(1, strstr(log_of(program), "undeclared identifier 'N'") != NULL);
    OK(clBuildProgram(program, 0, NULL,
                      "\"-DN=1 + 2\" -w -Werror -g -cl-kernel-arg-info -cl-single-precision-constant -cl-opt-disable "
                      "-cl-fp32-correctly-rounded-divide-sqrt -cl-strict-aliasing -cl-uniform-work-group-size "
                      "-cl-mad-enable -cl-denorms-are-zero -cl-no-subgroup-ifp -cl-no-signed-zeros "
                      "-cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math",
                      NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    EXPECT(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, "-DN=2", NULL, NULL));
    OK(clReleaseKernel(kernel));
    EXPECT(3, result_of(program));
}

static void arguments_are_checked_and_kept_as_enqueued(void)
{
    cl_kernel kernel = build("typedef struct { char c; int i; } S;\n"
                             "kernel void k(global int *x, constant int *c, local int *l, S s, int3 v) {\n"
                             "  l[get_local_id(0)] = *c; barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "  atomic_add(x, l[1 - get_local_id(0)] + s.i + v.z); }",
                             "");
    cl_mem sum = new_buffer(sizeof(int), &(int){0});
    cl_mem constant = new_buffer(sizeof(int), &(int){1});
    char name[8];
    OK(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL));
    EXPECT(0, strcmp(name, "int*"));
    EXPECT(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 5, sizeof(cl_mem), &sum));
    EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 4, 3 * sizeof(int), &(cl_int3){{0}}));
    EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, sizeof(cl_mem), &sum));
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &queue));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &sum));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &constant));
    OK(clSetKernelArg(kernel, 2, 1 << 20, NULL));
    OK(clSetKernelArg(kernel, 3, sizeof(int[2]), (int[]){0, 10}));
    EXPECT(CL_INVALID_KERNEL_ARGS, launch(kernel, 2, 2));
    OK(clSetKernelArg(kernel, 4, sizeof(cl_int3), &(cl_int3){{0, 0, 100}}));
    EXPECT(CL_OUT_OF_RESOURCES, launch(kernel, 2, 2));
    OK(clSetKernelArg(kernel, 2, sizeof(int[2]), NULL));
    OK(launch(kernel, 4, 2));
    OK(clSetKernelArg(kernel, 3, sizeof(int[2]), (int[]){0, 20}));
    OK(clReleaseKernel(kernel) | clReleaseMemObject(constant));
    EXPECT(444, word_of(sum, 0));
    OK(clReleaseMemObject(sum));
}

static void ranges_are_checked(void)
{
    static const char source[] =
        "SHAPE kernel void k(global int *x) {\n"
        "  atomic_add(x, get_global_id(0) + 10 * get_global_id(1) + 100 * get_global_id(2)); }";
    cl_kernel kernels[] = {build(source, "-DSHAPE="), build(source, "-DSHAPE= -cl-std=CL3.0"),
                           build(source, "-DSHAPE=__attribute__((reqd_work_group_size(2,1,1)))")};
    cl_mem sum = new_buffer(sizeof(int), &(int){0});
    for (size_t k = 0; k < COUNT(kernels); k++)
        OK(clSetKernelArg(kernels[k], 0, sizeof(cl_mem), &sum));
    const size_t square[] = {32, 32};
    EXPECT(CL_INVALID_WORK_DIMENSION, clEnqueueNDRangeKernel(queue, kernels[0], 4, NULL, square, NULL, NO_EVENTS));
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, clEnqueueNDRangeKernel(queue, kernels[0], 2, NULL, square, square, NO_EVENTS));
    EXPECT(CL_INVALID_GLOBAL_OFFSET,
           clEnqueueNDRangeKernel(queue, kernels[0], 1, &(size_t){-1}, square, NULL, NO_EVENTS));
    EXPECT(CL_INVALID_WORK_ITEM_SIZE, launch(kernels[0], 512, 512));
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(kernels[0], 5, 2));
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(kernels[2], 4, 4));
    OK(launch(kernels[0], 0, 1));
    EXPECT(0, word_of(sum, 0));
    OK(launch(kernels[1], 5, 2));
    EXPECT(10, word_of(sum, 0));
    OK(clEnqueueNDRangeKernel(queue, kernels[0], 3, (size_t[]){1, 2, 3}, (size_t[]){1, 1, 2}, NULL, NO_EVENTS));
    EXPECT(10 + 321 + 421, word_of(sum, 0));
    size_t count = 0;
    OK(clGetKernelSubGroupInfo(kernels[1], device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof(size_t[2]),
                               (size_t[]){11, 3}, sizeof count, &count, NULL));
    EXPECT(2, count);
    for (size_t k = 0; k < COUNT(kernels); k++)
        OK(clReleaseKernel(kernels[k]));
    OK(clReleaseMemObject(sum));
}

MAIN(CASE(units_and_libraries_link), CASE(a_binary_runs_unless_it_is_damaged), CASE(a_failed_build_says_why),
     CASE(arguments_are_checked_and_kept_as_enqueued), CASE(ranges_are_checked))
