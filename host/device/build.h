/* build.h: the calls that take a program into the driver, by each path. Not for use outside device/. */
#pragma once

#include "device/opencl.h"

/* Returns the kernel `litmus`, which holds on to its program. A failure's log is the build log. */
cl_kernel lit_cl_build(cl_context context, cl_device_id device, const LitCode *code, GError **error);
