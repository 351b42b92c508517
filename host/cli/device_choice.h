/* device_choice.h: what --device means, for every command that takes it. */
#pragma once

#include "cli/cli.h"
#include "model/analysis.h"
#include "record/saved.h"
#include "worker/worker.h"

/* `wanted` is an index, or a part of the name of one device or its platform; NULL means 0. Fails with G_OPTION_ERROR
 * if no device or several have that name, and with LIT_RUN_ERROR if the driver fails or the device has no atomics. */
gboolean choose_device(LitWorker *worker, const char *wanted, LitDeviceInfo *chosen, GError **error);

/* The device of a `run` record, though an upgrade has changed its name or its index: the one that agrees in platform,
 * name and index, in that order of weight. */
gboolean choose_device_like(LitWorker *worker, const json_t *run, LitDeviceInfo *chosen, GError **error);

/* The version of the model that the device is held to. */
LitClVersion device_version(const LitDeviceInfo *device);

LitLayout device_layout(const LitDeviceInfo *device);

/* Complains of the error of choose_device. */
ExitStatus refuse_device(const GError *error);
