/* info.h: what a device says of itself, as plain data that can cross to another process. */
#pragma once

#include "kernel/compile.h"
#include "kernel/program.h"
#include "syntax/language.h"

enum { LIT_NAME_BYTES = 4096, LIT_WORD_BYTES = 32, LIT_HOST_BYTES = 256 };

/* Of the simulated GPU that --device sim loads. */
enum { LIT_NO_INDEX = -1 };

/* Of a device on another machine. All is empty for one on this. */
typedef struct {
    char via[LIT_NAME_BYTES]; /* the command that leads there */
    char host[LIT_HOST_BYTES], architecture[LIT_HOST_BYTES];
} LitFarEnd;

typedef struct {
    LitFarEnd far;
    int index;
    char word[LIT_WORD_BYTES]; /* that --device takes for it: its index, or such as "sim:mali" */
    char name[LIT_NAME_BYTES], platform[LIT_NAME_BYTES], driver[LIT_NAME_BYTES];
    char version[LIT_NAME_BYTES]; /* "OpenCL 3.0 ..." */
    int major, minor;
    gboolean is_cpu, is_gpu;
    gboolean is_simulated;        /* however it was loaded */
    char profile[LIT_WORD_BYTES]; /* of a simulated one; empty for the default */
    int compute_units;
    int usable_compute_units; /* on a CPU, no more than the cores that this process may use */
    int host_cores;
    int max_group_size;
    guint64 local_bytes;
    guint64 buffer_bytes;          /* the most for one buffer; a power of two, as each allocation is */
    char obstacle[LIT_NAME_BYTES]; /* why the harness cannot run on it, such as "has no compiler"; or empty */
    gboolean has_linker;
    int spirv; /* the newest version that it takes, such as 12 for 1.2; or 0 */

    int language;                 /* the major version of OpenCL C to build with; 0 if it has no C11 atomics */
    LitFeatures features;         /* claimed by both the device and its compiler */
    LitFeatures without_compiler; /* claimed by the device alone */
    LitFeatures without_device;   /* claimed by the compiler alone */
} LitDeviceInfo;

/* LitDeviceInfo, in index order, with any simulated ones last; or, given a profile, the simulated GPU alone. This loads
 * the drivers, once and for all, so only a worker process calls it. Fails with LIT_RUN_ERROR if there is no device. */
GArray *lit_query_devices(const char *profile, GError **error);

static inline LitTarget lit_device_target(const LitDeviceInfo *device, LitLayout layout)
{
    return (LitTarget){.layout = layout,
                       .has_device_scope = (device->features & LIT_FEATURE(ATOMIC_DEVICE)) != 0,
                       .concurrent_groups = device->usable_compute_units,
                       .max_group_size = device->max_group_size,
                       .local_bytes = device->local_bytes,
                       .host_cores = device->host_cores,
                       .is_on_host_cores = device->is_cpu,
                       .buffer_bytes = device->buffer_bytes};
}
