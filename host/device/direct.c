#include "device/direct.h"

#include "device/commands.h"
#include "kernel/direct/counts.h"
#include "kernel/direct/source.h"

static gboolean takes_group(const LitDirectRun *run, cl_kernel kernel, size_t size, GError **error)
{
    size_t limit = 0;
    if (!LIT_CL(error, clGetKernelWorkGroupInfo, kernel, run->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                NULL))
        return FALSE;
    if (size > limit)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                    "the device lacks work-groups of %zu work-items for this kernel, whose limit is %zu", size, limit);
    return size <= limit;
}

static gboolean play(const LitDirectRun *run, cl_kernel kernel, const LitLaunch *launch, GError **error)
{
    LitRegion *region = run->instances;
    if (!takes_group(run, kernel, launch->group_size, error) ||
        !lit_region_reserve(region, run->context, LIT_BUFFER, launch->cell_bytes, error))
        return FALSE;
    lit_direct_reset(launch, run->stamp, region->copy);
    size_t items = launch->groups * launch->group_size;
    cl_event done = NULL;
    return LIT_CL(error, clEnqueueWriteBuffer, run->queue, region->buffer, CL_TRUE, 0, launch->cell_bytes, region->copy,
                  0, NULL, NULL) &&
           lit_region_bind(region, kernel, 0, error) &&
           LIT_CL(error, clSetKernelArg, kernel, 1, sizeof run->stamp, &run->stamp) &&
           LIT_CL(error, clSetKernelArg, kernel, 2, sizeof launch->plan.rotation, &launch->plan.rotation) &&
           (!run->is_simulated || lit_cl_seed(kernel, launch, 0, error)) &&
           LIT_CL(error, clEnqueueNDRangeKernel, run->queue, kernel, 1, NULL, &items, &launch->group_size, 0, NULL,
                  &done) &&
           lit_region_read(region, run->queue, 0, launch->cell_bytes, region->copy, error) &&
           lit_command_close(done, error);
}

LitCounts *lit_direct_launch(const LitDirectRun *run, const LitLaunch *launch, GError **error)
{
    cl_int status = CL_SUCCESS;
    g_autofree char *name = lit_direct_kernel_name(launch->direct_kernel);
    cl_kernel kernel = clCreateKernel(run->program, name, &status);
    if (!lit_cl_check(status, "clCreateKernel", error))
        return NULL;
    gboolean ok = play(run, kernel, launch, error);
    ok = LIT_CL(ok ? error : NULL, clReleaseKernel, kernel) && ok;
    return ok ? lit_direct_tally(launch, run->stamp, run->instances->copy, error) : NULL;
}
