/* layout.h: what kind of program a test needs, and how its threads are spread over a device and the host. */
#pragma once

#include "syntax/test.h"

typedef enum { LIT_LAYOUT_CPU, LIT_LAYOUT_GPU, LIT_LAYOUTS } LitLayout;

extern const char *const lit_layout_names[LIT_LAYOUTS];

/* What the harness needs to know of a device. */
typedef struct {
    LitLayout layout;
    gboolean has_device_scope;
    int concurrent_groups; /* its compute units. Only on a CPU is that how many work-groups are resident */
    int max_group_size;
    guint64 local_bytes;
    int host_cores;
    gboolean is_on_host_cores;
    guint64 buffer_bytes; /* the most for one buffer, or 0 for no limit */
} LitTarget;

/* Tests of one geometry can share a program. */
typedef struct {
    int slots, lanes;
    gboolean has_local;
    gboolean packs_slots;    /* the threads of an instance are neighbours, so as to share a sub-group */
    gboolean has_host_party; /* host threads run beside the kernel, and come to its rendezvous */
    gboolean packs_arrays;   /* some location lit_is_packed */
    GQuark barriers;         /* their sequence or their outline, test group after test group; 0 without any */
    gboolean is_direct;      /* each test has a kernel of its own, with a size of its own, so nothing above counts */
} LitGeometry;

LitGeometry lit_geometry_of(const LitTest *test, const LitTarget *target);

/* Whether two of its instances must not share a work-group. */
gboolean lit_test_needs_one_lane(const LitTest *test);

/* Gives up lanes until a work-group has at most this many work-items, or one lane is left. */
LitGeometry lit_geometry_within(LitGeometry geometry, int group_size);

/* An array of 8-bit or 16-bit integers lies whole in its first cell, so that its elements share words. */
gboolean lit_is_packed(const LitLocation *location);

/* Where the value of one of the test's cells is kept. */
typedef struct {
    int cell, byte;
} LitCellPlace;

LitCellPlace lit_place_of(const LitTest *test, int cell);

/* The words of one cell: a power of two that holds the test's widest. */
guint lit_cell_words(const LitTest *test);

/* The local memory that one instance takes, and how much of the device's a launch may take. */
size_t lit_local_bytes_needed(const LitTest *test);
size_t lit_local_bytes_usable(const LitTarget *target);

/* Why the harness cannot play the test on any device, or NULL if it can. */
const char *lit_harness_obstacle(const LitTest *test);

/* The work-groups and the host groups to which a test's groups are assigned. */
typedef struct {
    int groups, host_groups;
} LitClusterSize;

LitClusterSize lit_cluster_size(const LitTest *test, const LitTarget *target);

/* The first thread of a test group, and its number. */
const LitThread *lit_group_leader(const LitTest *test, int test_group);
int lit_group_first_thread(const LitTest *test, int test_group);
