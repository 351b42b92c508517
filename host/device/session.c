#include "device/session.h"

#include "device/affinity.h"
#include "device/build.h"
#include "device/commands.h"
#include "device/direct.h"
#include "kernel/reports.h"

/* In the order of the kernel's arguments. Local memory and the stage follow. */
typedef enum { PLANS, CELLS, HARNESS, WIDE, REGIONS } RegionName;

enum { MAX_KEPT_PROGRAMS = 128, LARGE_LAUNCH = 1 << 17 /* instances */ };

struct LitSession {
    cl_device_id device;
    cl_context context;
    cl_command_queue queues[2];
    LitBuilt built;
    gboolean is_kept;
    GHashTable *kept; /* a digest of the code, to its LitBuilt */
    LitRegion regions[REGIONS];
    LitRegion instances; /* of direct tests */
    gboolean is_cpu, is_simulated;
    guint launches;  /* of this program */
    int spare_cores; /* kept from the driver for host groups */
    guint cells_at;  /* of the last launch */
    guint32 stamp;
    LitAlarm alarm;
};

static gboolean open_queue(LitSession *s, int index, GError **error)
{
    cl_int status = CL_SUCCESS;
    /* Some OpenCL 1.2 devices compile OpenCL C 2.0, and their platform may lack the newer call. */
    if (!s->queues[index])
        s->queues[index] = clCreateCommandQueue(s->context, s->device, 0, &status);
    return lit_cl_check(status, "clCreateCommandQueue", error);
}

LitSession *lit_session_open(const LitDeviceInfo *device, LitAlarm alarm, GError **error)
{
    LitSession session = {.device = lit_cl_find(device, error),
                          .is_cpu = device->is_cpu,
                          .is_simulated = device->is_simulated,
                          .stamp = g_random_int(),
                          .alarm = alarm};
    cl_platform_id platform = NULL;
    if (!session.device || !LIT_QUERY(session.device, CL_DEVICE_PLATFORM, &platform, error))
        return NULL;
    cl_int status = CL_SUCCESS;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    session.context = clCreateContext(properties, 1, &session.device, NULL, NULL, &status);
    if (!lit_cl_check(status, "clCreateContext", error) || !open_queue(&session, 0, error))
        return NULL;
    session.kept = g_hash_table_new(g_str_hash, g_str_equal);
    return g_memdup2(&session, sizeof session);
}

static char *digest_of(const LitCode *code)
{
    g_autofree char *bytes = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)code->bytes, code->size);
    return g_strjoin(" ", bytes, lit_compile_names[code->path], code->options, NULL);
}

gboolean lit_session_build(LitSession *session, const LitCode *code, gboolean keeps, GError **error)
{
    LitBuilt last = session->built;
    session->built = (LitBuilt){0};
    if ((last.kernel && !LIT_CL(error, clReleaseKernel, last.kernel)) ||
        (last.program && !session->is_kept && !LIT_CL(error, clReleaseProgram, last.program)))
        return FALSE;
    session->launches = 0;
    g_autofree char *digest = digest_of(code);
    const LitBuilt *kept = g_hash_table_lookup(session->kept, digest);
    session->is_kept = kept || (keeps && g_hash_table_size(session->kept) < MAX_KEPT_PROGRAMS);
    if (!kept)
        lit_affinity_release_driver();
    session->built = kept ? *kept : lit_cl_build(session->context, session->device, code, error);
    if (!session->built.kernel)
        return FALSE;
    if (!kept && session->is_kept)
        g_hash_table_insert(session->kept, g_steal_pointer(&digest), g_memdup2(&session->built, sizeof(LitBuilt)));
    return !session->is_kept || LIT_CL(error, clRetainKernel, session->built.kernel);
}

GBytes *lit_session_binary(const LitSession *session, const LitCode *code, GError **error)
{
    return lit_cl_binary(session->context, session->device, code, error);
}

gboolean lit_session_group_limit(const LitSession *session, size_t *limit, GError **error)
{
    return LIT_CL(error, clGetKernelWorkGroupInfo, session->built.kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                  sizeof *limit, limit, NULL);
}

/* Cells that have moved get a new buffer, so that only the part in use takes memory. */
static gboolean follow_cells(LitSession *s, const LitLaunch *launch, GError **error)
{
    if (launch->plan.cells_at == s->cells_at)
        return TRUE;
    s->cells_at = launch->plan.cells_at;
    return LIT_CL(error, clFinish, s->queues[0]) && lit_region_release(&s->regions[CELLS], s->context, error);
}

static gboolean bind_arguments(LitSession *s, const LitLaunch *launch, GError **error)
{
    const struct {
        LitMemoryKind kind;
        size_t size;
    } needs[REGIONS] = {
        {LIT_BUFFER, sizeof(LitPlan) * (size_t)lit_launch_plans(launch)},
        {launch->memory, launch->cell_bytes},
        {launch->memory == LIT_FINE_SVM ? LIT_FINE_SVM : LIT_BUFFER, launch->harness_bytes},
        {LIT_BUFFER, launch->wide_bytes},
    };
    for (cl_uint r = 0; r < REGIONS; r++)
        if (!lit_region_reserve(&s->regions[r], s->context, needs[r].kind, needs[r].size, error) ||
            !lit_region_bind(&s->regions[r], s->built.kernel, r, error))
            return FALSE;
    return LIT_CL(error, clSetKernelArg, s->built.kernel, REGIONS, launch->local_bytes, NULL);
}

static gboolean reset_memory(LitSession *s, const LitLaunch *launch, GError **error)
{
    cl_command_queue queue = s->queues[0];
    for (int f = 0; f < launch->n_fills; f++)
        if (!lit_region_fill(&s->regions[CELLS], queue, &launch->fills[f], error))
            return FALSE;
    LitPlan *plans = s->regions[PLANS].copy;
    s->stamp++;
    for (int stage = 0; stage < lit_launch_plans(launch); stage++) {
        plans[stage] = lit_launch_stage_plan(launch, stage);
        plans[stage].stamp = s->stamp;
    }
    return lit_region_fill(&s->regions[HARNESS], queue, &(LitFill){.size = launch->harness_bytes}, error) &&
           LIT_CL(error, clEnqueueWriteBuffer, queue, s->regions[PLANS].buffer, CL_FALSE, 0,
                  sizeof *plans * (size_t)lit_launch_plans(launch), plans, 0, NULL, NULL);
}

static void share_cores(LitSession *s, const LitLaunch *launch)
{
    int spare_cores = (int)(launch->plan.parties - launch->plan.cluster_groups);
    /* A driver may still compile in an idle launch, and start its threads as late as the first real ones. */
    if (s->is_cpu && launch->plan.count > 0 && (s->launches++ < 4 || spare_cores != s->spare_cores))
        lit_affinity_pin_driver(spare_cores);
    s->spare_cores = spare_cores;
}

static LitCounts *launch_direct(LitSession *s, const LitLaunch *launch, GError **error)
{
    s->stamp = MAX(s->stamp + 1, 1);
    LitDirectRun run = {.device = s->device,
                        .context = s->context,
                        .queue = s->queues[0],
                        .program = s->built.program,
                        .is_simulated = s->is_simulated,
                        .instances = &s->instances,
                        .stamp = s->stamp};
    return lit_direct_launch(&run, launch, error);
}

/* Fills in the rest of `commands`. */
static gboolean enqueue(LitSession *s, LitCommands *commands, cl_event *last, GError **error)
{
    const LitLaunch *launch = commands->launch;
    if ((launch->n_stages > 1 && !open_queue(s, 1, error)) || !follow_cells(s, launch, error) ||
        !bind_arguments(s, launch, error) || !reset_memory(s, launch, error))
        return FALSE;
    commands->context = s->context;
    memcpy(commands->queues, s->queues, sizeof s->queues);
    commands->kernel = s->built.kernel;
    commands->stage_argument = REGIONS + 1;
    commands->is_simulated = s->is_simulated;
    commands->cells = &s->regions[CELLS];
    commands->harness = &s->regions[HARNESS];
    commands->alarm = s->alarm;
    return lit_commands_run(commands, last, error);
}

static gboolean read_harness(const LitSession *s, const LitLaunch *launch, guint32 *into, GError **error)
{
    return lit_region_read(&s->regions[HARNESS], s->queues[0], sizeof *into * launch->read_at,
                           lit_launch_bytes_read(launch), into, error);
}

/* Only the buffer's first word has a stamp, so each later read must prove itself by overwriting a mark. */
static gboolean read_wide(const LitSession *s, const LitLaunch *launch, const guint32 *read_back, LitValue *wide,
                          GError **error)
{
    const LitRegion *region = &s->regions[WIDE];
    const LitValue mark = (LitValue)(((guint64)s->stamp << 32 | s->stamp) ^ 0x5eed0f0ddba11ad5);
    for (LitEscapes run = {0}; lit_next_escapes(launch, read_back, &run);) {
        LitValue *values = wide + 1 + run.first;
        *values = mark;
        if (!lit_region_read(region, s->queues[0], sizeof *wide * (1 + run.first), sizeof *wide * run.length, values,
                             error))
            return FALSE;
        if (*values == mark)
            return lit_fail_stale(error);
    }
    return lit_region_read(region, s->queues[0], 0, sizeof *wide, wide, error);
}

static gboolean complete_memory(const LitSession *s, const LitLaunch *launch, LitMemory *memory, LitValue *wide,
                                GError **error)
{
    memory->stamp = s->stamp;
    memory->wide = lit_reports_have_escapes(launch, memory->read_back) ? wide : NULL;
    return !memory->wide || read_wide(s, launch, memory->read_back, wide, error);
}

static LitCounts *count(const LitSession *s, const LitCommands *commands, const guint32 *read_back, GError **error)
{
    LitMemory memory = {.read_back = read_back, .host_results = commands->host_results};
    LitCounts *counts = complete_memory(s, commands->launch, &memory, s->regions[WIDE].copy, error)
                            ? lit_tally(commands->launch, &memory, error)
                            : NULL;
    if (counts) {
        counts->most_rendezvous = MAX(counts->most_rendezvous, commands->host_rendezvous);
        counts->all_rendezvous += commands->host_rendezvous;
    }
    return counts;
}

static LitCounts *count_copy(const LitSession *s, const LitCommands *commands, cl_event last, GError **error)
{
    guint32 *copy = s->regions[HARNESS].copy;
    return read_harness(s, commands->launch, copy, error) && lit_command_close(last, error)
               ? count(s, commands, copy, error)
               : NULL;
}

/* A CPU's results need no copy. And a large launch is mostly followed by a like one, whose memory another core can
 * reset while this one is counted. */
static LitCounts *count_in_place(LitSession *s, const LitCommands *commands, cl_event last, GError **error)
{
    const LitLaunch *launch = commands->launch;
    LitRegion *harness = &s->regions[HARNESS];
    cl_command_queue queue = s->queues[0];
    guint32 *view =
        lit_region_view(harness, queue, sizeof *view * launch->read_at, lit_launch_bytes_read(launch), error);
    if (!view || !lit_command_close(last, error) ||
        !lit_region_fill_ahead(&s->regions[CELLS], queue, &launch->fills[0], error) || !LIT_CL(error, clFlush, queue))
        return NULL;
    g_autofree LitCounts *counts = count(s, commands, view, error);
    gboolean ok = counts && lit_region_unmap(harness, queue, view, NULL, error) &&
                  lit_region_fill_ahead(harness, queue, &(LitFill){.size = launch->harness_bytes}, error) &&
                  LIT_CL(error, clFlush, queue);
    return ok ? g_steal_pointer(&counts) : NULL;
}

static LitCounts *launch_and_count(LitSession *session, const LitLaunch *launch, const LitTest *test, GError **error)
{
    if (launch->direct_kernel)
        return launch_direct(session, launch, error);
    g_autofree LitValue *host_results = test ? g_malloc(launch->wide_bytes) : NULL;
    LitCommands commands = {.launch = launch, .test = test, .host_results = host_results};
    cl_event last = NULL;
    if (!enqueue(session, &commands, &last, error))
        return NULL;
    if (session->is_cpu && launch->memory == LIT_BUFFER && launch->plan.count >= LARGE_LAUNCH)
        return count_in_place(session, &commands, last, error);
    return count_copy(session, &commands, last, error);
}

LitCounts *lit_session_launch(LitSession *session, const LitLaunch *launch, const LitTest *test, GError **error)
{
    share_cores(session, launch);
    /* The reset that a large launch has left running would make a small one's settings look slow. */
    if (session->regions[CELLS].ahead.size && launch->plan.count < LARGE_LAUNCH &&
        !LIT_CL(error, clFinish, session->queues[0]))
        return NULL;
    gint64 start = g_get_monotonic_time();
    LitCounts *counts = launch_and_count(session, launch, test, error);
    if (counts)
        counts->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return counts;
}

gboolean lit_session_play(LitSession *session, const LitLaunch *launch, void *room, LitMemory *memory, GError **error)
{
    share_cores(session, launch);
    cl_event last = NULL;
    *memory = (LitMemory){.read_back = room};
    return enqueue(session, &(LitCommands){.launch = launch}, &last, error) &&
           read_harness(session, launch, room, error) && lit_command_close(last, error) &&
           complete_memory(session, launch, memory, (LitValue *)((char *)room + lit_launch_bytes_read(launch)), error);
}

GBytes *lit_session_log(LitSession *session, const LitLoggedRuns *runs, GError **error)
{
    return lit_cl_log(session->context, session->queues[0], session->built.kernel, runs, error);
}
