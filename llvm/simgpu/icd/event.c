/* The API's calls on events. */
#include "icd/command.h"

typedef struct {
    cl_int status;
    void(CL_CALLBACK *call)(cl_event event, cl_int status, void *data);
    void *data;
} Callback;

static void clear_event(void *object)
{
    cl_event event = object;
    g_slist_free_full(event->callbacks, g_free);
    g_ptr_array_unref(event->awaited);
    sim_release(event->queue);
}

cl_event sim_event_new(cl_context context, cl_command_queue queue, SimCommand command)
{
    cl_event event = sim_object_new(SIM_EVENT_OBJECT, sizeof *event, context, clear_event);
    event->queue = sim_retain(queue);
    event->command = command;
    event->awaited = g_ptr_array_new_with_free_func(sim_release);
    event->status = CL_SUBMITTED;
    return event;
}

static Callback *take_due_callback(cl_event event)
{
    SIM_LOCKED;
    for (GSList *link = event->callbacks; link; link = link->next) {
        Callback *callback = link->data;
        if (event->status <= callback->status) {
            callback->status = event->status < 0 ? event->status : callback->status;
            event->callbacks = g_slist_delete_link(event->callbacks, link);
            return callback;
        }
    }
    return NULL;
}

void sim_event_call_back(cl_event event)
{
    sim_retain(event); /* A callback may release it. */
    for (Callback *callback; (callback = take_due_callback(event)); g_free(callback))
        callback->call(event, callback->status, callback->data);
    sim_release(event);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK *pfn_notify)(cl_event, cl_int, void *), void *user_data)
{
    if (!sim_is(event, SIM_EVENT_OBJECT))
        return CL_INVALID_EVENT;
    if (!pfn_notify || command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    Callback callback = {command_exec_callback_type, pfn_notify, user_data};
    g_mutex_lock(&sim_lock);
    event->callbacks = g_slist_append(event->callbacks, g_memdup2(&callback, sizeof callback));
    g_mutex_unlock(&sim_lock);
    sim_event_call_back(event);
    return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return sim_fail(CL_INVALID_CONTEXT, errcode_ret);
    return sim_succeed(sim_event_new(context, NULL, (SimCommand){.type = CL_COMMAND_USER}), errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    if (!sim_is(event, SIM_EVENT_OBJECT) || event->queue)
        return CL_INVALID_EVENT;
    if (execution_status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    sim_retain(event); /* Whoever waits for it may release it at once. */
    g_mutex_lock(&sim_lock);
    gboolean is_unset = event->status == CL_SUBMITTED;
    if (is_unset)
        sim_event_set_status(event, execution_status);
    g_mutex_unlock(&sim_lock);
    sim_event_call_back(event);
    sim_release(event);
    return is_unset ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    if (!num_events || !event_list)
        return CL_INVALID_VALUE;
    for (cl_uint e = 0; e < num_events; e++) {
        if (!sim_is(event_list[e], SIM_EVENT_OBJECT))
            return CL_INVALID_EVENT;
        if (event_list[e]->object.context != event_list[0]->object.context)
            return CL_INVALID_CONTEXT;
    }
    /* All first, since one may wait for another. */
    for (cl_uint e = 0; e < num_events; e++)
        if (event_list[e]->queue)
            sim_flush(event_list[e]->queue);
    cl_int status = CL_SUCCESS;
    for (cl_uint e = 0; e < num_events; e++)
        if (sim_wait(event_list[e]) < 0)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return status;
}

SIM_DEFINE_RETAIN(clRetainEvent, cl_event, event, SIM_EVENT_OBJECT, CL_INVALID_EVENT)
SIM_DEFINE_RELEASE(clReleaseEvent, cl_event, event, SIM_EVENT_OBJECT, CL_INVALID_EVENT)

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, SIM_QUERY)
{
    if (!sim_is(event, SIM_EVENT_OBJECT))
        return CL_INVALID_EVENT;
    SIM_LOCKED;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue),
        SIM_VALUE(CL_EVENT_CONTEXT, cl_context, event->object.context),
        SIM_VALUE(CL_EVENT_COMMAND_TYPE, cl_command_type, event->command.type),
        SIM_VALUE(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, event->status),
        SIM_VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, sim_references(event)),
    };
    return SIM_ANSWER(rows);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, SIM_QUERY)
{
    if (!sim_is(event, SIM_EVENT_OBJECT))
        return CL_INVALID_EVENT;
    SIM_LOCKED;
    if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE) || event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_PROFILING_COMMAND_QUEUED, cl_ulong, event->times[CL_QUEUED]),
        SIM_VALUE(CL_PROFILING_COMMAND_SUBMIT, cl_ulong, event->times[CL_SUBMITTED]),
        SIM_VALUE(CL_PROFILING_COMMAND_START, cl_ulong, event->times[CL_RUNNING]),
        SIM_VALUE(CL_PROFILING_COMMAND_END, cl_ulong, event->times[CL_COMPLETE]),
        SIM_VALUE(CL_PROFILING_COMMAND_COMPLETE, cl_ulong, event->times[CL_COMPLETE]),
    };
    return SIM_ANSWER(rows);
}
