/* The far end of a link. It loads no driver, so it outlives one that crashes or hangs, and can tell of it. */
#include "worker/channel.h"
#include "worker/greeting.h"
#include "worker/process.h"
#include "worker/worker.h"

#include <string.h>
#include <unistd.h>

/* Until the program has said how long to wait. */
static const gint64 first_patience = 30 * G_TIME_SPAN_SECOND;

/* What kills a whole login or container may reach the worker first. That is a lost link, and no crash. */
static const gint64 wait_for_own_end = 100 * G_TIME_SPAN_MILLISECOND;

static const char *const troubles[] = {[LIT_CHANNEL_CLOSED] = NULL,
                                       [LIT_CHANNEL_SILENT] = "the far end gave up, since nothing reached it",
                                       [LIT_CHANNEL_DAMAGED] = "the far end got a damaged message"};

static gboolean is_link_lost(gpointer channel)
{
    return lit_channel_tend(channel) != LIT_CHANNEL_SOUND;
}

static void set_variables(const char *settings, size_t size)
{
    for (const char *setting = settings; setting < settings + size; setting += strlen(setting) + 1) {
        g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
        g_setenv(parts[0], parts[1], TRUE);
    }
}

static void pass_on(LitChannel *channel, LitProcess *process, LitEnvelope envelope, const void *request)
{
    /* It was posted behind one that failed, and nobody waits for it. */
    if (envelope.header.kind == LIT_REQUEST_LAUNCH && !lit_process_is_running(process))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree void *reply = lit_process_request(process, &envelope.header, request, envelope.timeout, &error);
    if (!reply && error->code == LIT_RUN_ERROR_CRASH)
        g_usleep(wait_for_own_end);
    if (!reply)
        reply = lit_wire_error(error, &envelope.header);
    lit_channel_send(channel, envelope, reply);
}

const char *lit_worker_relay(void)
{
    g_autofree char *greeting = lit_greeting();
    if (write(STDOUT_FILENO, greeting, strlen(greeting)) < 0)
        return "cannot write to standard output";
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(LitChannel) channel = lit_channel_new(STDIN_FILENO, STDOUT_FILENO, first_patience, (LitWatch){0});
    g_autoptr(LitProcess) process =
        lit_process_new(LIT_PROCESS_FORKED, (LitWatch){.must_end = is_link_lost, .data = channel});
    for (;;) {
        LitEnvelope envelope = {0};
        g_autofree void *request = lit_channel_receive(channel, &envelope);
        if (!request || is_link_lost(channel))
            return troubles[lit_channel_tend(channel)];
        if (envelope.header.kind == LIT_REQUEST_OPEN) {
            lit_channel_set_patience(channel, envelope.timeout);
            set_variables(request, envelope.header.size);
            lit_channel_send(channel, (LitEnvelope){.header.kind = LIT_REPLY_OK, .number = envelope.number}, NULL);
        } else if (envelope.header.kind == LIT_REQUEST_STOP) {
            lit_process_stop(process);
        } else {
            pass_on(channel, process, envelope, request);
        }
    }
}
