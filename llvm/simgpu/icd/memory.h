/* memory.h: the memory behind buffers and SVM, and the commands that move bytes.
 * The host never sees the device's storage, but for fine-grained SVM: a map is a copy, which an unmap writes back. */
#pragma once

#include "icd/command.h"

typedef struct {
    SimObject object;
    SimAllocation allocation;
    gboolean is_svm;
    char *host;       /* where maps go. For SVM it is the address; a buffer may get it at its first map */
    GArray *mappings; /* those that no unmap is enqueued for yet */
    void *blocks[2];  /* what it must free */
} SimMemory;

struct _cl_mem {
    SimObject object;
    SimMemory *memory;
    size_t start, size; /* within the memory */
    cl_mem_flags flags;
    cl_mem parent;
    char *host_pointer;
    GBytes *properties;
};

/* Gives NULL if the host has too little. The contents are not zeros, so that a missing initialisation shows. */
SimMemory *sim_memory_new(SimMemoryKind kind, size_t size, gboolean is_svm, size_t alignment);

/* The SVM that a pointer is in, retained; or NULL. */
SimMemory *sim_svm_find(cl_context context, const void *pointer);

size_t sim_offset_in(const SimMemory *memory, const void *address);
char *sim_storage_at(const SimMemory *memory, size_t offset);
gboolean sim_fits(size_t offset, size_t size, size_t limit);

/* Rows of bytes, in slices of rows. */
typedef struct {
    char *start;
    size_t row_pitch, slice_pitch;
} SimBox;

/* The rest of the command is the caller's to fill in. */
SimCommand sim_copy_command(cl_command_type type, SimBox to, SimBox from, const size_t region[3]);
SimCommand sim_fill_command(cl_command_type type, char *to, size_t size, const void *pattern, size_t pattern_size);
gboolean sim_is_fill(size_t offset, size_t size, const void *pattern, size_t pattern_size);

/* `owner` is the buffer, or for SVM the memory itself. */
cl_int sim_enqueue_map(cl_command_queue queue, void *owner, SimMemory *memory, size_t offset, size_t size,
                       cl_map_flags flags, cl_bool is_blocking, SIM_EVENTS);
cl_int sim_enqueue_unmap(cl_command_queue queue, void *owner, SimMemory *memory, const void *pointer, SIM_EVENTS);
cl_uint sim_count_maps(const void *owner, const SimMemory *memory);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimMemory, sim_release)
