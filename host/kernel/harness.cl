/* Why the harness is sound. (program.c leaves this comment out of what a driver gets.)
 *
 * A launch plays many instances of one test, and the host counts their outcomes. That count is evidence only if two
 * claims hold. The first protects a sound driver from blame, and the second keeps a broken one from passing.
 *
 * 1. On a sound driver, each counted outcome is one that the test's own code could give, whatever the settings, and
 *    however many waits time out.
 *
 *    The code is the test's. A built-in reaches the driver as written, but for the spellings of a fence that OpenCL C
 *    lacks. Nothing stands between two statements, except that registers are saved across a barrier. body.c adds only a
 *    bound on each loop and each index, a cast where a value's type is not the location's, unsigned arithmetic where
 *    signed could overflow, and a private copy of a compare-exchange's shared `expected`. A contended store comes only
 *    between instances. The harness itself uses only what the device claims, or what the test is tried with under
 *    --try-unclaimed.
 *
 *    Barriers in loops and branches keep their loops and branches, in an outline that all work-items run alike; see
 *    steering.cl. A thread's statements keep their order, and it passes a barrier of its own only while the work-group
 *    passes a matching one. Where the outline needs a thread's word, it adds a barrier, which can only add order.
 *
 *    The memory is the instance's. Each instance has cells of its own, which one command resets before the test's
 *    commands start, and another reads after they have all ended. A reset inside the launch would rest on the
 *    rendezvous: after a time-out it could come late, and fake a forbidden outcome. Local cells are the one thing set
 *    up here, by the work-group that owns them, with a barrier on either side of the chunk where it has several
 *    work-items. Otherwise the harness only loads from cells, to warm the cache, and only from padding or from
 *    locations that no such load can race with. Arrivals, noise and contended stores go to the harness buffer.
 *    Without atomics of device scope these accesses, but for the arrivals, are plain. Then only padding is preloaded,
 *    which no work-item writes, and noise and contended stores go to a word that is the work-item's own.
 *
 *    So all that is left to the settings is who plays a thread, and when; a lane that is not active only passes the
 *    barriers. The threads of a test group always share a work-group. Multiplexing several test groups onto one, a
 *    barrier between chunks and every delay can only add order or bring threads closer than the test asks. That may
 *    hide an allowed outcome, but cannot add one. Threads that must share a sub-group are neighbours and report
 *    theirs; if the driver splits them, the test is skipped.
 *
 *    A thinned control mixes the threads of a test with those of its control, and may race. Its outcomes only measure
 *    the settings; none is counted for the test. Every other launch has no `weakened` row, and plays one test only.
 *
 *    Nothing above needs the rendezvous to succeed. When it times out, the parties play the chunk apart, which is one
 *    more legal schedule. When a loop of the test spends its budget, the thread skips the rest of its code, which the
 *    test could not do; so it says that it gave up, and the whole instance is left out of the count. Those may be just
 *    the contended instances, so such a launch can fail a test, but is no evidence for a pass.
 *
 * 2. A broken driver gives a failure or an error, never a wrong histogram or a hang.
 *
 *    No count passes through an atomic. Each result and each report has one writer, which uses a plain store, and the
 *    host does the adding. A result is a byte: a small value, its code in the dictionary, or an escape to a wide result
 *    that keeps any other value exactly. So no wrong value is taken for a right one. Broken atomics can spoil only the
 *    test, which is the finding, and the rendezvous, which decides how much a pass is worth but no outcome.
 *
 *    Nor is the launch taken on trust; see reports.c. Each work-item reports how often it was entered and how many
 *    instances it finished, and the plan tells how many are due. Results start as "unwritten". Each launch stamps the
 *    buffers that the host reads, and returns a word that only a reset can have put there. So a kernel that never
 *    ran, ran twice or lost results, and a reset or read that did nothing, are errors. A last loop shows whether loops
 *    still run, as llvmpipe ends them all in silence after 65,535 rounds; such a launch is discarded, and later ones
 *    are smaller. What remains is a driver that stores one plausible result in place of another. It cannot be told
 *    from one that miscompiles the test, and is judged as that.
 *
 *    Where the reports are many, a closing launch checks them on the device, with digest.cl. It uses no atomic, barrier
 *    or local memory: a work-item reads some reports of launches that have ended, and stores one digest. The host reads
 *    the closing launch's own reports in full, and knows what the digests must add up to.
 *
 *    A wrong value cannot lead some work-items past a barrier that others wait at. A thread that strays from the
 *    outline plays on without its barriers, and says so. Unless the test is racy, that is a failure or an error.
 *
 *    Every wait is paid from a budget, and every other loop has a count from the plan. A budget is refilled only by a
 *    wait that ended well, and never beyond its start. So a launch ends whichever work-groups are resident, and
 *    whatever the atomics return; steps.c says how soon, and must follow any change to the loops below. A driver that
 *    hangs or crashes all the same does so in a worker process, under a time-out. */
/* The harness around the tests. It orders nothing inside an instance, and trusts no atomic to work. */

@EXTENSIONS@

typedef ulong LitBits;

@DEFINITIONS@

#if HAS_DEVICE_SCOPE
#define PEEK(p) atomic_load_explicit((global atomic_uint *)(p), memory_order_relaxed, SCOPE)
#define POST(p, v) atomic_store_explicit((global atomic_uint *)(p), v, memory_order_relaxed, SCOPE)
#define NOISE_WORD(line) (harness + (line) * LIT_LINE_WORDS)
#define NOISE_HOP LIT_LINE_WORDS
#define LOAD(p) PEEK(p)
#define STORE(p, v) POST(p, v)
#else
#define PEEK(p) atomic_or((volatile global uint *)(p), 0u)
#define POST(p, v) atomic_xchg((volatile global uint *)(p), v)
/* Plain accesses must not race, so each work-item has a word of its own, on a line with other work-groups' words. */
#define NOISE_WORD(line) (harness + plan->own_words_at + get_local_id(0) * get_num_groups(0) + get_group_id(0))
#define NOISE_HOP 0
#define LOAD(p) (*(volatile global uint *)(p))
#define STORE(p, v) (*(volatile global uint *)(p) = (v))
#endif

@BUDGET@

@RENDEZVOUS@

@if STEERING
@STEERING@

@end
typedef struct {
  global const LitPlan *plan;
  global uint *cells;
  local uint *scratch;
  global uchar *bytes;
  global long *wide;
  global uint *contended;
  ulong multiplier;
  uint count, cell_words, pitch, gap, local_gap, active_lanes;
  uint first; /* instance of the chunk */
  uint in_step; /* a mask for an instance's place in its step, or all ones if nothing is contended */
  uint loop_budget, most_loop_budget, refill, finished, escaped;
} Arena;

#define ACTIVE_LANES(of) (LANES > 1 ? (of)->active_lanes : 1)
#define GLOBAL_CELL(cell, i) (a->cells + (size_t)(i) * a->pitch + (size_t)(cell) * a->gap)
#define LOCAL_CELL(cell, i) (a->scratch + ((i) - a->first) * a->cell_words + (cell) * a->local_gap)
/* The compiler cannot tell which memory these generic pointers lead to, though the count is never 0. */
#define GENERIC_global(p) (a->count ? (uint *)(p) : (uint *)a->scratch)
#define GENERIC_local(p) (a->count ? (uint *)(p) : (uint *)a->cells)

/* A store to one of two lines that the other work-groups want too holds up the stores behind it. */
#define CONTEND(a, second) STORE((a)->contended + ((second) ? NOISE_HOP : 0), 0)
/* A lone work-item does that in a body's loop, since a call for each step would fill its store buffer. No instance has
 * the highest bit. */
#define START_INSTANCE(a, i) if (!(((uint)(i) | 1u << 31) & (a)->in_step)) CONTEND(a, (i) & ((a)->in_step + 1))

/* Hides an order, a scope or flags from the compiler. */
static inline int runtime(int mode)
{
  volatile int hidden = mode;
  return hidden;
}

/* Out of line, it leaves the usual path through a test's loop without a jump, and is compiled only once. But a function
 * with hundreds of callers can take Intel's GPU compiler ten times as long. */
#if LANES == 1
__attribute__((noinline, cold))
#endif
static uchar escape(private Arena *arena, uint column, size_t i, long value)
{
  arena->wide[(size_t)column * arena->count + i] = value;
  arena->escaped = 1;
  return LIT_ESCAPE;
}

static uchar small_code(private Arena *arena, uint column, size_t i, long value)
{
  return (ulong)value < LIT_ESCAPE - 1 ? (uchar)(value + 1) : escape(arena, column, i, value);
}

/* `a` is a copy of `arena` that stays in registers. */
static uchar dictionary_code(private Arena *arena, private Arena *a, uint column, size_t i, long value)
{
  size_t bucket = (ulong)value * a->multiplier >> (64 - LIT_DICTIONARY_BITS);
  uchar code = a->plan->codes[bucket];
  return a->plan->known[bucket] == (ulong)value && code != LIT_ESCAPE ? code : escape(arena, column, i, value);
}

/* A store for each result keeps threads on neighbouring cores in step. Eight to a store lost most weak outcomes. */
static void keep(private Arena *a, uint column, size_t i, uchar code)
{
  a->bytes[(size_t)column * a->count + i] = code;
}

@BODIES@
/* With every line shared, loads hit in the cache while stores must wait for ownership. */
static void preload(private Arena *a, global const LitPlan *plan, uint n_preloads, uint item, uint end)
{
  uint hop = max(LIT_CACHE_LINE_WORDS / a->pitch, 1u);
  for (uint p = 0; p < n_preloads; p++) {
    global uint *word = a->cells + plan->preloads[p];
    for (uint i = a->first + item * hop; i < end; i += hop * SLOTS * LANES)
      (void)LOAD(word + (size_t)i * a->pitch);
  }
}

static void make_noise(global uint *word, uint pattern, uint rounds)
{
  __attribute__((opencl_unroll_hint(1)))
  for (uint access = 0; access < 2 * rounds; access++) {
    if (pattern >> access % 2 & 1)
      (void)LOAD(word);
    else
      STORE(word, access);
  }
}

/* Lasts until the cluster of that arrival is done. That cluster may not even have started, so there is a bound. */
__attribute__((noinline)) static void stress(global const LitPlan *plan, global uint *arrival, global uint *word)
{
  for (uint chunk = 0; chunk < plan->chunks && PEEK(arrival) < plan->chunks; chunk++)
    make_noise(word, plan->stress_pattern, plan->stress);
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
__attribute__((noinline)) static void gather(private Arena *arena, uint item, uint items)
{
  Arena in_registers = *arena;
  private Arena *a = &in_registers;
  global const LitPlan *plan = a->plan;
  /* A lane stores a whole word of results if it can. */
  const uint run = LANES > 1 && a->count % 4 == 0 ? 4 : 1;
  const uint share = (a->count + items - 1) / items, hop = LANES > 1 ? (items - 1) * run : 0;
  const uint from = item * (LANES > 1 ? run : share), to = LANES > 1 ? a->count : min(from + share, a->count);
  for (uint g = 0; g < (from < to ? plan->n_gathered : 0); g++) {
@if PACKS_ARRAYS
    const uint cell = plan->gathered[g] % 64, byte = plan->gathered[g] / 64;
    const uint column = plan->first_gathered + g, is_wide = plan->is_wide[cell];
@else
    const uint cell = plan->gathered[g], column = plan->first_gathered + g, is_wide = plan->is_wide[cell];
@end
    const long mask = plan->masks[g], sign = plan->signs[g];
    uint codes = 0;
    __attribute__((opencl_unroll_hint(1)))
    for (uint i = from; i < to; i++, i += i & (run - 1) ? 0 : hop) {
@if PACKS_ARRAYS
      const uint bits = GLOBAL_CELL(cell, i)[byte / 4] >> byte % 4 * 8;
      const long value = is_wide ? *(global long *)GLOBAL_CELL(cell, i) : ((bits & mask) ^ sign) - sign;
@else
      const long value =
          is_wide ? *(global long *)GLOBAL_CELL(cell, i) : ((*GLOBAL_CELL(cell, i) & mask) ^ sign) - sign;
@end
      const uchar code =
          a->multiplier ? dictionary_code(arena, a, column, i, value) : small_code(arena, column, i, value);
      codes = codes >> 8 | (uint)code << 24;
      if (run == 1)
        keep(a, column, i, code);
      else if (i % 4 == 3)
        ((global uint *)a->bytes)[((size_t)column * a->count + i) / 4] = codes;
    }
  }
}

@if DIGEST
#define ROLLED __attribute__((opencl_unroll_hint(1)))

@DIGEST@

/* Each of the first few work-items checks its share of the reports of the stages before. */
__attribute__((noinline)) static void digest_stages(global const LitPlan *plan, global uint *harness, uint stages,
                                                    uint index)
{
  const uint n_digests = plan->n_digests, items = plan->groups * SLOTS * LANES;
  if (index >= n_digests)
    return;
  Digest digest = {0, 0, 0, 0, 0};
  ROLLED
  for (global const LitPlan *stage = plan - stages; stage != plan; stage++) {
    ROLLED
    for (uint id = stage->is_on_host ? items : index; id < items; id += n_digests)
      digest_report(&digest, stage, harness + stage->reports_at + id * LIT_REPORT_WORDS, SLOTS, LANES, id);
  }
  ((global Digest *)(harness + plan->digests_at))[index] = digest;
}

@end
#if HAS_LOCAL
/* Those of one work-group, with a bit for each cell from the first on. */
typedef struct {
  ulong owned, wide;
  uint first;
} LocalCells;

static LocalCells local_cells_of(global const LitPlan *plan, uint group)
{
  LocalCells cells = {0, 0, plan->n_cells};
  for (uint cell = cells.first; cell-- > 0;) {
    if (plan->owners[cell] != group + 1)
      continue;
    cells.owned = cells.owned << (cells.first - cell) | 1;
    cells.wide = cells.wide << (cells.first - cell) | plan->is_wide[cell];
    cells.first = cell;
  }
  return cells;
}

/* A local cell has a home in global memory, from which it takes its first value and where it leaves its last.
 * Inlined, this doubles the time that pocl takes to compile a small program. */
#if LANES == 1
__attribute__((noinline))
#endif
static void move_local_cells(private const Arena *arena, const LocalCells given, uint item, uint end, bool inward)
{
  /* rusticl 22.3 passes the caller's own struct, not a copy. */
  LocalCells cells = {given.owned, given.wide, given.first};
  const Arena in_registers = *arena;
  private const Arena *a = &in_registers;
  for (uint cell = cells.first; cells.owned; cell++, cells.owned >>= 1, cells.wide >>= 1) {
    const bool is_wide = cells.wide & 1;
    const uint last = cells.owned & 1 ? end : 0;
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
@if PACKS_ARRAYS
      for (uint word = 1; word < a->cell_words && !is_wide; word++)
        if (inward)
          LOCAL_CELL(cell, i)[word] = GLOBAL_CELL(cell, i)[word];
        else
          GLOBAL_CELL(cell, i)[word] = LOCAL_CELL(cell, i)[word];
@end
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
__attribute__((noinline)) static void play(private Arena *arena, uint number, uint from, uint length)
{
  switch (number) {
@CASES@
  }
}

@if STEERING
#define PLAY(test_group, until) \
  interval_##test_group(&arena, plan->lockstep, roles, from + lane, saved, aim(&walk, &outline, until))
#define PLAYS(test_group, first_thread) (roles_of_first_slot >> first_thread & 2)

@end
kernel void litmus(global const LitPlan *plan, global uint *cells, global uint *harness, global long *wide,
                   local ulong *scratch, uint stage)
{
  plan += stage;
  cells += plan->cells_at;
  volatile global uint *report = harness + plan->reports_at + get_global_id(0) * LIT_REPORT_WORDS;
  report[LIT_REPORT_ENTERED] += 1;
  /* The host learns from these whether its resets and reads really took place. */
  if (get_global_id(0) == 0 && plan->stamps) {
    harness[plan->stamp_at + 1] = cells[0];
    wide[0] = cells[0] = harness[plan->stamp_at] = plan->stamp;
  }

  const uint item = get_local_id(0), cluster_groups = plan->cluster_groups;
  const uint wave_groups = plan->groups / plan->waves, wave_clusters = wave_groups / cluster_groups;
  const uint position = ((uint)get_group_id(0) % wave_groups * plan->shuffle + plan->shift) % wave_groups;
  const uint in_wave = plan->spreads ? position % wave_clusters : position / cluster_groups;
  const uint cluster = in_wave * plan->waves + (uint)get_group_id(0) / wave_groups;
  const uint group = plan->spreads ? position / wave_clusters : position % cluster_groups;
#if PACKS_SLOTS
  report[LIT_REPORT_SUB_GROUP] = get_sub_group_id();
#endif
  const uint slot = ((plan->packs_slots ? item : item / LANES) + plan->rotation) % SLOTS;
  const uint rank = plan->packs_slots ? item / SLOTS : item % LANES, lanes = ACTIVE_LANES(plan);
  const bool is_active = LANES == 1 || rank < lanes, is_noisy = LANES == 1 || rank % LIT_LANES_FOR_NOISE == 0;
  const uint twist = (PACKS_SLOTS ? group : group * SLOTS + slot) * plan->scatter;
  const uint lane = (rank * (2 * twist + 1) + twist / LANES) & (lanes - 1);
  const uint chunks = cluster < plan->clusters ? plan->chunks : 0;
  const uint pre_stress = is_noisy ? plan->pre_stress : 0, most_skew = is_noisy ? plan->skew : 0;
  const uint last_line = plan->stress_lines - 1, pattern = plan->stress_pattern;
  const uint n_preloads = plan->n_preloads, contends = plan->contends, trades = plan->trades;
  const uint first_row = plan->assignments[group], end_row = plan->assignments[group + !plan->lockstep];
  const uint length = SLOTS * LANES == 1 && !trades && end_row - first_row == 1 ? plan->chunk : plan->step;
  const uint span = plan->chunk * lanes, step = length * lanes;
#if HAS_LOCAL
  const LocalCells local_cells = local_cells_of(plan, group);
#endif
  global uint *arrivals =
      harness + plan->arrivals_at + cluster % max(plan->clusters, 1u) * cluster_groups * LIT_LINE_WORDS;
  Party party = {.arrivals = arrivals, .parties = plan->parties, .index = group, .spin_budget = plan->spin_budget,
                 .most_spins = plan->spin_budget, .refill = plan->refill * plan->chunk, .most_lag = plan->lag};
  Arena arena = {.plan = plan, .cells = cells + LIT_LINE_WORDS, .scratch = (local uint *)scratch,
                 .bytes = (global uchar *)(harness + plan->bytes_at), .wide = wide + 1, .multiplier = plan->multiplier,
                 .count = plan->count, .cell_words = plan->cell_words, .pitch = plan->pitch, .gap = plan->gap,
                 .local_gap = span * plan->cell_words, .active_lanes = lanes, .loop_budget = plan->loop_budget,
                 .most_loop_budget = plan->loop_budget, .refill = plan->refill,
                 .contended = NOISE_WORD(2 * cluster % LIT_NOISE_LINES), .in_step = contends ? plan->step - 1 : ~0u};
@if STEERING
  const uint roles_of_first_slot = roles_of(plan, group, 0);
  local uint ballots[2];
  Outline outline = {.ballots = ballots, .budget = plan->loop_budget, .most_budget = plan->loop_budget,
                     .refill = plan->refill, .one = plan->one};
  Walk walk = {.ballot = ballots};
@end

  for (uint chunk = 0; chunk < chunks; chunk++) {
    arena.first = (cluster * chunks + chunk) * span;
    const uint end = arena.first + span;
#if HAS_LOCAL
    move_local_cells(&arena, local_cells, item, end, true);
#endif
    preload(&arena, plan, n_preloads, item, end);
    if (item == 0)
      idle(plan, rendezvous(&party, chunk));
#if SLOTS * LANES > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    make_noise(NOISE_WORD((cluster + slot) & last_line), pattern, pre_stress);
    idle(plan, skew(chunk, group * SLOTS + slot, most_skew));

    for (uint from = arena.first, assignment = group; from < (is_active ? end : 0); from += step) {
      if (SLOTS * LANES > 1 && contends)
        CONTEND(&arena, from & step);
      const uint last = trades ? plan->assignments[assignment + 1] : end_row;
      for (uint row = trades ? plan->assignments[assignment] : first_row, done = 0; row < last;) {
        uint number = plan->bodies[row][slot], run = length;
        const uint weakened = plan->weakened[row][slot];
        if (weakened) {
          const uint before = LIT_THINNING - 1 - (from / lanes + lane + done + weakened) % LIT_THINNING;
          number = before ? number : weakened / LIT_THINNING;
          run = clamp(before, 1u, length - done);
        }
        play(&arena, number, from + lane + done * lanes, run);
        done = (done + run) & (length - 1);
        row += done == 0;
      }
      assignment = assignment + trades < cluster_groups ? assignment + trades : 0;
    }
#if HAS_LOCKSTEP
    const uint roles = is_active ? roles_of(plan, group, slot) : 0;
    const uint lockstep_end = plan->lockstep ? end : arena.first;
    long saved[SAVED_WORDS];
    for (uint from = arena.first; from < lockstep_end; from += lanes) {
@LOCKSTEP@
    }
#endif
#if HAS_LOCAL
#if SLOTS * LANES > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    move_local_cells(&arena, local_cells, item, end, false);
#endif
  }
  if ((is_noisy || item <= last_line) && cluster >= plan->clusters)
    stress(plan, arrivals, NOISE_WORD((cluster + item) & last_line));
  gather(&arena, get_global_id(0), get_global_size(0));
@if DIGEST
  digest_stages(plan, harness, stage, get_global_id(0));
@end

  /* Some drivers end every loop in silence once a work-item has looped too often. */
  report[LIT_REPORT_CANARY] = idle(plan, plan->canary);
  report[LIT_REPORT_RENDEZVOUS] = party.count;
  report[LIT_REPORT_FINISHED] = arena.finished;
  report[LIT_REPORT_ESCAPED] = arena.escaped;
}
