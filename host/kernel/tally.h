/* tally.h: what a launch left in memory, to counts of outcomes. */
#pragma once

#include "kernel/launch.h"

/* One block of memory, so that it can cross to another process. Free it with g_free. */
typedef struct {
    gboolean is_short;       /* the driver cut the launch short; nothing else here is set */
    gboolean is_misplaced;   /* the same, because threads that should share a sub-group did not */
    guint32 most_rendezvous; /* the most that any party counted */
    guint64 all_rendezvous;  /* of all parties */
    guint64 gave_up;
    guint64 unplayable; /* of those, the ones in which a thread's status says so */
    guint64 strayed;    /* the same, of the instances in the rows */
    guint32 n_rows, n_values;
    LitValue rows[]; /* for each outcome, its count and then its values */
} LitCounts;

typedef struct {
    guint32 stamp; /* that the plan had on the device */
    const guint32 *harness;
    const LitValue *wide; /* NULL unless lit_tally_needs_wide */
    const LitValue *host_results;
} LitMemory;

gboolean lit_tally_needs_wide(const LitLaunch *launch, const guint32 *harness);

/* Fails if the kernel did not run as launched: such a launch says nothing about the memory model. */
LitCounts *lit_tally(const LitLaunch *launch, const LitMemory *memory, GError **error);

/* Sets that error, and returns FALSE. */
gboolean lit_fail_misrun(GError **error, const char *cause);

size_t lit_counts_size(const LitCounts *counts);
const LitValue *lit_counts_row(const LitCounts *counts, guint row);
