/* extension.h: cl_litmus_simulated, the OpenCL extension by which a device says that it is no hardware. */
#pragma once

#define CL_LITMUS_SIMULATED_EXTENSION_NAME "cl_litmus_simulated"

/* For clSetKernelExecInfo: a cl_ulong that seeds the kernel's later launches. The number is not one that Khronos has
 * assigned, so it is only for a device that lists the extension. */
#define CL_KERNEL_EXEC_INFO_SEED_LITMUS 0x7F51
