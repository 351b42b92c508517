/* A lesser device, which holds a program to its limits as the specification allows. FAULT_ and a name from the table,
 * as in FAULT_LOCAL_MEM_SIZE=1024, sets the answer to that query; FAULT_KERNEL_WORK_GROUP_SIZE sets every kernel's,
 * FAULT_NO_BINARIES makes every program's binary empty, FAULT_BINARY puts its text in place of each, and
 * FAULT_NO_FEATURE hides that macro of OpenCL C 3.0. */
#include "layer.h"

#include <string.h>

/* clang-format off */
#define ANSWER(name, size) {CL_DEVICE_##name, "FAULT_" #name, size}
static const struct {
    cl_device_info query;
    const char *variable;
    size_t size; /* 0 for text */
} answers[] = {
    ANSWER(MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong)), ANSWER(GLOBAL_MEM_SIZE, sizeof(cl_ulong)),
    ANSWER(LOCAL_MEM_SIZE, sizeof(cl_ulong)),     ANSWER(MAX_COMPUTE_UNITS, sizeof(cl_uint)),
    ANSWER(MAX_WORK_GROUP_SIZE, sizeof(size_t)),  ANSWER(MAX_WORK_ITEM_SIZES, 3 * sizeof(size_t)),
    ANSWER(AVAILABLE, sizeof(cl_bool)),           ANSWER(COMPILER_AVAILABLE, sizeof(cl_bool)),
    ANSWER(ENDIAN_LITTLE, sizeof(cl_bool)),       ANSWER(ADDRESS_BITS, sizeof(cl_uint)),
    ANSWER(VERSION, 0),                           ANSWER(OPENCL_C_VERSION, 0),
    ANSWER(PROFILE, 0),                           ANSWER(EXTENSIONS, 0),
    ANSWER(LINKER_AVAILABLE, sizeof(cl_bool)),    ANSWER(IL_VERSION, 0),
    ANSWER(TYPE, sizeof(cl_device_type)),
};
/* clang-format on */

static const cl_icd_dispatch *driver;
static size_t local_bytes; /* of the last local argument */
static guint64 held_bytes; /* by all buffers */

static guint64 limit(const char *variable)
{
    return *setting(variable) ? g_ascii_strtoull(setting(variable), NULL, 10) : G_MAXUINT64;
}

static gboolean is_older_than(const char *version)
{
    return *setting("FAULT_VERSION") && strcmp(setting("FAULT_VERSION"), version) < 0;
}

static cl_int describe_device(cl_device_id device, cl_device_info query, size_t size, void *value, size_t *size_needed)
{
    if ((is_older_than("OpenCL 3") && query >= CL_DEVICE_NUMERIC_VERSION && query < CL_CONTEXT_REFERENCE_COUNT) ||
        (is_older_than("OpenCL 2") && query == CL_DEVICE_SVM_CAPABILITIES))
        return CL_INVALID_VALUE;
    for (size_t a = 0; a < G_N_ELEMENTS(answers); a++) {
        const char *text = setting(answers[a].variable);
        if (answers[a].query != query || !*text)
            continue;
        guint64 number = limit(answers[a].variable);
        const guint64 numbers[] = {number, number, number};
        size_t length = answers[a].size ? answers[a].size : strlen(text) + 1;
        if (value && size < length)
            return CL_INVALID_VALUE;
        if (value)
            memcpy(value, answers[a].size ? (const void *)numbers : text, length);
        if (size_needed)
            *size_needed = length;
        return CL_SUCCESS;
    }
    cl_int status = driver->clGetDeviceInfo(device, query, size, value, size_needed);
    cl_name_version *features = status == CL_SUCCESS && query == CL_DEVICE_OPENCL_C_FEATURES ? value : NULL;
    for (size_t f = 0; features && f < size / sizeof *features; f++)
        if (strncmp(features[f].name, setting("FAULT_NO_FEATURE"), sizeof features[f].name) == 0)
            g_strlcpy(features[f].name, "__hidden", sizeof features[f].name);
    return status;
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query, size_t size,
                              void *value, size_t *size_needed)
{
    cl_int status = driver->clGetKernelWorkGroupInfo(kernel, device, query, size, value, size_needed);
    if (status == CL_SUCCESS && value && query == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)value = MIN(*(size_t *)value, limit("FAULT_KERNEL_WORK_GROUP_SIZE"));
    return status;
}

static cl_int describe_program(cl_program program, cl_program_info query, size_t size, void *value, size_t *size_needed)
{
    const char *binary = setting("FAULT_BINARY");
    if ((query != CL_PROGRAM_BINARY_SIZES && query != CL_PROGRAM_BINARIES) || !value ||
        !(*binary || *setting("FAULT_NO_BINARIES")))
        return driver->clGetProgramInfo(program, query, size, value, size_needed);
    size_t length = strlen(binary);
    if (query == CL_PROGRAM_BINARY_SIZES)
        *(size_t *)value = length;
    else
        memcpy(*(void **)value, binary, length);
    return CL_SUCCESS;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    held_bytes += size;
    if (size <= limit("FAULT_MAX_MEM_ALLOC_SIZE") && held_bytes <= limit("FAULT_GLOBAL_MEM_SIZE"))
        return driver->clCreateBuffer(context, flags, size, host, status);
    held_bytes -= size;
    if (status)
        *status = size > limit("FAULT_MAX_MEM_ALLOC_SIZE") ? CL_INVALID_BUFFER_SIZE : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

static cl_int release_buffer(cl_mem buffer)
{
    size_t size = 0;
    driver->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    held_bytes -= MIN(size, held_bytes);
    return driver->clReleaseMemObject(buffer);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return size > limit("FAULT_MAX_MEM_ALLOC_SIZE") ? NULL : driver->clSVMAlloc(context, flags, size, alignment);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (!value)
        local_bytes = size;
    return driver->clSetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
    if (local && *local > limit("FAULT_MAX_WORK_ITEM_SIZES"))
        return CL_INVALID_WORK_ITEM_SIZE;
    if (local && *local > MIN(limit("FAULT_MAX_WORK_GROUP_SIZE"), limit("FAULT_KERNEL_WORK_GROUP_SIZE")))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (local_bytes > limit("FAULT_LOCAL_MEM_SIZE"))
        return CL_OUT_OF_RESOURCES;
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_waits, waits, event);
}

void plant_limits(cl_icd_dispatch *layer, const cl_icd_dispatch *below)
{
    driver = below;
    layer->clGetDeviceInfo = describe_device;
    layer->clGetKernelWorkGroupInfo = describe_kernel;
    layer->clGetProgramInfo = describe_program;
    layer->clCreateBuffer = create_buffer;
    layer->clReleaseMemObject = release_buffer;
    layer->clSVMAlloc = allocate_svm;
    layer->clSetKernelArg = set_argument;
    layer->clEnqueueNDRangeKernel = launch;
    if (is_older_than("OpenCL 2"))
        layer->clCreateCommandQueueWithProperties = NULL;
}
