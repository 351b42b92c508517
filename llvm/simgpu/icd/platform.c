/* The one platform, and what its one device says of itself. */
#include "icd/object.h"

#include "extension.h"

#define EXPORT __attribute__((visibility("default")))
#define VENDOR "litmus (simulated)"

/* Older headers lack the names of cl_ext_float_atomics. */
#ifndef CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#endif

struct _cl_platform_id sim_platform = {{.dispatch = &sim_dispatch, .kind = SIM_PLATFORM_OBJECT}};
struct _cl_device_id sim_device = {{.dispatch = &sim_dispatch, .kind = SIM_DEVICE_OBJECT}};

EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (platforms ? !num_entries : !num_platforms)
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = &sim_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

EXPORT void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (g_strcmp0(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clIcdGetPlatformIDsKHR;
    if (g_strcmp0(func_name, "clGetKernelSubGroupInfoKHR") == 0 && sim_has(SIM_HAS_SUB_GROUP_PROGRESS))
        return (void *)clGetKernelSubGroupInfo;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    return platform == &sim_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}

EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, SIM_QUERY)
{
    if (platform && platform != &sim_platform)
        return CL_INVALID_PLATFORM;
    const SimSettings *settings = sim_settings();
    const SimAnswer rows[] = {
        SIM_TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
        SIM_TEXT(CL_PLATFORM_VERSION, settings->version),
        SIM_TEXT(CL_PLATFORM_NAME, "Simulated platform"),
        SIM_TEXT(CL_PLATFORM_VENDOR, VENDOR),
        SIM_TEXT(CL_PLATFORM_EXTENSIONS, "cl_khr_icd " CL_LITMUS_SIMULATED_EXTENSION_NAME),
        SIM_TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "LITMUS"),
        SIM_VALUE(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 0),
        SIM_VALUE(CL_PLATFORM_NUMERIC_VERSION, cl_version, settings->profile.version),
        SIM_VALUE(CL_PLATFORM_EXTENSIONS_WITH_VERSION, cl_name_version, {SIM_CL_1_0, "cl_khr_icd"},
                  {SIM_CL_1_0, CL_LITMUS_SIMULATED_EXTENSION_NAME}),
    };
    return SIM_ANSWER(rows);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id *devices,
                      cl_uint *num_devices)
{
    if (platform && platform != &sim_platform)
        return CL_INVALID_PLATFORM;
    if (!device_type || (device_type >= CL_DEVICE_TYPE_CUSTOM << 1 && device_type != CL_DEVICE_TYPE_ALL))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? !num_entries : !num_devices)
        return CL_INVALID_VALUE;
    gboolean is_found = sim_settings()->is_valid && device_type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT);
    if (devices && is_found)
        *devices = &sim_device;
    if (num_devices)
        *num_devices = is_found ? 1 : 0;
    return is_found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clRetainDevice(cl_device_id device)
{
    return device == &sim_device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return platform == &sim_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

static cl_bitfield given(SimClaims claims, cl_bitfield value)
{
    return sim_has(claims) ? value : 0;
}

static cl_bitfield atomic_capabilities(void)
{
    return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
           given(SIM_HAS_ACQ_REL, CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
           given(SIM_HAS_SEQ_CST, CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
           given(SIM_HAS_DEVICE_SCOPE, CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
           given(SIM_HAS_ALL_DEVICES_SCOPE, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

static cl_bitfield float_atomics(SimClaims type, SimClaims addition)
{
    enum { LOAD_STORE = 0x10001, ADD = 0x20002, MIN_MAX = 0x40004 }; /* each in global and in local memory */
    return given(type, LOAD_STORE | MIN_MAX | given(addition, ADD));
}

#define NUMBER(name, value) SIM_VALUE(CL_DEVICE_##name, cl_uint, (cl_uint)(value))
#define SIZE(name, ...) SIM_VALUE(CL_DEVICE_##name, size_t, __VA_ARGS__)
#define WIDE(name, value) SIM_VALUE(CL_DEVICE_##name, cl_ulong, value)
#define WIDTH(type, value) NUMBER(PREFERRED_VECTOR_WIDTH_##type, value), NUMBER(NATIVE_VECTOR_WIDTH_##type, value)
#define NAMES(name, array)                                                                                             \
    {                                                                                                                  \
        CL_DEVICE_##name, (array)->data, (array)->len * sizeof(cl_name_version)                                        \
    }

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, SIM_QUERY)
{
    enum { IEEE = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA };
    if (device != &sim_device)
        return CL_INVALID_DEVICE;
    const SimSettings *settings = sim_settings();
    const SimProfile *profile = &settings->profile;
    const SimAnswer rows[] = {
        SIM_TEXT(CL_DEVICE_NAME, settings->device_name),
        SIM_TEXT(CL_DEVICE_VENDOR, VENDOR),
        SIM_TEXT(CL_DEVICE_VERSION, settings->version),
        SIM_TEXT(CL_DRIVER_VERSION, settings->driver_version),
        SIM_TEXT(CL_DEVICE_PROFILE, "FULL_PROFILE"),
        SIM_TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
        SIM_VALUE(CL_DEVICE_PLATFORM, cl_platform_id, &sim_platform),
        WIDE(TYPE, CL_DEVICE_TYPE_GPU),
        NUMBER(VENDOR_ID, 0),
        NUMBER(NUMERIC_VERSION, profile->version),
        NUMBER(AVAILABLE, CL_TRUE),
        NUMBER(REFERENCE_COUNT, 1),

        /* The language. */
        NUMBER(COMPILER_AVAILABLE, CL_TRUE),
        NUMBER(LINKER_AVAILABLE, CL_TRUE),
        SIM_TEXT(CL_DEVICE_OPENCL_C_VERSION, profile->version == SIM_CL_2_0 ? "OpenCL C 2.0 " : "OpenCL C 1.2 "),
        SIM_VALUE(CL_DEVICE_OPENCL_C_ALL_VERSIONS, cl_name_version, {SIM_CL_1_0, "OpenCL C"}, {SIM_CL_1_1, "OpenCL C"},
                  {SIM_CL_1_2, "OpenCL C"}, {SIM_CL_3_0, "OpenCL C"}),
        SIM_TEXT(CL_DEVICE_EXTENSIONS, settings->extension_names),
        NAMES(EXTENSIONS_WITH_VERSION, settings->extensions),
        NAMES(OPENCL_C_FEATURES, settings->features),
        WIDE(ATOMIC_MEMORY_CAPABILITIES, atomic_capabilities()),
        WIDE(ATOMIC_FENCE_CAPABILITIES, atomic_capabilities() | CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        NUMBER(GENERIC_ADDRESS_SPACE_SUPPORT, sim_has(SIM_HAS_GENERIC)),
        NUMBER(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, sim_has(SIM_HAS_COLLECTIVES)),
        WIDE(SINGLE_FP_CONFIG, IEEE | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        WIDE(DOUBLE_FP_CONFIG, given(SIM_HAS_DOUBLE, IEEE)),
        WIDE(HALF_FP_CONFIG, given(SIM_HAS_HALF, IEEE & ~CL_FP_FMA)),
        WIDTH(CHAR, 1),
        WIDTH(SHORT, 1),
        WIDTH(INT, 1),
        WIDTH(LONG, 1),
        WIDTH(FLOAT, 1),
        WIDTH(DOUBLE, sim_has(SIM_HAS_DOUBLE)),
        WIDTH(HALF, sim_has(SIM_HAS_HALF)),

        /* Launches. */
        NUMBER(MAX_COMPUTE_UNITS, profile->compute_units),
        NUMBER(MAX_CLOCK_FREQUENCY, 1),
        NUMBER(MAX_WORK_ITEM_DIMENSIONS, 3),
        SIZE(MAX_WORK_ITEM_SIZES, SIM_MAX_GROUP_SIZE, SIM_MAX_GROUP_SIZE, SIM_MAX_GROUP_SIZE),
        SIZE(MAX_WORK_GROUP_SIZE, SIM_MAX_GROUP_SIZE),
        SIZE(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, profile->hardware.sub_group_size),
        NUMBER(NON_UNIFORM_WORK_GROUP_SUPPORT, sim_has(SIM_HAS_NON_UNIFORM_GROUPS)),
        NUMBER(MAX_NUM_SUB_GROUPS, given(SIM_HAS_SUB_GROUPS, SIM_MAX_GROUP_SIZE / profile->hardware.sub_group_size)),
        NUMBER(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, sim_has(SIM_HAS_SUB_GROUP_PROGRESS)),
        SIZE(MAX_PARAMETER_SIZE, 4096),
        WIDE(EXECUTION_CAPABILITIES, CL_EXEC_KERNEL),
        WIDE(QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE),
        SIZE(PROFILING_TIMER_RESOLUTION, 1000),

        /* Memory. */
        NUMBER(ADDRESS_BITS, 64),
        NUMBER(ENDIAN_LITTLE, G_BYTE_ORDER == G_LITTLE_ENDIAN),
        NUMBER(HOST_UNIFIED_MEMORY, CL_FALSE),
        NUMBER(ERROR_CORRECTION_SUPPORT, CL_FALSE),
        WIDE(GLOBAL_MEM_SIZE, (cl_ulong)4 * SIM_MAX_BUFFER_BYTES),
        WIDE(MAX_MEM_ALLOC_SIZE, SIM_MAX_BUFFER_BYTES),
        NUMBER(MEM_BASE_ADDR_ALIGN, 8 * SIM_ALIGNMENT),
        NUMBER(MIN_DATA_TYPE_ALIGN_SIZE, SIM_ALIGNMENT),
        NUMBER(GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE),
        NUMBER(GLOBAL_MEM_CACHELINE_SIZE, 64),
        WIDE(GLOBAL_MEM_CACHE_SIZE, 1 << 20),
        NUMBER(LOCAL_MEM_TYPE, CL_LOCAL),
        WIDE(LOCAL_MEM_SIZE, profile->local_bytes),
        WIDE(MAX_CONSTANT_BUFFER_SIZE, 64 << 10),
        NUMBER(MAX_CONSTANT_ARGS, 8),
        SIZE(MAX_GLOBAL_VARIABLE_SIZE, given(SIM_HAS_PROGRAM_VARIABLES, 64 << 10)),
        SIZE(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, given(SIM_HAS_PROGRAM_VARIABLES, 64 << 10)),
        WIDE(SVM_CAPABILITIES, given(SIM_HAS_COARSE_SVM, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) |
                                   given(SIM_HAS_FINE_SVM, CL_DEVICE_SVM_FINE_GRAIN_BUFFER) |
                                   given(SIM_HAS_SVM_ATOMICS, CL_DEVICE_SVM_ATOMICS)),
        NUMBER(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
        NUMBER(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
        NUMBER(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),

        /* What is not offered. */
        SIM_TEXT(CL_DEVICE_IL_VERSION, ""),
        SIM_EMPTY(CL_DEVICE_ILS_WITH_VERSION),
        SIM_TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
        SIM_EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
        SIZE(PRINTF_BUFFER_SIZE, 0),
        NUMBER(PREFERRED_INTEROP_USER_SYNC, CL_TRUE),
        SIM_VALUE(CL_DEVICE_PARENT_DEVICE, cl_device_id, NULL),
        NUMBER(PARTITION_MAX_SUB_DEVICES, 0),
        SIM_VALUE(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
        WIDE(PARTITION_AFFINITY_DOMAIN, 0),
        SIM_EMPTY(CL_DEVICE_PARTITION_TYPE),
        NUMBER(IMAGE_SUPPORT, CL_FALSE),
        NUMBER(MAX_READ_IMAGE_ARGS, 0),
        NUMBER(MAX_WRITE_IMAGE_ARGS, 0),
        NUMBER(MAX_READ_WRITE_IMAGE_ARGS, 0),
        NUMBER(MAX_SAMPLERS, 0),
        SIZE(IMAGE2D_MAX_WIDTH, 0),
        SIZE(IMAGE2D_MAX_HEIGHT, 0),
        SIZE(IMAGE3D_MAX_WIDTH, 0),
        SIZE(IMAGE3D_MAX_HEIGHT, 0),
        SIZE(IMAGE3D_MAX_DEPTH, 0),
        SIZE(IMAGE_MAX_BUFFER_SIZE, 0),
        SIZE(IMAGE_MAX_ARRAY_SIZE, 0),
        NUMBER(IMAGE_PITCH_ALIGNMENT, 0),
        NUMBER(IMAGE_BASE_ADDRESS_ALIGNMENT, 0),
        NUMBER(PIPE_SUPPORT, CL_FALSE),
        NUMBER(MAX_PIPE_ARGS, 0),
        NUMBER(PIPE_MAX_ACTIVE_RESERVATIONS, 0),
        NUMBER(PIPE_MAX_PACKET_SIZE, 0),
        WIDE(DEVICE_ENQUEUE_CAPABILITIES, 0),
        WIDE(QUEUE_ON_DEVICE_PROPERTIES, 0),
        NUMBER(QUEUE_ON_DEVICE_PREFERRED_SIZE, 0),
        NUMBER(QUEUE_ON_DEVICE_MAX_SIZE, 0),
        NUMBER(MAX_ON_DEVICE_QUEUES, 0),
        NUMBER(MAX_ON_DEVICE_EVENTS, 0),
    };
    const SimAnswer float_atomic_rows[] = {
        WIDE(SINGLE_FP_ATOMIC_CAPABILITIES_EXT, float_atomics(0, 0)),
        WIDE(DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, float_atomics(SIM_HAS_DOUBLE, 0)),
        WIDE(HALF_FP_ATOMIC_CAPABILITIES_EXT, float_atomics(SIM_HAS_HALF, SIM_HAS_HALF_ATOMIC_ADD)),
    };
    cl_int status = SIM_ANSWER(rows);
    return status && sim_has(SIM_HAS_FLOAT_ATOMICS) ? SIM_ANSWER(float_atomic_rows) : status;
}
