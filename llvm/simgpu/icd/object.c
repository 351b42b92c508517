#include "icd/object.h"

GMutex sim_lock;

typedef struct {
    void(CL_CALLBACK *call)(void *object, void *data);
    void *data;
} Destructor;

void *sim_object_new(SimKind kind, size_t size, cl_context context, GDestroyNotify clear)
{
    SimObject *object = g_malloc0(size);
    *object = (SimObject){
        .dispatch = &sim_dispatch, .kind = kind, .references = 1, .context = sim_retain(context), .clear = clear};
    return object;
}

gboolean sim_is(const void *object, SimKind kind)
{
    const SimObject *header = object;
    return header && header->dispatch == &sim_dispatch && header->kind == kind;
}

void *sim_retain(void *object)
{
    if (object)
        g_atomic_int_inc(&((SimObject *)object)->references);
    return object;
}

void sim_release(void *object)
{
    SimObject *header = object;
    if (!header || !g_atomic_int_dec_and_test(&header->references))
        return;
    for (const GSList *link = header->destructors; link; link = link->next) {
        const Destructor *destructor = link->data;
        destructor->call(object, destructor->data);
    }
    g_slist_free_full(header->destructors, g_free);
    header->clear(object);
    sim_release(header->context);
    header->kind = 0;
    g_free(object);
}

cl_uint sim_references(const void *object)
{
    return (cl_uint)g_atomic_int_get(&((const SimObject *)object)->references);
}

void sim_add_destructor(void *object, SimFunction destructor, void *data)
{
    SimObject *header = object;
    Destructor entry = {(void(CL_CALLBACK *)(void *, void *))destructor, data};
    SIM_LOCKED;
    header->destructors = g_slist_prepend(header->destructors, g_memdup2(&entry, sizeof entry));
}

void *sim_succeed(void *result, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = CL_SUCCESS;
    return result;
}

void *sim_fail(cl_int status, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    return NULL;
}

cl_int sim_check_devices(cl_uint n_devices, const cl_device_id *devices)
{
    if (!devices != !n_devices)
        return CL_INVALID_VALUE;
    for (cl_uint d = 0; d < n_devices; d++)
        if (devices[d] != &sim_device)
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

GBytes *sim_copy_properties(const cl_properties *properties)
{
    size_t length = 0;
    while (properties && properties[length])
        length += 2;
    return g_bytes_new(properties, properties ? (length + 1) * sizeof *properties : 0);
}

/* The queries that OpenCL 2.0 lacks. */
static const struct {
    cl_uint first, last;
    cl_version since;
} newer_queries[] = {
    {CL_PLATFORM_HOST_TIMER_RESOLUTION, CL_PLATFORM_HOST_TIMER_RESOLUTION, SIM_CL_2_1},
    {CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_EXTENSIONS_WITH_VERSION, SIM_CL_3_0},
    {CL_DEVICE_IL_VERSION, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, SIM_CL_2_1},
    {CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, SIM_CL_3_0},
    {CL_QUEUE_DEVICE_DEFAULT, CL_QUEUE_DEVICE_DEFAULT, SIM_CL_2_1},
    {CL_QUEUE_PROPERTIES_ARRAY, CL_QUEUE_PROPERTIES_ARRAY, SIM_CL_3_0},
    {CL_MEM_PROPERTIES, CL_MEM_PROPERTIES, SIM_CL_3_0},
    {CL_PROGRAM_IL, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, SIM_CL_2_1},
    {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, SIM_CL_2_1},
};

cl_int sim_answer(const SimAnswer *rows, size_t n_rows, cl_uint name, size_t size, void *value, size_t *size_ret)
{
    for (size_t q = 0; q < G_N_ELEMENTS(newer_queries); q++)
        if (name >= newer_queries[q].first && name <= newer_queries[q].last &&
            sim_settings()->profile.version < newer_queries[q].since)
            return CL_INVALID_VALUE;
    const SimAnswer *row = rows;
    while (row < rows + n_rows && row->name != name)
        row++;
    if (row == rows + n_rows || (value && size < row->size))
        return CL_INVALID_VALUE;
    if (value && row->size)
        memcpy(value, row->value, row->size);
    if (size_ret)
        *size_ret = row->size;
    return CL_SUCCESS;
}
