/* opencl.h: what the files that call the driver share. Not for use outside device/. */
#pragma once

#include "device/info.h"
#include "device/logged.h"
#include "kernel/launch.h"

#include <CL/cl.h>

/* Returns whether the status is CL_SUCCESS, and otherwise names the call and the status in the error. */
gboolean lit_cl_check(cl_int status, const char *call, GError **error);

#define LIT_CL(error, function, ...) lit_cl_check(function(__VA_ARGS__), #function, error)
#define LIT_QUERY(id, name, value, error)                                                                              \
    lit_cl_check(clGetDeviceInfo(id, name, sizeof(__typeof__(*(value))), value, NULL), "clGetDeviceInfo(" #name ")",   \
                 error)

/* The first fills in what tells a device from others, and the second all but its index and its word. */
gboolean lit_cl_query_identity(cl_device_id id, LitDeviceInfo *device, GError **error);
gboolean lit_cl_query_device(cl_device_id id, LitDeviceInfo *device, GError **error);

/* Fills in whether it is simulated, and with which profile. */
void lit_cl_note_simulation(LitDeviceInfo *device, const char *const *extensions);

/* Only for a simulated device: seeds the kernel's next launch. */
gboolean lit_cl_seed(cl_kernel kernel, const LitLaunch *launch, cl_uint stage, GError **error);

/* Only for a simulated device: makes those launches, and returns their events. */
GBytes *lit_cl_log(cl_context context, cl_command_queue queue, cl_kernel kernel, const LitLoggedRuns *runs,
                   GError **error);

/* Fails unless the device is still in its place, with the same driver: a lost one leaves its index to the next. */
cl_device_id lit_cl_find(const LitDeviceInfo *device, GError **error);
