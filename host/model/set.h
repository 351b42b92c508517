/* set.h: sets of events as bit vectors, and the arena that holds them and the relations of relation.h.
 * Nothing in an arena is freed by itself: the arena is rewound. */
#pragma once

#include <glib.h>

enum { LIT_MAX_EVENTS = 4096 };

typedef struct {
    GPtrArray *blocks;
    int block_shift; /* a block has 1 << this many words */
    gsize used;      /* set it back to an earlier value to free what was made since */
    int events;
    int words; /* in one set */

    /* What the operations on its relations took, counted as LIT_MAX_WORK is. Past the budget they give wrong results
     * at once, so whoever sets one must look before believing a result. */
    gint64 work, budget;
} LitArena;

LitArena *lit_arena_new(void);
void lit_arena_free(LitArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitArena, lit_arena_free)

/* Frees all that it holds, and sizes what is made from now on. */
void lit_arena_reset(LitArena *arena, int events);

/* Uninitialised, and no more than a relation needs. */
guint64 *lit_arena_take(LitArena *arena, gsize words);

/* A handle: a copy shares its members with the original. */
typedef struct {
    LitArena *arena;
    guint64 *bits;
} LitSet;

/* Each of these makes a new set. */
LitSet set_none(LitArena *arena);
LitSet set_of(LitArena *arena, int event);
LitSet set_range(LitArena *arena, int first, int end);
LitSet set_copy(LitSet set);
LitSet set_and(LitSet a, LitSet b);
LitSet set_and3(LitSet a, LitSet b, LitSet c);
LitSet set_or(LitSet a, LitSet b);
LitSet set_minus(LitSet a, LitSet b);

int set_size(LitSet set);

static inline gboolean set_has(LitSet set, int event)
{
    return (set.bits[event >> 6] >> (event & 63) & 1) != 0;
}

static inline void set_add(LitSet set, int event)
{
    set.bits[event >> 6] |= (guint64)1 << (event & 63);
}

static inline void set_remove(LitSet set, int event)
{
    set.bits[event >> 6] &= ~((guint64)1 << (event & 63));
}

static inline void set_add_all(LitSet set, LitSet more)
{
    for (int w = 0, words = set.arena->words; w < words; w++)
        set.bits[w] |= more.bits[w];
}

static inline void set_remove_all(LitSet set, LitSet fewer)
{
    for (int w = 0, words = set.arena->words; w < words; w++)
        set.bits[w] &= ~fewer.bits[w];
}

static inline gboolean set_meets(LitSet a, LitSet b)
{
    for (int w = 0; w < a.arena->words; w++)
        if (a.bits[w] & b.bits[w])
            return TRUE;
    return FALSE;
}

static inline gboolean set_any(LitSet set)
{
    return set_meets(set, set);
}

static inline gboolean set_within(LitSet part, LitSet whole)
{
    for (int w = 0; w < part.arena->words; w++)
        if (part.bits[w] & ~whole.bits[w])
            return FALSE;
    return TRUE;
}

/* The lowest member from `event` on; -1 if there is none. */
static inline int set_next(LitSet set, int event)
{
    guint64 mask = G_MAXUINT64 << (event & 63);
    for (int w = event >> 6; w < set.arena->words; w++, mask = G_MAXUINT64)
        if (set.bits[w] & mask)
            return 64 * w + __builtin_ctzll(set.bits[w] & mask);
    return -1;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SET_EACH(event, set)                                                                                           \
    for (LitSet each_##event = (set); each_##event.bits; each_##event.bits = NULL)                                     \
        for (int event = -1; (event = set_next(each_##event, event + 1)) >= 0;)
/* NOLINTEND(bugprone-macro-parentheses) */
