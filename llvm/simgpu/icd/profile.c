#include "icd/profile.h"

#include "extension.h"

enum {
    ORDERS_AND_SCOPES = SIM_HAS_ACQ_REL | SIM_HAS_SEQ_CST | SIM_HAS_DEVICE_SCOPE | SIM_HAS_ALL_DEVICES_SCOPE,
    /* What OpenCL 2.0 demands and 3.0 made optional. */
    OPENCL_2 = ORDERS_AND_SCOPES | SIM_HAS_GENERIC | SIM_HAS_PROGRAM_VARIABLES | SIM_HAS_COLLECTIVES |
               SIM_HAS_NON_UNIFORM_GROUPS | SIM_HAS_COARSE_SVM,
    SUB_GROUPS = SIM_HAS_SUB_GROUPS | SIM_HAS_SUB_GROUP_PROGRESS,

    DEFAULT = OPENCL_2 | SUB_GROUPS | SIM_HAS_ATOMICS_64 | SIM_HAS_HALF | SIM_HAS_DOUBLE | SIM_HAS_FLOAT_ATOMICS |
              SIM_HAS_HALF_ATOMIC_ADD | SIM_HAS_FINE_SVM | SIM_HAS_SVM_ATOMICS,
    NVIDIA = SIM_HAS_ATOMICS_64 | SIM_HAS_DOUBLE | SIM_HAS_COARSE_SVM,
    AMD = OPENCL_2 | SUB_GROUPS | SIM_HAS_ATOMICS_64 | SIM_HAS_HALF | SIM_HAS_DOUBLE | SIM_HAS_FINE_SVM,
    INTEL = OPENCL_2 | SUB_GROUPS | SIM_HAS_ATOMICS_64 | SIM_HAS_HALF | SIM_HAS_FLOAT_ATOMICS,
    MALI = OPENCL_2 | SUB_GROUPS | SIM_HAS_ATOMICS_64 | SIM_HAS_HALF,
    ADRENO = OPENCL_2 | SUB_GROUPS | SIM_HAS_HALF | SIM_HAS_FINE_SVM | SIM_HAS_SVM_ATOMICS,
    CLVK = SIM_HAS_ACQ_REL | SIM_HAS_DEVICE_SCOPE | SIM_HAS_SUB_GROUPS | SIM_HAS_NON_UNIFORM_GROUPS | SIM_HAS_HALF,
};

#define HARDWARE(lanes, steps)                                                                                         \
    {                                                                                                                  \
        .resident_groups = 32, .sub_group_size = (lanes), .watchdog_steps = (steps)                                    \
    }

static const SimProfile profiles[] = {
    {"default", SIM_CL_3_0, (SimClaims)DEFAULT, 8, 64 << 10, HARDWARE(32, 1 << 28), ""},
    {"nvidia", SIM_CL_3_0, (SimClaims)NVIDIA, 8, 48 << 10, HARDWARE(32, 1 << 28), ""},
    {"amd", SIM_CL_2_0, (SimClaims)AMD, 8, 64 << 10, HARDWARE(64, 1 << 28), ""},
    {"intel", SIM_CL_3_0, (SimClaims)INTEL, 8, 64 << 10, HARDWARE(16, 1 << 28), ""},
    {"mali", SIM_CL_3_0, (SimClaims)MALI, 4, 32 << 10, HARDWARE(16, 1 << 24), ""},
    {"adreno", SIM_CL_3_0, (SimClaims)ADRENO, 8, 32 << 10, HARDWARE(64, 1 << 24),
     " build: commit unknown, change unknown, date unknown, branch unknown, compiler " SIM_VERSION},
    {"clvk", SIM_CL_3_0, (SimClaims)CLVK, 1, 32 << 10, HARDWARE(32, 1 << 28), ""},
};

typedef struct {
    const char *name;
    SimClaims needs;
} Name;

static const Name extensions[] = {
    {CL_LITMUS_SIMULATED_EXTENSION_NAME, 0},
    {"cl_khr_icd", 0},
    {"cl_khr_byte_addressable_store", 0},
    {"cl_khr_global_int32_base_atomics", 0},
    {"cl_khr_global_int32_extended_atomics", 0},
    {"cl_khr_local_int32_base_atomics", 0},
    {"cl_khr_local_int32_extended_atomics", 0},
    {"cl_khr_int64_base_atomics", SIM_HAS_ATOMICS_64},
    {"cl_khr_int64_extended_atomics", SIM_HAS_ATOMICS_64},
    {"cl_khr_fp16", SIM_HAS_HALF},
    {"cl_khr_fp64", SIM_HAS_DOUBLE},
    {"cl_khr_subgroups", SIM_HAS_SUB_GROUP_PROGRESS},
    {"cl_ext_float_atomics", SIM_HAS_FLOAT_ATOMICS},
};

#define FLOAT_ATOMICS(type, operation, needs)                                                                          \
    {"__opencl_c_ext_" type "_global_atomic_" operation, SIM_HAS_FLOAT_ATOMICS | (needs)},                             \
    {                                                                                                                  \
        "__opencl_c_ext_" type "_local_atomic_" operation, SIM_HAS_FLOAT_ATOMICS | (needs)                             \
    }

static const Name features[] = {
    {"__opencl_c_int64", 0},
    {"__opencl_c_fp64", SIM_HAS_DOUBLE},
    {"__opencl_c_atomic_order_acq_rel", SIM_HAS_ACQ_REL},
    {"__opencl_c_atomic_order_seq_cst", SIM_HAS_SEQ_CST},
    {"__opencl_c_atomic_scope_device", SIM_HAS_DEVICE_SCOPE},
    {"__opencl_c_atomic_scope_all_devices", SIM_HAS_ALL_DEVICES_SCOPE},
    {"__opencl_c_generic_address_space", SIM_HAS_GENERIC},
    {"__opencl_c_program_scope_global_variables", SIM_HAS_PROGRAM_VARIABLES},
    {"__opencl_c_work_group_collective_functions", SIM_HAS_COLLECTIVES},
    {"__opencl_c_subgroups", SIM_HAS_SUB_GROUPS},
    FLOAT_ATOMICS("fp16", "load_store", SIM_HAS_HALF),
    FLOAT_ATOMICS("fp16", "add", SIM_HAS_HALF_ATOMIC_ADD),
    FLOAT_ATOMICS("fp16", "min_max", SIM_HAS_HALF),
    FLOAT_ATOMICS("fp32", "add", 0),
    FLOAT_ATOMICS("fp32", "min_max", 0),
    FLOAT_ATOMICS("fp64", "add", SIM_HAS_DOUBLE),
    FLOAT_ATOMICS("fp64", "min_max", SIM_HAS_DOUBLE),
};

static GArray *claimed(const Name *names, size_t n_names, SimClaims claims, cl_version version)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(cl_name_version));
    for (const Name *n = names; n < names + n_names; n++) {
        cl_name_version entry = {.version = version};
        g_strlcpy(entry.name, n->name, sizeof entry.name);
        if ((claims & n->needs) == n->needs)
            g_array_append_val(list, entry);
    }
    return list;
}

static const char *profile_name(size_t row)
{
    return profiles[row].name;
}

static const char *fault_name(size_t row)
{
    return sim_faults[row].name;
}

/* The row that a variable names, or the first if it is not set. */
static size_t choose(SimSettings *settings, const char *variable, const char *(*name_of)(size_t), size_t n_rows)
{
    const char *value = g_getenv(variable);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t r = 0; r < n_rows; r++) {
        const char *name = name_of(r);
        if (!value || !*value || g_str_equal(value, name))
            return r;
        g_string_append_printf(names, "%s%s", r ? ", " : "", name);
    }
    g_printerr("simulated GPU: %s is '%s', but must be one of: %s\n", variable, value, names->str);
    settings->is_valid = FALSE;
    return 0;
}

static void read_environment(SimSettings *settings)
{
    settings->is_valid = TRUE;
    settings->profile = profiles[choose(settings, "SIMGPU_PROFILE", profile_name, G_N_ELEMENTS(profiles))];
    settings->profile.hardware.fault = (SimFault)choose(settings, "SIMGPU_FAULT", fault_name, SIM_FAULTS);
    const char *seed = g_getenv("SIMGPU_SEED");
    if (seed && *seed && !g_ascii_string_to_unsigned(seed, 10, 0, G_MAXUINT64, &settings->seed, NULL)) {
        g_printerr("simulated GPU: SIMGPU_SEED is '%s', but must be a whole number from 0 to %" G_GUINT64_FORMAT "\n",
                   seed, G_MAXUINT64);
        settings->is_valid = FALSE;
    }
}

static void describe(SimSettings *settings)
{
    const SimProfile *profile = &settings->profile;
    SimFault fault = profile->hardware.fault;
    settings->device_name = g_str_equal(profile->name, profiles[0].name)
                                ? g_strdup("Simulated GPU")
                                : g_strdup_printf("Simulated GPU (%s profile)", profile->name);
    settings->driver_version = g_strconcat(SIM_VERSION, fault ? " with the fault " : "",
                                           fault ? sim_faults[fault].name : "", profile->build, NULL);
    settings->version = g_strdup_printf("OpenCL %u.%u simulated", CL_VERSION_MAJOR(profile->version),
                                        CL_VERSION_MINOR(profile->version));
    settings->extensions = claimed(extensions, G_N_ELEMENTS(extensions), profile->claims, SIM_CL_1_0);
    settings->features = claimed(features, G_N_ELEMENTS(features), profile->claims, SIM_CL_3_0);
    GString *names = g_string_new(NULL);
    for (guint e = 0; e < settings->extensions->len; e++)
        g_string_append_printf(names, "%s%s", e ? " " : "",
                               g_array_index(settings->extensions, cl_name_version, e).name);
    settings->extension_names = g_string_free(names, FALSE);
}

const SimSettings *sim_settings(void)
{
    static SimSettings settings;
    static gsize is_read;
    if (g_once_init_enter(&is_read)) {
        read_environment(&settings);
        describe(&settings);
        g_once_init_leave(&is_read, TRUE);
    }
    return &settings;
}

gboolean sim_has(SimClaims claims)
{
    return (sim_settings()->profile.claims & claims) == claims;
}
