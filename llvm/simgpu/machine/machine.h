/* machine.h: runs one launch of compiled code on the simulated hardware. It knows nothing of the OpenCL API. */
#pragma once

#include "extension.h"
#include "machine/faults.h"

#include <glib.h>

enum { SIM_MAX_GROUP_SIZE = 256, SIM_MAX_SUB_GROUP_SIZE = 64, SIM_MAX_RESIDENT_GROUPS = 64 };

typedef struct {
    int resident_groups; /* a further work-group starts only when one of these has ended */
    int sub_group_size;
    guint64 watchdog_steps; /* the accesses and rounds of loops, of all work-items, after which a launch is ended */
    SimFault fault;
} SimHardware;

typedef enum {
    SIM_GLOBAL,
    SIM_SHARED, /* global memory that host threads may use meanwhile: fine-grained SVM */
    SIM_LOCAL,
} SimMemoryKind;

/* Memory that a kernel may reach. The address and the storage are aligned alike, to 8 bytes or more. */
typedef struct {
    SimMemoryKind kind;
    const void *address; /* what the kernel's pointers hold. Nothing is read or written there */
    size_t size;
    void *storage; /* in whole words of 8 bytes. NULL for local memory, of which each work-group gets its own */
} SimAllocation;

/* Each argument is given by the address of its value. */
typedef void SimEntry(void *const *arguments);

typedef struct {
    SimEntry *entry;
    size_t stack_bytes;
    void *const *arguments;
    const SimAllocation *allocations;
    guint n_allocations;
    guint dimensions;
    /* Unused dimensions have size 1. The last work-group of a dimension may be smaller than the others. */
    size_t offset[3], global_size[3], local_size[3];
    guint64 seed; /* the same launch with the same seed gives the same memory, unless the host takes part */
    SimLog *log;  /* or NULL */
} SimLaunch;

#define SIM_MACHINE_ERROR (sim_machine_error_quark())
GQuark sim_machine_error_quark(void);

typedef enum { SIM_MACHINE_ERROR_WATCHDOG, SIM_MACHINE_ERROR_ADDRESS, SIM_MACHINE_ERROR_MEMORY } SimMachineError;

/* Returns when the launch has ended and its writes are in storage. There is one machine, so calls must not overlap,
 * and all must come from one thread. After a failure the machine can run another launch. */
gboolean sim_run(const SimHardware *hardware, const SimLaunch *launch, GError **error);
