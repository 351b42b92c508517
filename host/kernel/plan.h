/* plan.h: what the host and harness.cl agree on. The kernel's copy of each definition is made from this one.
 *
 * A launch has `clusters` clusters of `cluster_groups` work-groups; any further work-groups only stress memory. A
 * cluster plays its own instances, chunk by chunk. A work-group has a slot for each thread of a test group, and a slot
 * has `lanes` work-items, of which each active one plays another instance. */
#pragma once

#include "syntax/test.h"

#include <sys/types.h>

#define LIT_QUOTE(...) #__VA_ARGS__
#define LIT_TEXT_OF(...) LIT_QUOTE(__VA_ARGS__)

/* clang-format off */
/* Offsets and distances are in 32-bit words. */
#define LIT_PLAN_FIELDS \
    LitBits multiplier;   /* of the dictionary's hash */ \
    LitBits known[64];    /* the value in each of its buckets */ \
    uint codes[64];       /* and that value's code */ \
    uint groups;          /* of each launch that plays */ \
    uint clusters, cluster_groups; \
    uint parties;         /* to a rendezvous: a cluster's work-groups, and then the host groups */ \
    uint waves;           /* equal runs of neighbouring work-groups; wave w has the clusters w, w + waves, ... */ \
    uint spreads;         /* a cluster's work-groups are far apart in their wave, rather than neighbours */ \
    uint shuffle, shift;  /* work-group g has the position g * shuffle + shift there, modulo its size */ \
    uint active_lanes;    /* the first of each slot; a power of two */ \
    uint chunks, chunk;   /* of a cluster; the instances of one lane from one rendezvous to the next */ \
    uint step;            /* the instances of one test group that a work-group plays in a row */ \
    uint trades;          /* in step s of a chunk, work-group g plays the assignment of g + s */ \
    uint count;           /* of instances in the launch */ \
    uint cells_at;        /* in their buffer */ \
    uint cell_words; \
    uint pitch, gap;      /* from one instance to the next, and from one cell to the next */ \
    uint rotation;        /* of the slots */ \
    uint packs_slots;     /* neighbouring work-items take different slots */ \
    uint scatter;         /* chooses the permutations of the lanes */ \
    uint spin_budget;     /* the spins that a work-group has for all its rendezvous */ \
    uint loop_budget;     /* the same for the rounds of the test's own loops */ \
    uint refill;          /* of both, for each instance whose wait ended well */ \
    uint skew;            /* a mask for the rounds that a thread idles after a rendezvous */ \
    uint lag;             /* the most that the last to arrive idles first */ \
    uint contends, stress, pre_stress, stress_lines, stress_pattern; \
    uint lockstep;        /* the number of the test to play in lockstep, or 0 */ \
    uint canary;          /* rounds of a last loop, which shows whether loops still run */ \
    uint one;             /* which the compiler cannot know */ \
    uint stamp;           /* of this launch alone; it heads each buffer that the host reads back */ \
    uint stamps;          /* whether this stage writes the stamp */ \
    uint arrivals_at, own_words_at, reports_at, digests_at, stamp_at, bytes_at; /* in the harness buffer */ \
    uint n_digests;       /* that the closing launch makes of the others' reports */ \
    uint is_on_host;      /* this stage, which then has no reports */ \
    uint n_cells, n_preloads; \
    uint preloads[64];    /* words of instance 0 that may be read at any time */ \
    uint owners[64];      /* of a local cell, its work-group in the cluster plus 1 */ \
    uint is_wide[64];     /* whether a cell has 64 bits */ \
    uint n_gathered, first_gathered; /* the cells whose final values become columns of results, and the first such */ \
    uint gathered[64], masks[64], signs[64]; /* each one's cell + 64 * byte; unless wide, its bits and sign bit */ \
    uint assignments[17]; /* work-group g plays the rows of `bodies` from assignments[g] up to assignments[g + 1] */ \
    uint bodies[16][16];  /* a row for each test group, by slot: what to play, or 0; in lockstep, the thread plus 1 */ \
    uint weakened[16][16]; /* in a thinned control: what to play now and then instead, times LIT_THINNING, plus when */

#define LIT_HARNESS_CONSTANTS \
    LIT_LINE_WORDS = 32,  /* far enough apart not to share a cache line */ \
    LIT_CACHE_LINE_WORDS = 16, \
    LIT_NOISE_LINES = 64, /* at the start of the harness buffer */ \
    LIT_LANES_FOR_NOISE = 32, /* one in so many makes noise and idles, and its sub-group waits for it */ \
    LIT_THINNING = 31,    /* a thinned control weakens a thread once in so many. Odd, to reach every place in a chunk */ \
    LIT_UNWRITTEN = 0,    /* a result byte is this, a value plus 1 or its code, or an escape to the wide results */ \
    LIT_ESCAPE = 255, \
    LIT_DICTIONARY_BITS = 6, \
    LIT_DICTIONARY_VALUES = 24, \
    LIT_REPORT_ENTERED = 0, \
    LIT_REPORT_FINISHED = 1, \
    LIT_REPORT_RENDEZVOUS = 2, \
    LIT_REPORT_CANARY = 3, \
    LIT_REPORT_SUB_GROUP = 4, \
    LIT_REPORT_ESCAPED = 5, \
    LIT_REPORT_WORDS = 6, \
    LIT_DIGEST_WORDS = 5, \
    LIT_FOUND_ABSENT = 1, /* in some report */ \
    LIT_FOUND_TWICE = 2, \
    LIT_FOUND_SHORT = 4, \
    LIT_FOUND_MISPLACED = 8, \
    LIT_FOUND_ESCAPE = 16,
/* clang-format on */

enum { LIT_HARNESS_CONSTANTS };

enum { LIT_LEAST_ROUNDS = 64 }; /* that a wait gets from a spent budget. budget.cl has the same */

/* A thread's status, which is among its results if it can be other than 0. steering.cl has the same. */
enum {
    LIT_PLAYED,
    LIT_GAVE_UP,    /* a loop */
    LIT_STRAYED,    /* it did not reach the barriers that the others of its work-group did */
    LIT_UNPLAYABLE, /* its sub-group has barriers that the kernel lacks */
};

/* Aligned as a ulong is on every device, though a 32-bit host may ask for less. */
typedef guint64 LitBits __attribute__((aligned(8)));

typedef struct {
    LIT_PLAN_FIELDS
} LitPlan;

/* The instances of one chunk. */
static inline guint lit_plan_span(const LitPlan *plan)
{
    return plan->chunk * plan->active_lanes;
}

G_STATIC_ASSERT(1 << LIT_DICTIONARY_BITS == 64 && LIT_MAX_RUN_CELLS == 64 && LIT_MAX_RUN_THREADS == 16);
