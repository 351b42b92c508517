/* addresses.h: from the pointers of the running work-item to the memory behind them. */
#pragma once

#include "machine/scheduler.h"

typedef struct {
    guintptr start;
    size_t size;
    guintptr storage; /* for local memory, the offset in a work-group's */
    SimLevel home;
} SimRange;

extern SimRange *sim_ranges, *sim_ranges_end;

/* Returns the bytes of local memory that a work-group needs, in whole words. */
size_t sim_addresses_start(const SimLaunch *launch);

typedef struct {
    guint8 *storage;
    SimLevel home; /* SIM_ITEM for private memory */
} SimTarget;

G_GNUC_NORETURN void sim_abort_at(const void *address, size_t size);

/* Ends the launch unless all the bytes lie in the work-item's private memory or in one allocation. */
static inline SimTarget sim_translate(const void *address, size_t size)
{
    const SimItem *item = sim_running.item;
    guintptr offset = (guintptr)address - (guintptr)item->stack;
    if (offset < sim_running.stack_bytes && size <= sim_running.stack_bytes - offset)
        return (SimTarget){.storage = item->stack + offset, .home = SIM_ITEM};
    for (const SimRange *range = sim_ranges; range < sim_ranges_end; range++) {
        offset = (guintptr)address - range->start;
        if (offset < range->size && size <= range->size - offset) {
            guintptr base = range->home == SIM_GROUP ? (guintptr)item->local_memory : 0;
            return (SimTarget){.storage = (guint8 *)(base + range->storage + offset), .home = range->home};
        }
    }
    sim_abort_at(address, size);
}
