/* device.h: a device on standard output, and what can be tested on it. */
#pragma once

#include "device/info.h"

void lit_device_print(const LitDeviceInfo *device);
