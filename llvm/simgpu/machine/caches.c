/* What a load sees of the writes on record. */
#include "machine/chance.h"
#include "machine/writes.h"

enum {
    MOST_MISSES = 3, /* loads that miss a write in a buffer, before it is drained. Without this, every spin is long */
    /* Times in sixteen. Stale lines show best when one load fetches its line and the next does not. */
    FIRST_STEP_WAITS = 14,
    LATER_STEP_WAITS = 2,
    LOAD_FETCHES = 10,
    NEXT_LOAD_FETCHES = 2,
};

/* The lowest level, from `level` up, at which the path meets that of the write. */
static SimLevel shared_level(const Write *write, const SimPath *path, SimLevel level)
{
    while (level < SIM_DEVICE && write->nodes[level] != path->nodes[level])
        level++;
    return level;
}

/* Whether the invalidation for a write that has reached `shared` has come down to the cache at `level`. */
static gboolean is_invalidated(const Write *write, const SimPath *path, SimLevel shared, SimLevel level)
{
    const guint64 *fresh = path->caches[level]->fresh[sim_region_of(write->home)];
    guint64 arrival = write->reached[shared];
    for (SimLevel at = shared; at > level; at--) {
        if (arrival <= fresh[at])
            return TRUE;
        guint64 luck = sim_mix(write->luck + (guint64)path->nodes[at - 1] * SIM_LEVELS + at);
        arrival += luck % 16 < (at == shared ? FIRST_STEP_WAITS : LATER_STEP_WAITS) ? wait_of(luck) : 0;
    }
    return arrival <= sim_memory.now;
}

static guint64 bit_of_cache(const SimPath *path, SimLevel level)
{
    return (guint64)1 << path->nodes[level] % 64;
}

/* A cache may lose a stale line at any time, and then has to fetch it. */
static gboolean is_fetched(Write *write, SimPath *path, SimLevel shared)
{
    guint64 *fetched = &write->fetched[shared - 1];
    guint64 cache = bit_of_cache(path, shared - 1);
    if (*fetched & cache)
        return TRUE;
    path->has_just_fetched =
        sim_draw_below(&sim_memory.chance, 16) < (path->has_just_fetched ? NEXT_LOAD_FETCHES : LOAD_FETCHES);
    *fetched |= path->has_just_fetched ? cache : 0;
    return path->has_just_fetched;
}

static gboolean is_visible(Write *write, SimPath *path, SimLevel level)
{
    SimLevel shared = shared_level(write, path, level);
    return write->level >= shared && (is_invalidated(write, path, shared, level) || is_fetched(write, path, shared));
}

static gboolean is_missed_by_fault(const Write *write, const SimPath *path)
{
    if (sim_memory.fault == SIM_FAULT_NOT_FORWARDED)
        return write->level == SIM_ITEM;
    return sim_memory.fault == SIM_FAULT_STALE_LINE_RETURNS && write->nodes[SIM_ITEM] != path->nodes[SIM_ITEM] &&
           write->reached[write->level] > path->caches[SIM_ITEM]->fresh[sim_region_of(write->home)][SIM_SUB_GROUP] &&
           sim_draw_below(&sim_memory.chance, 4) == 0;
}

static void log_unseen(const Write *write, const SimPath *path, SimLevel level)
{
    SimLevel shared = shared_level(write, path, level);
    if (write->level < shared || shared == level) {
        SIM_LOG_WRITE(SIM_EVENT_MISS, write, write->level);
        return;
    }
    SimLevel stale = shared - 1;
    while (stale > level && is_invalidated(write, path, shared, stale))
        stale--;
    SIM_LOG_WRITE(SIM_EVENT_STALE, write, stale);
}

guint64 sim_read_at(SimPath *path, const SimPlace *place, SimLevel level, SimEventKind kind)
{
    guint64 value = word_at_home(place->word);
    guint64 released = 0;
    guint64 wanted = place->mask;
    Write *overdue = NULL;
    for (Write *write = *chain_of(place->word); write && wanted; write = write->next) {
        if (!touches(write, place->word, wanted))
            continue;
        gboolean is_home = write->level == write->home;
        if (is_visible(write, path, level) && !is_missed_by_fault(write, path)) {
            /* What is at home may be newer still, if the host wrote it. */
            value = is_home ? value : merge(value, write->value, write->mask & wanted);
            wanted &= ~write->mask;
            released = write->released;
            if (!is_home)
                SIM_LOG_WRITE(SIM_EVENT_FORWARD, write, write->level);
            continue;
        }
        if (G_UNLIKELY(sim_log))
            log_unseen(write, path, level);
        if (is_home) {
            value = merge(value, write->replaced, write->mask & wanted);
            released = write->replaced_released;
        } else if (level == SIM_ITEM && ++write->misses >= MOST_MISSES) {
            /* Not for a read-modify-write: the write would land between its two halves. */
            overdue = write;
        }
    }
    SIM_LOG(place->word, .kind = kind, .value = value & place->mask, .mask = place->mask);
    if (overdue)
        sim_climb(overdue, overdue->home);
    /* The host's writes are not on record, and may follow any that is. */
    path->last_read = place->home == SIM_SYSTEM ? sim_memory.now : released;
    path->newest_read = MAX(path->newest_read, path->last_read);
    return value & place->mask;
}

guint64 sim_memory_load(SimPath *path, const SimPlace *place)
{
    gboolean is_settled = !*chain_of(place->word) && place->home != SIM_SYSTEM;
    if (!is_settled)
        return sim_read_at(path, place, SIM_ITEM, SIM_EVENT_LOAD);
    SIM_LOG(place->word, .kind = SIM_EVENT_LOAD, .value = *place->word & place->mask, .mask = place->mask);
    return *place->word & place->mask;
}

void sim_memory_fetch_seq_cst(const SimPath *path, const SimPlace *place, SimLevel level)
{
    for (Write *write = *chain_of(place->word); write; write = write->next) {
        SimLevel shared = shared_level(write, path, SIM_ITEM);
        if (write->is_seq_cst && touches(write, place->word, place->mask) && shared > SIM_ITEM &&
            shared <= MIN(level, write->level))
            write->fetched[shared - 1] |= bit_of_cache(path, shared - 1);
    }
}

void sim_memory_invalidate(const SimPath *path, SimRegion region, SimLevel level, guint64 time)
{
    /* The device's cache is never stale, so the level above it adds nothing. */
    level = MIN(level, SIM_DEVICE);
    const guint64 *of_scope = path->caches[level]->fresh[region];
    SimLevel end = sim_memory.fault == SIM_FAULT_INVALIDATES_OWN_CACHE ? MIN(level, SIM_SUB_GROUP) : level;
    for (SimLevel below = SIM_ITEM; below < end; below++) {
        guint64 *fresh = path->caches[below]->fresh[region];
        guint64 until = 0;
        for (SimLevel at = SIM_DEVICE; at > below; at--) {
            until = MAX(until, at > level ? of_scope[at] : time);
            fresh[at] = MAX(fresh[at], until);
        }
    }
}
