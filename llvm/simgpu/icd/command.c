#include "icd/command.h"

static GCond has_changed;
static GList *busy_queues; /* those with pending commands */

void sim_event_set_status(cl_event event, cl_int status)
{
    event->status = status;
    event->times[MAX(status, CL_COMPLETE)] = (cl_ulong)g_get_monotonic_time() * 1000;
    if (status != CL_QUEUED && status != CL_RUNNING)
        g_cond_broadcast(&has_changed);
}

/* The error that keeps a command from running, CL_COMPLETE if it may run, or a status of what it still waits for. */
static cl_int readiness(cl_event event)
{
    if (event->status == CL_QUEUED)
        return CL_QUEUED;
    cl_int status = CL_COMPLETE;
    for (guint e = 0; e < event->awaited->len; e++) {
        cl_event awaited = event->awaited->pdata[e];
        if (awaited->status < 0)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        status = MAX(status, awaited->status);
    }
    return event->queue->has_failed ? CL_OUT_OF_RESOURCES : status;
}

static cl_event start_next(cl_int *status)
{
    SIM_LOCKED;
    for (;; g_cond_wait(&has_changed, &sim_lock)) {
        cl_event next = NULL;
        for (const GList *link = busy_queues; link; link = link->next) {
            cl_event head = g_queue_peek_head(&((cl_command_queue)link->data)->pending);
            if (readiness(head) <= CL_COMPLETE && (!next || head->serial > next->serial))
                next = head;
        }
        if (next) {
            *status = readiness(next);
            sim_event_set_status(next, CL_RUNNING);
            return next;
        }
    }
}

static void end(cl_event event, cl_int status)
{
    SIM_LOCKED;
    cl_command_queue queue = event->queue;
    queue->has_failed |= status < 0;
    g_queue_pop_head(&queue->pending);
    if (g_queue_is_empty(&queue->pending))
        busy_queues = g_list_remove(busy_queues, queue);
    sim_event_set_status(event, status);
}

static void free_data(const SimCommand *command)
{
    if (command->free_data)
        command->free_data(command->data);
}

static gpointer execute(gpointer unused G_GNUC_UNUSED)
{
    for (;;) {
        cl_int status = CL_COMPLETE;
        cl_event event = start_next(&status);
        const SimCommand *command = &event->command;
        sim_event_call_back(event);
        if (status == CL_COMPLETE && command->run)
            status = command->run(event->queue, command->data);
        /* Before the end is seen, after which the program may exit, and LLVM with it. */
        free_data(command);
        for (size_t h = 0; h < G_N_ELEMENTS(command->held); h++)
            sim_release(command->held[h]);
        g_ptr_array_set_size(event->awaited, 0);
        end(event, status);
        sim_event_call_back(event);
        sim_release(event);
    }
    return NULL;
}

cl_int sim_check_enqueue(cl_command_queue queue, cl_uint n_events, const cl_event *events)
{
    if (!sim_is(queue, SIM_QUEUE_OBJECT))
        return CL_INVALID_COMMAND_QUEUE;
    if (!events != !n_events)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint e = 0; e < n_events; e++) {
        if (!sim_is(events[e], SIM_EVENT_OBJECT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (events[e]->object.context != queue->object.context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

static void append(cl_event event)
{
    static GThread *executor;
    static guint64 serial;
    SIM_LOCKED;
    if (!executor)
        executor = g_thread_new("simulated GPU", execute, NULL);
    if (g_queue_is_empty(&event->queue->pending))
        busy_queues = g_list_prepend(busy_queues, event->queue);
    g_queue_push_tail(&event->queue->pending, sim_retain(event));
    event->serial = ++serial;
    sim_event_set_status(event, CL_QUEUED);
}

cl_int sim_enqueue(cl_command_queue queue, SimCommand command, SIM_EVENTS)
{
    cl_int status = SIM_CHECK_ENQUEUE(queue);
    if (status) {
        free_data(&command);
        return status;
    }
    for (size_t h = 0; h < G_N_ELEMENTS(command.held); h++)
        sim_retain(command.held[h]);
    cl_event made = sim_event_new(queue->object.context, queue, command);
    for (cl_uint e = 0; e < num_events_in_wait_list; e++)
        g_ptr_array_add(made->awaited, sim_retain(event_wait_list[e]));
    append(made);
    if (command.is_blocking)
        status = sim_wait(made);
    if (event && !status)
        *event = made;
    else
        sim_release(made);
    return status;
}

void sim_flush(cl_command_queue queue)
{
    GSList *submitted = NULL;
    g_mutex_lock(&sim_lock);
    for (const GList *link = queue->pending.tail; link && ((cl_event)link->data)->status == CL_QUEUED;
         link = link->prev) {
        sim_event_set_status(link->data, CL_SUBMITTED);
        submitted = g_slist_prepend(submitted, sim_retain(link->data));
    }
    g_mutex_unlock(&sim_lock);
    for (const GSList *link = submitted; link; link = link->next)
        sim_event_call_back(link->data);
    g_slist_free_full(submitted, sim_release);
}

cl_int sim_wait(cl_event event)
{
    if (event->queue)
        sim_flush(event->queue);
    SIM_LOCKED;
    while (event->status > CL_COMPLETE)
        g_cond_wait(&has_changed, &sim_lock);
    return event->status;
}
