/* The API's calls on queues, which are all in order, and the commands that only wait. */
#include "icd/command.h"

static void clear_queue(void *object)
{
    g_bytes_unref(((cl_command_queue)object)->property_list);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     const cl_queue_properties *list, cl_int *errcode_ret)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return sim_fail(CL_INVALID_CONTEXT, errcode_ret);
    if (device != &sim_device)
        return sim_fail(CL_INVALID_DEVICE, errcode_ret);
    if (properties >= CL_QUEUE_ON_DEVICE_DEFAULT << 1)
        return sim_fail(CL_INVALID_VALUE, errcode_ret);
    if (properties & ~CL_QUEUE_PROFILING_ENABLE)
        return sim_fail(CL_INVALID_QUEUE_PROPERTIES, errcode_ret);
    cl_command_queue queue = sim_object_new(SIM_QUEUE_OBJECT, sizeof *queue, context, clear_queue);
    queue->properties = properties;
    queue->property_list = sim_copy_properties(list);
    return sim_succeed(queue, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *errcode_ret)
{
    return create_queue(context, device, properties, NULL, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties, cl_int *errcode_ret)
{
    cl_command_queue_properties bits = 0;
    for (const cl_queue_properties *p = properties; p && *p; p += 2) {
        if (*p != CL_QUEUE_PROPERTIES)
            return sim_fail(*p == CL_QUEUE_SIZE ? CL_INVALID_QUEUE_PROPERTIES : CL_INVALID_VALUE, errcode_ret);
        bits |= p[1];
    }
    return create_queue(context, device, bits, properties, errcode_ret);
}

SIM_DEFINE_RETAIN(clRetainCommandQueue, cl_command_queue, command_queue, SIM_QUEUE_OBJECT, CL_INVALID_COMMAND_QUEUE)

cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    cl_int status = clFlush(command_queue);
    if (!status)
        sim_release(command_queue);
    return status;
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name, SIM_QUERY)
{
    if (!sim_is(command_queue, SIM_QUEUE_OBJECT) || param_name == CL_QUEUE_SIZE)
        return CL_INVALID_COMMAND_QUEUE;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_QUEUE_CONTEXT, cl_context, command_queue->object.context),
        SIM_VALUE(CL_QUEUE_DEVICE, cl_device_id, &sim_device),
        SIM_VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, sim_references(command_queue)),
        SIM_VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, command_queue->properties),
        SIM_BYTES(CL_QUEUE_PROPERTIES_ARRAY, command_queue->property_list),
        SIM_VALUE(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, NULL),
    };
    return SIM_ANSWER(rows);
}

cl_int clFlush(cl_command_queue command_queue)
{
    if (!sim_is(command_queue, SIM_QUEUE_OBJECT))
        return CL_INVALID_COMMAND_QUEUE;
    sim_flush(command_queue);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue command_queue)
{
    if (!sim_is(command_queue, SIM_QUEUE_OBJECT))
        return CL_INVALID_COMMAND_QUEUE;
    g_mutex_lock(&sim_lock);
    cl_event last = sim_retain(g_queue_peek_tail(&command_queue->pending));
    gboolean has_failed = command_queue->has_failed;
    g_mutex_unlock(&sim_lock);
    if (last)
        has_failed = sim_wait(last) < 0;
    sim_release(last);
    return has_failed ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, SIM_EVENTS)
{
    return sim_enqueue(command_queue, (SimCommand){.type = CL_COMMAND_MARKER}, SIM_PASS_EVENTS);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, SIM_EVENTS)
{
    return sim_enqueue(command_queue, (SimCommand){.type = CL_COMMAND_BARRIER}, SIM_PASS_EVENTS);
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    return event ? clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue command_queue)
{
    return clEnqueueBarrierWithWaitList(command_queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events, const cl_event *event_list)
{
    if (!num_events || !event_list)
        return CL_INVALID_VALUE;
    cl_int status = clEnqueueBarrierWithWaitList(command_queue, num_events, event_list, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
