/* program.h: programs, the options with which they are built, and their kernels. */
#pragma once

#include "compiler/compiler.h"
#include "icd/memory.h"

/* What a build, a compilation or a link has made. */
typedef struct {
    cl_build_status status;
    char *options;
    GString *log;
    cl_program_binary_type type;
    GBytes *bitcode;
    SimExecutable *executable;
} SimBuild;

struct _cl_program {
    SimObject object;
    char *source; /* or NULL */
    gboolean is_from_binary;
    SimBuild build;
    guint n_kernels; /* while there are any, the build stays */
};

typedef struct {
    void *value;       /* NULL until it is set */
    SimMemory *memory; /* what it points into, retained; or NULL */
    size_t local_bytes;
} SimValue;

struct _cl_kernel {
    SimObject object;
    cl_program program;
    const SimKernel *code;
    SimValue *values;
    GPtrArray *svm; /* SimMemory that it reaches other than by its arguments */
    gboolean has_seed;
    guint64 seed;
    SimLog *log; /* the caller's, or NULL */
};

void sim_build_clear(SimBuild *build);

/* A program's binary is its bitcode, after a header that ties it to this version and profile. Empty if it has none. */
GBytes *sim_binary_write(const SimBuild *build);
gboolean sim_binary_read(const unsigned char *binary, size_t size, SimBuild *build);

/* A program with nothing in it. */
cl_program sim_program_new(cl_context context);

/* The words for sim_compile: the device's claims, then the options. NULL if these are invalid, which the log explains.
 */
GStrv sim_compile_options(const char *options, GString *log);
gboolean sim_link_options(const char *options, gboolean *makes_library, GString *log);

/* Of its variables and of the arguments that are set. */
cl_ulong sim_kernel_local_bytes(cl_kernel kernel);
