/* Kernels and their arguments. */
#include "icd/program.h"

#include "extension.h"

static void clear_value(SimValue *value)
{
    g_free(value->value);
    sim_release(value->memory);
}

static void clear_kernel(void *object)
{
    cl_kernel kernel = object;
    for (guint a = 0; a < kernel->code->n_arguments; a++)
        clear_value(&kernel->values[a]);
    g_free(kernel->values);
    g_ptr_array_unref(kernel->svm);
    g_mutex_lock(&sim_lock);
    kernel->program->n_kernels--;
    g_mutex_unlock(&sim_lock);
    sim_release(kernel->program);
}

/* Needs sim_lock. */
static cl_kernel new_kernel(cl_program program, const SimKernel *code)
{
    cl_kernel kernel = sim_object_new(SIM_KERNEL_OBJECT, sizeof *kernel, program->object.context, clear_kernel);
    kernel->program = sim_retain(program);
    kernel->code = code;
    kernel->values = g_new0(SimValue, code->n_arguments);
    kernel->svm = g_ptr_array_new_with_free_func(sim_release);
    program->n_kernels++;
    return kernel;
}

static cl_int check_executable(cl_program program)
{
    if (!sim_is(program, SIM_PROGRAM_OBJECT))
        return CL_INVALID_PROGRAM;
    return program->build.status == CL_BUILD_SUCCESS && program->build.executable ? CL_SUCCESS
                                                                                  : CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    SIM_LOCKED;
    cl_int status = check_executable(program);
    if (status || !kernel_name)
        return sim_fail(status ? status : CL_INVALID_VALUE, errcode_ret);
    const SimExecutable *executable = program->build.executable;
    for (guint k = 0; k < executable->n_kernels; k++)
        if (g_str_equal(executable->kernels[k].name, kernel_name))
            return sim_succeed(new_kernel(program, &executable->kernels[k]), errcode_ret);
    return sim_fail(CL_INVALID_KERNEL_NAME, errcode_ret);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels, cl_uint *num_kernels_ret)
{
    SIM_LOCKED;
    cl_int status = check_executable(program);
    if (status)
        return status;
    const SimExecutable *executable = program->build.executable;
    if (kernels && num_kernels < executable->n_kernels)
        return CL_INVALID_VALUE;
    for (guint k = 0; kernels && k < executable->n_kernels; k++)
        kernels[k] = new_kernel(program, &executable->kernels[k]);
    if (num_kernels_ret)
        *num_kernels_ret = executable->n_kernels;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    if (!sim_is(source_kernel, SIM_KERNEL_OBJECT))
        return sim_fail(CL_INVALID_KERNEL, errcode_ret);
    SIM_LOCKED;
    cl_kernel kernel = new_kernel(source_kernel->program, source_kernel->code);
    for (guint a = 0; a < kernel->code->n_arguments; a++) {
        const SimValue *from = &source_kernel->values[a];
        kernel->values[a] = (SimValue){g_memdup2(from->value, kernel->code->arguments[a].size),
                                       sim_retain(from->memory), from->local_bytes};
    }
    for (guint m = 0; m < source_kernel->svm->len; m++)
        g_ptr_array_add(kernel->svm, sim_retain(source_kernel->svm->pdata[m]));
    kernel->has_seed = source_kernel->has_seed;
    kernel->seed = source_kernel->seed;
    kernel->log = source_kernel->log;
    return sim_succeed(kernel, errcode_ret);
}

SIM_DEFINE_RETAIN(clRetainKernel, cl_kernel, kernel, SIM_KERNEL_OBJECT, CL_INVALID_KERNEL)
SIM_DEFINE_RELEASE(clReleaseKernel, cl_kernel, kernel, SIM_KERNEL_OBJECT, CL_INVALID_KERNEL)

static cl_int set_value(cl_kernel kernel, cl_uint index, const void *value, SimMemory *memory)
{
    SimValue made = {g_memdup2(value, kernel->code->arguments[index].size), sim_retain(memory), 0};
    clear_value(&kernel->values[index]);
    kernel->values[index] = made;
    return CL_SUCCESS;
}

/* Compiled code reads constant memory by itself, so it gets the storage. */
static cl_int set_pointer(cl_kernel kernel, cl_uint index, SimMemory *memory, size_t offset)
{
    const char *pointer = NULL;
    if (memory)
        pointer = kernel->code->arguments[index].kind == SIM_ARGUMENT_CONSTANT
                      ? sim_storage_at(memory, offset)
                      : (const char *)memory->allocation.address + offset;
    return set_value(kernel, index, (const void *)&pointer, memory);
}

static cl_int set_local(cl_kernel kernel, cl_uint index, size_t size)
{
    /* It is the launch that fails if there is too little. */
    g_autoptr(SimMemory) memory =
        sim_memory_new(SIM_LOCAL, MIN(size, sim_settings()->profile.local_bytes), FALSE, SIM_ALIGNMENT);
    if (!memory)
        return CL_OUT_OF_HOST_MEMORY;
    set_pointer(kernel, index, memory, 0);
    kernel->values[index].local_bytes = MIN(size, G_MAXUINT32);
    return CL_SUCCESS;
}

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    if (!sim_is(kernel, SIM_KERNEL_OBJECT))
        return CL_INVALID_KERNEL;
    return index < kernel->code->n_arguments ? CL_SUCCESS : CL_INVALID_ARG_INDEX;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    cl_int status = check_index(kernel, arg_index);
    if (status)
        return status;
    const SimArgument *argument = &kernel->code->arguments[arg_index];
    if (argument->kind == SIM_ARGUMENT_LOCAL)
        return arg_value   ? CL_INVALID_ARG_VALUE
               : !arg_size ? CL_INVALID_ARG_SIZE
                           : set_local(kernel, arg_index, arg_size);
    if (arg_size != argument->size)
        return CL_INVALID_ARG_SIZE;
    if (argument->kind == SIM_ARGUMENT_VALUE)
        return arg_value ? set_value(kernel, arg_index, arg_value, NULL) : CL_INVALID_ARG_VALUE;
    cl_mem buffer = arg_value ? *(const cl_mem *)arg_value : NULL;
    if (!buffer)
        return set_pointer(kernel, arg_index, NULL, 0);
    if (!sim_is(buffer, SIM_BUFFER_OBJECT) || buffer->object.context != kernel->object.context)
        return CL_INVALID_MEM_OBJECT;
    return set_pointer(kernel, arg_index, buffer->memory, buffer->start);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int status = check_index(kernel, arg_index);
    if (status || !sim_has(SIM_HAS_COARSE_SVM))
        return status ? status : CL_INVALID_OPERATION;
    SimArgumentKind kind = kernel->code->arguments[arg_index].kind;
    g_autoptr(SimMemory) memory = sim_svm_find(kernel->object.context, arg_value);
    if ((kind != SIM_ARGUMENT_GLOBAL && kind != SIM_ARGUMENT_CONSTANT) || (arg_value && !memory))
        return CL_INVALID_ARG_VALUE;
    return set_pointer(kernel, arg_index, memory, memory ? sim_offset_in(memory, arg_value) : 0);
}

static cl_int set_svm_pointers(cl_kernel kernel, void *const *pointers, size_t size)
{
    if (size % sizeof *pointers)
        return CL_INVALID_VALUE;
    g_autoptr(GPtrArray) svm = g_ptr_array_new_with_free_func(sim_release);
    for (size_t p = 0; p < size / sizeof *pointers; p++) {
        SimMemory *memory = sim_svm_find(kernel->object.context, pointers[p]);
        if (memory)
            g_ptr_array_add(svm, memory);
        else if (pointers[p])
            return CL_INVALID_VALUE;
    }
    g_ptr_array_unref(kernel->svm);
    kernel->svm = g_steal_pointer(&svm);
    return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void *param_value)
{
    if (!sim_is(kernel, SIM_KERNEL_OBJECT))
        return CL_INVALID_KERNEL;
    if (!param_value)
        return CL_INVALID_VALUE;
    if (param_name == CL_KERNEL_EXEC_INFO_SEED_LITMUS && param_value_size == sizeof kernel->seed) {
        memcpy(&kernel->seed, param_value, sizeof kernel->seed);
        kernel->has_seed = TRUE;
        return CL_SUCCESS;
    }
    if (param_name == CL_KERNEL_EXEC_INFO_LOG_LITMUS && param_value_size == sizeof(SimLog *)) {
        kernel->log = *(SimLog *const *)param_value;
        return CL_SUCCESS;
    }
    if (param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        return sim_has(SIM_HAS_COARSE_SVM) ? set_svm_pointers(kernel, param_value, param_value_size)
                                           : CL_INVALID_OPERATION;
    if (param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && param_value_size == sizeof(cl_bool))
        return *(const cl_bool *)param_value || !sim_has(SIM_HAS_COARSE_SVM) ? CL_INVALID_OPERATION : CL_SUCCESS;
    return CL_INVALID_VALUE;
}

cl_ulong sim_kernel_local_bytes(cl_kernel kernel)
{
    cl_ulong bytes = 0;
    for (guint v = 0; v < kernel->code->variables->len; v++) {
        const SimAllocation *variable = &g_array_index(kernel->code->variables, SimAllocation, v);
        bytes += variable->kind == SIM_LOCAL ? variable->size : 0;
    }
    for (guint a = 0; a < kernel->code->n_arguments; a++)
        bytes += kernel->values[a].local_bytes;
    return bytes;
}
