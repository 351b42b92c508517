#include "campaign/tune/seeds.h"

enum { MAX_MISSES = 32 }; /* after which a favourite was only lucky */

/* The other launches keep new seeds: a fault may need another one than the outcome that is sought. */
static const double most_repeated = 0.75;
static const double memory_of_new = 0.95, memory_of_favourite = 0.6;

static double barren_share(const LitSeeds *seeds)
{
    return seeds->favourite_share > 0 ? 1 - seeds->hit / seeds->tried : 0;
}

guint32 lit_seeds_choose(LitSeeds *seeds, GRand *random, gboolean may_repeat)
{
    seeds->is_repeated = may_repeat && g_rand_double(random) < MIN(barren_share(seeds), most_repeated);
    return seeds->current = seeds->is_repeated ? seeds->favourite : g_rand_int(random);
}

gboolean lit_seeds_learn(LitSeeds *seeds, double hit_share)
{
    if (seeds->is_repeated) {
        seeds->favourite_share += (hit_share - seeds->favourite_share) * (1 - memory_of_favourite);
        seeds->misses = hit_share > 0 ? 0 : seeds->misses + 1;
        if (seeds->misses == MAX_MISSES)
            seeds->favourite_share = 0;
        return TRUE;
    }
    seeds->tried = seeds->tried * memory_of_new + 1;
    seeds->hit = seeds->hit * memory_of_new + (hit_share > 0);
    /* One that is about as good takes over, so that whatever does not matter keeps varying. */
    if (hit_share > seeds->favourite_share / 2) {
        seeds->favourite = seeds->current;
        seeds->favourite_share = hit_share;
        seeds->misses = 0;
    }
    return hit_share > 0 || barren_share(seeds) < 0.5;
}
