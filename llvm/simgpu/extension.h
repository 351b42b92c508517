/* extension.h: cl_litmus_simulated, the OpenCL extension by which a device says that it is no hardware. */
#pragma once

#include "machine/levels.h"

#include <stddef.h>
#include <stdint.h>

#define CL_LITMUS_SIMULATED_EXTENSION_NAME "cl_litmus_simulated"

/* For clSetKernelExecInfo: a cl_ulong that seeds the kernel's later launches. The number is not one that Khronos has
 * assigned, so it is only for a device that lists the extension. */
#define CL_KERNEL_EXEC_INFO_SEED_LITMUS 0x7F51

/* For clSetKernelExecInfo: a pointer to a SimLog, or NULL. The kernel's later launches add their events to it, and run
 * just as they would without it. It is the caller's again once they have ended. */
#define CL_KERNEL_EXEC_INFO_LOG_LITMUS 0x7F52

/* The built-in function by which a kernel puts a SIM_EVENT_NOTE among the events. It takes no time. */
#define CL_LITMUS_NOTE_DECLARATION "void simulated_note(uint tag, ulong value);"

typedef enum {
    SIM_EVENT_NOTE,    /* `value`, with the tag in `offset` */
    SIM_EVENT_STORE,   /* makes `write`, which goes as far as `level` */
    SIM_EVENT_CLIMB,   /* `write` leaves its buffer for `level`. No work-item is meant */
    SIM_EVENT_DRAIN,   /* it was this work-item's release that has just made `write` climb */
    SIM_EVENT_MISS,    /* the next load cannot see `write`, which waits in a buffer at `level` */
    SIM_EVENT_STALE,   /* the same, since its cache at `level` is stale */
    SIM_EVENT_FORWARD, /* the next load finds `write` in a buffer at `level` */
    SIM_EVENT_LOAD,
    SIM_EVENT_UPDATE, /* the load of a read-modify-write, whose store comes next */
    SIM_EVENT_END,    /* of a launch */
} SimEventKind;

/* Of a load, an update or a store, `offset` is that of a word of 8 bytes in its buffer or local variable, and `value`
 * has the bytes of `mask` where that word has them. */
typedef struct {
    uint32_t kind, level; /* a SimEventKind and a SimLevel */
    uint32_t item;        /* its work-group's first id times the size of a work-group, plus its linear local id */
    uint32_t offset;
    uint64_t write; /* tells the writes of one launch apart */
    uint64_t value, mask;
} SimEvent;

/* Events beyond its capacity are lost. */
typedef struct {
    SimEvent *events;
    size_t count, capacity;
} SimLog;
