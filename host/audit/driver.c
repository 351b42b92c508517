#include "audit/driver.h"

#include "audit/driver_binary.h"

typedef struct {
    LitCompiler compiler;
    LitWorker *worker;
    LitDeviceInfo device;
    char *options;
    GThreadPool *builder; /* one lasting thread, since a worker ends with the thread that started it */
    GAsyncQueue *done;
} Driver;

typedef struct {
    const char *source;
    GBytes *binary;
    GError **error;
} Job;

/* Asked for a binary, pocl generates code for each kernel, at 0.1 s apiece. That leaves the IR in the binary as it is,
 * and a plain function has the same IR as a kernel. */
static const char preamble[] = "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define kernel\n#endif\n#line 1\n";

static void build(gpointer data, gpointer owner)
{
    Job *job = data;
    Driver *driver = owner;
    job->binary = lit_worker_binary(driver->worker, &driver->device, job->source, driver->options, job->error);
    g_async_queue_push(driver->done, job);
}

static GBytes *compile(LitCompiler *compiler, const char *source, const LitToolLimits *limits G_GNUC_UNUSED,
                       GError **error)
{
    Driver *driver = (Driver *)compiler;
    g_autofree char *whole = g_strconcat(preamble, source, NULL);
    Job job = {.source = whole, .error = error};
    g_thread_pool_push(driver->builder, &job, NULL);
    g_async_queue_pop(driver->done);
    g_autoptr(GBytes) binary = job.binary;
    GBytes *ir = binary ? lit_binary_ir(binary) : NULL;
    if (binary && !ir)
        lit_run_error_set(error, LIT_RUN_ERROR_LACK, "the driver's binary holds no LLVM bitcode and no SPIR-V", NULL);
    return ir;
}

static void free_driver(LitCompiler *compiler)
{
    Driver *driver = (Driver *)compiler;
    lit_worker_free(driver->worker);
    g_thread_pool_free(driver->builder, FALSE, TRUE);
    g_async_queue_unref(driver->done);
    g_free(driver->options);
    g_free(driver);
}

LitCompiler *lit_driver_compiler_new(LitWorker *worker, const LitDeviceInfo *device, const char *options)
{
    Driver *driver = g_new(Driver, 1);
    *driver = (Driver){.compiler = {.name = driver->device.name,
                                    .is_serial = TRUE,
                                    .lacks = ~device->features,
                                    .compile = compile,
                                    .free = free_driver},
                       .worker = worker,
                       .device = *device,
                       .options = g_strdup(options),
                       .builder = g_thread_pool_new(build, driver, 1, TRUE, NULL),
                       .done = g_async_queue_new()};
    return &driver->compiler;
}
