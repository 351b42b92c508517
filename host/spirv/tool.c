#include "spirv/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_BYTES = 8192, FLOOD_BYTES = 64 << 20, POLL_MICROSECONDS = 2000 };

/* Files in memory, which cannot fill up as a pipe does, and leave nothing behind. */
typedef struct {
    int in, out, log;
} Streams;

static void streams_close(Streams *streams)
{
    close(streams->in);
    close(streams->out);
    close(streams->log);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Streams, streams_close)

static char *read_start(int file, size_t most, size_t *size)
{
    *size = MIN((size_t)MAX(lseek(file, 0, SEEK_END), 0), most);
    char *bytes = g_malloc0(*size + 1);
    ssize_t length = pread(file, bytes, *size, 0);
    *size = (size_t)MAX(length, 0);
    return bytes;
}

/* In its own process group, it is spared Ctrl-C, and can be killed together with what it starts. */
static void detach(gpointer data G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

typedef struct {
    char *trouble; /* what went wrong, or NULL */
    LitRunError code;
    int status; /* with which it exited */
} Ending;

static Ending crash(int signal)
{
    return (Ending){g_strdup_printf("crashed: %s (signal %d)", g_strsignal(signal), signal), LIT_RUN_ERROR_CRASH, 0};
}

static Ending await(GPid pid, const Streams *streams, const LitToolLimits *limits)
{
    gint64 deadline = g_get_monotonic_time() + limits->timeout;
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        struct stat log;
        gboolean floods = fstat(streams->log, &log) == 0 && log.st_size > FLOOD_BYTES;
        if (floods || limits->must_end(limits->data) || g_get_monotonic_time() >= deadline) {
            kill(-pid, SIGKILL);
            waitpid(pid, NULL, 0);
            if (floods)
                return (Ending){g_strdup("did not stop printing"), LIT_RUN_ERROR_BUILD, 0};
            return (Ending){
                g_strdup_printf("did not end within the timeout of %g s", (double)limits->timeout / G_USEC_PER_SEC),
                LIT_RUN_ERROR_TIMEOUT, 0};
        }
        g_usleep(POLL_MICROSECONDS);
    }
    if (WIFSIGNALED(status))
        return crash(WTERMSIG(status));
    status = WEXITSTATUS(status);
    return (Ending){status ? g_strdup_printf("exited with status %d", status) : NULL, LIT_RUN_ERROR_BUILD, status};
}

static Ending run(char *const *command, GBytes *input, const Streams *streams, const LitToolLimits *limits)
{
    size_t size = 0;
    const void *bytes = input ? g_bytes_get_data(input, &size) : NULL;
    if (streams->in < 0 || streams->out < 0 || streams->log < 0 ||
        (size && pwrite(streams->in, bytes, size, 0) != (ssize_t)size))
        return (Ending){g_strdup_printf("cannot be given its input: %s", g_strerror(errno)), LIT_RUN_ERROR_TOOL, 0};
    GPid pid = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(NULL, (char **)command, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, detach,
                                NULL, &pid, streams->in, streams->out, streams->log, &error))
        return (Ending){g_strdup_printf("cannot be started: %s", error->message), LIT_RUN_ERROR_TOOL, 0};
    return await(pid, streams, limits);
}

GBytes *lit_tool_run(char *const *command, GBytes *input, const LitToolLimits *limits, GError **error)
{
    return lit_tool_run_for_status(command, input, limits, &(int){0}, error);
}

GBytes *lit_tool_run_for_status(char *const *command, GBytes *input, const LitToolLimits *limits, int *status,
                                GError **error)
{
    g_auto(Streams) streams = {memfd_create("input", MFD_CLOEXEC), memfd_create("output", MFD_CLOEXEC),
                               memfd_create("log", MFD_CLOEXEC)};
    Ending ending = run(command, input, &streams, limits);
    g_autofree char *trouble = ending.trouble;
    *status = ending.status;
    size_t size = 0;
    g_autofree char *text =
        trouble ? read_start(streams.log, LOG_BYTES, &size) : read_start(streams.out, G_MAXINT, &size);
    if (!trouble)
        return g_bytes_new_take(g_steal_pointer(&text), size);
    g_autofree char *message = g_strdup_printf("'%s' %s", command[0], trouble);
    if (limits->must_end(limits->data))
        lit_run_error_set(error, LIT_RUN_ERROR_INTERRUPTED, "interrupted", NULL);
    else
        lit_run_error_set(error, LIT_RUN_ERROR_TOOL, message, *g_strchomp(text) ? text : NULL);
    return NULL;
}

LitShellEnd lit_shell_run(const char *line, const LitToolLimits *limits)
{
    enum { NOT_RUNNABLE = 126, NOT_FOUND = 127, BY_SIGNAL = 128 };
    int log = memfd_create("log", MFD_CLOEXEC);
    g_auto(Streams) streams = {memfd_create("input", MFD_CLOEXEC), fcntl(log, F_DUPFD_CLOEXEC, 0), log};
    Ending ending = run((char *[]){"/bin/sh", "-c", "--", (char *)line, NULL}, NULL, &streams, limits);
    if (ending.status > BY_SIGNAL && ending.status - BY_SIGNAL < SIGRTMIN) {
        g_free(ending.trouble);
        ending = crash(ending.status - BY_SIGNAL);
    } else if (ending.status == NOT_FOUND || ending.status == NOT_RUNNABLE) {
        g_free(ending.trouble);
        ending.trouble = g_strdup(ending.status == NOT_FOUND ? "was not found" : "cannot be run");
    }
    size_t size = 0;
    return (LitShellEnd){.trouble = ending.trouble,
                         .code = limits->must_end(limits->data) ? LIT_RUN_ERROR_INTERRUPTED : ending.code,
                         .log = g_strchomp(read_start(log, LOG_BYTES, &size))};
}
