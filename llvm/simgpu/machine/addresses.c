#include "machine/addresses.h"

SimRange *sim_ranges, *sim_ranges_end;

size_t sim_addresses_start(const SimLaunch *launch)
{
    static const SimLevel homes[] = {[SIM_GLOBAL] = SIM_DEVICE, [SIM_SHARED] = SIM_SYSTEM, [SIM_LOCAL] = SIM_GROUP};
    const size_t word = sizeof(guint64);
    sim_ranges = sim_ranges_end = g_renew(SimRange, sim_ranges, launch->n_allocations);
    size_t local_bytes = 0;
    for (const SimAllocation *a = launch->allocations; a < launch->allocations + launch->n_allocations; a++) {
        gboolean is_local = a->kind == SIM_LOCAL;
        *sim_ranges_end++ = (SimRange){.start = (guintptr)a->address,
                                       .size = a->size,
                                       .storage = is_local ? local_bytes : (guintptr)a->storage,
                                       .home = homes[a->kind]};
        local_bytes += is_local ? (a->size + word - 1) / word * word : 0;
    }
    return local_bytes;
}

void sim_abort_at(const void *address, size_t size)
{
    const SimItem *item = sim_running.item;
    sim_abort(g_error_new(SIM_MACHINE_ERROR, SIM_MACHINE_ERROR_ADDRESS,
                          "work-item %u of work-group %zu reached for %zu bytes at %p, outside the kernel's memory",
                          item->index, item->group->id[0], size, address));
}
