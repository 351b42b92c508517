/* driver.h: a device's own compiler, for an audit. It gives the IR that the driver keeps in a program's binary. */
#pragma once

#include "audit/compiler.h"

/* As the options of these names give them. `via` and `build_options` may be NULL. */
typedef struct {
    const char *device, *via, *build_options;
    gint64 timeout;
} LitDriverChoice;

/* Fills in `device`. Fails as lit_choose_device does, or if the driver refuses the options. The timeout and lit_stop
 * end a compilation, whatever its limits say. */
LitCompiler *lit_driver_compiler_new(LitDriverChoice choice, LitDeviceInfo *device, GError **error);
