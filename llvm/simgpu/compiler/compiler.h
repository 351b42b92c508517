/* compiler.h: from OpenCL C to code that the machine can run. Any thread may call these. Each adds its messages to
 * `log`, and returns NULL if it fails. */
#pragma once

#include "machine/machine.h"

/* Gives LLVM bitcode. `options` are words for `clang -cc1`, such as -cl-std=CL3.0, -cl-ext=… and -DX=1. */
GBytes *sim_compile(const char *source, const char *const *options, GString *log);

GBytes *sim_link(GBytes *const *objects, guint n_objects, GString *log);

typedef enum { SIM_ARGUMENT_VALUE, SIM_ARGUMENT_GLOBAL, SIM_ARGUMENT_CONSTANT, SIM_ARGUMENT_LOCAL } SimArgumentKind;

typedef struct {
    SimArgumentKind kind;
    size_t size; /* of the value, which is a pointer for all kinds but the first. It may have any alignment */
    char *name, *type_name, *type_qualifiers; /* as "x", "uint*" and "const volatile" */
} SimArgument;

typedef struct {
    char *name;
    SimEntry *entry;
    size_t stack_bytes;
    SimArgument *arguments;
    guint n_arguments;
    size_t required_size[3]; /* of a work-group; or zeros */
    gboolean needs_uniform_groups;
    GArray *variables; /* SimAllocation: its own local variables, and the program's global and constant ones */
} SimKernel;

typedef struct {
    SimKernel *kernels;
    guint n_kernels;
    void *jit;
} SimExecutable;

/* Fails on bytes that are no bitcode of ours, and on a call of a function that neither they nor the GPU define. */
SimExecutable *sim_load(GBytes *bitcode, GString *log);
void sim_executable_free(SimExecutable *executable);
