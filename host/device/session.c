#include "device/session.h"

#include "device/affinity.h"
#include "device/build.h"
#include "device/commands.h"
#include "device/direct.h"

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

gboolean lit_session_group_limit(const LitSession *session, size_t *limit, GError **error)
{
    return LIT_CL(error, clGetKernelWorkGroupInfo, session->built.kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                  sizeof *limit, limit, NULL);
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

/* A large launch is mostly followed by a like one, whose memory the device can reset while this one is counted. */
static gboolean reset_ahead(LitSession *s, const LitLaunch *launch, GError **error)
{
    cl_command_queue queue = s->queues[0];
    if (launch->memory != LIT_BUFFER || launch->plan.count < LARGE_LAUNCH)
        return TRUE;
    return lit_region_fill_ahead(&s->regions[CELLS], queue, &launch->fills[0], error) &&
           lit_region_fill_ahead(&s->regions[HARNESS], queue, &(LitFill){.size = launch->harness_bytes}, error) &&
           LIT_CL(error, clFlush, queue);
}

static gboolean read_back(const LitSession *s, RegionName name, size_t size, GError **error)
{
    return lit_region_read(&s->regions[name], s->queues[0], size, error);
}

static void share_cores(LitSession *s, const LitLaunch *launch)
{
    int spare_cores = (int)(launch->plan.parties - launch->plan.cluster_groups);
    /* A driver may still compile in an idle launch, and start its threads as late as the first real ones. */
    if (s->is_cpu && launch->plan.count > 0 && (s->launches++ < 4 || spare_cores != s->spare_cores))
        lit_affinity_pin_driver(spare_cores);
    s->spare_cores = spare_cores;
}

LitCounts *lit_session_launch(LitSession *session, const LitLaunch *launch, const LitTest *test, GError **error)
{
    share_cores(session, launch);
    if (launch->direct_kernel) {
        session->stamp = MAX(session->stamp + 1, 1);
        LitDirectRun run = {.device = session->device,
                            .context = session->context,
                            .queue = session->queues[0],
                            .program = session->built.program,
                            .is_simulated = session->is_simulated,
                            .instances = &session->instances,
                            .stamp = session->stamp};
        return lit_direct_launch(&run, launch, error);
    }
    if ((launch->n_stages > 1 && !open_queue(session, 1, error)) || !bind_arguments(session, launch, error) ||
        !reset_memory(session, launch, error))
        return NULL;
    const LitRegion *regions = session->regions;
    g_autofree LitValue *host_results = test ? g_malloc(launch->wide_bytes) : NULL;
    LitCommands commands = {.launch = launch,
                            .test = test,
                            .context = session->context,
                            .queues = {session->queues[0], session->queues[1]},
                            .kernel = session->built.kernel,
                            .stage_argument = REGIONS + 1,
                            .is_simulated = session->is_simulated,
                            .cells = &regions[CELLS],
                            .harness = &regions[HARNESS],
                            .host_results = host_results,
                            .alarm = session->alarm};
    cl_event last = NULL;
    if (!lit_commands_run(&commands, &last, error) || !read_back(session, HARNESS, launch->harness_bytes, error) ||
        !lit_command_close(last, error))
        return NULL;
    const guint32 *harness = regions[HARNESS].copy;
    LitMemory memory = {.stamp = session->stamp,
                        .harness = harness,
                        .wide = lit_tally_needs_wide(launch, harness) ? regions[WIDE].copy : NULL,
                        .host_results = host_results};
    if ((memory.wide && !read_back(session, WIDE, launch->wide_bytes, error)) || !reset_ahead(session, launch, error))
        return NULL;
    LitCounts *counts = lit_tally(launch, &memory, error);
    if (counts) {
        counts->most_rendezvous = MAX(counts->most_rendezvous, commands.host_rendezvous);
        counts->all_rendezvous += commands.host_rendezvous;
    }
    return counts;
}
