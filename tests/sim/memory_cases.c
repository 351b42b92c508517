/* Buffers and SVM. */
#include "cases.h"

static const char increment[] = "kernel void k(global int *x) { x[get_global_id(0)]++; }";

static int *map(cl_mem buffer, cl_map_flags flags, size_t size)
{
    cl_int status = 0;
    int *words = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, size, NO_EVENTS, &status);
    OK(status);
    return words;
}

static void a_map_is_a_copy(void)
{
    cl_mem buffer = new_buffer(sizeof(int), &(int){1});
    int *word = map(buffer, CL_MAP_READ | CL_MAP_WRITE, sizeof *word);
    EXPECT(1, *word);
    *word = 2;
    EXPECT(1, word_of(buffer, 0));
    OK(clEnqueueUnmapMemObject(queue, buffer, word, NO_EVENTS));
    EXPECT(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, word, NO_EVENTS));
    EXPECT(2, word_of(buffer, 0));

    word = map(buffer, CL_MAP_READ, sizeof *word);
    *word = 3;
    OK(clEnqueueUnmapMemObject(queue, buffer, word, NO_EVENTS));
    EXPECT(2, word_of(buffer, 0));
    OK(clReleaseMemObject(buffer));
}

static void a_host_pointer_is_current_only_while_mapped(void)
{
    int host[] = {5, 6};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
    cl_kernel kernel = build(increment, "");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(launch(kernel, 2, 0));
    OK(clFinish(queue));
    EXPECT(6, host[1]);
    EXPECT(host, map(buffer, CL_MAP_READ, sizeof host));
    EXPECT(7, host[1]);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
}

static void coarse_svm_is_copied_by_maps(void)
{
    int *word = clSVMAlloc(context, 0, sizeof *word, 0);
    int seen = 0;
    cl_kernel kernel = build(increment, "");
    OK(clSetKernelArgSVMPointer(kernel, 0, word));
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, word, sizeof *word, NO_EVENTS));
    *word = 1;
    OK(clEnqueueSVMUnmap(queue, word, NO_EVENTS));
    OK(launch(kernel, 1, 1));
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &seen, word, sizeof seen, NO_EVENTS));
    EXPECT(2, seen);
    EXPECT(1, *word);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, word, sizeof *word, NO_EVENTS));
    EXPECT(2, *word);
    EXPECT(CL_INVALID_VALUE, clEnqueueSVMMemcpy(queue, CL_TRUE, &seen, word, 2 * sizeof seen, NO_EVENTS));
    OK(clEnqueueSVMFree(queue, 1, (void *[]){word}, NULL, NULL, NO_EVENTS));
    OK(clFinish(queue));
    EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 0, word));
    OK(clReleaseKernel(kernel));
}

static void a_kernel_reaches_only_the_svm_that_it_is_told_of(void)
{
    int **pointer = (int **)clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *pointer, 0);
    *pointer = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof **pointer, 0);
    **pointer = 1;
    cl_kernel told = build("kernel void k(global ulong *p) { ++*(global int *)*p; }", "");
    OK(clSetKernelArgSVMPointer(told, 0, (void *)pointer));
    cl_kernel untold = clCloneKernel(told, NULL);
    OK(clSetKernelExecInfo(told, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof *pointer, (void *)pointer));
    OK(launch(told, 1, 1));
    OK(clFinish(queue));
    EXPECT(2, **pointer);
    OK(launch(untold, 1, 1));
    EXPECT(CL_OUT_OF_RESOURCES, clFinish(queue));
    OK(clReleaseKernel(told));
    OK(clReleaseKernel(untold));
    clSVMFree(context, *pointer);
    clSVMFree(context, (void *)pointer);
}

static void CL_CALLBACK count_call(cl_mem buffer, void *calls)
{
    *(int *)calls += buffer != NULL;
}

static void a_sub_buffer_is_part_of_its_parent(void)
{
    int zeros[64] = {0};
    int calls = 0;
    cl_int status = 0;
    cl_mem parent = new_buffer(sizeof zeros, zeros);
    clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 8}, &status);
    EXPECT(CL_MISALIGNED_SUB_BUFFER_OFFSET, status);
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 8}, NULL);
    cl_kernel kernel = build(increment, "");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &part));
    OK(clEnqueueFillBuffer(queue, part, &(int){7}, sizeof(int), 4, 4, NO_EVENTS));
    OK(launch(kernel, 2, 1));
    EXPECT(1, word_of(parent, 32));
    EXPECT(8, word_of(parent, 33));
    EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, parent, part, 124, 0, 8, NO_EVENTS));
    OK(clSetMemObjectDestructorCallback(parent, count_call, &calls));
    OK(clReleaseMemObject(parent));
    EXPECT(0, calls);
    OK(clReleaseMemObject(part));
    EXPECT(1, calls);
    OK(clReleaseKernel(kernel));
}

static void a_rectangle_is_copied_by_rows(void)
{
    char text[] = "abcdefghijkl";
    const size_t corner[] = {0, 0, 0};
    const size_t region[] = {2, 3, 1};
    cl_mem buffer = new_buffer(sizeof text, text);
    OK(clEnqueueCopyBufferRect(queue, buffer, buffer, corner, (size_t[]){2, 0, 0}, region, 4, 0, 4, 0, NO_EVENTS));
    EXPECT(CL_MEM_COPY_OVERLAP,
           clEnqueueCopyBufferRect(queue, buffer, buffer, corner, (size_t[]){1, 0, 0}, region, 4, 0, 4, 0, NO_EVENTS));
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, corner, corner, region, 4, 0, 0, 0, "ABCDEF", NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof text, text, NO_EVENTS));
    EXPECT(0, strcmp(text, "ABabCDefEFij"));
    EXPECT(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, CL_TRUE, (size_t[]){0, 1, 0}, corner, region, 4, 0,
                                                     0, 0, text, NO_EVENTS));
    OK(clReleaseMemObject(buffer));
}

static void bad_buffers_and_transfers_are_refused(void)
{
    int word = 0;
    cl_int status = 0;
    clCreateBuffer(context, 0, 0, NULL, &status);
    EXPECT(CL_INVALID_BUFFER_SIZE, status);
    clCreateBuffer(context, 0, sizeof word, &word, &status);
    EXPECT(CL_INVALID_HOST_PTR, status);
    clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, sizeof word, NULL, &status);
    EXPECT(CL_INVALID_VALUE, status);
    EXPECT(NULL, clSVMAlloc(context, CL_MEM_SVM_ATOMICS, sizeof word, 0));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_HOST_READ_ONLY, sizeof word, NULL, NULL);
    EXPECT(1, word_of(buffer, 0) != 0);
    EXPECT(CL_INVALID_OPERATION, clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, NO_EVENTS));
    EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, sizeof word, &word, NO_EVENTS));
    EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, (size_t)-1, 2, &word, NO_EVENTS));
    EXPECT(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, &word, 3, 0, 3, NO_EVENTS));
    EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, (cl_mem)queue, CL_TRUE, 0, 1, &word, NO_EVENTS));
    EXPECT(CL_INVALID_EVENT_WAIT_LIST, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &word, 1, NULL, NULL));
    OK(clReleaseMemObject(buffer));
}

MAIN(CASE(a_map_is_a_copy), CASE(a_host_pointer_is_current_only_while_mapped), CASE(coarse_svm_is_copied_by_maps),
     CASE(a_kernel_reaches_only_the_svm_that_it_is_told_of), CASE(a_sub_buffer_is_part_of_its_parent),
     CASE(a_rectangle_is_copied_by_rows), CASE(bad_buffers_and_transfers_are_refused))
