/* The program's side: starts the worker, bounds each request in time, and says how a lost worker ended. */
#include "worker/worker.h"

#include "spirv/spirv.h"
#include "worker/mailbox.h"
#include "worker/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_BYTES = 8192, MAX_OUTPUT_BYTES = 1 << 20, POLL_MILLISECONDS = 100 };

static const char running[] = "running the kernel";

struct LitWorker {
    gint64 timeout, limit, deadline;
    const volatile sig_atomic_t *interrupted;
    GPid pid; /* 0 while there is no process */
    LitWire wire;
    int output; /* the driver's standard output and error */
    gint64 end;
    int mailboxes[LIT_MAX_POSTED];
    guint posted, collected; /* launches */
    GByteArray *copy;        /* of a mailbox */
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

static gboolean has_exited(const LitWorker *worker)
{
    siginfo_t exit = {0};
    return waitid(P_PID, (id_t)worker->pid, &exit, WEXITED | WNOHANG | WNOWAIT) != 0 || exit.si_pid != 0;
}

/* A process that the driver started may keep the socket open, so the worker itself is watched too. */
static gboolean await(short events, gpointer data)
{
    const LitWorker *worker = data;
    struct pollfd socket = {.fd = worker->wire.fd, .events = events};
    while (!must_end(worker)) {
        gint64 left = worker->deadline - g_get_monotonic_time();
        if (poll(&socket, 1, (int)CLAMP(left / 1000 + 1, 0, POLL_MILLISECONDS)) > 0)
            return TRUE;
        if (left <= 0 || has_exited(worker))
            break;
    }
    return FALSE;
}

LitWorker *lit_worker_new(gint64 timeout, const volatile sig_atomic_t *interrupted)
{
    LitWorker *worker = g_new(LitWorker, 1);
    *worker = (LitWorker){.timeout = timeout,
                          .interrupted = interrupted,
                          .wire = {.fd = -1, .await = await, .data = worker},
                          .output = -1,
                          .copy = g_byte_array_new()};
    for (int m = 0; m < LIT_MAX_POSTED; m++)
        worker->mailboxes[m] = -1;
    return worker;
}

/* In its own process group, it is spared Ctrl-C, and can be killed together with the compilers that it starts. */
static void detach(gpointer data G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A batch system sends this to every process of a job, and the driver would be blamed for dying first. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

static gboolean open_file(int *file, const char *name)
{
    if (*file < 0)
        *file = memfd_create(name, MFD_CLOEXEC);
    return *file >= 0;
}

gboolean lit_worker_start(LitWorker *worker, GError **error)
{
    if (worker->pid)
        return TRUE;
    int ends[2] = {-1, -1};
    int files[1 + LIT_MAX_POSTED] = {0};
    int places[1 + LIT_MAX_POSTED] = {LIT_WORKER_FD};
    gboolean has_files = open_file(&worker->output, "driver output");
    for (int m = 0; m < LIT_MAX_POSTED; m++) {
        has_files = has_files && open_file(&worker->mailboxes[m], "mailbox");
        files[1 + m] = worker->mailboxes[m];
        places[1 + m] = LIT_FIRST_MAILBOX_FD + m;
    }
    if (!has_files || fcntl(worker->output, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "cannot start a worker: %s", g_strerror(errno));
        return FALSE;
    }
    files[0] = ends[1];
    const char *arguments[] = {"/proc/self/exe", "litmus", LIT_WORKER_COMMAND, NULL};
    g_autoptr(GError) cause = NULL;
    gboolean ok = g_spawn_async_with_pipes_and_fds(
        NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO, detach, NULL, -1, worker->output,
        worker->output, files, places, G_N_ELEMENTS(files), &worker->pid, NULL, NULL, NULL, &cause);
    close(ends[1]);
    worker->wire.fd = ends[0];
    if (!ok) {
        close(ends[0]);
        worker->pid = 0;
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "cannot start a worker: %s", cause->message);
    }
    return ok;
}

/* Returns the wait status. A process stuck inside a kernel driver may never die, and is then left behind. */
static int stop(LitWorker *worker)
{
    int status = 0;
    if (!worker->pid)
        return status;
    kill(-worker->pid, SIGKILL);
    for (int tries = 0; tries < 2000 && waitpid(worker->pid, &status, WNOHANG) == 0; tries++)
        g_usleep(1000);
    close(worker->wire.fd);
    worker->pid = 0;
    worker->posted = worker->collected = 0;
    return status;
}

void lit_worker_stop(LitWorker *worker)
{
    stop(worker);
}

void lit_worker_free(LitWorker *worker)
{
    stop(worker);
    if (worker->output >= 0)
        close(worker->output);
    for (int m = 0; m < LIT_MAX_POSTED && worker->mailboxes[m] >= 0; m++)
        close(worker->mailboxes[m]);
    g_byte_array_unref(worker->copy);
    g_free(worker);
}

static char *describe_loss(LitWorker *worker, const char *activity, gboolean is_late)
{
    int status = stop(worker);
    if (is_late)
        return g_strdup_printf("the driver hung while %s: no answer within the timeout of %g s", activity,
                               (double)timeout_of(worker) / G_USEC_PER_SEC);
    if (WIFSIGNALED(status))
        return g_strdup_printf("the driver crashed while %s: %s (signal %d)", activity, g_strsignal(WTERMSIG(status)),
                               WTERMSIG(status));
    return g_strdup_printf("the driver crashed while %s: it exited with status %d", activity, WEXITSTATUS(status));
}

/* The error's log is the start of the build log, if there is one, and then the end of what the driver printed. */
static void fail(const LitWorker *worker, LitRunError code, const char *message, const char *build_log, GError **error)
{
    char output[LOG_BYTES] = "";
    off_t end = lseek(worker->output, 0, SEEK_END);
    ssize_t length = pread(worker->output, output, sizeof output - 1, MAX(end - LOG_BYTES + 1, 0));
    g_autofree char *log = g_strdup_printf("%.*s%s%s", LOG_BYTES, build_log ? build_log : "", build_log ? "\n" : "",
                                           length > 0 ? output : "");
    lit_run_error_set(error, code, message, *g_strchomp(log) ? log : NULL);
}

/* The output is cleared for each request, unless an earlier one may still need it. */
static gboolean send_request(LitWorker *worker, const LitHeader *header, const void *body)
{
    worker->deadline = g_get_monotonic_time() + timeout_of(worker);
    gboolean keeps_output =
        worker->posted != worker->collected && lseek(worker->output, 0, SEEK_END) < MAX_OUTPUT_BYTES;
    return !must_end(worker) && (keeps_output || ftruncate(worker->output, 0) == 0) &&
           lit_wire_send(&worker->wire, header->kind, body, header->size);
}

static void *receive_reply(LitWorker *worker, gboolean is_sent, LitHeader *header, const char *activity, GError **error)
{
    g_autofree char *reply = is_sent ? lit_wire_receive(&worker->wire, header) : NULL;
    if (reply && header->kind == LIT_REPLY_OK)
        return g_steal_pointer(&reply);

    if (must_end(worker)) {
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED, "interrupted");
    } else if (reply) {
        size_t length = strlen(reply);
        fail(worker, header->kind - LIT_REPLY_ERROR, reply, length < header->size ? reply + length + 1 : NULL, error);
    } else {
        gboolean is_late = g_get_monotonic_time() >= worker->deadline && !has_exited(worker);
        g_autofree char *loss = describe_loss(worker, activity, is_late);
        fail(worker, is_late ? LIT_RUN_ERROR_TIMEOUT : LIT_RUN_ERROR_CRASH, loss, NULL, error);
    }
    if (!reply || header->kind != LIT_REPLY_ERROR + LIT_RUN_ERROR_BUILD)
        stop(worker);
    return NULL;
}

static void *request(LitWorker *worker, LitHeader *header, const void *body, const char *activity, GError **error)
{
    g_assert(worker->posted == worker->collected);
    return lit_worker_start(worker, error)
               ? receive_reply(worker, send_request(worker, header, body), header, activity, error)
               : NULL;
}

GArray *lit_worker_devices(LitWorker *worker, const char *profile, GError **error)
{
    stop(worker);
    LitHeader header = {.kind = LIT_REQUEST_DEVICES, .size = profile ? (guint32)strlen(profile) + 1 : 0};
    g_autofree void *reply = request(worker, &header, profile, "listing its devices", error);
    return reply ? g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(LitDeviceInfo)), reply,
                                       header.size / sizeof(LitDeviceInfo))
                 : NULL;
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

int lit_worker_build(LitWorker *worker, const LitDeviceInfo *device, LitBuild build, GError **error)
{
    g_autofree char *options = lit_build_options(build.language, build.options);
    g_autoptr(GBytes) code = code_of(worker, device, build, error);
    if (!code)
        return 0;
    size_t size = 0;
    const char *bytes = g_bytes_get_data(code, &size);
    g_autoptr(GString) texts = g_string_new(options);
    g_string_append_len(g_string_append_c(texts, '\0'), bytes, (gssize)size);
    LitHeader header = {.kind = LIT_REQUEST_BUILD, .size = (guint32)(sizeof(LitBuildRequest) + texts->len + 1)};
    g_autofree LitBuildRequest *body = g_malloc0(header.size);
    *body = (LitBuildRequest){.device = *device, .compile = build.compile, .keeps = build.keeps, .size = size};
    memcpy(body->texts, texts->str, texts->len);
    g_autofree size_t *group_limit = request(worker, &header, body, "building the kernel", error);
    return group_limit ? (int)CLAMP(*group_limit, 1, G_MAXINT16) : 0;
}

LitCounts *lit_worker_launch(LitWorker *worker, const LitLaunch *launch, const LitTest *test, GError **error)
{
    g_assert(worker->pid);
    gint64 start = g_get_monotonic_time();
    const char *text = test && lit_test_hosts(test) ? test->source->text : "";
    size_t length = strlen(text) + 1;
    LitHeader header = {.kind = LIT_REQUEST_LAUNCH, .size = (guint32)(sizeof(LitLaunchRequest) + length)};
    g_autofree LitLaunchRequest *body = g_malloc(header.size);
    body->launch = *launch;
    memcpy(body->test, text, length);
    LitCounts *counts = request(worker, &header, body, running, error);
    if (counts)
        counts->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return counts;
}

gboolean lit_worker_can_post(const LitLaunch *launch)
{
    struct rlimit file_size = {0};
    return getrlimit(RLIMIT_FSIZE, &file_size) == 0 && lit_mailbox_size(launch) <= file_size.rlim_cur;
}

void lit_worker_post(LitWorker *worker, const LitLaunch *launch)
{
    g_assert(worker->pid && worker->posted - worker->collected < LIT_MAX_POSTED);
    LitPlayRequest body = {.launch = *launch, .mailbox = (int)(worker->posted % LIT_MAX_POSTED)};
    /* A failure shows when this launch is collected. The replies to those before it can still be read. */
    if (!send_request(worker, &(LitHeader){.kind = LIT_REQUEST_PLAY, .size = sizeof body}, &body))
        shutdown(worker->wire.fd, SHUT_WR);
    worker->posted++;
}

LitCounts *lit_worker_collect(LitWorker *worker, const LitLaunch *launch, GError **error)
{
    g_assert(worker->posted != worker->collected);
    int mailbox = worker->mailboxes[worker->collected++ % LIT_MAX_POSTED];
    worker->deadline = g_get_monotonic_time() + timeout_of(worker);
    g_autofree LitReceipt *receipt = receive_reply(worker, TRUE, &(LitHeader){0}, running, error);
    g_autoptr(GError) cause = NULL;
    LitCounts *counts = receipt ? lit_mailbox_count(mailbox, launch, receipt, worker->copy, &cause) : NULL;
    if (cause) {
        stop(worker);
        fail(worker, cause->code, cause->message, NULL, error);
    }
    return counts;
}
