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
    double seconds;     /* that the launch cost, as timed beside the driver */
    guint32 n_rows, n_values;
    LitValue rows[]; /* for each outcome, its count and then its values */
} LitCounts;

typedef struct {
    guint32 stamp;            /* that the plan had on the device */
    const guint32 *read_back; /* the harness buffer, from the launch's `read_at` on */
    const LitValue *wide;     /* its stamp and the runs of escapes; NULL unless lit_reports_have_escapes */
    const LitValue *host_results;
} LitMemory;

/* Neighbouring results, of which the first and the last are wide ones. */
typedef struct {
    size_t first, length;
} LitEscapes;

/* Goes through all wide results, from a run of zeros on. Returns FALSE after the last. */
gboolean lit_next_escapes(const LitLaunch *launch, const guint32 *read_back, LitEscapes *run);

/* Fails if the kernel did not run as launched: such a launch says nothing about the memory model. */
LitCounts *lit_tally(const LitLaunch *launch, const LitMemory *memory, GError **error);

/* Sets that error for a transfer that did nothing, and returns FALSE. */
gboolean lit_fail_stale(GError **error);

size_t lit_counts_size(const LitCounts *counts);
const LitValue *lit_counts_row(const LitCounts *counts, guint row);
