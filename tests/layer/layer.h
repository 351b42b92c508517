/* layer.h: an OpenCL layer that makes a sound driver faulty. Name it in OPENCL_LAYERS.
 * FAULT picks a fault of the memory model from faults.c; the variables in breakdown.c make the driver break down. */
#pragma once

#include "faults.h"

#include <CL/cl_layer.h>

/* Each replaces calls in `layer` with ones that go on to `below`, which must outlive it. */
void plant_breakdowns(cl_icd_dispatch *layer, const cl_icd_dispatch *below);
void plant_command_fault(cl_icd_dispatch *layer, const cl_icd_dispatch *below, CommandFault fault);

/* The arguments of clCreateProgramWithSource as one string, which the caller owns. */
char *join_source(cl_uint count, const char **strings, const size_t *lengths);
