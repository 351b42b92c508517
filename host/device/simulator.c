#include "device/simulator.h"

#include "device/opencl.h"
#include "simgpu/extension.h"
#include "text/program_path.h"

#include <dlfcn.h>
#include <string.h>

const char *const lit_simulator_profiles[] = {"nvidia", "amd", "intel", "mali", "adreno", "clvk", NULL};

static const char profile_variable[] = "SIMGPU_PROFILE";

const char *lit_simulator_profile_in(const char *word)
{
    if (!word || g_ascii_strncasecmp(word, LIT_SIMULATOR, strlen(LIT_SIMULATOR)) != 0)
        return NULL;
    const char *rest = word + strlen(LIT_SIMULATOR);
    return *rest == ':' ? rest + 1 : *rest ? NULL : rest;
}

char *lit_simulator_word(const char *profile)
{
    return g_strconcat(LIT_SIMULATOR, *profile ? ":" : "", profile, NULL);
}

char *lit_simulator_library(void)
{
    return lit_path_beside_program(LIT_SIMULATOR_FROM_BIN);
}

gboolean lit_simulator_is_installed(GError **error)
{
    g_autofree char *library = lit_simulator_library();
    if (!*LIT_SIMULATOR_CLANG)
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                    "this litmus was built without the simulated GPU; install LLVM 17 or later, such as the packages "
                    "llvm-19-dev and clang-19, and build it again with -DLITMUS_LLVM=ON");
    else if (!g_file_test(library, G_FILE_TEST_EXISTS))
        g_set_error(
            error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
            "the simulated GPU is missing: there is no '%s'; install the package litmus-opencl, or build litmus "
            "with the packages llvm-" LIT_LLVM_VERSION "-dev and clang-" LIT_LLVM_VERSION,
            library);
    else if (!g_file_test(LIT_SIMULATOR_CLANG, G_FILE_TEST_IS_EXECUTABLE))
        g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                    "the simulated GPU needs '" LIT_SIMULATOR_CLANG "'; install the package clang-" LIT_LLVM_VERSION);
    else
        return TRUE;
    return FALSE;
}

gboolean lit_simulator_load(const char *profile, GError **error)
{
    if (!lit_simulator_is_installed(error))
        return FALSE;
    g_autofree char *library = lit_simulator_library();
    g_setenv("OCL_ICD_VENDORS", library, TRUE);   /* for ocl-icd */
    g_setenv("OCL_ICD_FILENAMES", library, TRUE); /* for the loader of Khronos */
    if (*profile)
        g_setenv(profile_variable, profile, TRUE);
    else
        g_unsetenv(profile_variable);
    /* A loader passes over a driver that it cannot open, and does not say why. */
    if (dlopen(library, RTLD_LAZY))
        return TRUE;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_LACK,
                "cannot load the simulated GPU: %s; it needs the packages libllvm" LIT_LLVM_VERSION
                " and clang-" LIT_LLVM_VERSION,
                dlerror());
    return FALSE;
}

void lit_cl_note_simulation(LitDeviceInfo *device, const char *const *extensions)
{
    const char *profile = g_getenv(profile_variable);
    device->is_simulated = g_strv_contains(extensions, CL_LITMUS_SIMULATED_EXTENSION_NAME);
    if (device->is_simulated && profile && g_strv_contains(lit_simulator_profiles, profile))
        g_strlcpy(device->profile, profile, sizeof device->profile);
}

gboolean lit_cl_seed(cl_kernel kernel, const LitLaunch *launch, cl_uint stage, GError **error)
{
    cl_ulong seed = (cl_ulong)stage << 32 | launch->seed;
    return LIT_CL(error, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SEED_LITMUS, sizeof seed, &seed);
}
