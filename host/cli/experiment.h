/* experiment.h: a short run of single tests, for the commands that teach. Nothing is saved.
 * Ctrl-C or SIGTERM during lab_open or lab_run ends the worker and then the program, with the status of `run`. */
#pragma once

#include "cli/cli.h"

typedef struct Lab Lab;

/* Opens the device that `run --device` would. Fails with G_OPTION_ERROR if no device or several have that name, and
 * with another domain if there is no platform, no usable device, or the driver fails. */
Lab *lab_open(const char *device, GError **error);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* For an optional --device: without one, `*lab` stays NULL. With one, the rules take its OpenCL version unless the user
 * gave a `version`. Complains, and returns the status to exit with, or else EXIT_CLEAN. */
ExitStatus lab_open_if_named(const char *device, const char *version, LitRules *rules, Lab **lab);

const LitDeviceInfo *lab_device(const Lab *lab);
LitClVersion lab_version(const Lab *lab);

/* A skip or a driver's failure is a verdict of the result. Fails only if the test is too big to check. The entry and
 * the lab must outlive the result. */
LitResult *lab_run(Lab *lab, const LitEntry *entry, LitRules rules, GError **error);
