#include "icd/memory.h"

#include <stdlib.h>

typedef struct {
    const void *owner;
    size_t offset, size;
    gboolean is_written;
} Mapping;

static void clear_memory(void *object)
{
    SimMemory *memory = object;
    g_array_unref(memory->mappings);
    for (size_t b = 0; b < G_N_ELEMENTS(memory->blocks); b++)
        free(memory->blocks[b]);
}

/* The slack keeps a pointer just past the end out of every other allocation. */
static void *new_block(size_t size, size_t alignment)
{
    enum { POISON = 0xA5 };
    size_t padded = (size / alignment + 2) * alignment;
    void *block = aligned_alloc(alignment, padded);
    return block ? memset(block, POISON, padded) : NULL;
}

SimMemory *sim_memory_new(SimMemoryKind kind, size_t size, gboolean is_svm, size_t alignment)
{
    SimMemory *memory = sim_object_new(SIM_MEMORY_OBJECT, sizeof *memory, NULL, clear_memory);
    memory->mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
    void *address = memory->blocks[0] = new_block(size, alignment);
    void *storage = address;
    if (is_svm && kind == SIM_GLOBAL)
        storage = memory->blocks[1] = new_block(size, alignment);
    if (!address || !storage) {
        sim_release(memory);
        return NULL;
    }
    memory->allocation = (SimAllocation){kind, address, size, kind == SIM_LOCAL ? NULL : storage};
    memory->is_svm = is_svm;
    memory->host = is_svm ? address : NULL;
    return memory;
}

size_t sim_offset_in(const SimMemory *memory, const void *address)
{
    return (guintptr)address - (guintptr)memory->allocation.address;
}

char *sim_storage_at(const SimMemory *memory, size_t offset)
{
    return (char *)memory->allocation.storage + offset;
}

gboolean sim_fits(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

typedef struct {
    SimBox to, from;
    size_t region[3];
} Copy;

static cl_int run_copy(cl_command_queue queue G_GNUC_UNUSED, void *data)
{
    const Copy *copy = data;
    for (size_t z = 0; z < copy->region[2]; z++)
        for (size_t y = 0; y < copy->region[1]; y++)
            memmove(copy->to.start + z * copy->to.slice_pitch + y * copy->to.row_pitch,
                    copy->from.start + z * copy->from.slice_pitch + y * copy->from.row_pitch, copy->region[0]);
    return CL_COMPLETE;
}

SimCommand sim_copy_command(cl_command_type type, SimBox to, SimBox from, const size_t region[3])
{
    Copy copy = {to, from, {region[0], region[1], region[2]}};
    return (SimCommand){.type = type, .run = run_copy, .data = g_memdup2(&copy, sizeof copy), .free_data = g_free};
}

typedef struct {
    char *to;
    size_t size, pattern_size;
    char pattern[SIM_ALIGNMENT];
} Fill;

static cl_int run_fill(cl_command_queue queue G_GNUC_UNUSED, void *data)
{
    const Fill *fill = data;
    for (size_t done = 0; done < fill->size; done += fill->pattern_size)
        memcpy(fill->to + done, fill->pattern, fill->pattern_size);
    return CL_COMPLETE;
}

gboolean sim_is_fill(size_t offset, size_t size, const void *pattern, size_t pattern_size)
{
    return pattern && pattern_size && SIM_ALIGNMENT % pattern_size == 0 && (offset | size) % pattern_size == 0;
}

SimCommand sim_fill_command(cl_command_type type, char *to, size_t size, const void *pattern, size_t pattern_size)
{
    Fill fill = {.to = to, .size = size, .pattern_size = pattern_size};
    memcpy(fill.pattern, pattern, pattern_size);
    return (SimCommand){.type = type, .run = run_fill, .data = g_memdup2(&fill, sizeof fill), .free_data = g_free};
}

static SimCommand copy_unless(SimFault fault, gboolean is_needless, cl_command_type type, char *to, char *from,
                              size_t size)
{
    if (is_needless || to == from || sim_settings()->profile.hardware.fault == fault)
        return (SimCommand){.type = type};
    return sim_copy_command(type, (SimBox){.start = to}, (SimBox){.start = from}, (size_t[]){size, 1, 1});
}

static gboolean add_mapping(SimMemory *memory, Mapping mapping)
{
    SIM_LOCKED;
    if (!memory->host)
        memory->host = memory->blocks[1] = new_block(memory->allocation.size, SIM_ALIGNMENT);
    if (memory->host)
        g_array_append_val(memory->mappings, mapping);
    return memory->host != NULL;
}

static gboolean take_mapping(const void *owner, SimMemory *memory, const void *pointer, Mapping *mapping)
{
    SIM_LOCKED;
    for (guint m = memory->mappings->len; m-- > 0;) {
        *mapping = g_array_index(memory->mappings, Mapping, m);
        if (mapping->owner == owner && memory->host + mapping->offset == pointer) {
            g_array_remove_index(memory->mappings, m);
            return TRUE;
        }
    }
    return FALSE;
}

cl_uint sim_count_maps(const void *owner, const SimMemory *memory)
{
    SIM_LOCKED;
    cl_uint count = 0;
    for (guint m = 0; m < memory->mappings->len; m++)
        count += g_array_index(memory->mappings, Mapping, m).owner == owner;
    return count;
}

cl_int sim_enqueue_map(cl_command_queue queue, void *owner, SimMemory *memory, size_t offset, size_t size,
                       cl_map_flags flags, cl_bool is_blocking, SIM_EVENTS)
{
    gboolean discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (!size || (!discards && flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)))
        return CL_INVALID_VALUE;
    Mapping mapping = {owner, offset, size, .is_written = flags != CL_MAP_READ};
    if (!add_mapping(memory, mapping))
        return CL_MAP_FAILURE;
    gboolean is_svm = owner == memory;
    SimCommand command = copy_unless(is_svm ? SIM_FAULT_SVM_MAP_NOT_COPIED : SIM_FAULT_MAP_NOT_COPIED, discards,
                                     is_svm ? CL_COMMAND_SVM_MAP : CL_COMMAND_MAP_BUFFER, memory->host + offset,
                                     sim_storage_at(memory, offset), size);
    command.held[0] = owner;
    command.is_blocking = is_blocking != CL_FALSE;
    cl_int status = sim_enqueue(queue, command, SIM_PASS_EVENTS);
    if (status)
        take_mapping(owner, memory, memory->host + offset, &mapping);
    return status;
}

cl_int sim_enqueue_unmap(cl_command_queue queue, void *owner, SimMemory *memory, const void *pointer, SIM_EVENTS)
{
    Mapping mapping;
    if (!take_mapping(owner, memory, pointer, &mapping))
        return CL_INVALID_VALUE;
    gboolean is_svm = owner == memory;
    SimCommand command =
        copy_unless(is_svm ? SIM_FAULT_SVM_UNMAP_NOT_COPIED : SIM_FAULT_UNMAP_NOT_COPIED, !mapping.is_written,
                    is_svm ? CL_COMMAND_SVM_UNMAP : CL_COMMAND_UNMAP_MEM_OBJECT, sim_storage_at(memory, mapping.offset),
                    memory->host + mapping.offset, mapping.size);
    command.held[0] = owner;
    return sim_enqueue(queue, command, SIM_PASS_EVENTS);
}
