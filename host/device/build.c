#include "device/build.h"

#include <CL/cl_ext.h>

enum { MAX_PROGRAMS = 3 /* two units, and what they are linked to */ };

typedef struct {
    cl_context context;
    cl_device_id device;
    const LitCode *code;
    cl_program programs[MAX_PROGRAMS];
    cl_uint n_programs;
    cl_int status;
    GError *error;
} Build;

#define CALL(b, function, ...) check(b, #function, function(__VA_ARGS__))
#define CREATE(b, function, ...) add_program(b, #function, function((b)->context, __VA_ARGS__, &(b)->status))

static gboolean check(Build *b, const char *call, cl_int status)
{
    b->status = status;
    return lit_cl_check(status, call, &b->error);
}

/* A link that fails may still give a program, for its log. */
static gboolean add_program(Build *b, const char *call, cl_program program)
{
    if (program)
        b->programs[b->n_programs++] = program;
    return check(b, call, program || b->status ? b->status : CL_INVALID_PROGRAM);
}

static cl_program newest(const Build *b)
{
    return b->programs[b->n_programs - 1];
}

static gboolean build_newest(Build *b, const char *options)
{
    return CALL(b, clBuildProgram, newest(b), 1, &b->device, options, NULL, NULL);
}

static gboolean from_source(Build *b)
{
    const char *source = b->code->bytes;
    return CREATE(b, clCreateProgramWithSource, 1, &source, NULL) && build_newest(b, b->code->options);
}

static gboolean by_linking(Build *b)
{
    g_autofree char *parted = lit_source_in_units(b->code->bytes);
    const char *source = parted ? parted : b->code->bytes;
    cl_uint units = parted ? 2 : 1;
    for (cl_uint unit = 1; unit <= units; unit++) {
        g_autofree char *options = g_strdup_printf("-D" LIT_UNIT_MACRO "=%u %s", unit, b->code->options);
        if (!CREATE(b, clCreateProgramWithSource, 1, &source, NULL) ||
            !CALL(b, clCompileProgram, newest(b), 1, &b->device, options, 0, NULL, NULL, NULL, NULL))
            return FALSE;
    }
    /* The compiler has had every option that a linker takes, and pocl's linker refuses them. */
    return CREATE(b, clLinkProgram, 1, &b->device, "", units, b->programs, NULL, NULL);
}

static GBytes *binary_from_source(Build *b)
{
    size_t size = 0;
    if (!from_source(b) || !CALL(b, clGetProgramInfo, newest(b), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL))
        return NULL;
    if (size == 0) {
        lit_run_error_set(&b->error, LIT_RUN_ERROR_LACK, "the device lacks program binaries: it gives an empty one",
                          NULL);
        return NULL;
    }
    g_autofree unsigned char *binary = g_malloc0(size);
    if (!CALL(b, clGetProgramInfo, newest(b), CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&binary), size);
}

static gboolean from_binary(Build *b)
{
    g_autoptr(GBytes) binary = binary_from_source(b);
    if (!binary)
        return FALSE;
    size_t size = 0;
    const unsigned char *bytes = g_bytes_get_data(binary, &size);
    /* The first program goes, so that the driver has only the binary to go by. */
    return CALL(b, clReleaseProgram, b->programs[--b->n_programs]) &&
           CREATE(b, clCreateProgramWithBinary, 1, &b->device, &size, &bytes, NULL) &&
           build_newest(b, b->code->options);
}

static gboolean from_il(Build *b)
{
    cl_platform_id platform = NULL;
    char version[LIT_NAME_BYTES * 4] = "";
    if (!CALL(b, clGetDeviceInfo, b->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ||
        !CALL(b, clGetPlatformInfo, platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL))
        return FALSE;
    /* Before OpenCL 2.1, the call is an extension's. */
    union {
        void *address;
        __typeof__(clCreateProgramWithIL) *call;
    } create = {.call = clCreateProgramWithIL};
    if (g_str_has_prefix(version, "OpenCL 1.") || g_str_has_prefix(version, "OpenCL 2.0"))
        create.address = clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    if (!create.address)
        return check(b, "clGetExtensionFunctionAddressForPlatform(clCreateProgramWithILKHR)", CL_INVALID_OPERATION);
    g_autofree char *options = lit_step_options(LIT_STEP_BUILD_IL, b->code->options);
    cl_program program = create.call(b->context, b->code->bytes, b->code->size, &b->status);
    return add_program(b, "clCreateProgramWithIL", program) && build_newest(b, options);
}

static char *build_log(const Build *b)
{
    size_t size = 0;
    g_autoptr(GError) error = NULL;
    if (LIT_CL(&error, clGetProgramBuildInfo, newest(b), b->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) {
        g_autofree char *log = g_malloc0(size + 1);
        if (LIT_CL(&error, clGetProgramBuildInfo, newest(b), b->device, CL_PROGRAM_BUILD_LOG, size, log, NULL))
            return g_steal_pointer(&log);
    }
    return g_strdup_printf("the build log cannot be read: %s", error->message);
}

/* Makes a build error of a call's failure, unless that says nothing about the code. */
static void describe_failure(Build *b, GError **error)
{
    g_autoptr(GError) cause = g_steal_pointer(&b->error);
    if (cause->code == LIT_RUN_ERROR_LACK || (!b->n_programs && b->code->path == LIT_COMPILE_SOURCE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return;
    }
    g_autofree char *log = b->n_programs ? build_log(b) : NULL;
    gboolean is_spent = b->status == CL_OUT_OF_HOST_MEMORY || b->status == CL_OUT_OF_RESOURCES;
    g_prefix_error(&cause, "the kernel does not build: ");
    lit_run_error_set(error, is_spent ? LIT_RUN_ERROR_DRIVER : LIT_RUN_ERROR_BUILD, cause->message, log);
}

/* `ok` is whether all has gone well so far, and so is the result. */
static gboolean release_programs(Build *b, gboolean ok, GError **error)
{
    while (b->n_programs > 0)
        ok = LIT_CL(ok ? error : NULL, clReleaseProgram, b->programs[--b->n_programs]) && ok;
    return ok;
}

LitBuilt lit_cl_build(cl_context context, cl_device_id device, const LitCode *code, GError **error)
{
    static gboolean (*const paths[LIT_COMPILE_PATHS])(Build *) = {from_source, by_linking, from_binary, from_il};
    Build b = {.context = context, .device = device, .code = code};
    cl_kernel kernel = NULL;
    if (paths[code->path](&b)) {
        kernel = clCreateKernel(newest(&b), "litmus", &b.status);
        check(&b, "clCreateKernel", b.status);
    }
    gboolean ok = !b.error;
    if (!ok)
        describe_failure(&b, error);
    LitBuilt built = {.program = ok ? b.programs[--b.n_programs] : NULL, .kernel = kernel};
    return release_programs(&b, ok, error) ? built : (LitBuilt){0};
}

GBytes *lit_cl_binary(cl_context context, cl_device_id device, const LitCode *code, GError **error)
{
    Build b = {.context = context, .device = device, .code = code};
    g_autoptr(GBytes) binary = binary_from_source(&b);
    if (!binary)
        describe_failure(&b, error);
    return release_programs(&b, binary != NULL, error) ? g_steal_pointer(&binary) : NULL;
}
