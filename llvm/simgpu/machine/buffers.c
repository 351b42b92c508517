/* The way of a write up to its home, and its record until every cache knows of it. */
#include "machine/chance.h"
#include "machine/machine.h"
#include "machine/writes.h"

#include <string.h>

enum {
    RECORDS = 1 << 15,
    SWEEP_ROUNDS = 4,                           /* from one look for writes that are due to the next */
    LIFETIME = 4 * LONGEST_WAIT + SWEEP_ROUNDS, /* rounds, after which every cache knows of a write */
    MOST_PENDING = 4, /* writes to one byte that wait in buffers; as many may be unknown to a cache */
    WRITE_WAITS = 3,  /* times in sixteen */
};

SimMemory sim_memory;

static struct {
    guint64 next_sweep;
    guint64 made, forgotten; /* writes, of this launch */
    Write records[RECORDS];
    /* Those that may still wait in a buffer: of each work-group and region, and then all to fine-grained SVM. */
    GPtrArray *waiting[SIM_MAX_RESIDENT_GROUPS * SIM_REGIONS + 1];
} buffers;

static GPtrArray *waiting_list(const guint16 *nodes, SimLevel home)
{
    return buffers.waiting[home == SIM_SYSTEM ? G_N_ELEMENTS(buffers.waiting) - 1
                                              : (size_t)nodes[SIM_GROUP] * SIM_REGIONS + sim_region_of(home)];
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
    sim_memory.now++;
    while (write->level < level)
        write->reached[++write->level] = sim_memory.now;
    enter_chain(write);
    if (level < write->home)
        return;
    Write *older = next_older(write, write);
    write->replaced_released = older ? older->released : 0;
    for (int newer = 1; older && newer < MOST_PENDING; newer++)
        older = next_older(write, older);
    if (older)
        forget(older);
}

/* Takes to `level` the writes to these bytes that wait on the way there, from `*start` on in their chain. */
static void clear_way(Write *const *start, const guint16 *nodes, const guint64 *word, guint64 mask, SimLevel level)
{
    for (Write *ahead = *start; ahead && (ahead->word != word || ahead->level < level);) {
        gboolean is_in_way = touches(ahead, word, mask) && waits_on_path(ahead, nodes);
        if (is_in_way)
            sim_climb(ahead, level);
        ahead = is_in_way ? *start : ahead->next;
    }
}

static void put_at(Write *write, SimLevel level)
{
    if (level == write->home)
        write->replaced = write_home(write);
    arrive(write, level);
}

void sim_climb(Write *write, SimLevel level)
{
    level = MIN(level, write->home);
    if (write->level >= level)
        return;
    if (sim_memory.fault != SIM_FAULT_WRITES_OVERTAKE)
        clear_way(&write->next, write->nodes, write->word, write->mask, level);
    leave_chain(write);
    put_at(write, level);
    SIM_LOG_WRITE(SIM_EVENT_CLIMB, write, level);
}

static void forget_oldest(void)
{
    Write *write = &buffers.records[buffers.forgotten++ % RECORDS];
    if (!write->word)
        return;
    sim_climb(write, write->home);
    forget(write);
}

static Write *new_write(const SimPath *path, const SimPlace *place, guint64 value, guint64 released)
{
    Write *write = &buffers.records[buffers.made++ % RECORDS];
    /* The other fields are set before they are read, and clearing them all would take as long as the rest of a store.
     */
    write->word = place->word;
    write->mask = place->mask;
    write->value = value;
    write->released = released;
    memcpy(write->nodes, path->nodes, sizeof write->nodes);
    write->level = write->misses = write->is_seq_cst = 0;
    write->home = (guint8)place->home;
    write->luck = sim_draw(&sim_memory.chance);
    memset(write->fetched, 0, sizeof write->fetched);
    write->reached[SIM_ITEM] = write->due = ++sim_memory.now;
    return write;
}

static void log_store(const Write *write)
{
    SIM_LOG(write->word, .kind = SIM_EVENT_STORE, .write = write->reached[SIM_ITEM], .level = write->level,
            .value = write->value & write->mask, .mask = write->mask);
}

/* Takes a new write to `level`, and then home or to a buffer on the way. */
static void send(Write *write, SimLevel level)
{
    gboolean waits = level < write->home && write->luck % 16 < WRITE_WAITS;
    level = waits ? level + (guint)(write->luck >> 16 & 0xffff) % (write->home - level) : write->home;
    if (sim_memory.fault != SIM_FAULT_WRITES_OVERTAKE)
        clear_way(chain_of(write->word), write->nodes, write->word, write->mask, level);
    put_at(write, level);
    log_store(write);
    if (!waits)
        return;
    write->due = sim_memory.now + wait_of(write->luck);
    g_ptr_array_add(waiting_list(write->nodes, write->home), write);

    int pending = 0;
    for (Write *other = *chain_of(write->word); other; other = other->next)
        if (touches(other, write->word, write->mask) && other->level < other->home && ++pending > MOST_PENDING) {
            sim_climb(other, other->home);
            return;
        }
}

static void make_room(void)
{
    if (buffers.made - buffers.forgotten == RECORDS)
        forget_oldest();
}

void sim_memory_store(SimPath *path, const SimPlace *place, guint64 value, SimLevel level, guint64 released)
{
    path->has_just_fetched = FALSE;
    make_room();
    Write *write = new_write(path, place, value, released);
    if (sim_memory.fault == SIM_FAULT_WHOLE_WORD_WRITTEN_BACK) {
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
    Write *write = new_write(path, place, value, sim_memory.now);
    write->replaced = old;
    arrive(write, SIM_SYSTEM);
    SIM_LOG(place->word, .kind = SIM_EVENT_UPDATE, .value = old & place->mask, .mask = place->mask);
    log_store(write);
    path->newest_read = sim_memory.now;
    return old & place->mask;
}

guint64 sim_memory_update(SimPath *path, const SimPlace *place, SimLevel level, guint64 released, SimChange *change,
                          const void *data)
{
    level = MIN(level, place->home);
    make_room();
    if (sim_memory.fault != SIM_FAULT_UPDATE_PASSES_BUFFER)
        clear_way(chain_of(place->word), path->nodes, place->word, place->mask, level);
    if (level == SIM_SYSTEM)
        return update_beside_host(path, place, change, data);
    guint64 old =
        sim_read_at(path, place, sim_memory.fault == SIM_FAULT_UPDATE_READS_STALE ? SIM_ITEM : level, SIM_EVENT_UPDATE);
    send(new_write(path, place, change(old, data), MAX(released, path->last_read)), level);
    return old;
}

void sim_memory_mark_seq_cst(void)
{
    buffers.records[(buffers.made - 1) % RECORDS].is_seq_cst = TRUE;
}

static void drain_list(const SimPath *path, SimLevel home, SimLevel level)
{
    const GPtrArray *waiting = waiting_list(path->nodes, home);
    for (guint w = 0; w < waiting->len; w++) {
        Write *write = waiting->pdata[w];
        if (write->level < MIN(level, home) && write->home == home && waits_on_path(write, path->nodes) &&
            (sim_memory.fault != SIM_FAULT_DRAINS_OWN_WRITES || write->nodes[SIM_ITEM] == path->nodes[SIM_ITEM])) {
            sim_climb(write, level);
            SIM_LOG_WRITE(SIM_EVENT_DRAIN, write, write->level);
        }
    }
}

void sim_memory_drain(const SimPath *path, SimRegion region, SimLevel level)
{
    drain_list(path, region == SIM_LOCAL_REGION ? SIM_GROUP : SIM_DEVICE, level);
    if (region == SIM_GLOBAL_REGION)
        drain_list(path, SIM_SYSTEM, level);
}

static void drain_due(GPtrArray *waiting)
{
    guint kept = 0;
    for (guint w = 0; w < waiting->len; w++) {
        Write *write = waiting->pdata[w];
        if (write->due <= sim_memory.now)
            sim_climb(write, write->home);
        else if (write->level < write->home)
            waiting->pdata[kept++] = write;
    }
    g_ptr_array_set_size(waiting, (gint)kept);
}

void sim_memory_pass_time(guint64 time)
{
    sim_memory.now += time;
    if (sim_memory.now < buffers.next_sweep)
        return;
    buffers.next_sweep = sim_memory.now + SWEEP_ROUNDS * SIM_ROUND;
    for (size_t list = 0; list < G_N_ELEMENTS(buffers.waiting); list++)
        if (buffers.waiting[list]->len)
            drain_due(buffers.waiting[list]);
    while (buffers.forgotten < buffers.made &&
           buffers.records[buffers.forgotten % RECORDS].reached[SIM_ITEM] + LIFETIME * SIM_ROUND < sim_memory.now)
        forget_oldest();
}

guint64 sim_memory_now(void)
{
    return sim_memory.now;
}

void sim_memory_start(guint64 seed, SimFault fault)
{
    sim_memory.now = buffers.next_sweep = buffers.made = buffers.forgotten = 0;
    sim_memory.chance = seed;
    sim_memory.fault = fault;
    for (size_t list = 0; list < G_N_ELEMENTS(buffers.waiting); list++) {
        buffers.waiting[list] = buffers.waiting[list] ? buffers.waiting[list] : g_ptr_array_new();
        g_ptr_array_set_size(buffers.waiting[list], 0);
    }
}

void sim_memory_end(void)
{
    for (size_t list = 0; list < G_N_ELEMENTS(buffers.waiting) && sim_memory.fault != SIM_FAULT_END_NOT_DRAINED; list++)
        for (guint w = 0; w < buffers.waiting[list]->len; w++)
            sim_climb(buffers.waiting[list]->pdata[w], SIM_SYSTEM);
    for (guint64 w = buffers.forgotten; w < buffers.made; w++)
        *chain_of(buffers.records[w % RECORDS].word) = NULL;
}
