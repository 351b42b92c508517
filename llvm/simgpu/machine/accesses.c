/* What each access, fence and barrier asks of the buffers and caches: as little as the specification allows. */
#include "machine/addresses.h"
#include "machine/calls.h"
#include "machine/chance.h"
#include "machine/scheduler.h"

#include <string.h>

/* clang's values of memory_order. */
enum { RELAXED = 0, ACQUIRE = 2, RELEASE = 3, ACQ_REL = 4, SEQ_CST = 5 };
enum { WORD_BYTES = sizeof(guint64), SPURIOUS_FAILURE_ONE_IN = 8 };

typedef struct {
    SimOperation operation;
    SimRegion region;
    SimLevel scope;
} Effect;

static SimLevel level_of(int scope)
{
    /* By clang's values of memory_scope. */
    static const SimLevel levels[] = {SIM_ITEM, SIM_GROUP, SIM_DEVICE, SIM_SYSTEM, SIM_SUB_GROUP};
    return (guint)scope < G_N_ELEMENTS(levels) ? levels[scope] : SIM_ITEM;
}

static SimLevel reach_of(Effect effect, SimMechanism mechanism)
{
    const SimShortfall *fault = &sim_faults[sim_running.hardware->fault].shortfall;
    gboolean strikes = fault->mechanisms & mechanism && fault->operations & effect.operation &&
                       fault->regions >> effect.region & 1 && (!fault->scope || fault->scope == effect.scope);
    return strikes ? fault->reach : effect.scope;
}

/* Returns the time that the operation's write is to carry. */
static guint64 release(Effect effect, int order)
{
    SimPath *path = &sim_running.item->path;
    if (order < RELEASE)
        return path->last_fence[effect.region];
    sim_memory_drain(path, effect.region, reach_of(effect, SIM_DRAIN));
    return sim_memory_now();
}

/* After all its drains, since a fence with both flags releases each memory's writes through the other too. */
static void mark_release_fence(int flags)
{
    for (SimRegion region = 0; region < SIM_REGIONS; region++)
        if (flags >> region & 1)
            sim_running.item->path.last_fence[region] = sim_memory_now();
}

static void invalidate(Effect effect, guint64 time)
{
    sim_memory_invalidate(&sim_running.item->path, effect.region, reach_of(effect, SIM_INVALIDATE), time);
}

/* What was released to it had been drained by the time of that release. Anything later may stay stale. */
static void acquire(Effect effect, int order)
{
    if (order == ACQUIRE || order >= ACQ_REL)
        invalidate(effect, sim_running.item->path.newest_read);
}

/* seq_cst operations take effect in the order in which they run. A write or a fence leaves its time at each level of
 * its scope. A fence invalidates up to those times. A load needs only the fences' times, and the seq_cst writes to its
 * `place`. The host leaves no time. */
static void follow_seq_cst(Effect effect, int order, const SimPlace *place)
{
    if (order != SEQ_CST)
        return;
    const SimPath *path = &sim_running.item->path;
    SimLevel reach = reach_of(effect, SIM_SEQUENCE);
    for (SimLevel at = SIM_SUB_GROUP; at <= reach; at++) {
        const guint64 *times = place ? path->caches[at]->last_seq_cst_fence : path->caches[at]->last_seq_cst;
        sim_memory_invalidate(path, effect.region, at, at == SIM_SYSTEM ? sim_memory_now() : times[effect.region]);
    }
    if (place)
        sim_memory_fetch_seq_cst(path, place, reach);
}

static void mark_seq_cst(Effect effect, int order)
{
    for (SimLevel at = SIM_SUB_GROUP; order == SEQ_CST && at <= reach_of(effect, SIM_SEQUENCE); at++) {
        SimCache *cache = sim_running.item->path.caches[at];
        cache->last_seq_cst[effect.region] = sim_memory_now();
        if (effect.operation == SIM_FENCE)
            cache->last_seq_cst_fence[effect.region] = sim_memory_now();
        else
            sim_memory_mark_seq_cst();
    }
}

/* Bytes of one word. */
typedef struct {
    SimPlace place;
    guint shift;
} Bytes;

static inline Bytes bytes_at(SimTarget target, size_t size)
{
    guint offset = (guintptr)target.storage % WORD_BYTES;
    if (offset + size > WORD_BYTES)
        sim_abort(g_error_new(SIM_MACHINE_ERROR, SIM_MACHINE_ERROR_ADDRESS,
                              "work-item %u of work-group %zu made a misaligned access of %zu bytes",
                              sim_running.item->index, sim_running.item->group->id[0], size));
    return (Bytes){.place = {.word = (guint64 *)(target.storage - offset),
                             .mask = G_MAXUINT64 >> 8 * (WORD_BYTES - size) << 8 * offset,
                             .home = target.home},
                   .shift = 8 * offset};
}

static inline SimBits load(Bytes at)
{
    guint64 bits = at.place.home == SIM_ITEM ? *at.place.word & at.place.mask
                                             : sim_memory_load(&sim_running.item->path, &at.place);
    return bits >> at.shift;
}

static inline void store(Bytes at, SimBits value, SimLevel level, guint64 released)
{
    if (at.place.home == SIM_ITEM)
        *at.place.word = (*at.place.word & ~at.place.mask) | (value << at.shift & at.place.mask);
    else
        sim_memory_store(&sim_running.item->path, &at.place, value << at.shift, level, released);
}

/* Waits for the work-item's step, unless the memory is private. */
static inline Bytes reach_for(SimBits site, const void *address, int size)
{
    Bytes at = bytes_at(sim_translate(address, (size_t)size), (size_t)size);
    if (at.place.home != SIM_ITEM)
        sim_await_step(site);
    return at;
}

static inline Effect effect_of(SimOperation operation, Bytes at, int scope)
{
    return (Effect){operation, sim_region_of(at.place.home), MIN(level_of(scope), at.place.home)};
}

SimBits sim_read(const void *address, int bytes)
{
    Bytes at = bytes_at(sim_translate(address, (size_t)bytes), (size_t)bytes);
    sim_running.steps += at.place.home != SIM_ITEM;
    return load(at);
}

static size_t rest_of_word(SimTarget target)
{
    return WORD_BYTES - (guintptr)target.storage % WORD_BYTES;
}

/* A null `from` gives `pattern` in each word. */
static void write_bytes(SimBits site, void *to, const void *from, SimBits pattern, size_t size)
{
    if (size == 0)
        return;
    SimTarget target = sim_translate(to, size);
    SimTarget source = from ? sim_translate(from, size) : target;
    if (target.home != SIM_ITEM)
        sim_await_step(site);
    for (size_t piece = 0; size > 0; size -= piece) {
        piece = MIN(MIN(rest_of_word(target), rest_of_word(source)), size);
        store(bytes_at(target, piece), from ? load(bytes_at(source, piece)) : pattern, SIM_ITEM, 0);
        target.storage += piece;
        source.storage += piece;
    }
}

void sim_copy(SimBits site, void *to, const void *from, SimBits bytes)
{
    if (bytes)
        sim_translate(from, bytes);
    write_bytes(site, to, from, 0, bytes);
}

void sim_fill(SimBits site, void *to, SimBits byte, SimBits bytes)
{
    write_bytes(site, to, NULL, byte * (G_MAXUINT64 / G_MAXUINT8), bytes);
}

SimBits sim_atomic_load(SimBits site, const void *address, int bytes, int order, int scope)
{
    sim_running.item->sub_group->awaits_load = TRUE;
    Bytes at = reach_for(site, address, bytes);
    if (order == RELAXED)
        return load(at);
    Effect effect = effect_of(SIM_LOAD, at, scope);
    follow_seq_cst(effect, order, &at.place);
    SimBits value = load(at);
    acquire(effect, order);
    return value;
}

void sim_atomic_store(SimBits site, void *address, int bytes, SimBits value, int order, int scope)
{
    Bytes at = reach_for(site, address, bytes);
    Effect effect = effect_of(SIM_STORE, at, scope);
    /* Only a plain store has the scope of its work-item. A fence releases through atomics alone. */
    guint64 released = level_of(scope) == SIM_ITEM ? 0 : release(effect, order);
    store(at, value, order == SEQ_CST ? reach_of(effect, SIM_SEQUENCE) : SIM_ITEM, released);
    mark_seq_cst(effect, order);
}

typedef struct {
    SimArithmetic arithmetic; /* NULL for a compare-exchange */
    SimBits operand, expected;
    guint shift;
} Update;

/* A compare-exchange that fails here writes back what it read, so that no later load gives anything older. */
static guint64 updated(guint64 old, const void *data)
{
    const Update *update = data;
    SimBits value = old >> update->shift;
    if (update->arithmetic)
        return update->arithmetic(value, update->operand) << update->shift;
    return value == update->expected ? update->operand << update->shift : old;
}

static inline SimBits perform(Bytes at, Update update, int order, int failure_order, int scope)
{
    update.shift = at.shift;
    if (at.place.home == SIM_ITEM) {
        SimBits old = load(at);
        store(at, updated(old << at.shift, &update) >> at.shift, SIM_ITEM, 0);
        return old;
    }
    Effect effect = effect_of(SIM_UPDATE, at, scope);
    guint64 released = release(effect, order);
    SimBits old = sim_memory_update(&sim_running.item->path, &at.place, reach_of(effect, SIM_PERFORM), released,
                                    updated, &update) >>
                  at.shift;
    order = update.arithmetic || old == update.expected ? order : failure_order;
    mark_seq_cst(effect, order);
    acquire(effect, order);
    return old;
}

SimBits sim_atomic_update(SimBits site, void *address, int bytes, SimArithmetic arithmetic, SimBits operand, int order,
                          int scope)
{
    return perform(reach_for(site, address, bytes), (Update){.arithmetic = arithmetic, .operand = operand}, order,
                   order, scope);
}

SimBits sim_atomic_compare_exchange(SimBits site, void *address, int bytes, SimBits expected, SimBits desired,
                                    int order, int failure_order, int scope)
{
    Bytes at = reach_for(site, address, bytes);
    /* One that fails is only a load, so it may fail on a stale value. */
    Effect effect = effect_of(SIM_UPDATE, at, scope);
    follow_seq_cst(effect, failure_order, &at.place);
    SimBits seen = load(at);
    if (seen == expected)
        return perform(at, (Update){.operand = desired, .expected = expected}, order, failure_order, scope);
    acquire(effect, failure_order);
    return seen;
}

int sim_fails_spuriously(void)
{
    return sim_draw_below(&sim_running.chance, SPURIOUS_FAILURE_ONE_IN) == 0;
}

void sim_fence(SimBits site, int flags, int order, int scope)
{
    sim_await_step(site);
    for (SimRegion region = 0; region < SIM_REGIONS; region++) {
        if (!(flags >> region & 1))
            continue;
        Effect effect = {SIM_FENCE, region, MIN(level_of(scope), region == SIM_LOCAL_REGION ? SIM_GROUP : SIM_SYSTEM)};
        release(effect, order);
        follow_seq_cst(effect, order, NULL);
        mark_seq_cst(effect, order);
        acquire(effect, order);
    }
    if (order >= RELEASE)
        mark_release_fence(flags);
}

void sim_barrier(SimBits site, int of_sub_group, int flags, int scope)
{
    SimItem *item = sim_running.item;
    /* In local memory, a barrier orders at least those who wait at it, whatever its scope. */
    SimLevel least = of_sub_group ? SIM_SUB_GROUP : SIM_GROUP;
    const Effect effects[SIM_REGIONS] = {{SIM_BARRIER, SIM_LOCAL_REGION, CLAMP(level_of(scope), least, SIM_GROUP)},
                                         {SIM_BARRIER, SIM_GLOBAL_REGION, level_of(scope)}};
    for (SimRegion region = 0; region < SIM_REGIONS; region++)
        if (flags >> region & 1)
            release(effects[region], RELEASE);
    mark_release_fence(flags);
    sim_await_team(site, of_sub_group ? &item->sub_group->team : &item->group->team);
    for (SimRegion region = 0; region < SIM_REGIONS; region++)
        if (flags >> region & 1)
            invalidate(effects[region], sim_memory_now());
}

int sim_flag_of(const void *address)
{
    SimLevel home = sim_translate(address, 1).home;
    return home == SIM_ITEM ? 0 : 1 << sim_region_of(home);
}
