/* Queues, events, and the calls that are not offered. */
#include "cases.h"

#include <CL/cl_icd.h>
#include <pthread.h>

static cl_int status_of(cl_event event)
{
    cl_int status = 0;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static cl_event fill(cl_command_queue on, cl_mem buffer, int word, cl_event after)
{
    cl_event event = NULL;
    OK(clEnqueueFillBuffer(on, buffer, &word, sizeof word, 0, sizeof word, after != NULL, after ? &after : NULL,
                           &event));
    return event;
}

static void a_command_waits_for_a_flush(void)
{
    cl_command_queue other = new_queue(0);
    cl_mem buffer = new_buffer(sizeof(int), &(int){1});
    cl_event event = fill(other, buffer, 2, NULL);
    EXPECT(1, word_of(buffer, 0));
    EXPECT(CL_QUEUED, status_of(event));
    OK(clFlush(other));
    while (status_of(event) != CL_COMPLETE)
        sched_yield();
    EXPECT(2, word_of(buffer, 0));
    OK(clReleaseEvent(event));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(other));
}

static int last_of_two_fills(int is_linked)
{
    cl_command_queue other = new_queue(0);
    cl_mem buffer = new_buffer(sizeof(int), &(int){0});
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event fills[2] = {fill(queue, buffer, 1, gate)};
    fills[1] = fill(other, buffer, 2, is_linked ? fills[0] : gate);
    OK(clFlush(queue));
    OK(clReleaseCommandQueue(other));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(2, fills));
    int word = word_of(buffer, 0);
    OK(clReleaseEvent(gate) | clReleaseEvent(fills[0]) | clReleaseEvent(fills[1]) | clReleaseMemObject(buffer));
    return word;
}

static void a_later_queue_overtakes_unless_it_waits(void)
{
    EXPECT(1, last_of_two_fills(0));
    EXPECT(2, last_of_two_fills(1));
}

static void CL_CALLBACK pass_on(cl_event event, cl_int status, void *user_event)
{
    EXPECT(status, status_of(event));
    OK(clSetUserEventStatus(user_event, status));
}

static void a_failure_reaches_all_that_follows_it(void)
{
    int word = 0;
    cl_mem buffer = new_buffer(sizeof word, &word);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event called = clCreateUserEvent(context, NULL);
    cl_event event = fill(queue, buffer, 1, gate);
    OK(clSetEventCallback(event, CL_COMPLETE, pass_on, called));
    OK(clSetUserEventStatus(gate, -1));
    EXPECT(CL_OUT_OF_RESOURCES, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, NO_EVENTS));
    EXPECT(CL_OUT_OF_RESOURCES, clFinish(queue));
    EXPECT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &called));
    OK(clReleaseCommandQueue(queue));
    queue = new_queue(0);
    EXPECT(0, word_of(buffer, 0));
    OK(clReleaseEvent(gate) | clReleaseEvent(called) | clReleaseEvent(event) | clReleaseMemObject(buffer));
}

static void profiling_times_are_in_order(void)
{
    cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event event = NULL;
    cl_ulong before = 1;
    cl_ulong time = 0;
    OK(clEnqueueMarkerWithWaitList(timed, 0, NULL, &event));
    EXPECT(CL_PROFILING_INFO_NOT_AVAILABLE,
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    OK(clFinish(timed));
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++, before = time) {
        OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
        EXPECT(1, time >= before);
    }
    OK(clReleaseEvent(event) | clReleaseCommandQueue(timed));
}

enum { THREADS = 4, LAUNCHES = 25 };

static void *launch_often(void *buffer)
{
    cl_command_queue own = new_queue(0);
    cl_kernel kernel = build("kernel void k(global int *x) { atomic_inc(x); }", "");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    for (int l = 0; l < LAUNCHES; l++)
        OK(clEnqueueTask(own, kernel, NO_EVENTS) | clFlush(own));
    OK(clReleaseKernel(kernel) | clFinish(own) | clReleaseCommandQueue(own));
    return NULL;
}

static void threads_may_share_a_context(void)
{
    cl_mem buffer = new_buffer(sizeof(int), &(int){0});
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        OK(pthread_create(&threads[t], NULL, launch_often, buffer));
    for (int t = 0; t < THREADS; t++)
        OK(pthread_join(threads[t], NULL));
    EXPECT(THREADS * LAUNCHES, word_of(buffer, 0));
    OK(clReleaseMemObject(buffer));
}

static void every_slot_of_the_dispatch_table_is_filled(void)
{
    void *const *slots = *(void *const **)device;
    for (size_t s = 0; s < sizeof(cl_icd_dispatch) / sizeof *slots; s++)
        EXPECT(-1, slots[s] ? -1 : (long)s);
}

#define NO_OBJECT(call, ...)                                                                                           \
    (status = 0, EXPECT(NULL, call(__VA_ARGS__, &status)), EXPECT(CL_INVALID_OPERATION, status))

static void what_is_not_offered_gives_an_error(void)
{
    cl_int status = 0;
    cl_uint count = 1;
    const cl_image_format format = {CL_R, CL_FLOAT};
    const cl_image_desc image = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
    const size_t one[] = {1, 1, 1};
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)device;
    cl_mem buffer = new_buffer(sizeof count, &count);
    NO_OBJECT(clCreateImage, context, 0, &format, &image, NULL);
    NO_OBJECT(clCreateImageWithProperties, context, NULL, 0, &format, &image, NULL);
    NO_OBJECT(table->clCreateImage2D, context, 0, &format, 1, 1, 0, NULL);
    NO_OBJECT(table->clCreateImage3D, context, 0, &format, 1, 1, 1, 0, 0, NULL);
    NO_OBJECT(clEnqueueMapImage, queue, buffer, CL_TRUE, CL_MAP_READ, one, one, NULL, NULL, NO_EVENTS);
    NO_OBJECT(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    NO_OBJECT(clCreateSamplerWithProperties, context, NULL);
    NO_OBJECT(clCreatePipe, context, 0, 4, 4, NULL);
    NO_OBJECT(clCreateProgramWithIL, context, "spir", 4);
    NO_OBJECT(clCreateProgramWithBuiltInKernels, context, 1, &device, "k");
    NO_OBJECT(table->clCreateFromGLBuffer, context, 0, 1);
    NO_OBJECT(table->clCreateFromGLRenderbuffer, context, 0, 1);
    NO_OBJECT(table->clCreateFromGLTexture, context, 0, 0, 0, 1);
    NO_OBJECT(table->clCreateFromGLTexture2D, context, 0, 0, 0, 1);
    NO_OBJECT(table->clCreateFromGLTexture3D, context, 0, 0, 0, 1);
    NO_OBJECT(table->clCreateEventFromGLsyncKHR, context, NULL);
    NO_OBJECT(table->clCreateFromEGLImageKHR, context, NULL, NULL, 0, NULL);
    NO_OBJECT(table->clCreateEventFromEGLSyncKHR, context, NULL, NULL);
    EXPECT(CL_INVALID_OPERATION, clEnqueueFillImage(queue, buffer, one, one, one, NO_EVENTS));
    EXPECT(CL_INVALID_OPERATION, clEnqueueNativeKernel(queue, free, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    EXPECT(CL_INVALID_OPERATION, clSetDefaultDeviceCommandQueue(context, device, queue));
    EXPECT(CL_INVALID_MEM_OBJECT, clGetImageInfo(buffer, CL_IMAGE_WIDTH, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE,
           clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0}, 0, NULL,
                              &count));
    OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
    EXPECT(0, count);
    EXPECT(NULL, clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status));
    EXPECT(CL_INVALID_QUEUE_PROPERTIES, status);
    OK(clReleaseMemObject(buffer));
}

static void only_opencl_3_answers_its_queries(void)
{
    char version[64];
    OK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    cl_int wanted = strstr(version, "OpenCL 3.0") ? CL_SUCCESS : CL_INVALID_VALUE;
    EXPECT(wanted, clGetDeviceInfo(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0, NULL, NULL));
    EXPECT(wanted, clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, 0, NULL, NULL));
    EXPECT(wanted, clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, 0, NULL, NULL));
    EXPECT(wanted, clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, 0, NULL, NULL));
    EXPECT(CL_INVALID_VALUE, clGetDeviceInfo(device, CL_DEVICE_VERSION, 1, version, NULL));
}

MAIN(CASE(a_command_waits_for_a_flush), CASE(a_later_queue_overtakes_unless_it_waits),
     CASE(a_failure_reaches_all_that_follows_it), CASE(profiling_times_are_in_order), CASE(threads_may_share_a_context),
     CASE(every_slot_of_the_dispatch_table_is_filled), CASE(what_is_not_offered_gives_an_error),
     CASE(only_opencl_3_answers_its_queries))
