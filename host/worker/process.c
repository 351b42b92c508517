#include "worker/process.h"

#include "worker/mailbox.h"
#include "worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_BYTES = 8192, MAX_OUTPUT_BYTES = 1 << 20, POLL_MILLISECONDS = 100 };

static const char *const activities[] = {[LIT_REQUEST_DEVICES] = "listing its devices",
                                         [LIT_REQUEST_BUILD] = "building the kernel",
                                         [LIT_REQUEST_BINARY] = "building the kernel",
                                         [LIT_REQUEST_LAUNCH] = "running the kernel",
                                         [LIT_REQUEST_LOG] = "running the kernel"};

struct LitProcess {
    LitProcessKind kind;
    LitWatch watch;
    gint64 timeout, deadline;
    GPid pid; /* 0 while there is no process */
    LitWire wire;
    int output; /* the driver's standard output and error */
    int mailboxes[LIT_MAX_POSTED];
    guint posted, collected; /* launches */
    GByteArray *copy;        /* of a mailbox */
};

static gboolean must_end(const LitProcess *process)
{
    return process->watch.must_end(process->watch.data);
}

static void set_deadline(LitProcess *process, gint64 timeout)
{
    process->timeout = timeout;
    process->deadline = g_get_monotonic_time() + timeout;
}

static gboolean has_exited(const LitProcess *process)
{
    siginfo_t exit = {0};
    return waitid(P_PID, (id_t)process->pid, &exit, WEXITED | WNOHANG | WNOWAIT) != 0 || exit.si_pid != 0;
}

/* A process that the driver started may keep the socket open, so the worker itself is watched too. */
static gboolean await(short events, gpointer data)
{
    const LitProcess *process = data;
    struct pollfd socket = {.fd = process->wire.fd, .events = events};
    while (!must_end(process)) {
        gint64 left = process->deadline - g_get_monotonic_time();
        if (poll(&socket, 1, (int)CLAMP(left / 1000 + 1, 0, POLL_MILLISECONDS)) > 0)
            return TRUE;
        if (left <= 0 || has_exited(process))
            break;
    }
    return FALSE;
}

LitProcess *lit_process_new(LitProcessKind kind, LitWatch watch)
{
    LitProcess *process = g_new(LitProcess, 1);
    *process = (LitProcess){.kind = kind,
                            .watch = watch,
                            .wire = {.fd = -1, .await = await, .data = process},
                            .output = -1,
                            .copy = g_byte_array_new()};
    for (int m = 0; m < LIT_MAX_POSTED; m++)
        process->mailboxes[m] = -1;
    return process;
}

/* In its own process group, it is spared Ctrl-C, and can be killed together with the compilers that it starts. */
static void detach(void)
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

static gboolean fail_to_start(const char *cause, GError **error)
{
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "cannot start a worker: %s", cause);
    return FALSE;
}

static const char *const worker_command[] = {"/proc/self/exe", "litmus", LIT_WORKER_COMMAND, NULL};

/* GLib would give a program that the kernel cannot run to the shell, whose complaint would pass for a driver's crash.
 */
static void become_worker(gpointer shared_errno)
{
    detach();
    execv(worker_command[0], (char **)worker_command + 1);
    *(int *)shared_errno = errno;
    _exit(EXIT_FAILURE);
}

static gboolean spawn_worker(LitProcess *process, int socket, GError **error)
{
    int files[1 + LIT_MAX_POSTED] = {socket};
    int places[1 + LIT_MAX_POSTED] = {LIT_WORKER_FD};
    for (int m = 0; m < LIT_MAX_POSTED; m++) {
        if (!open_file(&process->mailboxes[m], "mailbox"))
            return fail_to_start(g_strerror(errno), error);
        files[1 + m] = process->mailboxes[m];
        places[1 + m] = LIT_FIRST_MAILBOX_FD + m;
    }
    int *shared_errno = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_errno == MAP_FAILED)
        return fail_to_start(g_strerror(errno), error);
    g_autoptr(GError) cause = NULL;
    g_spawn_async_with_pipes_and_fds(NULL, worker_command, NULL, G_SPAWN_DO_NOT_REAP_CHILD, become_worker, shared_errno,
                                     -1, process->output, process->output, files, places, G_N_ELEMENTS(files),
                                     &process->pid, NULL, NULL, NULL, &cause);
    int failure = *shared_errno;
    munmap(shared_errno, sizeof(int));
    if (!failure)
        return !cause || fail_to_start(cause->message, error);
    waitpid(process->pid, NULL, 0);
    return fail_to_start(failure == ENOEXEC ? "the kernel cannot run this program; register its emulator with "
                                              "binfmt_misc, or give the emulator to a native litmus with --via"
                                            : g_strerror(failure),
                         error);
}

static gboolean fork_worker(LitProcess *process, int socket, GError **error)
{
    process->pid = fork();
    if (process->pid != 0)
        return process->pid > 0 || fail_to_start(g_strerror(errno), error);
    detach();
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(process->output, STDOUT_FILENO);
    dup2(process->output, STDERR_FILENO);
    dup2(socket, LIT_WORKER_FD);
    closefrom(LIT_WORKER_FD + 1);
    lit_worker_serve();
}

gboolean lit_process_start(LitProcess *process, GError **error)
{
    if (process->pid)
        return TRUE;
    int ends[2] = {-1, -1};
    if (!open_file(&process->output, "driver output") || fcntl(process->output, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(g_strerror(errno), error);
    gboolean ok = (process->kind == LIT_PROCESS_FORKED ? fork_worker : spawn_worker)(process, ends[1], error);
    close(ends[1]);
    process->wire.fd = ends[0];
    if (!ok) {
        close(ends[0]);
        process->pid = 0;
    }
    return ok;
}

gboolean lit_process_is_running(const LitProcess *process)
{
    return process->pid != 0;
}

/* Returns the wait status. A process stuck inside a kernel driver may never die, and is then left behind. */
static int stop(LitProcess *process)
{
    int status = 0;
    if (!process->pid)
        return status;
    kill(-process->pid, SIGKILL);
    for (int tries = 0; tries < 2000 && waitpid(process->pid, &status, WNOHANG) == 0; tries++)
        g_usleep(1000);
    close(process->wire.fd);
    process->pid = 0;
    process->posted = process->collected = 0;
    return status;
}

void lit_process_stop(LitProcess *process)
{
    stop(process);
}

void lit_process_free(LitProcess *process)
{
    stop(process);
    if (process->output >= 0)
        close(process->output);
    for (int m = 0; m < LIT_MAX_POSTED && process->mailboxes[m] >= 0; m++)
        close(process->mailboxes[m]);
    g_byte_array_unref(process->copy);
    g_free(process);
}

static char *describe_loss(LitProcess *process, const char *activity, gboolean is_late)
{
    int status = stop(process);
    if (is_late)
        return g_strdup_printf("the driver hung while %s: no answer within the timeout of %g s", activity,
                               (double)process->timeout / G_USEC_PER_SEC);
    if (WIFSIGNALED(status))
        return g_strdup_printf("the driver crashed while %s: %s (signal %d)", activity, g_strsignal(WTERMSIG(status)),
                               WTERMSIG(status));
    return g_strdup_printf("the driver crashed while %s: it exited with status %d", activity, WEXITSTATUS(status));
}

/* The error's log is the start of the build log, if there is one, and then the end of what the driver printed. */
static void fail(const LitProcess *process, LitRunError code, const char *message, const char *build_log,
                 GError **error)
{
    char output[LOG_BYTES] = "";
    off_t end = lseek(process->output, 0, SEEK_END);
    ssize_t length = pread(process->output, output, sizeof output - 1, MAX(end - LOG_BYTES + 1, 0));
    g_autofree char *log = g_strdup_printf("%.*s%s%s", LOG_BYTES, build_log ? build_log : "", build_log ? "\n" : "",
                                           length > 0 ? output : "");
    lit_run_error_set(error, code, message, *g_strchomp(log) ? log : NULL);
}

/* The output is cleared for each request, unless an earlier one may still need it. */
static gboolean send_request(LitProcess *process, const LitHeader *header, const void *body, gint64 timeout)
{
    set_deadline(process, timeout);
    gboolean keeps_output =
        process->posted != process->collected && lseek(process->output, 0, SEEK_END) < MAX_OUTPUT_BYTES;
    return !must_end(process) && (keeps_output || ftruncate(process->output, 0) == 0) &&
           lit_wire_send(&process->wire, header->kind, body, header->size);
}

static void *receive_reply(LitProcess *process, gboolean is_sent, LitHeader *header, const char *activity,
                           GError **error)
{
    g_autofree char *reply = is_sent ? lit_wire_receive(&process->wire, header) : NULL;
    if (reply && header->kind == LIT_REPLY_OK)
        return g_steal_pointer(&reply);

    if (must_end(process)) {
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_INTERRUPTED, "interrupted");
    } else if (reply) {
        fail(process, header->kind - LIT_REPLY_ERROR, reply, lit_wire_error_log(header, reply), error);
    } else {
        gboolean is_late = g_get_monotonic_time() >= process->deadline && !has_exited(process);
        g_autofree char *loss = describe_loss(process, activity, is_late);
        fail(process, is_late ? LIT_RUN_ERROR_TIMEOUT : LIT_RUN_ERROR_CRASH, loss, NULL, error);
    }
    if (!reply || header->kind != LIT_REPLY_ERROR + LIT_RUN_ERROR_BUILD)
        stop(process);
    return NULL;
}

void *lit_process_request(LitProcess *process, LitHeader *header, const void *body, gint64 timeout, GError **error)
{
    g_assert(process->posted == process->collected);
    if (!lit_process_start(process, error))
        return NULL;
    LitMessageKind kind = header->kind;
    return receive_reply(process, send_request(process, header, body, timeout), header, activities[kind], error);
}

void lit_process_post(LitProcess *process, const LitLaunch *launch, gint64 timeout)
{
    g_assert(process->pid && process->posted - process->collected < LIT_MAX_POSTED);
    LitPlayRequest body = {.launch = *launch, .mailbox = (int)(process->posted % LIT_MAX_POSTED)};
    /* A failure shows when this launch is collected. The replies to those before it can still be read. */
    if (!send_request(process, &(LitHeader){.kind = LIT_REQUEST_PLAY, .size = sizeof body}, &body, timeout))
        shutdown(process->wire.fd, SHUT_WR);
    process->posted++;
}

LitCounts *lit_process_collect(LitProcess *process, const LitLaunch *launch, gint64 timeout, GError **error)
{
    g_assert(process->posted != process->collected);
    int mailbox = process->mailboxes[process->collected++ % LIT_MAX_POSTED];
    set_deadline(process, timeout);
    g_autofree LitReceipt *receipt =
        receive_reply(process, TRUE, &(LitHeader){0}, activities[LIT_REQUEST_LAUNCH], error);
    g_autoptr(GError) cause = NULL;
    LitCounts *counts = receipt ? lit_mailbox_count(mailbox, launch, receipt, process->copy, &cause) : NULL;
    if (cause) {
        stop(process);
        fail(process, cause->code, cause->message, NULL, error);
    }
    return counts;
}
