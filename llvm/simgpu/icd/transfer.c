/* The commands on buffers. */
#include "icd/memory.h"

enum {
    UNREADABLE = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    UNWRITABLE = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
};

static cl_int check_buffer(cl_command_queue queue, cl_mem buffer, cl_mem_flags forbidding)
{
    if (!sim_is(queue, SIM_QUEUE_OBJECT))
        return CL_INVALID_COMMAND_QUEUE;
    if (!sim_is(buffer, SIM_BUFFER_OBJECT))
        return CL_INVALID_MEM_OBJECT;
    if (buffer->object.context != queue->object.context)
        return CL_INVALID_CONTEXT;
    return buffer->flags & forbidding ? CL_INVALID_OPERATION : CL_SUCCESS;
}

/* One end of a copy. */
typedef struct {
    gboolean is_host;
    cl_mem buffer;
    const void *pointer;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} Side;

#define IN_BUFFER(memory, ...) ((Side){FALSE, memory, NULL, __VA_ARGS__})
#define ON_HOST(address, ...) ((Side){TRUE, NULL, address, __VA_ARGS__})
#define AT(offset) (size_t[]){offset, 0, 0}, 0, 0
#define ROW(size) ((size_t[]){size, 1, 1})

/* Gives SIZE_MAX if the offset is beyond it. */
static size_t offset_of(const SimBox *box, size_t x, size_t y, size_t z)
{
    size_t offset = 0;
    gboolean is_exact = g_size_checked_mul(&y, y, box->row_pitch) && g_size_checked_mul(&z, z, box->slice_pitch) &&
                        g_size_checked_add(&offset, x, y) && g_size_checked_add(&offset, offset, z);
    return is_exact ? offset : SIZE_MAX;
}

static cl_int locate(cl_command_queue queue, Side side, const size_t *region, cl_mem_flags forbidding, SimBox *box)
{
    cl_int status = side.is_host ? CL_SUCCESS : check_buffer(queue, side.buffer, forbidding);
    if (status)
        return status;
    if ((side.is_host && !side.pointer) || !side.origin || !region || !region[0] || !region[1] || !region[2])
        return CL_INVALID_VALUE;
    box->row_pitch = side.row_pitch ? side.row_pitch : region[0];
    size_t slice = offset_of(box, 0, region[1], 0);
    box->slice_pitch = side.slice_pitch ? side.slice_pitch : slice;
    size_t start = offset_of(box, side.origin[0], side.origin[1], side.origin[2]);
    size_t span = offset_of(box, region[0], region[1] - 1, region[2] - 1);
    if (box->row_pitch < region[0] || box->slice_pitch < slice || box->slice_pitch % box->row_pitch ||
        !sim_fits(start, span, side.is_host ? G_MAXSSIZE : side.buffer->size))
        return CL_INVALID_VALUE;
    box->start =
        start + (side.is_host ? (char *)side.pointer : sim_storage_at(side.buffer->memory, side.buffer->start));
    return CL_SUCCESS;
}

static const char *row_at(const SimBox *box, const size_t *region, size_t row)
{
    return box->start + offset_of(box, 0, row % region[1], row / region[1]);
}

/* The rows of each lie in the order of their addresses. */
static gboolean overlap(const SimBox *a, const SimBox *b, const size_t *region)
{
    size_t rows = region[1] * region[2];
    for (size_t i = 0, j = 0; i < rows && j < rows;) {
        if (row_at(a, region, i) + region[0] <= row_at(b, region, j))
            i++;
        else if (row_at(b, region, j) + region[0] <= row_at(a, region, i))
            j++;
        else
            return TRUE;
    }
    return FALSE;
}

static cl_int enqueue_copy(cl_command_queue queue, cl_command_type type, cl_bool is_blocking, Side to, Side from,
                           const size_t *region, SIM_EVENTS)
{
    SimBox target = {0};
    SimBox source = {0};
    cl_int status = locate(queue, to, region, from.is_host ? UNWRITABLE : 0, &target);
    status = status ? status : locate(queue, from, region, to.is_host ? UNREADABLE : 0, &source);
    if (status)
        return status;
    if (to.buffer && from.buffer && to.buffer->memory == from.buffer->memory && overlap(&target, &source, region))
        return CL_MEM_COPY_OVERLAP;
    SimCommand command = sim_copy_command(type, target, source, region);
    command.held[0] = to.buffer;
    command.held[1] = from.buffer;
    command.is_blocking = is_blocking != CL_FALSE;
    return sim_enqueue(queue, command, SIM_PASS_EVENTS);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read, size_t offset,
                           size_t size, void *ptr, SIM_EVENTS)
{
    return enqueue_copy(command_queue, CL_COMMAND_READ_BUFFER, blocking_read, ON_HOST(ptr, AT(0)),
                        IN_BUFFER(buffer, AT(offset)), ROW(size), SIM_PASS_EVENTS);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write, size_t offset,
                            size_t size, const void *ptr, SIM_EVENTS)
{
    return enqueue_copy(command_queue, CL_COMMAND_WRITE_BUFFER, blocking_write, IN_BUFFER(buffer, AT(offset)),
                        ON_HOST(ptr, AT(0)), ROW(size), SIM_PASS_EVENTS);
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                           size_t dst_offset, size_t size, SIM_EVENTS)
{
    return enqueue_copy(command_queue, CL_COMMAND_COPY_BUFFER, CL_FALSE, IN_BUFFER(dst_buffer, AT(dst_offset)),
                        IN_BUFFER(src_buffer, AT(src_offset)), ROW(size), SIM_PASS_EVENTS);
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, SIM_EVENTS)
{
    return enqueue_copy(command_queue, CL_COMMAND_READ_BUFFER_RECT, blocking_read,
                        ON_HOST(ptr, host_origin, host_row_pitch, host_slice_pitch),
                        IN_BUFFER(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch), region,
                        SIM_PASS_EVENTS);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, SIM_EVENTS)
{
    return enqueue_copy(command_queue, CL_COMMAND_WRITE_BUFFER_RECT, blocking_write,
                        IN_BUFFER(buffer, buffer_origin, buffer_row_pitch, buffer_slice_pitch),
                        ON_HOST(ptr, host_origin, host_row_pitch, host_slice_pitch), region, SIM_PASS_EVENTS);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                               size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                               size_t dst_slice_pitch, SIM_EVENTS)
{
    return enqueue_copy(command_queue, CL_COMMAND_COPY_BUFFER_RECT, CL_FALSE,
                        IN_BUFFER(dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch),
                        IN_BUFFER(src_buffer, src_origin, src_row_pitch, src_slice_pitch), region, SIM_PASS_EVENTS);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, SIM_EVENTS)
{
    cl_int status = check_buffer(command_queue, buffer, 0);
    if (status)
        return status;
    if (!sim_fits(offset, size, buffer->size) || !sim_is_fill(offset, size, pattern, pattern_size))
        return CL_INVALID_VALUE;
    SimCommand command = sim_fill_command(
        CL_COMMAND_FILL_BUFFER, sim_storage_at(buffer->memory, buffer->start + offset), size, pattern, pattern_size);
    command.held[0] = buffer;
    return sim_enqueue(command_queue, command, SIM_PASS_EVENTS);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map, cl_map_flags map_flags,
                         size_t offset, size_t size, SIM_EVENTS, cl_int *errcode_ret)
{
    cl_mem_flags forbidding = (map_flags & CL_MAP_READ ? UNREADABLE : 0) |
                              (map_flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) ? UNWRITABLE : 0);
    cl_int status = check_buffer(command_queue, buffer, forbidding);
    if (status || !sim_fits(offset, size, buffer->size))
        return sim_fail(status ? status : CL_INVALID_VALUE, errcode_ret);
    offset += buffer->start;
    status =
        sim_enqueue_map(command_queue, buffer, buffer->memory, offset, size, map_flags, blocking_map, SIM_PASS_EVENTS);
    return status ? sim_fail(status, errcode_ret) : sim_succeed(buffer->memory->host + offset, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr, SIM_EVENTS)
{
    cl_int status = SIM_CHECK_ENQUEUE(command_queue);
    status = status ? status : check_buffer(command_queue, memobj, 0);
    return status ? status : sim_enqueue_unmap(command_queue, memobj, memobj->memory, mapped_ptr, SIM_PASS_EVENTS);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem *mem_objects,
                                  cl_mem_migration_flags flags, SIM_EVENTS)
{
    if (!num_mem_objects || !mem_objects || flags >= CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED << 1)
        return CL_INVALID_VALUE;
    for (cl_uint m = 0; m < num_mem_objects; m++) {
        cl_int status = check_buffer(command_queue, mem_objects[m], 0);
        if (status)
            return status;
    }
    return sim_enqueue(command_queue, (SimCommand){.type = CL_COMMAND_MIGRATE_MEM_OBJECTS}, SIM_PASS_EVENTS);
}
