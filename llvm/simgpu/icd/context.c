/* Contexts. */
#include "icd/object.h"

static void clear_context(void *object)
{
    cl_context context = object;
    g_bytes_unref(context->properties);
    for (guint m = 0; m < context->svm->len; m++)
        sim_release(context->svm->pdata[m]);
    g_ptr_array_unref(context->svm);
}

static cl_int check_properties(const cl_context_properties *properties)
{
    for (const cl_context_properties *p = properties; p && *p; p += 2) {
        if (*p != CL_CONTEXT_PLATFORM && *p != CL_CONTEXT_INTEROP_USER_SYNC)
            return CL_INVALID_PROPERTY;
        if (*p == CL_CONTEXT_PLATFORM && p[1] != (cl_context_properties)&sim_platform)
            return CL_INVALID_PLATFORM;
        for (const cl_context_properties *earlier = properties; earlier < p; earlier += 2)
            if (*earlier == *p)
                return CL_INVALID_PROPERTY;
    }
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
                           SimNotify pfn_notify, void *user_data, cl_int *errcode_ret)
{
    if (!devices || (user_data && !pfn_notify))
        return sim_fail(CL_INVALID_VALUE, errcode_ret);
    cl_int status = sim_check_devices(num_devices, devices);
    status = status ? status : check_properties(properties);
    if (status)
        return sim_fail(status, errcode_ret);
    cl_context context = sim_object_new(SIM_CONTEXT_OBJECT, sizeof *context, NULL, clear_context);
    G_STATIC_ASSERT(sizeof *properties == sizeof(cl_properties));
    context->properties = sim_copy_properties((const cl_properties *)properties);
    context->notify = pfn_notify;
    context->notify_data = user_data;
    context->svm = g_ptr_array_new();
    return sim_succeed(context, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                   SimNotify pfn_notify, void *user_data, cl_int *errcode_ret)
{
    cl_device_id device = NULL;
    cl_int status = clGetDeviceIDs(&sim_platform, device_type, 1, &device, NULL);
    return status ? sim_fail(status, errcode_ret)
                  : clCreateContext(properties, 1, &device, pfn_notify, user_data, errcode_ret);
}

SIM_DEFINE_RETAIN(clRetainContext, cl_context, context, SIM_CONTEXT_OBJECT, CL_INVALID_CONTEXT)
SIM_DEFINE_RELEASE(clReleaseContext, cl_context, context, SIM_CONTEXT_OBJECT, CL_INVALID_CONTEXT)

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return CL_INVALID_CONTEXT;
    if (!pfn_notify)
        return CL_INVALID_VALUE;
    sim_add_destructor(context, (SimFunction)pfn_notify, user_data);
    return CL_SUCCESS;
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, SIM_QUERY)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return CL_INVALID_CONTEXT;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, sim_references(context)),
        SIM_VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, 1),
        SIM_VALUE(CL_CONTEXT_DEVICES, cl_device_id, &sim_device),
        SIM_BYTES(CL_CONTEXT_PROPERTIES, context->properties),
    };
    return SIM_ANSWER(rows);
}

void sim_report(cl_context context, const char *message)
{
    g_autofree char *text = g_strconcat("simulated GPU: ", message, NULL);
    if (context->notify)
        context->notify(text, NULL, 0, context->notify_data);
    else
        g_printerr("%s\n", text);
}
