#include "worker/carrier.h"

#include "worker/greeting.h"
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

enum { LOG_BYTES = 2048, MOST_NOISE_BYTES = 1 << 18, POLL_MILLISECONDS = 100, GRACE_MILLISECONDS = 1000 };

static void detach(gpointer data G_GNUC_UNUSED)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* Our own arguments are plain words, since ssh has a shell split them again. Returns why it cannot, or NULL. */
static char *spawn(LitCarrier *carrier, const char *command)
{
    g_autofree char *line = g_strconcat(command, "\n" LIT_RELAY_ARGUMENTS, NULL);
    g_auto(GStrv) arguments = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(line, NULL, &arguments, &cause))
        return g_strdup(cause->message);
    int ends[2] = {-1, -1};
    *carrier = (LitCarrier){.errors = memfd_create("link errors", MFD_CLOEXEC)};
    if (carrier->errors < 0 || fcntl(carrier->errors, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        char *reason = g_strdup(g_strerror(errno));
        close(carrier->errors);
        return reason;
    }
    /* Without a terminal, ssh would ask in a window. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "SSH_ASKPASS_REQUIRE", "never", FALSE);
    gboolean ok = g_spawn_async_with_fds(NULL, arguments, environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
                                         detach, NULL, &carrier->pid, ends[1], ends[1], carrier->errors, &cause);
    close(ends[1]);
    carrier->socket = ends[0];
    if (ok)
        return NULL;
    close(ends[0]);
    close(carrier->errors);
    *carrier = (LitCarrier){.is_unfit = TRUE};
    return g_strdup_printf("cannot run '%s': %s", arguments[0],
                           cause->code == G_SPAWN_ERROR_NOENT ? "there is no such program" : cause->message);
}

static gboolean has_exited(const LitCarrier *carrier)
{
    siginfo_t exit = {0};
    return waitid(P_PID, (id_t)carrier->pid, &exit, WEXITED | WNOHANG | WNOWAIT) != 0 || exit.si_pid != 0;
}

static char *last_errors(const LitCarrier *carrier)
{
    char text[LOG_BYTES] = "";
    off_t end = lseek(carrier->errors, 0, SEEK_END);
    return g_strdup(pread(carrier->errors, text, sizeof text - 1, MAX(end - LOG_BYTES + 1, 0)) > 0 ? text : "");
}

char *lit_carrier_stop(LitCarrier *carrier, char **errors)
{
    close(carrier->socket);
    for (int waited = 0; waited < GRACE_MILLISECONDS && !has_exited(carrier); waited++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    gboolean has_ended = has_exited(carrier);
    kill(-carrier->pid, SIGKILL);
    /* One that runs as another user may not be ours to kill. */
    int status = 0;
    for (int waited = 0; waited < GRACE_MILLISECONDS && waitpid(carrier->pid, &status, WNOHANG) == 0; waited++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    *errors = last_errors(carrier);
    g_strchomp(g_strdelimit(*errors, "\r", ' '));
    close(carrier->errors);
    carrier->pid = 0;
    if (!has_ended)
        return NULL;
    return WIFSIGNALED(status) ? g_strdup_printf("the command was ended by signal %d", WTERMSIG(status))
                               : g_strdup_printf("the command exited with status %d", WEXITSTATUS(status));
}

/* Returns FALSE at the end of its output. */
static gboolean read_text(const LitCarrier *carrier, GString *text)
{
    gboolean has_ended = has_exited(carrier);
    if (poll(&(struct pollfd){.fd = carrier->socket, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0)
        return !has_ended;
    char bytes[1 << 14];
    ssize_t length = read(carrier->socket, bytes, sizeof bytes);
    for (ssize_t b = 0; b < length; b++)
        g_string_append_c(text, bytes[b] ? bytes[b] : '?');
    return length > 0;
}

/* Returns what is in the way, or NULL if the greeting has come or the output has ended. */
static char *await_greeting(LitCarrier *carrier, GString *text, gint64 timeout, LitWatch watch)
{
    gint64 deadline = g_get_monotonic_time() + timeout;
    for (gboolean goes_on = TRUE; goes_on && !watch.must_end(watch.data);) {
        size_t known = text->len;
        goes_on = read_text(carrier, text);
        if (lit_has_greeting(text->str))
            break;
        /* Only a question is followed by a pause. */
        g_autofree char *errors = last_errors(carrier);
        char *obstacle = text->len == known ? lit_greeting_obstacle(*errors && goes_on ? errors : text->str) : NULL;
        if (obstacle)
            return obstacle;
        if (text->len > MOST_NOISE_BYTES)
            return g_strdup("the command prints much, but does not start litmus");
        if (goes_on && g_get_monotonic_time() >= deadline)
            return g_strdup_printf("litmus did not answer within %g s", (double)timeout / G_USEC_PER_SEC);
    }
    return NULL;
}

gboolean lit_carrier_start(LitCarrier *carrier, LitFarEnd *far, gint64 timeout, LitWatch watch, GError **error)
{
    g_autofree char *obstacle = spawn(carrier, far->via);
    if (obstacle) {
        lit_run_error_set(error, LIT_RUN_ERROR_NO_LINK, obstacle, NULL);
        return FALSE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    obstacle = await_greeting(carrier, text, timeout, watch);
    if (!obstacle && lit_has_greeting(text->str)) {
        obstacle = lit_greeting_read(text->str, far);
        if (!obstacle)
            return TRUE;
        carrier->is_unfit = TRUE;
        g_string_truncate(text, 0);
    }
    g_autofree char *errors = NULL;
    g_autofree char *end = lit_carrier_stop(carrier, &errors);
    if (!obstacle)
        obstacle = g_strconcat(
            end ? end : "the command closed its output", " before litmus answered",
            strstr(errors, "Permission denied (") ? "; litmus can give no password, so log in with a key" : "", NULL);
    g_autofree char *log = g_strdup_printf("%.*s\n%s", LOG_BYTES, g_strchomp(text->str), errors);
    lit_run_error_set(error, LIT_RUN_ERROR_NO_LINK, obstacle, *g_strstrip(log) ? log : NULL);
    return FALSE;
}
