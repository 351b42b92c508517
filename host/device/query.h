/* query.h: the devices of this machine. This loads the drivers, so only a worker process calls it. */
#pragma once

#include "device/info.h"

/* LitDeviceInfo, in index order. Fails with LIT_RUN_ERROR if there is no device. */
GArray *lit_query_devices(GError **error);
