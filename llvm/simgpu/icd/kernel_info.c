/* What a kernel says of itself. */
#include "icd/program.h"

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, SIM_QUERY)
{
    if (!sim_is(kernel, SIM_KERNEL_OBJECT))
        return CL_INVALID_KERNEL;
    const size_t *required = kernel->code->required_size;
    g_autofree char *attributes =
        g_strdup_printf("reqd_work_group_size(%zu,%zu,%zu)", required[0], required[1], required[2]);
    const SimAnswer rows[] = {
        SIM_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->code->name),
        SIM_VALUE(CL_KERNEL_NUM_ARGS, cl_uint, kernel->code->n_arguments),
        SIM_VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, sim_references(kernel)),
        SIM_VALUE(CL_KERNEL_CONTEXT, cl_context, kernel->object.context),
        SIM_VALUE(CL_KERNEL_PROGRAM, cl_program, kernel->program),
        SIM_TEXT(CL_KERNEL_ATTRIBUTES, required[0] ? attributes : ""),
    };
    return SIM_ANSWER(rows);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name, SIM_QUERY)
{
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [SIM_ARGUMENT_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [SIM_ARGUMENT_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [SIM_ARGUMENT_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [SIM_ARGUMENT_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    if (!sim_is(kernel, SIM_KERNEL_OBJECT))
        return CL_INVALID_KERNEL;
    if (arg_indx >= kernel->code->n_arguments)
        return CL_INVALID_ARG_INDEX;
    const SimArgument *argument = &kernel->code->arguments[arg_indx];
    const char *words = argument->type_qualifiers;
    cl_kernel_arg_type_qualifier qualifiers = (strstr(words, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                                              (strstr(words, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                                              (strstr(words, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
    const SimAnswer rows[] = {
        SIM_VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier, spaces[argument->kind]),
        SIM_VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE),
        SIM_TEXT(CL_KERNEL_ARG_TYPE_NAME, argument->type_name),
        SIM_VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier, qualifiers),
        SIM_TEXT(CL_KERNEL_ARG_NAME, argument->name),
    };
    return SIM_ANSWER(rows);
}

static cl_int check_pair(cl_kernel kernel, cl_device_id device)
{
    if (!sim_is(kernel, SIM_KERNEL_OBJECT))
        return CL_INVALID_KERNEL;
    return device && device != &sim_device ? CL_INVALID_DEVICE : CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name, SIM_QUERY)
{
    cl_int status = check_pair(kernel, device);
    if (status)
        return status;
    const SimKernel *code = kernel->code;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, SIM_MAX_GROUP_SIZE),
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, code->required_size, sizeof code->required_size},
        SIM_VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, sim_kernel_local_bytes(kernel)),
        SIM_VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
                  sim_settings()->profile.hardware.sub_group_size),
        SIM_VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, code->stack_bytes),
    };
    return SIM_ANSWER(rows);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name,
                               size_t input_value_size, const void *input_value, SIM_QUERY)
{
    cl_int status = check_pair(kernel, device);
    if (status || !sim_has(SIM_HAS_SUB_GROUPS))
        return status ? status : CL_INVALID_OPERATION;
    gboolean takes_sizes =
        param_name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE || param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    size_t most_inputs = takes_sizes ? 3 : param_name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
    size_t n_inputs = most_inputs ? input_value_size / sizeof(size_t) : 0;
    if (most_inputs && (!input_value || input_value_size % sizeof(size_t) || !n_inputs || n_inputs > most_inputs))
        return CL_INVALID_VALUE;
    size_t product = 1;
    for (size_t i = 0; i < n_inputs; i++)
        product *= ((const size_t *)input_value)[i];

    size_t lanes = (size_t)sim_settings()->profile.hardware.sub_group_size;
    size_t most = SIM_MAX_GROUP_SIZE / lanes;
    size_t fits = product && product <= most;
    const size_t local_size[] = {fits * product * lanes, fits, fits};
    const SimAnswer rows[] = {
        SIM_VALUE(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t, lanes),
        SIM_VALUE(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_t, (product + lanes - 1) / lanes),
        {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, local_size,
         CLAMP(param_value_size / sizeof(size_t), 1, 3) * sizeof(size_t)},
        SIM_VALUE(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t, most),
        SIM_VALUE(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0),
    };
    return SIM_ANSWER(rows);
}
