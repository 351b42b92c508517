/* build.h: the calls that take a program into the driver, by each path. Not for use outside device/. */
#pragma once

#include "device/opencl.h"

/* The caller releases both. Intel's runtime makes no further kernel of a program that only a kernel holds on to. */
typedef struct {
    cl_program program;
    cl_kernel kernel; /* the one named `litmus` */
} LitBuilt;

/* Both are NULL after a failure, whose log is the build log. */
LitBuilt lit_cl_build(cl_context context, cl_device_id device, const LitCode *code, GError **error);

/* What the driver gives back of a build from source. It fails in the same way. */
GBytes *lit_cl_binary(cl_context context, cl_device_id device, const LitCode *code, GError **error);
