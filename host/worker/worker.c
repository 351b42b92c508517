/* The program's side: makes each request, and hands it to a worker here or at the far end of a link. */
#include "worker/worker.h"

#include "spirv/spirv.h"
#include "worker/mailbox.h"
#include "worker/process.h"
#include "worker/remote.h"

#include <string.h>
#include <sys/resource.h>

struct LitWorker {
    gint64 timeout, limit, end;
    const volatile sig_atomic_t *interrupted;
    LitProcess *process; /* one of these two is NULL */
    LitRemote *remote;
};

gboolean lit_worker_is_interrupted(const LitWorker *worker)
{
    return *worker->interrupted;
}

void lit_worker_wait_at_least(LitWorker *worker, gint64 timeout)
{
    worker->timeout = MAX(worker->timeout, timeout);
}

void lit_worker_limit(LitWorker *worker, gint64 limit)
{
    worker->limit = limit;
}

static gint64 timeout_of(const LitWorker *worker)
{
    return worker->limit ? MIN(worker->limit, worker->timeout) : worker->timeout;
}

void lit_worker_end_at(LitWorker *worker, gint64 end)
{
    worker->end = end;
}

static gboolean must_end(gconstpointer data)
{
    const LitWorker *worker = data;
    return *worker->interrupted || (worker->end && g_get_monotonic_time() >= worker->end);
}

static gboolean watch_for_end(gpointer worker)
{
    return must_end(worker);
}

LitWorker *lit_worker_new(const char *via, gint64 timeout, const volatile sig_atomic_t *interrupted)
{
    LitWorker *worker = g_new(LitWorker, 1);
    LitWatch watch = {.must_end = watch_for_end, .data = worker};
    *worker = (LitWorker){.timeout = timeout,
                          .interrupted = interrupted,
                          .process = via ? NULL : lit_process_new(LIT_PROCESS_SPAWNED, watch),
                          .remote = via ? lit_remote_new(via, timeout, watch) : NULL};
    return worker;
}

void lit_worker_free(LitWorker *worker)
{
    g_clear_pointer(&worker->process, lit_process_free);
    g_clear_pointer(&worker->remote, lit_remote_free);
    g_free(worker);
}

gboolean lit_worker_is_remote(const LitWorker *worker)
{
    return worker->remote != NULL;
}

gboolean lit_worker_start(LitWorker *worker, GError **error)
{
    return worker->remote ? lit_remote_start(worker->remote, error) : lit_process_start(worker->process, error);
}

void lit_worker_stop(LitWorker *worker)
{
    if (worker->remote)
        lit_remote_stop(worker->remote);
    else
        lit_process_stop(worker->process);
}

static void *request(LitWorker *worker, LitHeader *header, const void *body, GError **error)
{
    return worker->remote ? lit_remote_request(worker->remote, header, body, timeout_of(worker), error)
                          : lit_process_request(worker->process, header, body, timeout_of(worker), error);
}

GArray *lit_worker_devices(LitWorker *worker, const char *profile, GError **error)
{
    lit_worker_stop(worker);
    LitHeader header = {.kind = LIT_REQUEST_DEVICES, .size = profile ? (guint32)strlen(profile) + 1 : 0};
    g_autofree LitDeviceInfo *devices = request(worker, &header, profile, error);
    if (!devices && worker->remote && !lit_is_unanswered((*error)->code))
        g_prefix_error(error, "on '%s': ", lit_remote_far_end(worker->remote)->host);
    if (!devices)
        return NULL;
    guint count = header.size / sizeof *devices;
    for (guint d = 0; d < count && worker->remote; d++)
        devices[d].far = *lit_remote_far_end(worker->remote);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *devices), devices, count);
}

/* What the driver gets. */
static GBytes *code_of(const LitWorker *worker, const LitDeviceInfo *device, LitBuild build, GError **error)
{
    if (build.compile != LIT_COMPILE_IL)
        return g_bytes_new_static(build.source, strlen(build.source));
    g_autofree char *options = lit_build_options(build.language, build.options);
    LitToolLimits limits = {.timeout = worker->timeout, .must_end = must_end, .data = worker};
    return lit_spirv_translate(device, build.source, options, &limits, error);
}

const char lit_least_kernel[] = "kernel void litmus(global atomic_int *x) { atomic_init(x, 1); }\n";

gboolean lit_worker_has_path(LitWorker *worker, const LitDeviceInfo *device, LitCompilePath compile,
                             const char *options, GError **error)
{
    LitBuild trial = {.source = lit_least_kernel, .compile = compile, .language = device->language, .options = options};
    g_autoptr(GError) cause = NULL;
    const char *lack = NULL;
    if (compile == LIT_COMPILE_LINK && !device->has_linker)
        lack = "has no linker";
    else if (compile == LIT_COMPILE_IL && !device->spirv)
        lack = "takes no SPIR-V";
    else if (compile == LIT_COMPILE_IL && lit_spirv_find_tools(&cause))
        g_bytes_unref(code_of(worker, device, trial, &cause));
    else if (compile == LIT_COMPILE_BINARY && !lit_worker_build(worker, device, trial, &cause))
        lack = g_error_matches(cause, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK) ? "gives no program binaries" : NULL;
    /* A driver that fails on a path which it offers is for the run to report. */
    if (lack)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK, "device %s, '%s', %s", device->word, device->name, lack);
    else if (cause && cause->code == LIT_RUN_ERROR_TOOL)
        g_propagate_error(error, g_steal_pointer(&cause));
    else
        return TRUE;
    g_prefix_error(error, "cannot use --compile %s: ", lit_compile_names[compile]);
    return FALSE;
}

/* `header` has the kind of the request, and gets the header of the reply. */
static void *request_build(LitWorker *worker, const LitDeviceInfo *device, LitBuild build, LitHeader *header,
                           GError **error)
{
    g_autofree char *options = lit_build_options(build.language, build.options);
    g_autoptr(GBytes) code = code_of(worker, device, build, error);
    if (!code)
        return NULL;
    size_t size = 0;
    const char *bytes = g_bytes_get_data(code, &size);
    g_autoptr(GString) texts = g_string_new(options);
    g_string_append_len(g_string_append_c(texts, '\0'), bytes, (gssize)size);
    header->size = (guint32)(sizeof(LitBuildRequest) + texts->len + 1);
    g_autofree LitBuildRequest *body = g_malloc0(header->size);
    *body = (LitBuildRequest){.device = *device, .compile = build.compile, .keeps = build.keeps, .size = size};
    memcpy(body->texts, texts->str, texts->len);
    return request(worker, header, body, error);
}

int lit_worker_build(LitWorker *worker, const LitDeviceInfo *device, LitBuild build, GError **error)
{
    g_autofree size_t *group_limit =
        request_build(worker, device, build, &(LitHeader){.kind = LIT_REQUEST_BUILD}, error);
    return group_limit ? (int)CLAMP(*group_limit, 1, G_MAXINT16) : 0;
}

GBytes *lit_worker_binary(LitWorker *worker, const LitDeviceInfo *device, const char *source, const char *options,
                          GError **error)
{
    LitBuild build = {.source = source, .language = device->language, .options = options};
    LitHeader header = {.kind = LIT_REQUEST_BINARY};
    void *binary = request_build(worker, device, build, &header, error);
    return binary ? g_bytes_new_take(binary, header.size) : NULL;
}

static LitLaunchRequest *launch_request(const LitLaunch *launch, const LitTest *test, LitHeader *header)
{
    const char *text = test && lit_test_hosts(test) ? test->source->text : "";
    size_t length = strlen(text) + 1;
    *header = (LitHeader){.kind = LIT_REQUEST_LAUNCH, .size = (guint32)(sizeof(LitLaunchRequest) + length)};
    LitLaunchRequest *body = g_malloc(header->size);
    body->launch = *launch;
    memcpy(body->test, text, length);
    return body;
}

LitCounts *lit_worker_launch(LitWorker *worker, const LitLaunch *launch, const LitTest *test, GError **error)
{
    g_assert(worker->remote || lit_process_is_running(worker->process));
    LitHeader header;
    g_autofree LitLaunchRequest *body = launch_request(launch, test, &header);
    return request(worker, &header, body, error);
}

GBytes *lit_worker_log(LitWorker *worker, const LitLoggedRuns *runs, GError **error)
{
    LitHeader header = {.kind = LIT_REQUEST_LOG, .size = sizeof *runs};
    void *events = request(worker, &header, runs, error);
    return events ? g_bytes_new_take(events, header.size) : NULL;
}

gboolean lit_worker_can_post(const LitLaunch *launch)
{
    struct rlimit file_size = {0};
    return getrlimit(RLIMIT_FSIZE, &file_size) == 0 && lit_mailbox_size(launch) <= file_size.rlim_cur;
}

void lit_worker_post(LitWorker *worker, const LitLaunch *launch, const LitTest *test)
{
    if (worker->process) {
        lit_process_post(worker->process, launch, timeout_of(worker));
        return;
    }
    LitHeader header;
    g_autofree LitLaunchRequest *body = launch_request(launch, test, &header);
    lit_remote_post(worker->remote, &header, body, timeout_of(worker));
}

LitCounts *lit_worker_collect(LitWorker *worker, const LitLaunch *launch, GError **error)
{
    return worker->remote ? lit_remote_collect(worker->remote, &(LitHeader){0}, error)
                          : lit_process_collect(worker->process, launch, timeout_of(worker), error);
}
