/* No line is really copied. Storage holds each word's newest value at home. A write stays on record while some cache
 * may not know of it, with the value that it replaced, and a load works out which of those writes it can see. */
#include "machine/memory.h"

#include "machine/chance.h"
#include "machine/machine.h"

#include <stdatomic.h>
#include <string.h>

enum {
    RECORDS = 1 << 15,
    CHAINS = 1 << 17,
    LONGEST_WAIT = 64,                          /* rounds, in a buffer or for one step of an invalidation */
    SWEEP_ROUNDS = 4,                           /* from one look for writes that are due to the next */
    LIFETIME = 4 * LONGEST_WAIT + SWEEP_ROUNDS, /* rounds, after which every cache knows of a write */
    MOST_PENDING = 4, /* writes to one byte that wait in buffers; as many may be unknown to a cache */
    MOST_MISSES = 3,  /* loads that miss a write in a buffer, before it is drained. Without this, every spin is long */
    /* In sixteenths. Stale lines show best when one load fetches its line and the next does not. */
    WRITE_WAITS = 3,
    FIRST_STEP_WAITS = 14,
    LATER_STEP_WAITS = 2,
    LOAD_FETCHES = 10,
    NEXT_LOAD_FETCHES = 2,
};

typedef struct Write {
    struct Write *next; /* in its chain. For one word: from low levels to high, and from new to old within each */
    guint64 *word;      /* NULL once it is forgotten */
    guint64 mask, value;
    guint16 nodes[SIM_DEVICE];
    guint8 level, home, misses;
    guint64 luck;
    guint64 fetched[SIM_DEVICE]; /* a bit for each work-item, sub-group and work-group beside its own that has */
    guint64 reached[SIM_LEVELS];
    guint64 due;                     /* when it leaves its buffer unasked */
    guint64 replaced, replaced_made; /* the value at home before it, and when that was written, if it is on record */
} Write;

static struct {
    guint64 now, next_sweep, chance;
    SimFault fault;
    guint64 made, forgotten; /* writes, of this launch */
    Write *chains[CHAINS];
    Write records[RECORDS];
    /* Those that may still wait in a buffer: of each work-group and region, and then all to fine-grained SVM. */
    GPtrArray *waiting[SIM_MAX_RESIDENT_GROUPS * SIM_REGIONS + 1];
} memory;

static GPtrArray *waiting_list(const guint16 *nodes, SimLevel home)
{
    return memory.waiting[home == SIM_SYSTEM ? G_N_ELEMENTS(memory.waiting) - 1
                                             : (size_t)nodes[SIM_GROUP] * SIM_REGIONS + sim_region_of(home)];
}

static Write **chain_of(const guint64 *word)
{
    guintptr index = (guintptr)word / sizeof *word;
    return &memory.chains[(index + index / CHAINS) % CHAINS];
}

static gboolean touches(const Write *write, const guint64 *word, guint64 mask)
{
    return write->word == word && write->mask & mask;
}

static gboolean waits_on_path(const Write *write, const guint16 *nodes)
{
    return write->level >= SIM_DEVICE || write->nodes[write->level] == nodes[write->level];
}

static void enter_chain(Write *write)
{
    Write **link = chain_of(write->word);
    while (*link && ((*link)->word != write->word || (*link)->level < write->level))
        link = &(*link)->next;
    write->next = *link;
    *link = write;
}

static void leave_chain(const Write *write)
{
    Write **link = chain_of(write->word);
    while (*link != write)
        link = &(*link)->next;
    *link = write->next;
}

static Write *next_older(const Write *write, const Write *after)
{
    Write *older = after->next;
    while (older && !touches(older, write->word, write->mask))
        older = older->next;
    return older;
}

/* From now on every cache knows of this write, which is at home, and of those that it replaced. */
static void forget(Write *write)
{
    for (Write *older = NULL; (older = next_older(write, write));)
        forget(older);
    leave_chain(write);
    write->word = NULL;
}

static guint64 merge(guint64 word, guint64 value, guint64 mask)
{
    return (word & ~mask) | (value & mask);
}

static guint64 word_at_home(const guint64 *word)
{
    return atomic_load((const _Atomic guint64 *)word);
}

/* Returns the word as it was. Only the host can write at the same time. */
static guint64 write_home(const Write *write)
{
    guint64 old = word_at_home(write->word);
    if (write->home != SIM_SYSTEM)
        *write->word = merge(old, write->value, write->mask);
    else
        while (
            !atomic_compare_exchange_weak((_Atomic guint64 *)write->word, &old, merge(old, write->value, write->mask)))
            continue;
    return old;
}

static void arrive(Write *write, SimLevel level)
{
    memory.now++;
    while (write->level < level)
        write->reached[++write->level] = memory.now;
    enter_chain(write);
    if (level < write->home)
        return;
    Write *older = next_older(write, write);
    write->replaced_made = older ? older->reached[SIM_ITEM] : 0;
    for (int newer = 1; older && newer < MOST_PENDING; newer++)
        older = next_older(write, older);
    if (older)
        forget(older);
}

static void climb(Write *write, SimLevel level);

/* Takes to `level` the writes to these bytes that wait on the way there, from `*start` on in their chain. */
static void clear_way(Write *const *start, const guint16 *nodes, const guint64 *word, guint64 mask, SimLevel level)
{
    for (Write *ahead = *start; ahead && (ahead->word != word || ahead->level < level);) {
        gboolean is_in_way = touches(ahead, word, mask) && waits_on_path(ahead, nodes);
        if (is_in_way)
            climb(ahead, level);
        ahead = is_in_way ? *start : ahead->next;
    }
}

static void put_at(Write *write, SimLevel level)
{
    if (level == write->home)
        write->replaced = write_home(write);
    arrive(write, level);
}

static void climb(Write *write, SimLevel level)
{
    level = MIN(level, write->home);
    if (write->level >= level)
        return;
    if (memory.fault != SIM_FAULT_WRITES_OVERTAKE)
        clear_way(&write->next, write->nodes, write->word, write->mask, level);
    leave_chain(write);
    put_at(write, level);
}

static void forget_oldest(void)
{
    Write *write = &memory.records[memory.forgotten++ % RECORDS];
    if (!write->word)
        return;
    climb(write, write->home);
    forget(write);
}

/* Short waits are as likely as long ones, by the power of two. Uses bits 4 to 15 of `luck`. */
static guint64 wait_of(guint64 luck)
{
    guint64 most = LONGEST_WAIT * SIM_ROUND >> (luck >> 4 & 3);
    return most - most * (luck >> 6 & 1023) / 2048;
}

static Write *new_write(const SimPath *path, const SimPlace *place, guint64 value)
{
    Write *write = &memory.records[memory.made++ % RECORDS];
    /* The other fields are set before they are read, and clearing them all would take as long as the rest of a store.
     */
    write->word = place->word;
    write->mask = place->mask;
    write->value = value;
    memcpy(write->nodes, path->nodes, sizeof write->nodes);
    write->level = write->misses = 0;
    write->home = (guint8)place->home;
    write->luck = sim_draw(&memory.chance);
    memset(write->fetched, 0, sizeof write->fetched);
    write->reached[SIM_ITEM] = write->due = ++memory.now;
    return write;
}

/* Takes a new write to `level`, and then home or to a buffer on the way. */
static void send(Write *write, SimLevel level)
{
    gboolean waits = level < write->home && write->luck % 16 < WRITE_WAITS;
    level = waits ? level + (guint)(write->luck >> 16 & 0xffff) % (write->home - level) : write->home;
    if (memory.fault != SIM_FAULT_WRITES_OVERTAKE)
        clear_way(chain_of(write->word), write->nodes, write->word, write->mask, level);
    put_at(write, level);
    if (!waits)
        return;
    write->due = memory.now + wait_of(write->luck);
    g_ptr_array_add(waiting_list(write->nodes, write->home), write);

    int pending = 0;
    for (Write *other = *chain_of(write->word); other; other = other->next)
        if (touches(other, write->word, write->mask) && other->level < other->home && ++pending > MOST_PENDING) {
            climb(other, other->home);
            return;
        }
}

static void make_room(void)
{
    if (memory.made - memory.forgotten == RECORDS)
        forget_oldest();
}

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
    return arrival <= memory.now;
}

/* A cache may lose a stale line at any time, and then has to fetch it. */
static gboolean is_fetched(Write *write, SimPath *path, SimLevel shared)
{
    guint64 *fetched = &write->fetched[shared - 1];
    guint64 cache = (guint64)1 << path->nodes[shared - 1] % 64;
    if (*fetched & cache)
        return TRUE;
    path->has_just_fetched =
        sim_draw_below(&memory.chance, 16) < (path->has_just_fetched ? NEXT_LOAD_FETCHES : LOAD_FETCHES);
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
    if (memory.fault == SIM_FAULT_NOT_FORWARDED)
        return write->level == SIM_ITEM;
    return memory.fault == SIM_FAULT_STALE_LINE_RETURNS && write->nodes[SIM_ITEM] != path->nodes[SIM_ITEM] &&
           write->reached[write->level] > path->caches[SIM_ITEM]->fresh[sim_region_of(write->home)][SIM_SUB_GROUP] &&
           sim_draw_below(&memory.chance, 4) == 0;
}

static guint64 read_at(SimPath *path, const SimPlace *place, SimLevel level)
{
    guint64 value = word_at_home(place->word);
    guint64 made = 0;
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
            made = write->reached[SIM_ITEM];
            continue;
        }
        if (is_home) {
            value = merge(value, write->replaced, write->mask & wanted);
            made = write->replaced_made;
        } else if (level == SIM_ITEM && ++write->misses >= MOST_MISSES) {
            /* Not for a read-modify-write: the write would land between its two halves. */
            overdue = write;
        }
    }
    if (overdue)
        climb(overdue, overdue->home);
    /* The host's writes are not on record, and may follow any that is. */
    path->newest_read = place->home == SIM_SYSTEM ? memory.now : MAX(path->newest_read, made);
    return value & place->mask;
}

guint64 sim_memory_load(SimPath *path, const SimPlace *place)
{
    gboolean is_settled = !*chain_of(place->word) && place->home != SIM_SYSTEM;
    return is_settled ? *place->word & place->mask : read_at(path, place, SIM_ITEM);
}

void sim_memory_store(SimPath *path, const SimPlace *place, guint64 value, SimLevel level)
{
    path->has_just_fetched = FALSE;
    make_room();
    Write *write = new_write(path, place, value);
    if (memory.fault == SIM_FAULT_WHOLE_WORD_WRITTEN_BACK) {
        const guint64 low = G_MAXUINT32;
        write->value = merge(word_at_home(place->word), value, place->mask);
        write->mask = (place->mask & low ? low : 0) | (place->mask & ~low ? ~low : 0);
    }
    send(write, MIN(level, place->home));
}

static guint64 update_beside_host(SimPath *path, const SimPlace *place, SimChange *change, const void *data)
{
    guint64 old = word_at_home(place->word);
    guint64 value = 0;
    do
        value = change(old & place->mask, data);
    while (!atomic_compare_exchange_weak((_Atomic guint64 *)place->word, &old, merge(old, value, place->mask)));
    Write *write = new_write(path, place, value);
    write->replaced = old;
    arrive(write, SIM_SYSTEM);
    path->newest_read = memory.now;
    return old & place->mask;
}

guint64 sim_memory_update(SimPath *path, const SimPlace *place, SimLevel level, SimChange *change, const void *data)
{
    level = MIN(level, place->home);
    make_room();
    if (memory.fault != SIM_FAULT_UPDATE_PASSES_BUFFER)
        clear_way(chain_of(place->word), path->nodes, place->word, place->mask, level);
    if (level == SIM_SYSTEM)
        return update_beside_host(path, place, change, data);
    guint64 old = read_at(path, place, memory.fault == SIM_FAULT_UPDATE_READS_STALE ? SIM_ITEM : level);
    send(new_write(path, place, change(old, data)), level);
    return old;
}

static void drain_list(const SimPath *path, SimLevel home, SimLevel level)
{
    const GPtrArray *waiting = waiting_list(path->nodes, home);
    for (guint w = 0; w < waiting->len; w++) {
        Write *write = waiting->pdata[w];
        if (write->level < level && write->home == home && waits_on_path(write, path->nodes) &&
            (memory.fault != SIM_FAULT_DRAINS_OWN_WRITES || write->nodes[SIM_ITEM] == path->nodes[SIM_ITEM]))
            climb(write, level);
    }
}

void sim_memory_drain(const SimPath *path, SimRegion region, SimLevel level)
{
    drain_list(path, region == SIM_LOCAL_REGION ? SIM_GROUP : SIM_DEVICE, level);
    if (region == SIM_GLOBAL_REGION)
        drain_list(path, SIM_SYSTEM, level);
}

void sim_memory_invalidate(const SimPath *path, SimRegion region, SimLevel level, guint64 time)
{
    /* The device's cache is never stale, so the level above it adds nothing. */
    level = MIN(level, SIM_DEVICE);
    const guint64 *of_scope = path->caches[level]->fresh[region];
    SimLevel end = memory.fault == SIM_FAULT_INVALIDATES_OWN_CACHE ? MIN(level, SIM_SUB_GROUP) : level;
    for (SimLevel below = SIM_ITEM; below < end; below++) {
        guint64 *fresh = path->caches[below]->fresh[region];
        guint64 until = 0;
        for (SimLevel at = SIM_DEVICE; at > below; at--) {
            until = MAX(until, at > level ? of_scope[at] : time);
            fresh[at] = MAX(fresh[at], until);
        }
    }
}

static void drain_due(GPtrArray *waiting)
{
    guint kept = 0;
    for (guint w = 0; w < waiting->len; w++) {
        Write *write = waiting->pdata[w];
        if (write->due <= memory.now)
            climb(write, write->home);
        else if (write->level < write->home)
            waiting->pdata[kept++] = write;
    }
    g_ptr_array_set_size(waiting, (gint)kept);
}

void sim_memory_pass_time(guint64 time)
{
    memory.now += time;
    if (memory.now < memory.next_sweep)
        return;
    memory.next_sweep = memory.now + SWEEP_ROUNDS * SIM_ROUND;
    for (size_t list = 0; list < G_N_ELEMENTS(memory.waiting); list++)
        if (memory.waiting[list]->len)
            drain_due(memory.waiting[list]);
    while (memory.forgotten < memory.made &&
           memory.records[memory.forgotten % RECORDS].reached[SIM_ITEM] + LIFETIME * SIM_ROUND < memory.now)
        forget_oldest();
}

guint64 sim_memory_now(void)
{
    return memory.now;
}

void sim_memory_start(guint64 seed, SimFault fault)
{
    memory.now = memory.next_sweep = memory.made = memory.forgotten = 0;
    memory.chance = seed;
    memory.fault = fault;
    for (size_t list = 0; list < G_N_ELEMENTS(memory.waiting); list++) {
        memory.waiting[list] = memory.waiting[list] ? memory.waiting[list] : g_ptr_array_new();
        g_ptr_array_set_size(memory.waiting[list], 0);
    }
}

void sim_memory_end(void)
{
    for (size_t list = 0; list < G_N_ELEMENTS(memory.waiting) && memory.fault != SIM_FAULT_END_NOT_DRAINED; list++)
        for (guint w = 0; w < memory.waiting[list]->len; w++)
            climb(memory.waiting[list]->pdata[w], SIM_SYSTEM);
    for (guint64 w = memory.forgotten; w < memory.made; w++)
        *chain_of(memory.records[w % RECORDS].word) = NULL;
}
