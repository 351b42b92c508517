/* Shared virtual memory, and its commands. */
#include "icd/memory.h"

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    enum { MAX_ALIGNMENT = 4096 };
    cl_svm_mem_flags access = flags & ~(cl_svm_mem_flags)(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
    gboolean is_fine = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
    if (!sim_is(context, SIM_CONTEXT_OBJECT) || !sim_has(is_fine ? SIM_HAS_FINE_SVM : SIM_HAS_COARSE_SVM) ||
        (flags & CL_MEM_SVM_ATOMICS && !(is_fine && sim_has(SIM_HAS_SVM_ATOMICS))) ||
        (access > CL_MEM_WRITE_ONLY && access != CL_MEM_READ_ONLY) || !size || size > SIM_MAX_BUFFER_BYTES ||
        (alignment && MAX_ALIGNMENT % alignment))
        return NULL;
    SimMemory *memory = sim_memory_new(is_fine ? SIM_SHARED : SIM_GLOBAL, size, TRUE, MAX(alignment, SIM_ALIGNMENT));
    if (!memory)
        return NULL;
    SIM_LOCKED;
    g_ptr_array_add(context->svm, memory);
    return memory->host;
}

SimMemory *sim_svm_find(cl_context context, const void *pointer)
{
    SIM_LOCKED;
    for (guint m = 0; m < context->svm->len; m++) {
        SimMemory *memory = context->svm->pdata[m];
        if (sim_offset_in(memory, pointer) < memory->allocation.size)
            return sim_retain(memory);
    }
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    g_autoptr(SimMemory) memory = sim_is(context, SIM_CONTEXT_OBJECT) ? sim_svm_find(context, svm_pointer) : NULL;
    if (!memory || memory->host != svm_pointer)
        return;
    g_mutex_lock(&sim_lock);
    gboolean is_removed = g_ptr_array_remove(context->svm, memory);
    g_mutex_unlock(&sim_lock);
    if (is_removed)
        sim_release(memory);
}

static cl_int check_svm(cl_command_queue queue, cl_uint n_events, const cl_event *events)
{
    cl_int status = sim_check_enqueue(queue, n_events, events);
    return status || sim_has(SIM_HAS_COARSE_SVM) ? status : CL_INVALID_OPERATION;
}

#define CHECK_SVM(queue) check_svm(queue, num_events_in_wait_list, event_wait_list)

/* Where the device keeps these bytes, which are the host's own if there is no memory. NULL if they overrun it. */
static char *on_device(const SimMemory *memory, const void *pointer, size_t size)
{
    if (!memory)
        return (char *)pointer;
    size_t offset = sim_offset_in(memory, pointer);
    return sim_fits(offset, size, memory->allocation.size) ? sim_storage_at(memory, offset) : NULL;
}

typedef void(CL_CALLBACK *FreeFunction)(cl_command_queue queue, cl_uint n_pointers, void *pointers[], void *data);

typedef struct {
    FreeFunction function;
    void *data;
    cl_uint n_pointers;
    void *pointers[];
} Freeing;

static cl_int run_free(cl_command_queue queue, void *data)
{
    Freeing *freeing = data;
    if (freeing->function)
        freeing->function(queue, freeing->n_pointers, freeing->pointers, freeing->data);
    else
        for (cl_uint p = 0; p < freeing->n_pointers; p++)
            clSVMFree(queue->object.context, freeing->pointers[p]);
    return CL_COMPLETE;
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        FreeFunction pfn_free_func, void *user_data, SIM_EVENTS)
{
    cl_int status = CHECK_SVM(command_queue);
    if (status || !num_svm_pointers != !svm_pointers)
        return status ? status : CL_INVALID_VALUE;
    Freeing *freeing = g_malloc(sizeof *freeing + num_svm_pointers * sizeof *svm_pointers);
    *freeing = (Freeing){pfn_free_func, user_data, num_svm_pointers};
    for (cl_uint p = 0; p < num_svm_pointers; p++)
        freeing->pointers[p] = svm_pointers[p];
    SimCommand command = {.type = CL_COMMAND_SVM_FREE, .run = run_free, .data = freeing, .free_data = g_free};
    return sim_enqueue(command_queue, command, SIM_PASS_EVENTS);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr, const void *src_ptr,
                          size_t size, SIM_EVENTS)
{
    cl_int status = CHECK_SVM(command_queue);
    if (status)
        return status;
    g_autoptr(SimMemory) target = sim_svm_find(command_queue->object.context, dst_ptr);
    g_autoptr(SimMemory) source = sim_svm_find(command_queue->object.context, src_ptr);
    SimBox to = {.start = on_device(target, dst_ptr, size)};
    SimBox from = {.start = on_device(source, src_ptr, size)};
    if (!to.start || !from.start)
        return CL_INVALID_VALUE;
    if ((guintptr)dst_ptr - (guintptr)src_ptr < size || (guintptr)src_ptr - (guintptr)dst_ptr < size)
        return CL_MEM_COPY_OVERLAP;
    SimCommand command = sim_copy_command(CL_COMMAND_SVM_MEMCPY, to, from, (size_t[]){size, 1, 1});
    command.held[0] = target;
    command.held[1] = source;
    command.is_blocking = blocking_copy != CL_FALSE;
    return sim_enqueue(command_queue, command, SIM_PASS_EVENTS);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern, size_t pattern_size,
                           size_t size, SIM_EVENTS)
{
    cl_int status = CHECK_SVM(command_queue);
    if (status)
        return status;
    g_autoptr(SimMemory) memory = sim_svm_find(command_queue->object.context, svm_ptr);
    char *to = on_device(memory, svm_ptr, size);
    if (!to || !sim_is_fill((guintptr)svm_ptr, size, pattern, pattern_size))
        return CL_INVALID_VALUE;
    SimCommand command = sim_fill_command(CL_COMMAND_SVM_MEMFILL, to, size, pattern, pattern_size);
    command.held[0] = memory;
    return sim_enqueue(command_queue, command, SIM_PASS_EVENTS);
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags, void *svm_ptr,
                       size_t size, SIM_EVENTS)
{
    cl_int status = CHECK_SVM(command_queue);
    if (status)
        return status;
    g_autoptr(SimMemory) memory = sim_svm_find(command_queue->object.context, svm_ptr);
    if (!memory || !on_device(memory, svm_ptr, size))
        return CL_INVALID_VALUE;
    return sim_enqueue_map(command_queue, memory, memory, sim_offset_in(memory, svm_ptr), size, flags, blocking_map,
                           SIM_PASS_EVENTS);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, SIM_EVENTS)
{
    cl_int status = CHECK_SVM(command_queue);
    if (status)
        return status;
    g_autoptr(SimMemory) memory = sim_svm_find(command_queue->object.context, svm_ptr);
    return memory ? sim_enqueue_unmap(command_queue, memory, memory, svm_ptr, SIM_PASS_EVENTS) : CL_INVALID_VALUE;
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers, const void **svm_pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, SIM_EVENTS)
{
    cl_int status = CHECK_SVM(command_queue);
    if (status || !num_svm_pointers || !svm_pointers || flags >= CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED << 1)
        return status ? status : CL_INVALID_VALUE;
    for (cl_uint p = 0; p < num_svm_pointers; p++) {
        g_autoptr(SimMemory) memory = sim_svm_find(command_queue->object.context, svm_pointers[p]);
        if (!memory || !on_device(memory, svm_pointers[p], sizes ? sizes[p] : 0))
            return CL_INVALID_VALUE;
    }
    return sim_enqueue(command_queue, (SimCommand){.type = CL_COMMAND_SVM_MIGRATE_MEM}, SIM_PASS_EVENTS);
}
