/* opencl.h: what the files that call the driver share. Not for use outside device/. */
#pragma once

#include "device/info.h"
#include "kernel/launch.h"

#include <CL/cl.h>

/* Returns whether the status is CL_SUCCESS, and otherwise names the call and the status in the error. */
gboolean lit_cl_check(cl_int status, const char *call, GError **error);

#define LIT_CL(error, function, ...) lit_cl_check(function(__VA_ARGS__), #function, error)
#define LIT_QUERY(id, name, value, error)                                                                              \
    lit_cl_check(clGetDeviceInfo(id, name, sizeof(__typeof__(*(value))), value, NULL), "clGetDeviceInfo(" #name ")",   \
                 error)

/* Fails unless the device is still in its place, with the same driver: a lost one leaves its index to the next. */
cl_device_id lit_cl_find(const LitDeviceInfo *device, GError **error);
