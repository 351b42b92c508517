/* Work-item functions, fences, barriers and the address space of a generic pointer. */
#include "builtins/builtins.h"

BUILTIN uint get_work_dim(void) { return sim_ask(SIM_DIMENSIONS, 0); }
BUILTIN size_t get_global_offset(uint d) { return sim_ask(SIM_GLOBAL_OFFSET, d); }
BUILTIN size_t get_global_size(uint d) { return sim_ask(SIM_GLOBAL_SIZE, d); }
BUILTIN size_t get_enqueued_local_size(uint d) { return sim_ask(SIM_ENQUEUED_LOCAL_SIZE, d); }
BUILTIN size_t get_local_size(uint d) { return sim_ask(SIM_LOCAL_SIZE, d); }
BUILTIN size_t get_local_id(uint d) { return sim_ask(SIM_LOCAL_ID, d); }
BUILTIN size_t get_local_linear_id(void) { return sim_ask(SIM_LOCAL_LINEAR_ID, 0); }
BUILTIN size_t get_num_groups(uint d) { return sim_ask(SIM_GROUP_COUNT, d); }
BUILTIN size_t get_group_id(uint d) { return sim_ask(SIM_GROUP_ID, d); }

static size_t distance_from_offset(uint d) { return get_group_id(d) * get_enqueued_local_size(d) + get_local_id(d); }

BUILTIN size_t get_global_id(uint d) { return get_global_offset(d) + distance_from_offset(d); }

BUILTIN size_t get_global_linear_id(void)
{
  return (distance_from_offset(2) * get_global_size(1) + distance_from_offset(1)) * get_global_size(0) +
         distance_from_offset(0);
}

static uint lanes(void) { return sim_ask(SIM_FULL_SUB_GROUP_SIZE, 0); }
static uint items_of(SimQuestion size) { return sim_ask(size, 0) * sim_ask(size, 1) * sim_ask(size, 2); }
static uint at_most_lanes(uint items) { return items < lanes() ? items : lanes(); }

BUILTIN uint get_sub_group_id(void) { return get_local_linear_id() / lanes(); }
BUILTIN uint get_sub_group_local_id(void) { return get_local_linear_id() % lanes(); }
BUILTIN uint get_sub_group_size(void) { return at_most_lanes(items_of(SIM_LOCAL_SIZE) - get_sub_group_id() * lanes()); }
BUILTIN uint get_max_sub_group_size(void) { return at_most_lanes(items_of(SIM_ENQUEUED_LOCAL_SIZE)); }
BUILTIN uint get_num_sub_groups(void) { return (items_of(SIM_LOCAL_SIZE) - 1) / lanes() + 1; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return (items_of(SIM_ENQUEUED_LOCAL_SIZE) - 1) / lanes() + 1; }

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
  sim_fence(SITE, flags, order, scope);
}

#define OLD_FENCE(name, order) \
  BUILTIN void name(cl_mem_fence_flags flags) { sim_fence(SITE, flags, order, memory_scope_work_group); }

OLD_FENCE(mem_fence, memory_order_acq_rel)
OLD_FENCE(read_mem_fence, memory_order_acquire)
OLD_FENCE(write_mem_fence, memory_order_release)

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { sim_barrier(SITE, 0, flags, scope); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { work_group_barrier(flags, memory_scope_work_group); }
BUILTIN void barrier(cl_mem_fence_flags flags) { work_group_barrier(flags, memory_scope_work_group); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { sim_barrier(SITE, 1, flags, scope); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { sub_group_barrier(flags, memory_scope_sub_group); }

/* Of cl_litmus_simulated. */
void simulated_note(uint tag, ulong value) { sim_note(tag, value); }

BUILTIN cl_mem_fence_flags get_fence(const void *p) { return sim_flag_of(p); }
BUILTIN cl_mem_fence_flags get_fence(void *p) { return sim_flag_of(p); }

/* clang turns to_global and its kin into calls of these. */
global void *__to_global(void *p) { return p && sim_flag_of(p) == CLK_GLOBAL_MEM_FENCE ? (global void *)p : NULL; }
local void *__to_local(void *p) { return p && sim_flag_of(p) == CLK_LOCAL_MEM_FENCE ? (local void *)p : NULL; }
private void *__to_private(void *p) { return p && sim_flag_of(p) == 0 ? (private void *)p : NULL; }
