/* addresses.h: from the pointers of the running work-item to the memory behind them. */
#pragma once

#include "machine/machine.h"
#include "machine/memory.h"

/* Returns the bytes of local memory that a work-group needs, in whole words. */
size_t sim_addresses_start(const SimLaunch *launch);

typedef struct {
    guint8 *storage;
    SimLevel home; /* SIM_ITEM for private memory */
} SimTarget;

/* Ends the launch unless all the bytes lie in the work-item's private memory or in one allocation. */
SimTarget sim_translate(const void *address, size_t size);
