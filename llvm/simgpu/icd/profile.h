/* profile.h: what the device claims to be, and the settings that the environment gives. */
#pragma once

#include "machine/machine.h"

#include <CL/cl.h>

enum {
    SIM_CL_1_0 = CL_MAKE_VERSION(1, 0, 0),
    SIM_CL_1_1 = CL_MAKE_VERSION(1, 1, 0),
    SIM_CL_1_2 = CL_MAKE_VERSION(1, 2, 0),
    SIM_CL_2_0 = CL_MAKE_VERSION(2, 0, 0),
    SIM_CL_2_1 = CL_MAKE_VERSION(2, 1, 0),
    SIM_CL_3_0 = CL_MAKE_VERSION(3, 0, 0),
};

enum { SIM_MAX_BUFFER_BYTES = 1 << 28, SIM_ALIGNMENT = 128 /* of the largest type */ };

typedef enum {
    SIM_HAS_ACQ_REL = 1 << 0,
    SIM_HAS_SEQ_CST = 1 << 1,
    SIM_HAS_DEVICE_SCOPE = 1 << 2,
    SIM_HAS_ALL_DEVICES_SCOPE = 1 << 3,
    SIM_HAS_GENERIC = 1 << 4,
    SIM_HAS_PROGRAM_VARIABLES = 1 << 5,
    SIM_HAS_COLLECTIVES = 1 << 6,
    SIM_HAS_NON_UNIFORM_GROUPS = 1 << 7,
    SIM_HAS_SUB_GROUPS = 1 << 8,
    SIM_HAS_SUB_GROUP_PROGRESS = 1 << 9,
    SIM_HAS_ATOMICS_64 = 1 << 10,
    SIM_HAS_HALF = 1 << 11,
    SIM_HAS_DOUBLE = 1 << 12,
    SIM_HAS_FLOAT_ATOMICS = 1 << 13,
    SIM_HAS_HALF_ATOMIC_ADD = 1 << 14,
    SIM_HAS_COARSE_SVM = 1 << 15,
    SIM_HAS_FINE_SVM = 1 << 16,
    SIM_HAS_SVM_ATOMICS = 1 << 17,
} SimClaims;

typedef struct {
    const char *name;
    cl_version version;
    SimClaims claims;
    cl_uint compute_units; /* as reported, which says nothing of how many work-groups are resident */
    cl_ulong local_bytes;
    SimHardware hardware;
    const char *build; /* ends the driver's version */
} SimProfile;

typedef struct {
    gboolean is_valid; /* if not, standard error has been told why, and there is no device */
    SimProfile profile;
    guint64 seed;
    char *device_name, *driver_version, *version, *extension_names;
    GArray *extensions, *features; /* cl_name_version */
} SimSettings;

/* Reads SIMGPU_PROFILE, SIMGPU_FAULT and SIMGPU_SEED at the first call. */
const SimSettings *sim_settings(void);

/* Whether the device makes all of these claims. */
gboolean sim_has(SimClaims claims);
