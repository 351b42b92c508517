#include "machine/faults.h"

const SimFaultInfo sim_faults[SIM_FAULTS] = {
    [SIM_SOUND] = {"none", "nothing is broken"},
    [SIM_FAULT_MAP_NOT_COPIED] = {"map-not-copied", "mapping a buffer does not copy it to the host"},
    [SIM_FAULT_UNMAP_NOT_COPIED] = {"unmap-not-copied", "unmapping a buffer does not copy it to the device"},
    [SIM_FAULT_SVM_MAP_NOT_COPIED] = {"svm-map-not-copied", "mapping coarse-grained SVM does not copy it to the host"},
    [SIM_FAULT_SVM_UNMAP_NOT_COPIED] = {"svm-unmap-not-copied",
                                        "unmapping coarse-grained SVM does not copy it to the device"},
};
