/* faults.h: ways in which the simulated GPU can be broken on purpose, to learn whether tests notice. */
#pragma once

#include "machine/levels.h"

/* Those that some code asks for by name. The rest of `sim_faults` are described by their `shortfall` alone. */
typedef enum {
    SIM_SOUND,
    SIM_FAULT_MAP_NOT_COPIED,
    SIM_FAULT_UNMAP_NOT_COPIED,
    SIM_FAULT_SVM_MAP_NOT_COPIED,
    SIM_FAULT_SVM_UNMAP_NOT_COPIED,
    SIM_FAULT_END_NOT_DRAINED,
    SIM_FAULT_WRITES_OVERTAKE,
    SIM_FAULT_NOT_FORWARDED,
    SIM_FAULT_STALE_LINE_RETURNS,
    SIM_FAULT_WHOLE_WORD_WRITTEN_BACK,
    SIM_FAULT_UPDATE_PASSES_BUFFER,
    SIM_FAULT_UPDATE_READS_STALE,
    SIM_FAULT_DRAINS_OWN_WRITES,
    SIM_FAULT_INVALIDATES_OWN_CACHE,
    SIM_NAMED_FAULTS,
    SIM_FAULTS = SIM_NAMED_FAULTS + 46
} SimFault;

/* What an operation does as far as its scope. */
typedef enum {
    SIM_DRAIN = 1,
    SIM_INVALIDATE = 2,
    SIM_PERFORM = 4, /* the level at which a read-modify-write acts */
    SIM_SEQUENCE = 8 /* what seq_cst adds to acquire and release */
} SimMechanism;

typedef enum { SIM_LOAD = 1, SIM_STORE = 2, SIM_UPDATE = 4, SIM_FENCE = 8, SIM_BARRIER = 16 } SimOperation;

/* At this scope, these mechanisms of these operations stop at `reach`. A scope of SIM_ITEM stands for any. */
typedef struct {
    unsigned mechanisms, operations, regions; /* a bit for each */
    SimLevel scope, reach;
} SimShortfall;

typedef struct {
    const char *name, *description;
    SimShortfall shortfall;
} SimFaultInfo;

extern const SimFaultInfo sim_faults[SIM_FAULTS];
