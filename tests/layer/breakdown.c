/* A driver that crashes, hangs or does nothing. Set some of:
 *   FAULT_FIND, FAULT_REPLACE  a regular expression to rewrite in every kernel's source
 *   FAULT_BUILD                "crash" or "hang"
 *   FAULT_LAUNCH               "fail", "crash", "exit", "hang", "skip" or "twice"; or "wait", which writes a line to
 *                              FAULT_WHILE and goes on when that is gone
 *   FAULT_AFTER                the launches of each program that go well first
 *   FAULT_WHEN                 a regular expression: only programs that match get FAULT_BUILD and FAULT_LAUNCH
 *   FAULT_SLOW_BUILD, FAULT_SLOW_LAUNCH
 *                              seconds: a build, or a program's first launch, takes that times the square of the number
 *                              of matches of FAULT_WHEN
 *   FAULT_LOG                  a file that gets a line for each build, with that number
 *   FAULT_NAME, FAULT_DRIVER   another name for the device, and another version for its driver
 *   FAULT_WHILE                a file: FAULT_LAUNCH, FAULT_NAME and FAULT_DRIVER hold only while it exists
 *   FAULT_FILL, FAULT_READ     the number of the kernel argument whose fills or reads silently do nothing */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch *driver;
static gboolean is_chosen;
static gint64 launches;
static guint matches;
static cl_mem arguments[8];

static const char *passing_setting(const char *name)
{
    return !*setting("FAULT_WHILE") || g_file_test(setting("FAULT_WHILE"), G_FILE_TEST_EXISTS) ? setting(name) : "";
}

static cl_int describe_device(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_needed)
{
    const char *text = name == CL_DEVICE_NAME      ? passing_setting("FAULT_NAME")
                       : name == CL_DRIVER_VERSION ? passing_setting("FAULT_DRIVER")
                                                   : "";
    if (!*text)
        return driver->clGetDeviceInfo(device, name, size, value, size_needed);
    if (value)
        g_strlcpy(value, text, size);
    if (size_needed)
        *size_needed = strlen(text) + 1;
    return CL_SUCCESS;
}

static void break_down(const char *fault)
{
    puts("the faulty driver's last words");
    fflush(stdout);
    if (strcmp(fault, "crash") == 0)
        abort();
    if (strcmp(fault, "exit") == 0)
        _exit(0);
    while (strcmp(fault, "hang") == 0)
        pause();
    if (strcmp(fault, "wait") == 0)
        g_file_set_contents(setting("FAULT_WHILE"), "waiting\n", -1, NULL);
    while (strcmp(fault, "wait") == 0 && *passing_setting("FAULT_LAUNCH"))
        g_usleep(G_TIME_SPAN_MILLISECOND);
}

static guint count_matches(const char *pattern, const char *source)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint count = 0;
    for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

static void compile_slowly(const char *fault)
{
    if (*setting(fault))
        g_usleep((gulong)(g_ascii_strtod(setting(fault), NULL) * matches * matches * G_USEC_PER_SEC));
}

static void log_build(void)
{
    FILE *log = *setting("FAULT_LOG") ? fopen(setting("FAULT_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%u\n", matches);
        fclose(log);
    }
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                 cl_int *status)
{
    g_autofree char *original = join_source(count, strings, lengths);
    matches = *setting("FAULT_WHEN") ? count_matches(setting("FAULT_WHEN"), original) : 1;
    is_chosen = matches > 0;
    launches = 0;
    log_build();
    compile_slowly("FAULT_SLOW_BUILD");
    if (is_chosen)
        break_down(setting("FAULT_BUILD"));
    /* As UTF-8, the whole source would be validated again at each match. */
    g_autoptr(GRegex) find = g_regex_new(setting("FAULT_FIND"), G_REGEX_RAW, 0, NULL);
    g_autofree char *source = g_regex_replace(find, original, -1, 0, setting("FAULT_REPLACE"), 0, NULL);
    return driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    if (launches == 0)
        compile_slowly("FAULT_SLOW_LAUNCH");
    gboolean is_due = is_chosen && launches++ >= g_ascii_strtoll(setting("FAULT_AFTER"), NULL, 10);
    const char *fault = is_due ? passing_setting("FAULT_LAUNCH") : "";
    break_down(fault);
    if (strcmp(fault, "fail") == 0)
        return CL_OUT_OF_RESOURCES;
    if (strcmp(fault, "skip") == 0)
        return driver->clEnqueueMarkerWithWaitList(queue, n_waits, waits, event);
    if (strcmp(fault, "twice") == 0)
        driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_waits, waits, NULL);
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_waits, waits, event);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (value && size == sizeof(cl_mem) && index < G_N_ELEMENTS(arguments))
        arguments[index] = *(const cl_mem *)value;
    return driver->clSetKernelArg(kernel, index, size, value);
}

static gboolean is_ignored(const char *fault, cl_mem buffer)
{
    return *setting(fault) && buffer == arguments[*setting(fault) - '0'];
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset,
                   size_t size, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    return is_ignored("FAULT_FILL", buffer)
               ? CL_SUCCESS
               : driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, n_waits, waits, event);
}

static cl_int read_back(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host,
                        cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    return is_ignored("FAULT_READ", buffer)
               ? driver->clFinish(queue)
               : driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, n_waits, waits, event);
}

void plant_breakdowns(cl_icd_dispatch *layer, const cl_icd_dispatch *below)
{
    driver = below;
    layer->clCreateProgramWithSource = create_program;
    layer->clGetDeviceInfo = describe_device;
    layer->clEnqueueNDRangeKernel = launch;
    layer->clSetKernelArg = set_argument;
    layer->clEnqueueFillBuffer = fill;
    layer->clEnqueueReadBuffer = read_back;
}
