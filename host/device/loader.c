/* Which devices the loader offers, and in what order. */
#include "device/affinity.h"
#include "device/opencl.h"
#include "device/simulator.h"

#include <CL/cl_ext.h>
#include <string.h>

enum { MAX_IDS = 256 };

static gboolean fail_without(const char *what, GError **error)
{
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                "no OpenCL %s was found; install a driver, such as the package pocl-opencl-icd", what);
    return FALSE;
}

static gboolean list_devices(GArray *devices, gboolean may_be_none, GError **error)
{
    cl_platform_id platforms[MAX_IDS];
    cl_uint n_platforms = 0;
    cl_int status = clGetPlatformIDs(MAX_IDS, platforms, &n_platforms);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && n_platforms == 0))
        return may_be_none || fail_without("platform", error);
    if (!lit_cl_check(status, "clGetPlatformIDs", error))
        return FALSE;
    for (cl_uint p = 0; p < MIN(n_platforms, MAX_IDS); p++) {
        cl_device_id ids[MAX_IDS];
        cl_uint n_ids = 0;
        status = clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_IDS, ids, &n_ids);
        if (status == CL_DEVICE_NOT_FOUND)
            continue;
        if (!lit_cl_check(status, "clGetDeviceIDs", error))
            return FALSE;
        g_array_append_vals(devices, ids, MIN(n_ids, MAX_IDS));
    }
    return devices->len > 0 || may_be_none || fail_without("device", error);
}

static gboolean is_simulated(cl_device_id id)
{
    LitDeviceInfo device = {0};
    return lit_cl_query_identity(id, &device, NULL) && device.is_simulated;
}

static int simulated_last(gconstpointer a, gconstpointer b)
{
    return is_simulated(*(const cl_device_id *)a) - is_simulated(*(const cl_device_id *)b);
}

/* The cl_device_id of what lit_query_devices gives. A loader puts GPUs first, and so a simulated one that the user has
 * registered; the sort keeps the order of the others. */
static GArray *device_ids(const char *profile, GError **error)
{
    lit_affinity_prepare();
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(cl_device_id));
    if ((profile && !lit_simulator_load(profile, error)) || !list_devices(ids, profile != NULL, error))
        return NULL;
    g_array_sort(ids, simulated_last);
    if (profile && (ids->len == 0 || !is_simulated(g_array_index(ids, cl_device_id, ids->len - 1)))) {
        lit_run_error_set(error, LIT_RUN_ERROR_DRIVER, "the OpenCL loader does not offer the simulated GPU", NULL);
        return NULL;
    }
    if (profile)
        g_array_remove_range(ids, 0, ids->len - 1);
    return g_steal_pointer(&ids);
}

cl_device_id lit_cl_find(const LitDeviceInfo *device, GError **error)
{
    g_autoptr(GArray) ids = device_ids(device->index == LIT_NO_INDEX ? device->profile : NULL, error);
    guint place = (guint)MAX(device->index, 0);
    if (!ids || !lit_cl_check(place < ids->len ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "clGetDeviceIDs", error))
        return NULL;
    cl_device_id id = g_array_index(ids, cl_device_id, place);
    LitDeviceInfo now = {0};
    if (!lit_cl_query_identity(id, &now, error))
        return NULL;
    if (strcmp(now.name, device->name) == 0 && strcmp(now.platform, device->platform) == 0 &&
        strcmp(now.driver, device->driver) == 0)
        return id;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "device %s is now another: '%s' of '%s', driver '%s'",
                device->word, now.name, now.platform, now.driver);
    return NULL;
}

GArray *lit_query_devices(const char *profile, GError **error)
{
    g_autoptr(GArray) ids = device_ids(profile, error);
    if (!ids)
        return NULL;
    g_autoptr(GArray) devices = g_array_new(FALSE, TRUE, sizeof(LitDeviceInfo));
    g_array_set_size(devices, ids->len);
    guint failures = 0;
    for (guint d = 0; d < ids->len; d++) {
        LitDeviceInfo *device = &g_array_index(devices, LitDeviceInfo, d);
        device->index = profile ? LIT_NO_INDEX : (int)d;
        g_autofree char *word = profile ? lit_simulator_word(profile) : g_strdup_printf("%u", d);
        g_strlcpy(device->word, word, sizeof device->word);
        g_autoptr(GError) failure = NULL;
        if (lit_cl_query_device(g_array_index(ids, cl_device_id, d), device, &failure))
            continue;
        if (++failures == ids->len) {
            g_propagate_prefixed_error(error, g_steal_pointer(&failure), "device %s: ", word);
            return NULL;
        }
        /* One broken driver must not cost the other devices. */
        g_snprintf(device->obstacle, sizeof device->obstacle, "cannot be queried (%s)", failure->message);
        device->language = 0;
    }
    return g_steal_pointer(&devices);
}
