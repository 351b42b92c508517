/* Buffers and sub-buffers. */
#include "icd/memory.h"

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

static void clear_buffer(void *object)
{
    cl_mem buffer = object;
    g_bytes_unref(buffer->properties);
    sim_release(buffer->memory);
    sim_release(buffer->parent);
}

static gboolean are_valid(cl_mem_flags flags, cl_mem_flags known)
{
    return !(flags & ~known) && __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_POINTER) == CL_MEM_USE_HOST_PTR);
}

/* Takes the memory. */
static cl_mem new_buffer(cl_context context, SimMemory *memory, size_t start, size_t size, cl_mem_flags flags,
                         const cl_mem_properties *properties)
{
    cl_mem buffer = sim_object_new(SIM_BUFFER_OBJECT, sizeof *buffer, context, clear_buffer);
    buffer->memory = memory;
    buffer->start = start;
    buffer->size = size;
    buffer->flags = flags;
    buffer->host_pointer = flags & CL_MEM_USE_HOST_PTR ? memory->host + start : NULL;
    buffer->properties = sim_copy_properties(properties);
    return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host_ptr, cl_int *errcode_ret)
{
    if (!sim_is(context, SIM_CONTEXT_OBJECT))
        return sim_fail(CL_INVALID_CONTEXT, errcode_ret);
    if (properties && *properties)
        return sim_fail(CL_INVALID_PROPERTY, errcode_ret);
    if (!are_valid(flags, KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER))
        return sim_fail(CL_INVALID_VALUE, errcode_ret);
    if (!size || size > SIM_MAX_BUFFER_BYTES)
        return sim_fail(CL_INVALID_BUFFER_SIZE, errcode_ret);
    if (!host_ptr != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return sim_fail(CL_INVALID_HOST_PTR, errcode_ret);

    SimMemory *memory = flags & CL_MEM_USE_HOST_PTR ? sim_svm_find(context, host_ptr) : NULL;
    size_t start = memory ? sim_offset_in(memory, host_ptr) : 0;
    if (memory && !sim_fits(start, size, memory->allocation.size)) {
        sim_release(memory);
        return sim_fail(CL_INVALID_BUFFER_SIZE, errcode_ret);
    }
    if (!memory) {
        memory = sim_memory_new(SIM_GLOBAL, size, FALSE, SIM_ALIGNMENT);
        if (!memory)
            return sim_fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, errcode_ret);
        if (host_ptr)
            memcpy(memory->allocation.storage, host_ptr, size);
        memory->host = flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL;
    }
    return sim_succeed(new_buffer(context, memory, start, size, flags ? flags : CL_MEM_READ_WRITE, properties),
                       errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

/* Whether a sub-buffer asks for an access that its parent forbids. */
static gboolean widens(cl_mem_flags flags, cl_mem_flags parent)
{
    cl_mem_flags kernel = flags & KERNEL_ACCESS;
    cl_mem_flags host = flags & HOST_ACCESS & ~CL_MEM_HOST_NO_ACCESS;
    return (kernel && parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) && !(kernel & parent)) ||
           (host && parent & HOST_ACCESS && !(host & parent));
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                         const void *buffer_create_info, cl_int *errcode_ret)
{
    const cl_buffer_region *region = buffer_create_info;
    if (!sim_is(buffer, SIM_BUFFER_OBJECT) || buffer->parent)
        return sim_fail(CL_INVALID_MEM_OBJECT, errcode_ret);
    if (!are_valid(flags, KERNEL_ACCESS | HOST_ACCESS) || widens(flags, buffer->flags) ||
        buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !sim_fits(region->origin, region->size, buffer->size))
        return sim_fail(CL_INVALID_VALUE, errcode_ret);
    if (!region->size)
        return sim_fail(CL_INVALID_BUFFER_SIZE, errcode_ret);
    if (region->origin % SIM_ALIGNMENT)
        return sim_fail(CL_MISALIGNED_SUB_BUFFER_OFFSET, errcode_ret);
    flags |= buffer->flags &
             (HOST_POINTER | (flags & KERNEL_ACCESS ? 0 : KERNEL_ACCESS) | (flags & HOST_ACCESS ? 0 : HOST_ACCESS));
    cl_mem part = new_buffer(buffer->object.context, sim_retain(buffer->memory), buffer->start + region->origin,
                             region->size, flags, NULL);
    part->parent = sim_retain(buffer);
    return sim_succeed(part, errcode_ret);
}

SIM_DEFINE_RETAIN(clRetainMemObject, cl_mem, memobj, SIM_BUFFER_OBJECT, CL_INVALID_MEM_OBJECT)
SIM_DEFINE_RELEASE(clReleaseMemObject, cl_mem, memobj, SIM_BUFFER_OBJECT, CL_INVALID_MEM_OBJECT)

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void(CL_CALLBACK *pfn_notify)(cl_mem, void *), void *user_data)
{
    if (!sim_is(memobj, SIM_BUFFER_OBJECT))
        return CL_INVALID_MEM_OBJECT;
    if (!pfn_notify)
        return CL_INVALID_VALUE;
    sim_add_destructor(memobj, (SimFunction)pfn_notify, user_data);
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, SIM_QUERY)
{
    if (!sim_is(memobj, SIM_BUFFER_OBJECT))
        return CL_INVALID_MEM_OBJECT;
    const SimAnswer rows[] = {
        SIM_VALUE(CL_MEM_TYPE, cl_mem_object_type, CL_MEM_OBJECT_BUFFER),
        SIM_VALUE(CL_MEM_FLAGS, cl_mem_flags, memobj->flags),
        SIM_VALUE(CL_MEM_SIZE, size_t, memobj->size),
        SIM_VALUE(CL_MEM_HOST_PTR, void *, memobj->host_pointer),
        SIM_VALUE(CL_MEM_MAP_COUNT, cl_uint, sim_count_maps(memobj, memobj->memory)),
        SIM_VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, sim_references(memobj)),
        SIM_VALUE(CL_MEM_CONTEXT, cl_context, memobj->object.context),
        SIM_VALUE(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, memobj->parent),
        SIM_VALUE(CL_MEM_OFFSET, size_t, memobj->parent ? memobj->start - memobj->parent->start : 0),
        SIM_VALUE(CL_MEM_USES_SVM_POINTER, cl_bool, memobj->memory->is_svm),
        SIM_BYTES(CL_MEM_PROPERTIES, memobj->properties),
    };
    return SIM_ANSWER(rows);
}
