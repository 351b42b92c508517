/* program.h: many tests as one OpenCL C program, whose one kernel plays whichever test its plan names. */
#pragma once

#include "syntax/test.h"

/* kernel/harness.cl, written by cmake/embed.cmake. */
extern const char lit_harness_text[];

typedef enum { LIT_LAYOUT_CPU, LIT_LAYOUT_GPU, LIT_LAYOUTS } LitLayout;

extern const char *const lit_layout_names[LIT_LAYOUTS];

/* What the harness needs to know of a device. */
typedef struct {
    LitLayout layout;
    gboolean has_device_scope;
    int units; /* the work-groups that can run at the same time */
    int max_group_size;
    guint64 local_bytes;
} LitTarget;

/* Tests of one shape can share a program. */
typedef struct {
    int seats, lanes;
    gboolean has_local;
    gboolean has_barriers;
} LitShape;

/* Where in a program one test is. */
typedef struct {
    const LitTest *test;
    LitShape shape;
    guint lockstep;               /* 0 unless the test has barriers */
    guint parts[LIT_MAX_THREADS]; /* never 0 */
    guint64 not_to_read;          /* the locations that the harness's own 32-bit, device-scope loads would race with */
} LitCast;

typedef struct LitProgram LitProgram;

LitShape lit_shape_of(const LitTest *test, const LitTarget *target);

/* Why the harness cannot play the test on any device, or NULL if it can. */
const char *lit_harness_obstacle(const LitTest *test);

LitProgram *lit_program_new(LitShape shape, const LitTarget *target);
void lit_program_free(LitProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitProgram, lit_program_free)

/* The test must have no obstacle, and need no more than the program's shape. Threads with equal code share it. */
LitCast lit_program_add(LitProgram *program, const LitTest *test);

char *lit_program_source(const LitProgram *program);
