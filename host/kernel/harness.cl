/* The harness around the tests. It orders nothing inside an instance, and trusts no atomic to work. */

#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

typedef ulong LitBits;

@DEFINITIONS@

#if HAS_DEVICE_SCOPE
#define PEEK(p) atomic_load_explicit((global atomic_uint *)(p), memory_order_relaxed, SCOPE)
#define POST(p, v) atomic_store_explicit((global atomic_uint *)(p), v, memory_order_relaxed, SCOPE)
#else
#define PEEK(p) atomic_or((volatile global uint *)(p), 0u)
#define POST(p, v) atomic_xchg((volatile global uint *)(p), v)
#endif

typedef struct {
  global const LitPlan *plan;
  global uint *cells;
  local uint *scratch;
  global uchar *bytes;
  global long *wide;
  ulong multiplier;
  uint count, cell_words, pitch, gap, local_gap;
  uint first; /* instance of the chunk */
  uint loop_budget, most_loop_budget, refill, finished;
} Arena;

#define GLOBAL_CELL(cell, i) (a->cells + (size_t)(i) * a->pitch + (size_t)(cell) * a->gap)
#define LOCAL_CELL(cell, i) (a->scratch + ((i) - a->first) * a->cell_words + (cell) * a->local_gap)
/* The compiler cannot tell which memory these generic pointers lead to, though the count is never 0. */
#define GENERIC_global(p) (a->count ? (uint *)(p) : (uint *)a->scratch)
#define GENERIC_local(p) (a->count ? (uint *)(p) : (uint *)a->cells)

/* Hides an order, a scope or flags from the compiler. */
static inline int runtime(int mode)
{
  volatile int hidden = mode;
  return hidden;
}

/* Out of line, it leaves the usual path through a test's loop without a jump, and is compiled only once. */
__attribute__((noinline, cold)) static uchar escape(const Arena *arena, uint column, size_t i, long value)
{
  arena->wide[(size_t)column * arena->count + i] = value;
  return LIT_ESCAPE;
}

static uchar small_code(const Arena *arena, uint column, size_t i, long value)
{
  return (ulong)value < LIT_ESCAPE - 1 ? (uchar)(value + 1) : escape(arena, column, i, value);
}

/* `a` is a copy of `arena` that stays in registers. */
static uchar dictionary_code(const Arena *arena, Arena *a, uint column, size_t i, long value)
{
  size_t bucket = (ulong)value * a->multiplier >> (64 - LIT_DICTIONARY_BITS);
  uchar code = a->plan->codes[bucket];
  return a->plan->known[bucket] == (ulong)value && code != LIT_ESCAPE ? code : escape(arena, column, i, value);
}

/* A store for each result keeps threads on neighbouring cores in step. Eight to a store lost most weak outcomes. */
static void keep(Arena *a, uint column, size_t i, uchar code)
{
  a->bytes[(size_t)column * a->count + i] = code;
}

@BODIES@
/* Returns 1 if this group had to wait and then saw all the others at the same place: they run at the same time. */
static uint meet(global uint *arrivals, uint cluster_groups, uint group, uint place, uint *spin_budget)
{
  uint allowed = max(*spin_budget, (uint)LIT_LAST_SPINS), spins = 0, together = 1;
  POST(arrivals + group * LIT_LINE_WORDS, place);
  for (uint other = 0; other < cluster_groups; other++) {
    uint seen = place;
    while (other != group && (seen = PEEK(arrivals + other * LIT_LINE_WORDS)) < place && ++spins < allowed) {
    }
    together &= seen == place;
  }
  *spin_budget -= min(spins, *spin_budget);
  return together & (spins > 0);
}

/* With every line shared, loads hit in the cache while stores must wait for ownership. */
static void preload(Arena *a, global const LitPlan *plan, uint item, uint end)
{
  uint hop = max(LIT_CACHE_LINE_WORDS / a->pitch, 1u);
  for (uint p = 0; p < plan->n_preloads; p++) {
    global uint *word = a->cells + plan->preloads[p];
    for (uint i = a->first + item * hop; i < end; i += hop * SLOTS * LANES)
      (void)PEEK(word + (size_t)i * a->pitch);
  }
}

static void make_noise(global uint *harness, global const LitPlan *plan, uint line, uint rounds)
{
  __attribute__((opencl_unroll_hint(1)))
  for (uint access = 0; access < 2 * rounds; access++) {
    global uint *word = harness + (line & (plan->stress_lines - 1)) * LIT_LINE_WORDS;
    if (plan->stress_pattern >> access % 2 & 1)
      (void)PEEK(word);
    else
      POST(word, access);
  }
}

/* Lasts until the cluster at `place` is done. That cluster may not even have started, so there is a bound. */
__attribute__((noinline)) static void stress(global uint *harness, global const LitPlan *plan, global uint *place, uint line)
{
  for (uint chunk = 0; chunk < plan->chunks && PEEK(place) < plan->chunks; chunk++)
    make_noise(harness, plan, line, plan->stress);
}

/* Returns the rounds that it really made. */
static uint idle(global const LitPlan *plan, uint rounds)
{
  uint made = 0;
  __attribute__((opencl_unroll_hint(1)))
  while (made < rounds)
    made += *(volatile global const uint *)&plan->one;
  return made;
}

/* Makes results of the final values of locations, so that the host reads a byte for each. */
__attribute__((noinline)) static void gather(const Arena *arena, uint item, uint items)
{
  Arena in_registers = *arena, *a = &in_registers;
  global const LitPlan *plan = a->plan;
  const uint share = (a->count + items - 1) / items, hop = LANES > 1 ? items : 1;
  const uint from = LANES > 1 ? item : item * share, to = LANES > 1 ? a->count : min(from + share, a->count);
  for (uint g = 0; g < plan->n_gathered; g++) {
    const uint cell = plan->gathered[g], column = plan->first_gathered + g, is_wide = plan->is_wide[cell];
    const long mask = plan->masks[g], sign = plan->signs[g];
    __attribute__((opencl_unroll_hint(1)))
    for (uint i = from; i < to; i += hop) {
      const long value = is_wide ? *(global long *)GLOBAL_CELL(cell, i) : ((*GLOBAL_CELL(cell, i) & mask) ^ sign) - sign;
      keep(a, column, i, a->multiplier ? dictionary_code(arena, a, column, i, value) : small_code(arena, column, i, value));
    }
  }
}

#if HAS_LOCAL
/* A local cell has a home in global memory, from which it takes its first value and where it leaves its last. */
static void move_local_cells(const Arena *arena, global const LitPlan *plan, uint group, uint item, uint end, bool inward)
{
  const Arena in_registers = *arena, *a = &in_registers;
  for (uint cell = 0; cell < plan->n_cells; cell++) {
    const bool is_wide = plan->is_wide[cell];
    const uint last = plan->owners[cell] == group + 1 ? end : 0;
    __attribute__((opencl_unroll_hint(1)))
    for (uint i = a->first + item; i < last; i += SLOTS * LANES) {
      if (is_wide && inward)
        *(local ulong *)LOCAL_CELL(cell, i) = *(global ulong *)GLOBAL_CELL(cell, i);
      else if (is_wide)
        *(global ulong *)GLOBAL_CELL(cell, i) = *(local ulong *)LOCAL_CELL(cell, i);
      else if (inward)
        *LOCAL_CELL(cell, i) = *GLOBAL_CELL(cell, i);
      else
        *GLOBAL_CELL(cell, i) = *LOCAL_CELL(cell, i);
    }
  }
}
#endif

/* In lockstep: a bit for each thread that this slot plays. */
static inline uint roles_of(global const LitPlan *plan, uint group, uint slot)
{
  uint roles = 0;
  for (uint row = plan->assignments[group]; row < plan->assignments[group + 1] && plan->lockstep; row++)
    roles |= 1u << plan->bodies[row][slot];
  return roles;
}

/* Inlined between barriers, this would be compiled again for each work-item by some CPU drivers. */
__attribute__((noinline)) static void play(Arena *arena, uint number, uint from, uint length)
{
  switch (number) {
@CASES@  }
}

kernel void litmus(global const LitPlan *plan, global uint *cells, global uint *harness, global long *wide,
                   local ulong *scratch, uint stage)
{
  plan += stage;
  volatile global uint *report = harness + plan->reports_at + get_global_id(0) * LIT_REPORT_WORDS;
  report[LIT_REPORT_ENTERED] += 1;
  /* The host learns from these whether its resets and reads really took place. */
  if (get_global_id(0) == 0 && plan->stamps) {
    harness[plan->stamp_at + 1] = cells[0];
    wide[0] = cells[0] = harness[plan->stamp_at] = plan->stamp;
  }

  const uint item = get_local_id(0), cluster_groups = plan->cluster_groups;
  const uint position = (get_group_id(0) * plan->shuffle + plan->shift) % get_num_groups(0);
  const uint all_clusters = get_num_groups(0) / cluster_groups;
  const uint cluster = plan->spreads ? position % all_clusters : position / cluster_groups;
  const uint group = plan->spreads ? position / all_clusters : position % cluster_groups;
#if PACKS_SLOTS
  report[LIT_REPORT_SUB_GROUP] = get_sub_group_id();
#endif
  const uint slot = ((plan->packs_slots ? item : item / LANES) + plan->rotation) % SLOTS;
  const uint rank = plan->packs_slots ? item / SLOTS : item;
  const uint twist = (PACKS_SLOTS ? group : group * SLOTS + slot) * plan->scatter;
  const uint lane = (rank * (2 * twist + 1) + twist / LANES) % LANES;
  const uint chunks = cluster < plan->clusters ? plan->chunks : 0;
  const uint span = plan->chunk * LANES, step = plan->step * LANES;
  global uint *arrivals = harness + plan->arrivals_at + cluster % max(plan->clusters, 1u) * cluster_groups * LIT_LINE_WORDS;
  uint spin_budget = plan->spin_budget, meetings = 0, steps = 0;
  Arena arena = {plan, cells + LIT_LINE_WORDS, (local uint *)scratch, (global uchar *)(harness + plan->bytes_at), wide + 1,
                 plan->multiplier, plan->count, plan->cell_words, plan->pitch, plan->gap, span * plan->cell_words, 0,
                 plan->loop_budget, plan->loop_budget, plan->refill, 0};

  for (uint chunk = 0; chunk < chunks; chunk++) {
    arena.first = (cluster * chunks + chunk) * span;
    const uint end = arena.first + span;
#if HAS_LOCAL
    move_local_cells(&arena, plan, group, item, end, true);
#endif
    preload(&arena, plan, item, end);
    if (item == 0 && meet(arrivals, plan->parties, group, chunk + 1, &spin_budget)) {
      meetings++;
      /* Waiting for a slower thread that does come is no reason to lose spin_budget. */
      spin_budget = min(spin_budget + plan->refill * plan->chunk, plan->spin_budget);
    } else if (item == 0) {
      /* The last to arrive has a head start, until the news reaches the others. */
      idle(plan, LIT_LAG(plan, chunk));
    }
#if SLOTS * LANES > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    make_noise(harness, plan, cluster + slot, plan->pre_stress);
    idle(plan, LIT_SKEW(plan, chunk, group * SLOTS + slot));

    for (uint from = arena.first, assignment = group; from < end; from += step) {
      /* A store to a line that the other work-groups want too holds up the stores behind it. */
      if (plan->contends)
        POST(harness + (2 * cluster + (steps++ & 1)) % LIT_NOISE_LINES * LIT_LINE_WORDS, chunk);
      for (uint row = plan->assignments[assignment]; row < plan->assignments[assignment + !plan->lockstep]; row++)
        play(&arena, plan->bodies[row][slot], from + lane, plan->step);
      assignment = assignment + plan->trades < cluster_groups ? assignment + plan->trades : 0;
    }
#if HAS_LOCKSTEP
    const uint roles = roles_of(plan, group, slot), lockstep_end = plan->lockstep ? end : arena.first;
    long saved[SAVED_WORDS];
    for (uint from = arena.first; from < lockstep_end; from += LANES) {
@LOCKSTEP@
    }
#endif
#if HAS_LOCAL
#if SLOTS * LANES > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    move_local_cells(&arena, plan, group, item, end, false);
#endif
  }
  if (cluster >= plan->clusters)
    stress(harness, plan, arrivals, cluster + item);
  gather(&arena, get_global_id(0), get_global_size(0));

  /* Some drivers end every loop in silence once a work-item has looped too often. */
  report[LIT_REPORT_CANARY] = idle(plan, plan->canary);
  report[LIT_REPORT_RENDEZVOUS] = meetings;
  report[LIT_REPORT_FINISHED] = arena.finished;
}
