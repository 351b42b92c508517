#include "kernel/layout.h"

#include "kernel/direct/source.h"
#include "kernel/interval.h"
#include "kernel/outline.h"
#include "kernel/steering.h"
#include "kernel/waits.h"

enum { GPU_LANES = 64, GPU_GROUP_SIZE = 256, WIDEST_SUB_GROUP = 128, LOCKSTEP_SLOTS = 4, MAX_LOCAL_BYTES = 1 << 15 };

const char *const lit_layout_names[LIT_LAYOUTS] = {"cpu", "gpu"};

int lit_group_first_thread(const LitTest *test, int test_group)
{
    int t = 0;
    while (test->threads[t]->work_group != test_group)
        t++;
    return t;
}

const LitThread *lit_group_leader(const LitTest *test, int test_group)
{
    return test->threads[lit_group_first_thread(test, test_group)];
}

static GQuark barrier_sequence(const LitTest *test)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (lit_test_is_steered(test)) {
        lit_print_outlines(text, test, 0);
        return g_quark_from_string(text->str);
    }
    for (int group = 0; group < test->n_work_groups; group++) {
        for (LitInterval i = lit_first_interval(test, lit_group_first_thread(test, group)); i.barrier;
             i = lit_next_interval(i))
            lit_print_expression(&(LitPrinter){.out = text, .test = test}, i.barrier);
        g_string_append_c(text, ';');
    }
    return g_quark_from_string(text->str);
}

gboolean lit_is_packed(const LitLocation *location)
{
    return location->length > 1 && lit_is_narrow(location->type);
}

LitCellPlace lit_place_of(const LitTest *test, int cell)
{
    const LitLocation *location = lit_cell_location(test, cell);
    if (!lit_is_packed(location))
        return (LitCellPlace){.cell = cell};
    return (LitCellPlace){.cell = location->first_cell,
                          .byte = (cell - location->first_cell) * lit_types[location->type].bytes};
}

guint lit_cell_words(const LitTest *test)
{
    guint words = 1;
    for (const LitLocation *l = test->locations; l < test->locations + test->n_locations; l++)
        while (sizeof(guint32) * words < (size_t)lit_types[l->type].bytes * (size_t)(lit_is_packed(l) ? l->length : 1))
            words *= 2;
    return words;
}

size_t lit_local_bytes_needed(const LitTest *test)
{
    return lit_test_has_local(test) ? sizeof(guint32) * lit_cell_words(test) * (size_t)test->n_cells : 0;
}

/* A driver may need some for itself. */
size_t lit_local_bytes_usable(const LitTarget *target)
{
    return (size_t)MIN(target->local_bytes / 2, MAX_LOCAL_BYTES);
}

LitGeometry lit_geometry_within(LitGeometry geometry, int group_size)
{
    while (geometry.lanes > 1 && geometry.slots * geometry.lanes > group_size)
        geometry.lanes /= 2;
    return geometry;
}

/* Instances may take different ways to their barriers. And in lockstep, a lane that has taken a lock waits for a
 * sibling that spins. That one's lock may be held by a lane of another sub-group that waits likewise, and then just the
 * contended instances give up. */
gboolean lit_test_needs_one_lane(const LitTest *test)
{
    return (lit_test_is_steered(test) && lit_test_has_decisions(test)) || lit_waiting_threads(test) > 1;
}

LitGeometry lit_geometry_of(const LitTest *test, const LitTarget *target)
{
    if (test->is_direct)
        return (LitGeometry){.slots = 1, .lanes = 1, .is_direct = TRUE};
    LitGeometry geometry = {.lanes = target->layout == LIT_LAYOUT_GPU ? GPU_LANES : 1,
                            .packs_slots = lit_test_shares_sub_group(test),
                            .has_host_party = test->memory == LIT_FINE_SVM && lit_test_hosts(test),
                            .barriers = lit_test_has_barriers(test) ? barrier_sequence(test) : 0};
    for (int l = 0; l < test->n_locations; l++)
        geometry.packs_arrays |= lit_is_packed(&test->locations[l]);
    int members[LIT_MAX_THREADS] = {0};
    for (int t = 0; t < test->n_threads; t++) {
        members[test->threads[t]->work_group]++;
        geometry.slots = MAX(geometry.slots, members[test->threads[t]->work_group]);
    }
    /* A thread that spins may starve the rest of its sub-group, so each slot fills one, even with lanes that idle. */
    gboolean keeps_apart =
        geometry.lanes > 1 && geometry.slots > 1 && !geometry.packs_slots && lit_waiting_threads(test);
    if (keeps_apart && geometry.slots * WIDEST_SUB_GROUP <= GPU_GROUP_SIZE)
        geometry.lanes = WIDEST_SUB_GROUP;
    else if (!keeps_apart && lit_test_needs_one_lane(test))
        geometry.lanes = 1;
    /* Each further geometry costs a build. */
    geometry.has_local = geometry.slots > 1 || lit_test_has_local(test);
    /* In smaller work-groups, pocl runs parts of a lockstep kernel twice. The spare slots play nothing. */
    if ((geometry.barriers || geometry.slots > 2) && geometry.lanes == 1)
        geometry.slots = MAX(geometry.slots, MIN(LOCKSTEP_SLOTS, target->max_group_size));
    /* Sub-groups have a power of two of work-items. */
    if (geometry.packs_slots)
        geometry.slots = 1 << g_bit_storage((gulong)geometry.slots - 1);
    while (geometry.lanes > 1 && (size_t)geometry.lanes * lit_local_bytes_needed(test) > lit_local_bytes_usable(target))
        geometry.lanes /= 2;
    return lit_geometry_within(geometry, MIN(target->max_group_size, keeps_apart ? G_MAXINT : GPU_GROUP_SIZE));
}

static gboolean barriers_agree(LitInterval a, LitInterval b)
{
    for (; a.barrier && b.barrier && lit_barriers_match(a.barrier, b.barrier); b = lit_next_interval(b))
        a = lit_next_interval(a);
    return !a.barrier && !b.barrier;
}

const char *lit_harness_obstacle(const LitTest *test)
{
    if (lit_test_hosts(test) == test->n_threads)
        return "every thread is on the host, so there is nothing for a device to run";
    if (test->n_threads > LIT_MAX_RUN_THREADS)
        return "litmus can check a test of more than 16 threads, but not run it";
    if (test->n_cells > LIT_MAX_RUN_CELLS)
        return "litmus can check a test of more than 64 locations and array elements, but not run it";
    if (test->n_observed > LIT_MAX_RUN_OBSERVED)
        return "litmus can check a test of more than 64 observed names, but not run it";
    if (test->is_direct)
        return lit_direct_obstacle(test);
    if (lit_test_is_steered(test))
        return NULL;
    for (int t = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (!barriers_agree(lit_first_interval(test, t),
                            lit_first_interval(test, lit_group_first_thread(test, thread->work_group))))
            return "the threads of one work-group have different barriers, so they cannot be one kernel";
    }
    return NULL;
}

LitClusterSize lit_cluster_size(const LitTest *test, const LitTarget *target)
{
    if (test->is_direct)
        return (LitClusterSize){.groups = test->n_work_groups};
    int hosts = lit_test_hosts(test);
    /* One compute unit of a GPU holds many work-groups at once, and some drivers report one whatever there are. */
    int room = target->is_on_host_cores ? target->concurrent_groups : test->n_work_groups;
    LitClusterSize size = {.groups = MIN(test->n_work_groups - hosts, room), .host_groups = hosts};
    if (test->memory != LIT_FINE_SVM || hosts == 0)
        return size;
    /* Host threads spin beside the kernel, so each host group takes a core. */
    int taken = target->is_on_host_cores ? size.groups : 0;
    size.host_groups = CLAMP(target->host_cores - taken, 1, hosts);
    if (target->is_on_host_cores)
        size.groups = MIN(size.groups, MAX(target->host_cores - size.host_groups, 1));
    return size;
}
