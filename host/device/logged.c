#include "device/opencl.h"

enum { MOST_EVENTS = 1 << 16 };

static gboolean enqueue_run(cl_command_queue queue, cl_kernel kernel, const LitLoggedRuns *runs, cl_uint run,
                            GError **error)
{
    size_t items = runs->groups * runs->group_size;
    cl_ulong seed = run;
    return LIT_CL(error, clSetKernelArg, kernel, 1, sizeof run, &run) &&
           LIT_CL(error, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SEED_LITMUS, sizeof seed, &seed) &&
           LIT_CL(error, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, &runs->group_size, 0, NULL, NULL);
}

static gboolean set_log(cl_kernel kernel, SimLog *log, GError **error)
{
    return LIT_CL(error, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_LOG_LITMUS, sizeof(SimLog *), (void *)&log);
}

GBytes *lit_cl_log(cl_context context, cl_command_queue queue, cl_kernel kernel, const LitLoggedRuns *runs,
                   GError **error)
{
    size_t words = (size_t)LIT_LOGGED_RUNS * runs->n_cells;
    g_autofree guint64 *initial = g_new(guint64, words);
    for (size_t w = 0; w < words; w++)
        initial[w] = runs->initial[w % runs->n_cells];
    cl_int status = CL_SUCCESS;
    cl_mem cells = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, words * sizeof *initial, initial, &status);
    if (!lit_cl_check(status, "clCreateBuffer", error))
        return NULL;

    g_autofree SimEvent *events = g_new(SimEvent, MOST_EVENTS);
    SimLog log = {.events = events, .capacity = MOST_EVENTS};
    gboolean ok =
        set_log(kernel, &log, error) && LIT_CL(error, clSetKernelArg, kernel, 0, sizeof(cl_mem), (void *)&cells);
    for (cl_uint run = 0; ok && run < LIT_LOGGED_RUNS; run++)
        ok = enqueue_run(queue, kernel, runs, runs->first_run + run, error);
    /* Even after a failure, since the launches use the log. */
    ok = LIT_CL(ok ? error : NULL, clFinish, queue) && ok;
    ok = set_log(kernel, NULL, ok ? error : NULL) && ok;
    ok = LIT_CL(ok ? error : NULL, clReleaseMemObject, cells) && ok;
    return ok ? g_bytes_new_take(g_steal_pointer(&events), log.count * sizeof(SimEvent)) : NULL;
}
