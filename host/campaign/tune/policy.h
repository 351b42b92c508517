/* policy.h: all that the tuner and the pace do differently from one kind of device to another. */
#pragma once

#include "kernel/settings.h"

typedef struct {
    const LitSettings *profiles; /* of the layout. The first has chunks small enough to prove overlap */
    guint n_profiles;
    double blind_probing;  /* the share of the time for variations, while nothing hits */
    int blind_mutations;   /* the most settings that such a one changes */
    guint small_part;      /* of the iterations, for a small launch */
    guint series_part;     /* of the default iterations, for a series */
    double longest_launch; /* in seconds */
    /* Only work-groups overlap, and do so unless the machine is busy. A control fires soon or never. No watchdog. */
    gboolean is_cpu;
} LitPolicy;

LitPolicy lit_policy(const LitTarget *target);
