#include "device/info.h"

LitTarget lit_device_target(const LitDeviceInfo *device, LitLayout layout)
{
    return (LitTarget){layout,
                       (device->features & LIT_FEATURE(ATOMIC_DEVICE)) != 0,
                       device->usable_compute_units,
                       device->max_group_size,
                       device->local_bytes,
                       device->host_cores,
                       device->is_cpu,
                       device->buffer_bytes};
}
