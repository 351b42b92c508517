/* memory.h: write buffers and caches. Each work-item, sub-group and work-group has one of each, and so has the device.
 *
 * A write climbs from its work-item to the level at which its memory lies, its home. It may wait in one buffer on the
 * way, where only the work-items below can read it, and where writes to other bytes overtake it. Every cache holds
 * every line. From each level that a write has reached, an invalidation travels down to the other caches, and may be
 * slow; until it arrives, they give the old value, unless a load happens to fetch the line.
 * There is one memory system, for one launch at a time. */
#pragma once

#include "machine/faults.h"

#include <glib.h>

/* The time in which each sub-group that can run makes about one step. */
#define SIM_ROUND ((guint64)1 << 24)

typedef struct {
    /* All invalidations that had reached that level above it by that time have been applied. */
    guint64 fresh[SIM_REGIONS][SIM_LEVELS];
    guint64 last_seq_cst[SIM_REGIONS], last_seq_cst_fence[SIM_REGIONS]; /* when a write or a fence last got here */
} SimCache;

/* The way from one work-item up to memory. */
typedef struct {
    guint16 nodes[SIM_DEVICE]; /* the number of its work-item, sub-group and work-group, among those resident */
    gboolean has_just_fetched;
    guint64 last_fence[SIM_REGIONS]; /* the time of its last release fence, which its atomic writes there carry */
    guint64 last_read, newest_read;  /* of the releases that the writes which it has read carry */
    SimCache *caches[SIM_LEVELS];
} SimPath;

/* Some bytes of one aligned word. A value has its bytes where the word has them. */
typedef struct {
    guint64 *word, mask;
    SimLevel home;
} SimPlace;

static inline SimRegion sim_region_of(SimLevel home)
{
    return home == SIM_GROUP ? SIM_LOCAL_REGION : SIM_GLOBAL_REGION;
}

void sim_memory_start(guint64 seed, SimFault fault);
void sim_memory_pass_time(guint64 time);
guint64 sim_memory_now(void);

/* Drains every buffer. */
void sim_memory_end(void);

guint64 sim_memory_load(SimPath *path, const SimPlace *place);

/* Returns once the write has reached `level`, or its home. It carries the time of a release to those who read it. */
void sim_memory_store(SimPath *path, const SimPlace *place, guint64 value, SimLevel level, guint64 released);

/* Replaces the value at `level`, in one step, by what `change` makes of it. Returns the old one. The new one also
 * carries the release of the old. */
typedef guint64 SimChange(guint64 old, const void *data);
guint64 sim_memory_update(SimPath *path, const SimPlace *place, SimLevel level, guint64 released, SimChange *change,
                          const void *data);

/* Makes the write that was just made a seq_cst one. */
void sim_memory_mark_seq_cst(void);

/* Fetches the seq_cst writes to this place that have reached the path at `level` or below. */
void sim_memory_fetch_seq_cst(const SimPath *path, const SimPlace *place, SimLevel level);

/* Drains each buffer on the path to `level`, with the writes of other work-items that wait there. */
void sim_memory_drain(const SimPath *path, SimRegion region, SimLevel level);

/* Applies, in each cache on the path below `level`, the invalidations that had reached that level by `time`. */
void sim_memory_invalidate(const SimPath *path, SimRegion region, SimLevel level, guint64 time);
