/* lifter.h: compiled code to a litmus test, by the helper program of llvm/lift. A module is LLVM IR, bitcode or SPIR-V.
 * Any thread may call these. They fail with LIT_RUN_ERROR_UNREADABLE if the module cannot be read; with
 * LIT_RUN_ERROR_TOOL if the helper crashes or outlasts the limits; with LIT_RUN_ERROR_LACK if it or the translator is
 * missing; or with LIT_RUN_ERROR_INTERRUPTED. */
#pragma once

#include "spirv/spirv.h"
#include "syntax/test.h"

/* Where a line of a lifted test comes from. */
typedef struct {
    char *instruction; /* as LLVM prints it */
    char *file;        /* NULL without debug information */
    int line, column;
    char *kernel_file;
    int kernel_line; /* the line of the kernel itself, where `line` is in a function that it calls */
} LitOrigin;

/* The register in which each work-item of a launch notes the assertions that fail. */
extern const char lit_failed_register[];

typedef struct {
    LitTest *test;       /* NULL if the code cannot be modelled */
    char *unread;        /* then why, as a clause */
    LitOrigin *culprit;  /* and where, or NULL */
    gboolean is_too_big; /* a limit is the cause, so a smaller launch may be read */
    gboolean is_absent;  /* the cause is that the module lacks a kernel of the test */

    GPtrArray *origins;    /* a LitOrigin or NULL for each line of the test's text; the first is line 1 */
    GPtrArray *assertions; /* a LitOrigin for each bit of lit_failed_register */
    GStrv cell_names;      /* of a launch: each cell as the kernel would name it, such as "nodes[2].next" */
    GBytes *is_valueless;  /* and a byte for each, which is 1 if its values are left out */
    LitScope run_as_one;   /* whose work-items are one thread of the target, so their order may need no instruction */
} LitLifted;

void lit_lifted_free(LitLifted *lifted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitLifted, lit_lifted_free)

/* NULL if that part of the lifted test comes from no instruction. */
const LitOrigin *lit_lifted_origin(const LitLifted *lifted, LitPos pos);

/* Fails, naming the package. */
gboolean lit_lifter_is_installed(GError **error);

/* What a module says of itself. Either is NULL or empty if it does not, or cannot be read. */
typedef struct {
    char *producer; /* "Debian clang version 15.0.6" */
    char *target;   /* its triple, or "SPIR-V" */
} LitMaker;

LitMaker lit_lift_maker(GBytes *module, const LitToolLimits *limits);
void lit_maker_clear(LitMaker *maker);

/* A test that was compiled as one kernel for each device thread T, named PREFIX_pT. A kernel's arguments are:
 *
 * - a pointer for each location of the test that the thread has as a parameter, in the order of the parameters;
 * - `global ulong *results`, whose element K gets the bits of the Kth of the thread's observed registers, in the order
 *   of `test->observed`; only the bits of the register's own size count;
 * - any number of decoys: integers, which are 0, and pointers, which must not be accessed. */
typedef struct {
    const LitTest *test;
    const char *prefix;
} LitTestKernels;

/* A LitLifted for each. A lifted test has the original's locations (an atomic_flag as an int), placement, host
 * threads, commands, observed names in the same order, and condition. */
GPtrArray *lit_lift_tests(GBytes *module, const LitTestKernels *tests, guint n_tests, const LitToolLimits *limits,
                          GError **error);

typedef struct {
    const char *kernel; /* NULL if the module has only one */
    guint dimensions;   /* 1 to 3 */
    guint groups[3], local[3];
    guint sub_group;        /* its size, or 0: each work-item is then alone in one, and may not ask about it */
    char *const *arguments; /* `n=8`, `part[4]` or `in={1,2,3}`; ends with NULL */
} LitKernelLaunch;

/* One launch of a user's kernel, compiled for spir64 with -O0, -g and -cl-kernel-arg-info. `assert(c)` must have become
 * a call of the undefined `void __litmus_assert(int)`.
 *
 * The test has the kernel's name. Thread G * (size of a group) + L is work-item L of work-group G, both counted with
 * the first dimension fastest. Only lit_failed_register is observed; if the kernel has assertions, the condition is
 * that one fails. Values that reach no address, branch or assertion are left out. An unknown or missing kernel or
 * argument is LIT_TEST_ERROR_MALFORMED, with the flag to add. */
LitLifted *lit_lift_kernel(GBytes *module, const LitKernelLaunch *launch, const LitToolLimits *limits, GError **error);
