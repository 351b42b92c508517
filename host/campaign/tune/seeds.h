/* seeds.h: chooses the seed of each launch. An outcome may need what only some seeds give, such as one way of
 * multiplexing the work-groups or one pair of cores. So where few new seeds have hits, one that had gets most of the
 * launches. */
#pragma once

#include <glib.h>

/* Starts as zeros. */
typedef struct {
    guint32 current, favourite;
    gboolean is_repeated;   /* the current one */
    double favourite_share; /* of its instances that were hits lately; 0 while there is no favourite */
    double tried, hit;      /* launches with new seeds, of which the older count for less */
    int misses;             /* of the favourite, in a row */
} LitSeeds;

guint32 lit_seeds_choose(LitSeeds *seeds, GRand *random, gboolean may_repeat);

/* Takes the share of hits under the seed chosen last. Returns FALSE if there were none, and the seed is
 * more likely to blame than the settings. */
gboolean lit_seeds_learn(LitSeeds *seeds, double hit_share);
