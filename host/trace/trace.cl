@EXTENSIONS@

@DEFINITIONS@

enum { LOOP_BUDGET = 64 };

/* Now and then a thread idles for some steps, so that the runs differ. A fence without flags does nothing else. */
static void idle(private ulong *luck)
{
  *luck = (*luck ^ *luck >> 29) * 0xbf58476d1ce4e5b9UL + 1;
  for (uint steps = *luck >> 63 ? (*luck >> 40 & 31) >> (*luck >> 50 & 3) : 0; steps > 0; steps--)
    mem_fence(0);
}

#define runtime(mode) (mode)
#define NOTED(node, call) ({ call; simulated_note(NOTE_CALL, node); idle(&luck); })
#define NOTED_VALUE(node, call) ({ __auto_type value = (call); NOTED(node, ); value; })

#define THREAD(t) static void thread_##t(global ulong *global_cells, local ulong *local_cells, ulong luck)
#define START(t) uint loop_budget = LOOP_BUDGET; simulated_note(NOTE_START, t); idle(&luck)
#define END if (loop_budget > 0) simulated_note(NOTE_END, 0)
#define PLAY(t, item) \
  if (get_global_id(0) == item) thread_##t(global_cells, local_cells, (run * 64UL + t + 1) * 0x9e3779b97f4a7c15UL)

@THREADS@
kernel void litmus(global ulong *cells, uint run)
{
  global ulong *global_cells = cells + run % RUNS * CELLS;
  local ulong local_cells[CELLS];
  if (HAS_LOCAL) {
    for (uint cell = 0; cell < CELLS && get_local_id(0) == 0; cell++)
      local_cells[cell] = global_cells[cell];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
@CALLS@
}
