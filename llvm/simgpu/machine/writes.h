/* writes.h: what the buffers and the caches share.
 *
 * No line is really copied. Storage holds each word's newest value at home. A write stays on record while some cache
 * may not know of it, with the value that it replaced, and a load works out which of those writes it can see. */
#pragma once

#include "machine/events.h"

#include <stdatomic.h>

enum {
    CHAINS = 1 << 17,
    LONGEST_WAIT = 64, /* rounds, in a buffer or for one step of an invalidation */
};

typedef struct Write {
    struct Write *next; /* in its chain. For one word: from low levels to high, and from new to old within each */
    guint64 *word;      /* NULL once it is forgotten */
    guint64 mask, value;
    guint16 nodes[SIM_DEVICE];
    guint8 level, home, misses, is_seq_cst;
    guint64 luck;
    guint64 fetched[SIM_DEVICE]; /* a bit for each work-item, sub-group and work-group beside its own that has */
    guint64 reached[SIM_LEVELS];
    guint64 due;                         /* when it leaves its buffer unasked */
    guint64 released;                    /* the time of the release that it carries */
    guint64 replaced, replaced_released; /* the value at home before it, and its release, if that is on record */
} Write;

typedef struct {
    guint64 now, chance;
    SimFault fault;
    Write *chains[CHAINS];
} SimMemory;

extern SimMemory sim_memory;

static inline Write **chain_of(const guint64 *word)
{
    guintptr index = (guintptr)word / sizeof *word;
    return &sim_memory.chains[(index + index / CHAINS) % CHAINS];
}

/* No two writes are made at one time. */
#define SIM_LOG_WRITE(what, of, at) SIM_LOG(NULL, .kind = (what), .write = (of)->reached[SIM_ITEM], .level = (at))

static inline gboolean touches(const Write *write, const guint64 *word, guint64 mask)
{
    return write->word == word && write->mask & mask;
}

static inline guint64 merge(guint64 word, guint64 value, guint64 mask)
{
    return (word & ~mask) | (value & mask);
}

static inline guint64 word_at_home(const guint64 *word)
{
    return atomic_load((const _Atomic guint64 *)word);
}

/* Short waits are as likely as long ones, by the power of two. Uses bits 4 to 15 of `luck`. */
static inline guint64 wait_of(guint64 luck)
{
    guint64 most = LONGEST_WAIT * SIM_ROUND >> (luck >> 4 & 3);
    return most - most * (luck >> 6 & 1023) / 2048;
}

/* Takes the write to `level`, or home. The writes to its bytes that wait on the way go ahead of it. */
void sim_climb(Write *write, SimLevel level);

/* What the cache at `level` on the path gives. The log gets it as an event of that kind. */
guint64 sim_read_at(SimPath *path, const SimPlace *place, SimLevel level, SimEventKind kind);
