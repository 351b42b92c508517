#include "device/commands.h"

#include "device/affinity.h"
#include "device/host_group.h"

enum { GATE_MICROSECONDS = 300 };

gboolean lit_command_close(cl_event event, GError **error)
{
    cl_int outcome = CL_COMPLETE;
    gboolean ok =
        LIT_CL(error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL) &&
        lit_cl_check(MIN(outcome, CL_SUCCESS), "the kernel", error);
    return LIT_CL(ok ? error : NULL, clReleaseEvent, event) && ok;
}

static gboolean enqueue_kernel(const LitCommands *c, LitQueuePoint turn, cl_uint stage, cl_event *done, GError **error)
{
    size_t items = c->launch->groups * c->launch->group_size;
    return LIT_CL(error, clSetKernelArg, c->kernel, c->stage_argument, sizeof stage, &stage) &&
           LIT_CL(error, clEnqueueNDRangeKernel, turn.queue, c->kernel, 1, NULL, &items, &c->launch->group_size,
                  LIT_WAIT_LIST(turn), done);
}

typedef struct {
    LitHostGroup unit;
    GAsyncQueue *pinned; /* gets each player that has reached its core */
    GThread *thread;
} Player;

static gpointer play_on_own_core(gpointer data)
{
    Player *player = data;
    lit_affinity_take_spare((int)(player->unit.party - player->unit.launch->plan.cluster_groups));
    g_async_queue_push(player->pinned, player);
    lit_host_group_play(&player->unit);
    return NULL;
}

static gboolean run_beside_host(LitCommands *c, cl_event *done, GError **error)
{
    const LitLaunch *launch = c->launch;
    cl_command_queue queue = c->queues[0];
    if (!LIT_CL(error, clFinish, queue))
        return FALSE;

    Player players[LIT_MAX_THREADS];
    g_autoptr(GAsyncQueue) pinned = g_async_queue_new();
    guint n_units = launch->plan.parties - launch->plan.cluster_groups;
    for (guint u = 0; u < n_units; u++) {
        players[u] = (Player){{c->test, launch, launch->host_threads[u], c->cells->svm, c->host_results,
                               c->harness->svm, launch->plan.cluster_groups + u},
                              pinned};
        players[u].thread = g_thread_new("host unit", play_on_own_core, &players[u]);
        /* A thread is born on this one's cores. If the kernel got there first, the two would take turns. */
        g_async_queue_pop(pinned);
    }
    gboolean ok = enqueue_kernel(c, (LitQueuePoint){queue}, 0, done, error) && LIT_CL(error, clFinish, queue);
    for (guint u = 0; u < n_units; u++) {
        g_thread_join(players[u].thread);
        c->host_rendezvous = MAX(c->host_rendezvous, players[u].unit.meetings);
    }
    return ok;
}

/* Holds a stage back for a moment, so that a later one which fails to wait for it really overtakes it. A thread opens
 * it, since the later stage may block. */
typedef struct {
    cl_event event;
    GThread *opener;
    LitAlarm alarm;
} Gate;

/* Returns a GError, or NULL. A gate that stays shut blocks the launch for good, so that cannot wait for the join. */
static gpointer open_gate(gpointer data)
{
    const Gate *gate = data;
    GError *error = NULL;
    g_usleep(GATE_MICROSECONDS);
    if (!LIT_CL(&error, clSetUserEventStatus, gate->event, CL_COMPLETE))
        gate->alarm(error);
    return error;
}

static gboolean hold_back(const LitCommands *c, cl_command_queue queue, int stage, Gate *gate, GError **error)
{
    if (stage + 1 == c->launch->n_stages || c->launch->stages[stage + 1].link == LIT_BY_QUEUE)
        return TRUE;
    cl_int status = CL_SUCCESS;
    *gate = (Gate){clCreateUserEvent(c->context, &status), .alarm = c->alarm};
    if (!lit_cl_check(status, "clCreateUserEvent", error))
        return FALSE;
    gate->opener = g_thread_new("gate", open_gate, gate);
    return LIT_CL(error, clEnqueueMarkerWithWaitList, queue, 1, &gate->event, NULL);
}

static gboolean remove_gate(const Gate *gate, GError **error)
{
    if (!gate->opener)
        return TRUE;
    GError *failure = g_thread_join(gate->opener);
    if (failure)
        g_propagate_error(error, failure);
    return !failure && LIT_CL(error, clReleaseEvent, gate->event);
}

static gboolean run_stage(const LitCommands *c, LitQueuePoint turn, int stage, Gate *gate, cl_event *done,
                          GError **error)
{
    LitHostGroup unit = {c->test, c->launch, c->launch->stages[stage].host_threads, .results = c->host_results};
    if (!unit.threads)
        return hold_back(c, turn.queue, stage, gate, error) && enqueue_kernel(c, turn, (cl_uint)stage, done, error);
    unit.cells = lit_region_map(c->cells, turn, c->launch->cell_bytes, error);
    if (!unit.cells)
        return FALSE;
    lit_host_group_play(&unit);
    return hold_back(c, turn.queue, stage, gate, error) &&
           lit_region_unmap(c->cells, turn.queue, unit.cells, done, error);
}

/* Nothing but the link itself may order the two stages, so the later one changes queue unless the queue is the link. */
static gboolean follow(const LitCommands *c, LitQueuePoint *turn, LitLink link, cl_event earlier, GError **error)
{
    cl_command_queue queue = turn->queue;
    cl_command_queue other = c->queues[queue == c->queues[0]];
    *turn = (LitQueuePoint){link == LIT_BY_QUEUE ? queue : other, link == LIT_BY_EVENT ? earlier : NULL};
    gboolean flushes = link == LIT_BY_EVENT || link == LIT_BY_FLUSH_FINISH;
    gboolean finishes = link == LIT_BY_FINISH || link == LIT_BY_FLUSH_FINISH;
    return (!flushes || LIT_CL(error, clFlush, queue)) && (!finishes || LIT_CL(error, clFinish, queue));
}

static gboolean run_stages(const LitCommands *c, cl_event *last, GError **error)
{
    const LitLaunch *launch = c->launch;
    cl_event events[LIT_MAX_THREADS] = {0};
    Gate gates[LIT_MAX_THREADS] = {0};
    LitQueuePoint turn = {c->queues[0]};
    /* A driver that drops a link must then spoil the test, not the reset. */
    gboolean ok = LIT_CL(error, clFinish, turn.queue);
    for (int s = 0; ok && s < launch->n_stages; s++)
        ok = (s == 0 || follow(c, &turn, launch->stages[s].link, events[s - 1], error)) &&
             run_stage(c, turn, s, &gates[s], &events[s], error);
    /* Each is awaited, since the links that should order them are under test. */
    for (int s = 0; ok && s < launch->n_stages; s++)
        ok = LIT_CL(error, clWaitForEvents, 1, &events[s]);
    /* Even after a failure, since the openers use the gates. */
    for (int s = 0; s < launch->n_stages; s++)
        ok = remove_gate(&gates[s], ok ? error : NULL) && ok;
    *last = events[launch->n_stages - 1];
    for (int s = 0; ok && s < launch->n_stages - 1; s++)
        ok = lit_command_close(events[s], error);
    return ok;
}

gboolean lit_commands_run(LitCommands *commands, cl_event *last, GError **error)
{
    const LitLaunch *launch = commands->launch;
    LitQueuePoint turn = {commands->queues[0]};
    gboolean ok = launch->n_stages > 1             ? run_stages(commands, last, error)
                  : launch->memory == LIT_FINE_SVM ? run_beside_host(commands, last, error)
                                                   : enqueue_kernel(commands, turn, 0, last, error);
    return ok && (!launch->plan.n_gathered || enqueue_kernel(commands, turn, (cl_uint)launch->n_stages, NULL, error));
}
