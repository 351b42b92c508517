#include "machine/addresses.h"

#include "machine/scheduler.h"

typedef struct {
    guintptr start;
    size_t size;
    guintptr storage; /* for local memory, the offset in a work-group's */
    SimLevel home;
} Range;

static Range *ranges, *ranges_end;

size_t sim_addresses_start(const SimLaunch *launch)
{
    static const SimLevel homes[] = {[SIM_GLOBAL] = SIM_DEVICE, [SIM_SHARED] = SIM_SYSTEM, [SIM_LOCAL] = SIM_GROUP};
    const size_t word = sizeof(guint64);
    ranges = ranges_end = g_renew(Range, ranges, launch->n_allocations);
    size_t local_bytes = 0;
    for (const SimAllocation *a = launch->allocations; a < launch->allocations + launch->n_allocations; a++) {
        gboolean is_local = a->kind == SIM_LOCAL;
        *ranges_end++ = (Range){.start = (guintptr)a->address,
                                .size = a->size,
                                .storage = is_local ? local_bytes : (guintptr)a->storage,
                                .home = homes[a->kind]};
        local_bytes += is_local ? (a->size + word - 1) / word * word : 0;
    }
    return local_bytes;
}

SimTarget sim_translate(const void *address, size_t size)
{
    const SimItem *item = sim_running.item;
    guintptr offset = (guintptr)address - (guintptr)item->stack;
    if (offset < sim_running.stack_bytes && size <= sim_running.stack_bytes - offset)
        return (SimTarget){.storage = item->stack + offset, .home = SIM_ITEM};
    for (const Range *range = ranges; range < ranges_end; range++) {
        offset = (guintptr)address - range->start;
        if (offset < range->size && size <= range->size - offset) {
            guintptr base = range->home == SIM_GROUP ? (guintptr)item->local_memory : 0;
            return (SimTarget){.storage = (guint8 *)(base + range->storage + offset), .home = range->home};
        }
    }
    sim_abort(g_error_new(SIM_MACHINE_ERROR, SIM_MACHINE_ERROR_ADDRESS,
                          "work-item %u of work-group %zu reached for %zu bytes at %p, outside the kernel's memory",
                          item->index, item->group->id[0], size, address));
}
