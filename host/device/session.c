#include "device/session.h"

#include "device/opencl.h"

/* In the order of the kernel's arguments. Local memory follows. */
typedef enum { PLAN, CELLS, BOARD, WIDE, BUFFERS } BufferName;

typedef struct {
    cl_mem memory;
    size_t capacity;
    void *copy; /* on the host */
} Buffer;

struct LitSession {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    Buffer buffers[BUFFERS];
    gboolean is_cpu;
    guint launches; /* of this program */
    guint32 stamp;
};

LitSession *lit_session_open(const LitDeviceInfo *device, GError **error)
{
    g_autoptr(GArray) ids = lit_cl_devices(error);
    if (!ids ||
        !lit_cl_check(device->index < (int)ids->len ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "clGetDeviceIDs", error))
        return NULL;
    LitSession session = {g_array_index(ids, cl_device_id, device->index), .is_cpu = device->is_cpu,
                          .stamp = g_random_int()};
    cl_int status = CL_SUCCESS;
    session.context = clCreateContext(NULL, 1, &session.device, NULL, NULL, &status);
    if (!lit_cl_check(status, "clCreateContext", error))
        return NULL;
    session.queue = clCreateCommandQueueWithProperties(session.context, session.device, NULL, &status);
    if (!lit_cl_check(status, "clCreateCommandQueueWithProperties", error))
        return NULL;
    return g_memdup2(&session, sizeof session);
}

static char *build_log(const LitSession *s)
{
    size_t size = 0;
    if (clGetProgramBuildInfo(s->program, s->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) == CL_SUCCESS) {
        g_autofree char *log = g_malloc0(size + 1);
        if (clGetProgramBuildInfo(s->program, s->device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS)
            return g_steal_pointer(&log);
    }
    return g_strdup("the build log cannot be read");
}

static gboolean release_program(LitSession *s, GError **error)
{
    cl_kernel kernel = g_steal_pointer(&s->kernel);
    cl_program program = g_steal_pointer(&s->program);
    return (!kernel || LIT_CL(error, clReleaseKernel, kernel)) &&
           (!program || LIT_CL(error, clReleaseProgram, program));
}

gboolean lit_session_build(LitSession *session, const char *source, int language, GError **error)
{
    if (!release_program(session, error))
        return FALSE;
    cl_int status = CL_SUCCESS;
    session->launches = 0;
    session->program = clCreateProgramWithSource(session->context, 1, &source, NULL, &status);
    if (!lit_cl_check(status, "clCreateProgramWithSource", error))
        return FALSE;

    g_autofree char *options = g_strdup_printf("-cl-std=CL%d.0", language);
    g_autoptr(GError) cause = NULL;
    if (LIT_CL(&cause, clBuildProgram, session->program, 1, &session->device, options, NULL, NULL)) {
        session->kernel = clCreateKernel(session->program, "litmus", &status);
        if (lit_cl_check(status, "clCreateKernel", &cause))
            return TRUE;
    }
    g_autofree char *log = build_log(session);
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_BUILD, "the kernel does not build: %s\n%s", cause->message, log);
    return FALSE;
}

static gboolean reserve(LitSession *s, Buffer *buffer, size_t size, GError **error)
{
    if (buffer->memory && size <= buffer->capacity)
        return TRUE;
    cl_mem old = g_steal_pointer(&buffer->memory);
    if (old && !LIT_CL(error, clReleaseMemObject, old))
        return FALSE;
    cl_int status = CL_SUCCESS;
    buffer->capacity = (size_t)1 << g_bit_storage(MAX(size, LIT_PATTERN_BYTES) - 1);
    g_free(buffer->copy);
    buffer->copy = g_malloc0(buffer->capacity);
    buffer->memory = clCreateBuffer(s->context, CL_MEM_READ_WRITE, buffer->capacity, NULL, &status);
    return lit_cl_check(status, "clCreateBuffer", error);
}

static gboolean bind_arguments(LitSession *s, const LitLaunch *launch, GError **error)
{
    const size_t sizes[BUFFERS] = {sizeof launch->plan, launch->cell_bytes, launch->board_bytes, launch->wide_bytes};
    for (cl_uint b = 0; b < BUFFERS; b++)
        if (!reserve(s, &s->buffers[b], sizes[b], error) ||
            !LIT_CL(error, clSetKernelArg, s->kernel, b, sizeof(cl_mem), &s->buffers[b].memory))
            return FALSE;
    return LIT_CL(error, clSetKernelArg, s->kernel, BUFFERS, launch->local_bytes, NULL);
}

static gboolean fill(LitSession *s, BufferName name, const LitFill *area, GError **error)
{
    return LIT_CL(error, clEnqueueFillBuffer, s->queue, s->buffers[name].memory, area->pattern, sizeof area->pattern,
                  area->offset, area->size, 0, NULL, NULL);
}

static gboolean reset_memory(LitSession *s, const LitLaunch *launch, GError **error)
{
    for (int f = 0; f < launch->n_fills; f++)
        if (!fill(s, CELLS, &launch->fills[f], error))
            return FALSE;
    LitPlan *plan = s->buffers[PLAN].copy;
    *plan = launch->plan;
    plan->stamp = ++s->stamp;
    return fill(s, BOARD, &(LitFill){.size = launch->board_bytes}, error) &&
           LIT_CL(error, clEnqueueWriteBuffer, s->queue, s->buffers[PLAN].memory, CL_FALSE, 0, sizeof launch->plan,
                  s->buffers[PLAN].copy, 0, NULL, NULL);
}

static gboolean read_back(LitSession *s, BufferName name, size_t size, GError **error)
{
    return LIT_CL(error, clEnqueueReadBuffer, s->queue, s->buffers[name].memory, CL_TRUE, 0, size,
                  s->buffers[name].copy, 0, NULL, NULL);
}

/* A kernel that ends abnormally shows it only in its event. */
static gboolean run_kernel(LitSession *s, const LitLaunch *launch, GError **error)
{
    size_t items = launch->groups * launch->group_size;
    cl_event event = NULL;
    cl_int outcome = CL_COMPLETE;
    gboolean ok = LIT_CL(error, clEnqueueNDRangeKernel, s->queue, s->kernel, 1, NULL, &items, &launch->group_size, 0,
                         NULL, &event) &&
                  read_back(s, BOARD, launch->board_bytes, error);
    if (!event)
        return ok;
    ok = ok &&
         LIT_CL(error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL) &&
         lit_cl_check(MIN(outcome, CL_SUCCESS), "the kernel", error);
    return LIT_CL(ok ? error : NULL, clReleaseEvent, event) && ok;
}

LitCounts *lit_session_launch(LitSession *session, const LitLaunch *launch, GError **error)
{
    /* A driver may start its threads as late as the first launches. */
    if (session->is_cpu && session->launches++ < 4)
        lit_affinity_pin_driver();
    if (!bind_arguments(session, launch, error) || !reset_memory(session, launch, error) ||
        !run_kernel(session, launch, error))
        return NULL;
    const Buffer *buffers = session->buffers;
    LitMemory memory = {session->stamp, buffers[BOARD].copy, buffers[CELLS].copy, buffers[WIDE].copy};
    if ((lit_tally_needs_cells(launch) && !read_back(session, CELLS, launch->cell_bytes, error)) ||
        (lit_tally_needs_wide(launch, memory.board) && !read_back(session, WIDE, launch->wide_bytes, error)))
        return NULL;
    return lit_tally(launch, &memory, error);
}
