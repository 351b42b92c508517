/* command.h: queues, events, and the one thread that runs all commands.
 * It does as little as OpenCL allows, so that what a program fails to ask for shows: a command waits until its queue is
 * flushed, and of several that are ready the one enqueued last goes first. Once a command has failed, so does every
 * later one of its queue. */
#pragma once

#include "icd/object.h"

struct _cl_command_queue {
    SimObject object;
    cl_command_queue_properties properties;
    GBytes *property_list;
    GQueue pending; /* cl_event, oldest first */
    gboolean has_failed;
};

typedef struct {
    cl_command_type type;
    /* Gives CL_COMPLETE or an error. NULL does nothing. */
    cl_int (*run)(cl_command_queue queue, void *data);
    void *data;
    GDestroyNotify free_data;
    void *held[2]; /* objects that must outlive it. sim_enqueue retains them */
    gboolean is_blocking;
} SimCommand;

struct _cl_event {
    SimObject object;
    cl_command_queue queue; /* retained; NULL for a user event */
    SimCommand command;
    GPtrArray *awaited;
    guint64 serial;
    cl_int status;
    cl_ulong times[CL_QUEUED + 1]; /* at which it reached each status */
    GSList *callbacks;
};

/* The last parameters of every call that enqueues. */
#define SIM_EVENTS cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define SIM_PASS_EVENTS num_events_in_wait_list, event_wait_list, event

/* Checks a queue and a wait list. */
cl_int sim_check_enqueue(cl_command_queue queue, cl_uint n_events, const cl_event *events);
#define SIM_CHECK_ENQUEUE(queue) sim_check_enqueue(queue, num_events_in_wait_list, event_wait_list)

/* Takes the command's data, even if it fails. */
cl_int sim_enqueue(cl_command_queue queue, SimCommand command, SIM_EVENTS);

void sim_flush(cl_command_queue queue);

/* Flushes the event's queue, and gives its last status. */
cl_int sim_wait(cl_event event);

cl_event sim_event_new(cl_context context, cl_command_queue queue, SimCommand command);

/* Needs sim_lock. Wakes those who wait. */
void sim_event_set_status(cl_event event, cl_int status);

/* Makes the callbacks that the event's status has made due. */
void sim_event_call_back(cl_event event);
