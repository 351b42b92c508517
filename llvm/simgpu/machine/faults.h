/* faults.h: ways in which the simulated GPU can be broken on purpose, to learn whether tests notice. */
#pragma once

typedef enum {
    SIM_SOUND,
    /* Of the runtime. */
    SIM_FAULT_MAP_NOT_COPIED,
    SIM_FAULT_UNMAP_NOT_COPIED,
    SIM_FAULT_SVM_MAP_NOT_COPIED,
    SIM_FAULT_SVM_UNMAP_NOT_COPIED,
    SIM_FAULTS
} SimFault;

typedef struct {
    const char *name, *description;
} SimFaultInfo;

extern const SimFaultInfo sim_faults[SIM_FAULTS];
