/* direct.h: one launch of a test's own kernel; see kernel/direct/source.h. */
#pragma once

#include "device/region.h"
#include "kernel/tally.h"

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    gboolean is_simulated;
    LitRegion *instances;
    guint32 stamp; /* not 0 */
} LitDirectRun;

LitCounts *lit_direct_launch(const LitDirectRun *run, const LitLaunch *launch, GError **error);
