/* builtins.h: what the files of the built-in library share. Each is compiled to bitcode when litmus is built, and a
 * program is linked to those functions that it calls. Their accesses become calls of the machine like any others. */
#pragma once

#include "machine/calls.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define BUILTIN __attribute__((overloadable))

/* The compiler puts the call's position in its place. */
#define SITE 0
