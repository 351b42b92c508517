#include "audit/driver.h"

#include "audit/driver_binary.h"
#include "audit/probe.h"
#include "campaign/device_choice.h"
#include "campaign/signals.h"
#include "lift/lifter.h"

typedef struct {
    LitCompiler compiler;
    LitWorker *worker;
    LitDeviceInfo device;
    char *options;
    char *unreadable;     /* why no IR of this driver can be read, or NULL */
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

/* Not an empty kernel, since it takes a private variable to show that bitcode is too new. */
static const char sample[] = "kernel void sample(global int *x) { int own[2] = {x[0], x[1]}; x[2] = own[x[3]]; }\n";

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
    if (driver->unreadable) {
        lit_run_error_set(error, LIT_RUN_ERROR_LACK, driver->unreadable, NULL);
        return NULL;
    }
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
    g_free(driver->unreadable);
    g_free(driver);
}

static gboolean is_stopped(gconstpointer data G_GNUC_UNUSED)
{
    return lit_stop;
}

/* A binary is the driver's own affair, so IR that we cannot read is no fault of it. Other failures are for the tests
 * to show. */
static gboolean try_sample(Driver *driver, gint64 timeout, GError **error)
{
    LitToolLimits limits = {.timeout = timeout, .must_end = is_stopped};
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) ir = compile(&driver->compiler, sample, &limits, &failure);
    G_GNUC_UNUSED g_autoptr(GPtrArray) lifted = ir ? lit_lift_tests(ir, NULL, 0, &limits, &failure) : NULL;
    if (g_error_matches(failure, LIT_RUN_ERROR, LIT_RUN_ERROR_UNREADABLE)) {
        const char *log = lit_run_error_log(failure);
        driver->unreadable = g_strdup_printf("the IR in the driver's binary cannot be read: %s%s%s", failure->message,
                                             log ? ": " : "", log ? log : "");
        g_strchomp(g_strdelimit(driver->unreadable, "\n", ' '));
    }
    if (!driver->options || !g_error_matches(failure, LIT_RUN_ERROR, LIT_RUN_ERROR_BUILD))
        return TRUE;
    g_propagate_prefixed_error(error, g_steal_pointer(&failure), "cannot use these --build-options: ");
    return FALSE;
}

LitCompiler *lit_driver_compiler_new(LitDriverChoice choice, LitDeviceInfo *device, GError **error)
{
    G_GNUC_UNUSED g_auto(LitSignals) signals = lit_signals_catch();
    g_autoptr(LitWorker) worker = lit_worker_new(choice.via, choice.timeout, &lit_stop);
    if (!lit_choose_device(worker, choice.device, device, error))
        return NULL;
    Driver *driver = g_new(Driver, 1);
    *driver = (Driver){.compiler = {.name = driver->device.name,
                                    .is_serial = TRUE,
                                    .lacks = ~device->features & (LIT_FEATURE_C11 - 1),
                                    .compile = compile,
                                    .free = free_driver},
                       .worker = g_steal_pointer(&worker),
                       .device = *device,
                       .options = g_strdup(choice.build_options),
                       .builder = g_thread_pool_new(build, driver, 1, TRUE, NULL),
                       .done = g_async_queue_new()};
    g_autoptr(LitCompiler) compiler = &driver->compiler;
    return try_sample(driver, choice.timeout, error) ? g_steal_pointer(&compiler) : NULL;
}
