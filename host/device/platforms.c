/* The devices that the loader knows. */
#include "device/affinity.h"
#include "device/opencl.h"

#include <CL/cl_ext.h>

enum { MAX_IDS = 256 };

static gboolean fail_without(const char *what, GError **error)
{
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                "no OpenCL %s was found; install a driver, such as the package pocl-opencl-icd", what);
    return FALSE;
}

static gboolean list_devices(GArray *devices, GError **error)
{
    cl_platform_id platforms[MAX_IDS];
    cl_uint n_platforms = 0;
    cl_int status = clGetPlatformIDs(MAX_IDS, platforms, &n_platforms);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && n_platforms == 0))
        return fail_without("platform", error);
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
    return devices->len > 0 || fail_without("device", error);
}

GArray *lit_cl_devices(GError **error)
{
    lit_affinity_prepare();
    g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(cl_device_id));
    return list_devices(devices, error) ? g_steal_pointer(&devices) : NULL;
}
