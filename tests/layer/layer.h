/* layer.h: an OpenCL layer that makes a sound driver faulty. Name it in OPENCL_LAYERS.
 * FAULT picks a fault of the memory model from faults.c; breakdown.c, refusal.c, limits.c and meter.c list their own
 * variables. */
#pragma once

#include "faults.h"

#include <CL/cl_layer.h>

/* Each replaces calls in `layer` with ones that go on to `below`, which must outlive it. */
void plant_breakdowns(cl_icd_dispatch *layer, const cl_icd_dispatch *below);
void plant_refusals(cl_icd_dispatch *layer, const cl_icd_dispatch *below);
void plant_limits(cl_icd_dispatch *layer, const cl_icd_dispatch *below);
void plant_meter(cl_icd_dispatch *layer, const cl_icd_dispatch *below);
void plant_command_fault(cl_icd_dispatch *layer, const cl_icd_dispatch *below, CommandFault fault);

/* An environment variable, or "" if it is not set. */
const char *setting(const char *name);

/* The arguments of clCreateProgramWithSource as one string, which the caller owns. */
char *join_source(cl_uint count, const char **strings, const size_t *lengths);
