#include "device/opencl.h"

#include <CL/cl_ext.h>

/* clang-format off */
#define STATUS(name) {name, #name}
static const struct {
    cl_int status;
    const char *name;
} statuses[] = {
    STATUS(CL_DEVICE_NOT_FOUND),              STATUS(CL_DEVICE_NOT_AVAILABLE),
    STATUS(CL_COMPILER_NOT_AVAILABLE),        STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    STATUS(CL_OUT_OF_RESOURCES),              STATUS(CL_OUT_OF_HOST_MEMORY),
    STATUS(CL_BUILD_PROGRAM_FAILURE),         STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    STATUS(CL_LINK_PROGRAM_FAILURE),          STATUS(CL_INVALID_VALUE),
    STATUS(CL_INVALID_DEVICE_TYPE),           STATUS(CL_INVALID_PLATFORM),
    STATUS(CL_INVALID_DEVICE),                STATUS(CL_INVALID_CONTEXT),
    STATUS(CL_INVALID_QUEUE_PROPERTIES),      STATUS(CL_INVALID_COMMAND_QUEUE),
    STATUS(CL_INVALID_MEM_OBJECT),            STATUS(CL_INVALID_BINARY),
    STATUS(CL_INVALID_BUILD_OPTIONS),         STATUS(CL_INVALID_PROGRAM),
    STATUS(CL_INVALID_PROGRAM_EXECUTABLE),    STATUS(CL_INVALID_KERNEL_NAME),
    STATUS(CL_INVALID_KERNEL_DEFINITION),     STATUS(CL_INVALID_KERNEL),
    STATUS(CL_INVALID_ARG_INDEX),             STATUS(CL_INVALID_ARG_VALUE),
    STATUS(CL_INVALID_ARG_SIZE),              STATUS(CL_INVALID_KERNEL_ARGS),
    STATUS(CL_INVALID_WORK_GROUP_SIZE),       STATUS(CL_INVALID_WORK_ITEM_SIZE),
    STATUS(CL_INVALID_EVENT),                 STATUS(CL_INVALID_OPERATION),
    STATUS(CL_INVALID_BUFFER_SIZE),           STATUS(CL_INVALID_GLOBAL_WORK_SIZE),
    STATUS(CL_MEM_COPY_OVERLAP),              STATUS(CL_MAP_FAILURE),
    STATUS(CL_INVALID_HOST_PTR),              STATUS(CL_INVALID_WORK_DIMENSION),
    STATUS(CL_INVALID_GLOBAL_OFFSET),         STATUS(CL_INVALID_EVENT_WAIT_LIST),
    STATUS(CL_INVALID_PROPERTY),              STATUS(CL_PLATFORM_NOT_FOUND_KHR),
};
/* clang-format on */

gboolean lit_cl_check(cl_int status, const char *call, GError **error)
{
    if (status == CL_SUCCESS)
        return TRUE;
    const char *name = "an unknown status";
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        name = statuses[i].status == status ? statuses[i].name : name;
    g_set_error(error, LIT_RUN_ERROR, LIT_RUN_ERROR_DRIVER, "%s failed with %s (%d)", call, name, status);
    return FALSE;
}
