/* Checks a launch, and hands it to the machine when its turn comes. */
#include "icd/program.h"

typedef struct {
    cl_kernel kernel; /* a clone, which keeps the arguments as they were */
    SimLaunch launch;
} Launch;

static void free_launch(void *data)
{
    sim_release(((Launch *)data)->kernel);
    g_free(data);
}

static void add_once(GArray *allocations, const SimMemory *memory)
{
    for (guint a = 0; a < allocations->len; a++)
        if (g_array_index(allocations, SimAllocation, a).address == memory->allocation.address)
            return;
    g_array_append_vals(allocations, &memory->allocation, 1);
}

static cl_int run_launch(cl_command_queue queue, void *data)
{
    cl_kernel kernel = ((Launch *)data)->kernel;
    const SimKernel *code = kernel->code;
    g_autoptr(GArray) allocations = g_array_new(FALSE, FALSE, sizeof(SimAllocation));
    g_autofree void **arguments = g_new(void *, code->n_arguments);
    for (guint a = 0; a < code->n_arguments; a++) {
        arguments[a] = kernel->values[a].value;
        if (kernel->values[a].memory)
            add_once(allocations, kernel->values[a].memory);
    }
    for (guint m = 0; m < kernel->svm->len; m++)
        add_once(allocations, kernel->svm->pdata[m]);
    g_array_append_vals(allocations, code->variables->data, code->variables->len);

    SimLaunch launch = ((Launch *)data)->launch;
    launch.log = kernel->log;
    launch.entry = code->entry;
    launch.stack_bytes = code->stack_bytes;
    launch.arguments = arguments;
    launch.allocations = (const SimAllocation *)allocations->data;
    launch.n_allocations = allocations->len;
    g_autoptr(GError) error = NULL;
    if (sim_run(&sim_settings()->profile.hardware, &launch, &error))
        return CL_COMPLETE;
    g_autofree char *message = g_strdup_printf("kernel '%s': %s", code->name, error->message);
    sim_report(queue->object.context, message);
    return CL_OUT_OF_RESOURCES;
}

/* The finaliser of SplitMix64. */
static guint64 mix(guint64 x)
{
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

static guint64 next_seed(cl_kernel kernel)
{
    static guint64 unseeded_launches;
    SIM_LOCKED;
    return mix(mix(sim_settings()->seed) + (kernel->has_seed ? kernel->seed : ~unseeded_launches++));
}

/* The largest work-groups that divide the range. */
static void choose_local_size(SimLaunch *launch)
{
    size_t room = SIM_MAX_GROUP_SIZE;
    for (guint d = 0; d < launch->dimensions; d++) {
        size_t size = room;
        while (launch->global_size[d] % size)
            size--;
        launch->local_size[d] = size;
        room /= size;
    }
}

static cl_int check_local_size(const SimKernel *code, const SimLaunch *launch)
{
    size_t items = 1;
    for (guint d = 0; d < 3; d++) {
        size_t size = launch->local_size[d];
        if (size > SIM_MAX_GROUP_SIZE)
            return CL_INVALID_WORK_ITEM_SIZE;
        if (!size || (code->required_size[0] && size != code->required_size[d]) ||
            (code->needs_uniform_groups && launch->global_size[d] % size))
            return CL_INVALID_WORK_GROUP_SIZE;
        items *= size;
    }
    return items > SIM_MAX_GROUP_SIZE ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

static cl_int set_range(const SimKernel *code, const size_t *offset, const size_t *global_size,
                        const size_t *local_size, SimLaunch *launch, size_t *items)
{
    if (launch->dimensions < 1 || launch->dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    for (guint d = 0; d < 3; d++) {
        gboolean is_used = d < launch->dimensions;
        launch->offset[d] = is_used && offset ? offset[d] : 0;
        launch->global_size[d] = !is_used ? 1 : global_size ? global_size[d] : 0;
        launch->local_size[d] = !is_used ? 1 : local_size ? local_size[d] : code->required_size[d];
        if (!sim_fits(launch->offset[d], launch->global_size[d], SIZE_MAX))
            return CL_INVALID_GLOBAL_OFFSET;
        if (!g_size_checked_mul(items, *items, launch->global_size[d]))
            return CL_INVALID_GLOBAL_WORK_SIZE;
    }
    if (!*items && sim_settings()->profile.version < SIM_CL_2_1)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    if (!local_size && !code->required_size[0])
        choose_local_size(launch);
    return check_local_size(code, launch);
}

static cl_int check_kernel(cl_command_queue queue, cl_kernel kernel)
{
    if (!sim_is(kernel, SIM_KERNEL_OBJECT))
        return CL_INVALID_KERNEL;
    if (kernel->object.context != queue->object.context)
        return CL_INVALID_CONTEXT;
    for (guint a = 0; a < kernel->code->n_arguments; a++)
        if (!kernel->values[a].value && kernel->code->arguments[a].size)
            return CL_INVALID_KERNEL_ARGS;
    return sim_kernel_local_bytes(kernel) > sim_settings()->profile.local_bytes ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_command_type type, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global_size, const size_t *local_size, SIM_EVENTS)
{
    Launch launch = {.launch.dimensions = dimensions};
    size_t items = 1;
    cl_int status = SIM_CHECK_ENQUEUE(queue);
    status = status ? status : check_kernel(queue, kernel);
    status = status ? status : set_range(kernel->code, offset, global_size, local_size, &launch.launch, &items);
    if (status)
        return status;
    launch.kernel = clCloneKernel(kernel, NULL);
    launch.launch.seed = next_seed(kernel);
    SimCommand command = {.type = type,
                          .run = items ? run_launch : NULL,
                          .data = g_memdup2(&launch, sizeof launch),
                          .free_data = free_launch};
    return sim_enqueue(queue, command, SIM_PASS_EVENTS);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, SIM_EVENTS)
{
    return enqueue_kernel(command_queue, CL_COMMAND_NDRANGE_KERNEL, kernel, work_dim, global_work_offset,
                          global_work_size, local_work_size, SIM_PASS_EVENTS);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, SIM_EVENTS)
{
    const size_t one = 1;
    return enqueue_kernel(command_queue, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one, SIM_PASS_EVENTS);
}
