/* driver_binary.h: finds the IR in what a driver gives as a program's binary. Not for use outside audit/. */
#pragma once

#include <glib.h>

/* The part that is LLVM bitcode or SPIR-V, or NULL if there is none. The binary may be any bytes. */
GBytes *lit_binary_ir(GBytes *binary);
