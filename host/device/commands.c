#include "device/commands.h"

#include "device/affinity.h"
#include "device/host_group.h"

enum { DELAY_MICROSECONDS = 300 };

gboolean lit_command_close(cl_event event, GError **error)
{
    cl_int outcome = CL_COMPLETE;
    gboolean ok =
        LIT_CL(error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL) &&
        lit_cl_check(MIN(outcome, CL_SUCCESS), "the kernel", error);
    return LIT_CL(ok ? error : NULL, clReleaseEvent, event) && ok;
}

static gboolean enqueue_kernel(const LitCommands *c, LitQueuePoint at, cl_uint stage, cl_event *done, GError **error)
{
    size_t items = lit_launch_groups(c->launch, (int)stage) * c->launch->group_size;
    return LIT_CL(error, clSetKernelArg, c->kernel, c->stage_argument, sizeof stage, &stage) &&
           (!c->is_simulated || lit_cl_seed(c->kernel, c->launch, stage, error)) &&
           LIT_CL(error, clEnqueueNDRangeKernel, at.queue, c->kernel, 1, NULL, &items, &c->launch->group_size,
                  LIT_WAIT_LIST(at), done);
}

typedef struct {
    LitHostGroup group;
    GAsyncQueue *pinned; /* gets each one that has reached its core */
    GThread *thread;
} HostThread;

static gpointer play_on_own_core(gpointer data)
{
    HostThread *host = data;
    lit_affinity_take_spare((int)(host->group.party - host->group.launch->plan.cluster_groups));
    g_async_queue_push(host->pinned, host);
    lit_host_group_play(&host->group);
    return NULL;
}

static gboolean run_beside_host(LitCommands *c, cl_event *done, GError **error)
{
    const LitLaunch *launch = c->launch;
    cl_command_queue queue = c->queues[0];
    if (!LIT_CL(error, clFinish, queue))
        return FALSE;

    HostThread hosts[LIT_MAX_RUN_THREADS];
    g_autoptr(GAsyncQueue) pinned = g_async_queue_new();
    guint n_groups = launch->plan.parties - launch->plan.cluster_groups;
    for (guint g = 0; g < n_groups; g++) {
        LitHostGroup group = {.test = c->test,
                              .launch = launch,
                              .threads = launch->host_threads[g],
                              .cells = c->cells->svm,
                              .results = c->host_results,
                              .harness = c->harness->svm,
                              .party = launch->plan.cluster_groups + g};
        hosts[g] = (HostThread){.group = group, .pinned = pinned};
        hosts[g].thread = g_thread_new("host group", play_on_own_core, &hosts[g]);
        /* A thread is born on this one's cores. If the kernel got there first, the two would share one. */
        g_async_queue_pop(pinned);
    }
    gboolean ok = enqueue_kernel(c, (LitQueuePoint){.queue = queue}, 0, done, error) && LIT_CL(error, clFinish, queue);
    for (guint g = 0; g < n_groups; g++) {
        g_thread_join(hosts[g].thread);
        c->host_rendezvous = MAX(c->host_rendezvous, hosts[g].group.rendezvous);
    }
    return ok;
}

/* Holds a stage back for a moment, so that a later one which fails to wait for it really overtakes it. A thread ends
 * it, since the later stage may block. */
typedef struct {
    cl_event event;
    GThread *thread;
    LitAlarm alarm;
} Delay;

/* Returns a GError, or NULL. A delay that never ends blocks the launch for good, so that cannot wait for the join. */
static gpointer end_delay(gpointer data)
{
    const Delay *delay = data;
    GError *error = NULL;
    g_usleep(DELAY_MICROSECONDS);
    if (!LIT_CL(&error, clSetUserEventStatus, delay->event, CL_COMPLETE))
        delay->alarm(error);
    return error;
}

static gboolean hold_back(const LitCommands *c, cl_command_queue queue, int stage, Delay *delay, GError **error)
{
    if (stage + 1 == c->launch->n_stages || c->launch->stages[stage + 1].link == LIT_BY_QUEUE)
        return TRUE;
    cl_int status = CL_SUCCESS;
    *delay = (Delay){.event = clCreateUserEvent(c->context, &status), .alarm = c->alarm};
    if (!lit_cl_check(status, "clCreateUserEvent", error))
        return FALSE;
    delay->thread = g_thread_new("delay", end_delay, delay);
    return LIT_CL(error, clEnqueueMarkerWithWaitList, queue, 1, &delay->event, NULL);
}

static gboolean join_delay(const Delay *delay, GError **error)
{
    if (!delay->thread)
        return TRUE;
    GError *failure = g_thread_join(delay->thread);
    if (failure)
        g_propagate_error(error, failure);
    return !failure && LIT_CL(error, clReleaseEvent, delay->event);
}

static gboolean run_stage(const LitCommands *c, LitQueuePoint at, int stage, Delay *delay, cl_event *done,
                          GError **error)
{
    LitHostGroup group = {.test = c->test,
                          .launch = c->launch,
                          .threads = c->launch->stages[stage].host_threads,
                          .results = c->host_results};
    if (!group.threads)
        return hold_back(c, at.queue, stage, delay, error) && enqueue_kernel(c, at, (cl_uint)stage, done, error);
    group.cells = lit_region_map(c->cells, at, c->launch->cell_bytes, error);
    if (!group.cells)
        return FALSE;
    lit_host_group_play(&group);
    return hold_back(c, at.queue, stage, delay, error) &&
           lit_region_unmap(c->cells, at.queue, group.cells, done, error);
}

/* Nothing but the link itself may order the two stages, so the later one changes queue unless the queue is the link. */
static gboolean follow(const LitCommands *c, LitQueuePoint *at, LitLink link, cl_event earlier, GError **error)
{
    cl_command_queue queue = at->queue;
    cl_command_queue other = c->queues[queue == c->queues[0]];
    *at =
        (LitQueuePoint){.queue = link == LIT_BY_QUEUE ? queue : other, .after = link == LIT_BY_EVENT ? earlier : NULL};
    gboolean flushes = link == LIT_BY_EVENT || link == LIT_BY_FLUSH_FINISH;
    gboolean finishes = link == LIT_BY_FINISH || link == LIT_BY_FLUSH_FINISH;
    return (!flushes || LIT_CL(error, clFlush, queue)) && (!finishes || LIT_CL(error, clFinish, queue));
}

static gboolean run_stages(const LitCommands *c, cl_event *last, GError **error)
{
    const LitLaunch *launch = c->launch;
    cl_event events[LIT_MAX_RUN_THREADS] = {0};
    Delay delays[LIT_MAX_RUN_THREADS] = {0};
    LitQueuePoint at = {.queue = c->queues[0]};
    /* A driver that drops a link must then spoil the test, not the reset. */
    gboolean ok = LIT_CL(error, clFinish, at.queue);
    for (int s = 0; ok && s < launch->n_stages; s++)
        ok = (s == 0 || follow(c, &at, launch->stages[s].link, events[s - 1], error)) &&
             run_stage(c, at, s, &delays[s], &events[s], error);
    /* Each is awaited, since the links that should order them are under test. */
    for (int s = 0; ok && s < launch->n_stages; s++)
        ok = LIT_CL(error, clWaitForEvents, 1, &events[s]);
    /* Even after a failure, since their threads use the delays. */
    for (int s = 0; s < launch->n_stages; s++)
        ok = join_delay(&delays[s], ok ? error : NULL) && ok;
    *last = events[launch->n_stages - 1];
    for (int s = 0; ok && s < launch->n_stages - 1; s++)
        ok = lit_command_close(events[s], error);
    return ok;
}

gboolean lit_commands_run(LitCommands *commands, cl_event *last, GError **error)
{
    const LitLaunch *launch = commands->launch;
    LitQueuePoint at = {.queue = commands->queues[0]};
    gboolean ok = launch->n_stages > 1             ? run_stages(commands, last, error)
                  : launch->memory == LIT_FINE_SVM ? run_beside_host(commands, last, error)
                                                   : enqueue_kernel(commands, at, 0, last, error);
    return ok && (!launch->closing_groups || enqueue_kernel(commands, at, (cl_uint)launch->n_stages, NULL, error));
}
