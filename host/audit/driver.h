/* driver.h: a device's own compiler, for an audit. It gives the IR that the driver keeps in a program's binary. */
#pragma once

#include "audit/compiler.h"
#include "worker/worker.h"

/* Takes the worker, whose timeout and interruption then end a compilation. `options` may be NULL. */
LitCompiler *lit_driver_compiler_new(LitWorker *worker, const LitDeviceInfo *device, const char *options);
