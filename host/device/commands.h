/* commands.h: the commands of one launch, between the reset and the read-back: its kernels, the maps of its host
 * stages, and the host threads beside a kernel. Not for use outside device/. */
#pragma once

#include "device/region.h"
#include "device/session.h"

typedef struct {
    const LitLaunch *launch;
    const LitTest *test; /* if it has host threads */
    cl_context context;
    cl_command_queue queues[2]; /* the reset is in the first; only a launch of several stages needs the second */
    cl_kernel kernel;           /* with every argument but the stage */
    cl_uint stage_argument;
    gboolean is_simulated;
    const LitRegion *cells, *harness;
    LitValue *host_results;
    LitAlarm alarm;
    guint host_rendezvous; /* the most that a host group counted; set by the run */
} LitCommands;

/* Whatever goes into the first queue afterwards follows them all. `*last` is the event of the test's last command,
 * which may still be running. A failure ends the worker, so it leaves events unreleased. */
gboolean lit_commands_run(LitCommands *commands, cl_event *last, GError **error);

/* Releases the event of a command that has ended. A kernel that ends abnormally shows it nowhere else. */
gboolean lit_command_close(cl_event event, GError **error);
