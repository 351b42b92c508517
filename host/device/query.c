/* What a device says of itself. */
#include "device/affinity.h"
#include "device/opencl.h"

#include <CL/cl_ext.h>
#include <string.h>

/* Older headers lack the names of cl_ext_float_atomics. */
#ifndef CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#endif

enum { MAX_BUFFER_BYTES = 1 << 30, BUFFERS_OF_LAUNCH = 4 };

/* What OpenCL 3.0 made optional. A device claims it by a capability bit, and its compiler by a feature macro. */
static const struct {
    LitFeature feature;
    gboolean is_of_fences;
    cl_bitfield bit;
    const char *macro;
} options[] = {
    {LIT_FEATURE_ATOMIC_ACQ_REL, FALSE, CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "__opencl_c_atomic_order_acq_rel"},
    {LIT_FEATURE_ATOMIC_SEQ_CST, FALSE, CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "__opencl_c_atomic_order_seq_cst"},
    {LIT_FEATURE_ATOMIC_DEVICE, FALSE, CL_DEVICE_ATOMIC_SCOPE_DEVICE, "__opencl_c_atomic_scope_device"},
    {LIT_FEATURE_ATOMIC_ALL_DEVICES, FALSE, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "__opencl_c_atomic_scope_all_devices"},
    {LIT_FEATURE_FENCE_SEQ_CST, TRUE, CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "__opencl_c_atomic_order_seq_cst"},
    {LIT_FEATURE_FENCE_DEVICE, TRUE, CL_DEVICE_ATOMIC_SCOPE_DEVICE, "__opencl_c_atomic_scope_device"},
    {LIT_FEATURE_FENCE_ALL_DEVICES, TRUE, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "__opencl_c_atomic_scope_all_devices"},
};

#define QUERY_LIST(id, name, size, error) query_list(id, name, "clGetDeviceInfo(" #name ")", size, error)

/* A value of any length, followed by a zero byte. */
static void *query_list(cl_device_id id, cl_device_info name, const char *call, size_t *size, GError **error)
{
    if (!lit_cl_check(clGetDeviceInfo(id, name, 0, NULL, size), call, error))
        return NULL;
    g_autofree void *value = g_malloc0(*size + 1);
    if (*size && !lit_cl_check(clGetDeviceInfo(id, name, *size, value, NULL), call, error))
        return NULL;
    return g_steal_pointer(&value);
}

static GStrv query_extension_names(cl_device_id id, GError **error)
{
    size_t size = 0;
    g_autofree char *text = QUERY_LIST(id, CL_DEVICE_EXTENSIONS, &size, error);
    return text ? g_strsplit(text, " ", -1) : NULL;
}

/* Takes the text. One too long even for this ends in its digest, so that no two become one. */
static gboolean keep_name(char name[LIT_NAME_BYTES], char *text)
{
    if (!text)
        return FALSE;
    g_autofree char *valid = g_utf8_make_valid(g_strstrip(text), -1);
    if (g_strlcpy(name, valid, LIT_NAME_BYTES) >= LIT_NAME_BYTES) {
        g_autofree char *start = g_utf8_substring(valid, 0, LIT_NAME_BYTES / 8);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, valid, -1);
        g_snprintf(name, LIT_NAME_BYTES, "%s... %s", start, digest);
    }
    g_free(text);
    return TRUE;
}

static char *platform_name(cl_platform_id platform, GError **error)
{
    size_t size = 0;
    if (!LIT_CL(error, clGetPlatformInfo, platform, CL_PLATFORM_NAME, 0, NULL, &size))
        return NULL;
    g_autofree char *name = g_malloc0(size + 1);
    return LIT_CL(error, clGetPlatformInfo, platform, CL_PLATFORM_NAME, size, name, NULL) ? g_steal_pointer(&name)
                                                                                          : NULL;
}

gboolean lit_cl_query_identity(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    size_t size = 0;
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_uint compute_units = 0;
    if (!keep_name(device->name, QUERY_LIST(id, CL_DEVICE_NAME, &size, error)) ||
        !keep_name(device->driver, QUERY_LIST(id, CL_DRIVER_VERSION, &size, error)) ||
        !keep_name(device->version, QUERY_LIST(id, CL_DEVICE_VERSION, &size, error)) ||
        !LIT_QUERY(id, CL_DEVICE_PLATFORM, &platform, error) ||
        !keep_name(device->platform, platform_name(platform, error)) || !LIT_QUERY(id, CL_DEVICE_TYPE, &type, error) ||
        !LIT_QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, &compute_units, error))
        return FALSE;
    g_auto(GStrv) extensions = query_extension_names(id, error);
    if (!extensions)
        return FALSE;
    lit_cl_note_simulation(device, (const char *const *)extensions);

    const char *number = device->version + strcspn(device->version, "0123456789");
    char *rest = NULL;
    device->major = (int)g_ascii_strtoll(number, &rest, 10);
    device->minor = *rest == '.' ? (int)g_ascii_strtoll(rest + 1, NULL, 10) : 0;
    device->is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    device->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    device->compute_units = (int)CLAMP(compute_units, 1, G_MAXINT16);
    device->host_cores = lit_affinity_cpus();
    device->usable_compute_units =
        device->is_cpu ? MIN(device->compute_units, device->host_cores) : device->compute_units;
    return TRUE;
}

static gboolean query_limits(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    size_t size = 0;
    size_t group_size = 0;
    cl_ulong local_bytes = 0;
    cl_ulong global_bytes = 0;
    cl_ulong buffer_bytes = 0;
    g_autofree size_t *extents = QUERY_LIST(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, &size, error);
    if (!extents || !LIT_QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group_size, error) ||
        !LIT_QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, &local_bytes, error) ||
        !LIT_QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, &global_bytes, error) ||
        !LIT_QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &buffer_bytes, error))
        return FALSE;
    /* Launches have one dimension. */
    device->max_group_size = (int)MIN(MIN(group_size, size >= sizeof *extents ? extents[0] : 1), G_MAXINT16);
    device->local_bytes = local_bytes;
    buffer_bytes = MIN(MIN(buffer_bytes, global_bytes / BUFFERS_OF_LAUNCH), MAX_BUFFER_BYTES);
    device->buffer_bytes = (guint64)1 << (g_bit_storage((gulong)buffer_bytes) - 1);
    return TRUE;
}

static gboolean lists(const cl_name_version *list, size_t size, const char *name)
{
    for (size_t i = 0; i < size / sizeof *list; i++)
        if (strncmp(list[i].name, name, sizeof list[i].name) == 0)
            return TRUE;
    return FALSE;
}

/* An embedded profile may lack 64-bit integers, and so may a compiler of OpenCL C 3.0, as clvk's does. */
static gboolean query_long(cl_device_id id, const LitDeviceInfo *device, gboolean *has_long, GError **error)
{
    size_t size = 0;
    g_autofree char *profile = QUERY_LIST(id, CL_DEVICE_PROFILE, &size, error);
    g_autofree char *extensions = profile ? QUERY_LIST(id, CL_DEVICE_EXTENSIONS, &size, error) : NULL;
    *has_long = extensions && (strcmp(profile, "EMBEDDED_PROFILE") != 0 || strstr(extensions, "cles_khr_int64"));
    if (!*has_long || device->language < 3)
        return extensions != NULL;
    g_autofree cl_name_version *macros = QUERY_LIST(id, CL_DEVICE_OPENCL_C_FEATURES, &size, error);
    *has_long = macros && lists(macros, size, "__opencl_c_int64");
    return macros != NULL;
}

static gboolean query_obstacle(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    gboolean has_long = FALSE;
    cl_bool is_available = CL_FALSE;
    cl_bool has_compiler = CL_FALSE;
    cl_bool is_little_endian = CL_FALSE;
    if (!query_long(id, device, &has_long, error) || !LIT_QUERY(id, CL_DEVICE_AVAILABLE, &is_available, error) ||
        !LIT_QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, &has_compiler, error) ||
        !LIT_QUERY(id, CL_DEVICE_ENDIAN_LITTLE, &is_little_endian, error))
        return FALSE;
    const char *obstacle = !is_available                     ? "is not available"
                           : !has_compiler                   ? "has no compiler"
                           : !is_little_endian               ? "is big-endian"
                           : G_BYTE_ORDER != G_LITTLE_ENDIAN ? "has a big-endian host"
                           : !has_long                       ? "has no 64-bit integers"
                                                             : "";
    g_strlcpy(device->obstacle, obstacle, sizeof device->obstacle);
    return TRUE;
}

/* The plain version query of a 3.x device may say 1.2. */
static gboolean query_options_of_3(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    size_t size = 0;
    g_autofree cl_name_version *versions = QUERY_LIST(id, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &size, error);
    if (!versions)
        return FALSE;
    for (size_t v = 0; v < size / sizeof *versions; v++)
        if (CL_VERSION_MAJOR(versions[v].version) >= 2)
            device->language = MAX(device->language, MIN((int)CL_VERSION_MAJOR(versions[v].version), 3));

    cl_device_atomic_capabilities atomics = 0;
    cl_device_atomic_capabilities fences = 0;
    g_autofree cl_name_version *macros = QUERY_LIST(id, CL_DEVICE_OPENCL_C_FEATURES, &size, error);
    if (!macros || !LIT_QUERY(id, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, &atomics, error) ||
        !LIT_QUERY(id, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, &fences, error))
        return FALSE;
    for (size_t o = 0; o < G_N_ELEMENTS(options); o++) {
        LitFeatures feature = 1U << options[o].feature;
        gboolean by_device = ((options[o].is_of_fences ? fences : atomics) & options[o].bit) != 0;
        gboolean by_compiler = lists(macros, size, options[o].macro);
        device->features |= by_device && by_compiler ? feature : 0;
        device->without_compiler |= by_device && !by_compiler ? feature : 0;
        device->without_device |= !by_device && by_compiler ? feature : 0;
    }
    device->features |= lists(macros, size, "__opencl_c_subgroups") ? LIT_FEATURE(SUB_GROUPS) : 0;
    device->features |= lists(macros, size, "__opencl_c_generic_address_space") ? LIT_FEATURE(GENERIC) : 0;
    return TRUE;
}

static gboolean query_options_of_2(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    size_t size = 0;
    if (device->major == 1 && device->minor == 0) /* It has no such query. */
        return TRUE;
    g_autofree char *language = QUERY_LIST(id, CL_DEVICE_OPENCL_C_VERSION, &size, error);
    if (language && g_str_has_prefix(language, "OpenCL C 2.")) {
        device->language = 2;
        device->features |= LIT_FEATURE(GENERIC);
        for (size_t o = 0; o < G_N_ELEMENTS(options); o++)
            device->features |= 1U << options[o].feature;
    }
    return language != NULL;
}

static gboolean query_real_atomics(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    enum { FIRST_LOCAL_BIT = 16 };
    cl_bitfield of[LIT_TYPES] = {0};
    if (!LIT_QUERY(id, CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, &of[LIT_FLOAT], error) ||
        !LIT_QUERY(id, CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, &of[LIT_DOUBLE], error) ||
        !LIT_QUERY(id, CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, &of[LIT_HALF], error))
        return FALSE;
    for (LitType type = LIT_HALF; type <= LIT_DOUBLE; type++)
        for (LitSpace space = 0; space < LIT_SPACES; space++)
            for (LitRealAtomics kind = 0; kind < LIT_REAL_ATOMICS; kind++)
                if (of[type] >> (space * FIRST_LOCAL_BIT + kind) & 1)
                    device->features |= lit_real_atomics_feature(type, space, kind);
    return TRUE;
}

static gboolean query_extensions(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    cl_device_svm_capabilities svm = 0;
    cl_uint address_bits = 0;
    g_auto(GStrv) words = query_extension_names(id, error);
    if (!words || !LIT_QUERY(id, CL_DEVICE_ADDRESS_BITS, &address_bits, error) ||
        (device->major >= 2 && !LIT_QUERY(id, CL_DEVICE_SVM_CAPABILITIES, &svm, error)))
        return FALSE;
    const char *const *extensions = (const char *const *)words;
    const gboolean has[LIT_FEATURES] = {
        [LIT_FEATURE_ATOMIC_64] = g_strv_contains(extensions, "cl_khr_int64_base_atomics") &&
                                  g_strv_contains(extensions, "cl_khr_int64_extended_atomics"),
        [LIT_FEATURE_SUB_GROUPS] = g_strv_contains(extensions, "cl_khr_subgroups"),
        [LIT_FEATURE_SVM_ATOMICS] = svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER && svm & CL_DEVICE_SVM_ATOMICS,
        [LIT_FEATURE_SVM_COARSE] = (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0,
        [LIT_FEATURE_ADDRESS_64] = address_bits == 64,
        [LIT_FEATURE_DOUBLE] = g_strv_contains(extensions, "cl_khr_fp64"),
        [LIT_FEATURE_HALF] = g_strv_contains(extensions, "cl_khr_fp16"),
    };
    for (int feature = 0; feature < LIT_FEATURES; feature++)
        device->features |= has[feature] ? 1U << feature : 0;
    return !g_strv_contains(extensions, "cl_ext_float_atomics") || query_real_atomics(id, device, error);
}

static gboolean query_compile_paths(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    size_t size = 0;
    cl_bool has_linker = CL_FALSE;
    if (!LIT_QUERY(id, CL_DEVICE_LINKER_AVAILABLE, &has_linker, error))
        return FALSE;
    device->has_linker = has_linker != CL_FALSE;
    /* Before OpenCL 2.1, only a device with cl_khr_il_program answers. */
    g_autofree char *versions = QUERY_LIST(id, CL_DEVICE_IL_VERSION, &size, NULL);
    static const char prefix[] = "SPIR-V_1.";
    for (const char *v = versions; v && (v = strstr(v, prefix)); v++)
        device->spirv = MAX(device->spirv, 10 + g_ascii_digit_value(v[strlen(prefix)]));
    device->spirv = device->spirv < 10 ? 0 : device->spirv;
    return TRUE;
}

gboolean lit_cl_query_device(cl_device_id id, LitDeviceInfo *device, GError **error)
{
    return lit_cl_query_identity(id, device, error) && query_limits(id, device, error) &&
           (device->major >= 3 ? query_options_of_3 : query_options_of_2)(id, device, error) &&
           query_obstacle(id, device, error) &&
           (!device->language || (query_extensions(id, device, error) && query_compile_paths(id, device, error)));
}
