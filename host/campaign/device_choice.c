#include "campaign/device_choice.h"

#include "device/simulator.h"
#include "suite/suggest.h"

#include <string.h>

G_DEFINE_QUARK(lit_device_name_error, lit_device_name_error)

static gboolean is_called(const LitDeviceInfo *device, const char *wanted)
{
    guint64 index = 0;
    if (g_ascii_string_to_unsigned(wanted, 10, 0, G_MAXUINT64, &index, NULL))
        return index == (guint64)device->index;
    return strcasestr(device->name, wanted) || strcasestr(device->platform, wanted);
}

static gboolean find_device(const GArray *devices, const char *wanted, LitDeviceInfo *chosen, GError **error)
{
    guint matches = 0;
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint d = 0; d < devices->len; d++) {
        const LitDeviceInfo *device = &g_array_index(devices, LitDeviceInfo, d);
        g_string_append_printf(known, "\n  %d: %s (%s)", device->index, device->name, device->platform);
        if (is_called(device, wanted)) {
            *chosen = *device;
            matches++;
        }
    }
    if (matches != 1)
        g_set_error(error, LIT_DEVICE_NAME_ERROR, 0,
                    "%s '%s'; the devices are:%s\n  " LIT_SIMULATOR ": the simulated GPU",
                    matches ? "several devices match" : "there is no device", wanted, known->str);
    return matches == 1;
}

static gboolean can_be_tested(const LitDeviceInfo *chosen, GError **error)
{
    if (*chosen->obstacle)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "device %s, '%s', %s, so nothing can be tested on it",
                    chosen->word, chosen->name, chosen->obstacle);
    else if (!chosen->language)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                    "device %s, '%s', has no C11 atomics: it offers OpenCL %d.%d, and they need OpenCL C 2.0 or later",
                    chosen->word, chosen->name, chosen->major, chosen->minor);
    return !*chosen->obstacle && chosen->language;
}

static gboolean find_simulator(LitWorker *worker, const char *wanted, LitDeviceInfo *chosen, GError **error)
{
    g_autofree char *profile = g_ascii_strdown(g_ascii_strcasecmp(wanted, "default") == 0 ? "" : wanted, -1);
    if (*profile && !g_strv_contains(lit_simulator_profiles, profile)) {
        g_autofree char *known = lit_either(lit_simulator_profiles, g_strv_length((char **)lit_simulator_profiles), "");
        g_set_error(error, LIT_DEVICE_NAME_ERROR, 0, "the simulated GPU has no profile '%s'; it takes %s", wanted,
                    known);
        return FALSE;
    }
    g_autoptr(GArray) devices = lit_worker_devices(worker, profile, error);
    if (devices)
        *chosen = g_array_index(devices, LitDeviceInfo, 0);
    return devices != NULL;
}

gboolean lit_find_device(LitWorker *worker, const char *wanted, LitDeviceInfo *chosen, GError **error)
{
    const char *profile = lit_simulator_profile_in(wanted);
    if (profile)
        return find_simulator(worker, profile, chosen, error);
    g_autoptr(GArray) devices = lit_worker_devices(worker, NULL, error);
    return devices && find_device(devices, wanted ? wanted : "0", chosen, error);
}

gboolean lit_choose_device(LitWorker *worker, const char *wanted, LitDeviceInfo *chosen, GError **error)
{
    return lit_find_device(worker, wanted, chosen, error) && can_be_tested(chosen, error);
}

static int likeness(const LitDeviceInfo *device, const LitDeviceRecord *record)
{
    return 4 * lit_is_same_name(record->platform, device->platform) + 2 * lit_is_same_name(record->name, device->name) +
           (device->index == record->index);
}

gboolean lit_choose_device_like(LitWorker *worker, const LitDeviceRecord *record, LitDeviceInfo *chosen, GError **error)
{
    if (record->is_simulated)
        return find_simulator(worker, record->profile, chosen, error) && can_be_tested(chosen, error);
    g_autoptr(GArray) devices = lit_worker_devices(worker, NULL, error);
    if (!devices)
        return FALSE;
    *chosen = g_array_index(devices, LitDeviceInfo, 0);
    for (guint d = 1; d < devices->len; d++) {
        const LitDeviceInfo *device = &g_array_index(devices, LitDeviceInfo, d);
        if (!device->is_simulated && likeness(device, record) > likeness(chosen, record))
            *chosen = *device;
    }
    if (chosen->is_simulated) {
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER,
                    "the run was on '%s', and the only device here is simulated; --device " LIT_SIMULATOR " takes that",
                    record->name);
        return FALSE;
    }
    return can_be_tested(chosen, error);
}

LitClVersion lit_device_version(const LitDeviceInfo *device)
{
    int version = device->major * 10 + device->minor;
    return version >= 31 ? LIT_CL_3_1 : version >= 21 ? LIT_CL_3_0 : LIT_CL_2_0;
}
