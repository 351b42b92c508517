#include "device/commands.h"

#include "device/host_unit.h"

gboolean lit_command_close(cl_event event, GError **error)
{
    cl_int outcome = CL_COMPLETE;
    gboolean ok =
        LIT_CL(error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL) &&
        lit_cl_check(MIN(outcome, CL_SUCCESS), "the kernel", error);
    return LIT_CL(ok ? error : NULL, clReleaseEvent, event) && ok;
}

static gboolean enqueue_kernel(const LitCommands *c, LitTurn turn, cl_uint stage, cl_event *done, GError **error)
{
    size_t items = c->launch->groups * c->launch->group_size;
    return LIT_CL(error, clSetKernelArg, c->kernel, c->stage_argument, sizeof stage, &stage) &&
           LIT_CL(error, clEnqueueNDRangeKernel, turn.queue, c->kernel, 1, NULL, &items, &c->launch->group_size,
                  LIT_WAIT_LIST(turn), done);
}

static gpointer play_on_own_core(gpointer data)
{
    LitHostUnit *unit = data;
    lit_affinity_take_spare((int)(unit->party - unit->launch->plan.units));
    lit_host_unit_play(unit);
    return NULL;
}

static gboolean run_beside_host(LitCommands *c, cl_event *done, GError **error)
{
    const LitLaunch *launch = c->launch;
    cl_command_queue queue = c->queues[0];
    if (!LIT_CL(error, clFinish, queue))
        return FALSE;

    LitHostUnit units[LIT_MAX_THREADS];
    GThread *players[LIT_MAX_THREADS];
    guint n_units = launch->plan.parties - launch->plan.units;
    for (guint u = 0; u < n_units; u++) {
        units[u] = (LitHostUnit){c->test,         launch,        launch->host_threads[u], c->cells->svm,
                                 c->host_results, c->board->svm, launch->plan.units + u};
        players[u] = g_thread_new("host unit", play_on_own_core, &units[u]);
    }
    gboolean ok = enqueue_kernel(c, (LitTurn){queue}, 0, done, error) && LIT_CL(error, clFinish, queue);
    for (guint u = 0; u < n_units; u++) {
        g_thread_join(players[u]);
        c->host_meetings = MAX(c->host_meetings, units[u].meetings);
    }
    return ok;
}

static gboolean run_host_stage(const LitCommands *c, LitTurn turn, guint32 threads, cl_event *done, GError **error)
{
    LitHostUnit unit = {c->test, c->launch, threads, lit_region_map(c->cells, turn, c->launch->cell_bytes, error),
                        c->host_results};
    if (!unit.cells)
        return FALSE;
    lit_host_unit_play(&unit);
    return lit_region_unmap(c->cells, turn.queue, unit.cells, done, error);
}

/* Nothing but the link itself may order the two stages, so the later one changes queue unless the queue is the link. */
static gboolean follow(const LitCommands *c, LitTurn *turn, LitLink link, cl_event earlier, GError **error)
{
    cl_command_queue queue = turn->queue;
    cl_command_queue other = c->queues[queue == c->queues[0]];
    *turn = (LitTurn){link == LIT_BY_QUEUE ? queue : other, link == LIT_BY_EVENT ? earlier : NULL};
    if (link == LIT_BY_EVENT)
        return LIT_CL(error, clFlush, queue);
    return link == LIT_BY_QUEUE || LIT_CL(error, clFinish, queue);
}

static gboolean run_stages(const LitCommands *c, cl_event *last, GError **error)
{
    const LitLaunch *launch = c->launch;
    cl_event events[LIT_MAX_THREADS] = {0};
    LitTurn turn = {c->queues[0]};
    /* A driver that drops a link must then spoil the test, not the reset. */
    gboolean ok = LIT_CL(error, clFinish, turn.queue);
    for (int s = 0; ok && s < launch->n_stages; s++) {
        const LitStage *stage = &launch->stages[s];
        ok = (s == 0 || follow(c, &turn, stage->link, events[s - 1], error)) &&
             (stage->host_threads ? run_host_stage(c, turn, stage->host_threads, &events[s], error)
                                  : enqueue_kernel(c, turn, (cl_uint)s, &events[s], error));
    }
    ok = ok && LIT_CL(error, clFinish, turn.queue) && LIT_CL(error, clFinish, c->queues[turn.queue == c->queues[0]]);
    *last = events[launch->n_stages - 1];
    for (int s = 0; ok && s < launch->n_stages - 1; s++)
        ok = lit_command_close(events[s], error);
    return ok;
}

gboolean lit_commands_run(LitCommands *commands, cl_event *last, GError **error)
{
    if (commands->launch->n_stages > 1)
        return run_stages(commands, last, error);
    if (commands->launch->memory == LIT_FINE_SVM)
        return run_beside_host(commands, last, error);
    return enqueue_kernel(commands, (LitTurn){commands->queues[0]}, 0, last, error);
}
