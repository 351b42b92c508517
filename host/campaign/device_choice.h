/* device_choice.h: what --device means, for every command that takes it. */
#pragma once

#include "record/run.h"
#include "worker/worker.h"

/* No device or several have the name. A driver that fails, or a device without atomics, is a LIT_RUN_ERROR. */
#define LIT_DEVICE_NAME_ERROR (lit_device_name_error_quark())
GQuark lit_device_name_error_quark(void);

/* `wanted` is an index, "sim" or "sim:PROFILE", or a part of the name of one device or its platform; NULL means 0. */
gboolean lit_find_device(LitWorker *worker, const char *wanted, LitDeviceInfo *chosen, GError **error);

/* The same, but fails if nothing can be tested on it. */
gboolean lit_choose_device(LitWorker *worker, const char *wanted, LitDeviceInfo *chosen, GError **error);

/* The device of a record, though an upgrade has changed its name or its index: the one that agrees in platform, name
 * and index, in that order of weight. It is simulated if and only if the record's was. */
gboolean lit_choose_device_like(LitWorker *worker, const LitDeviceRecord *record, LitDeviceInfo *chosen,
                                GError **error);

/* The version of the model that the device is held to. */
LitClVersion lit_device_version(const LitDeviceInfo *device);
