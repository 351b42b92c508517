#include "model/set.h"

#include <string.h>

enum { LEAST_BLOCK_SHIFT = 12, RELATIONS_TO_A_BLOCK = 4 };

LitArena *lit_arena_new(void)
{
    LitArena *arena = g_new0(LitArena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->budget = G_MAXINT64;
    return arena;
}

void lit_arena_free(LitArena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

void lit_arena_reset(LitArena *arena, int events)
{
    arena->used = 0;
    arena->events = events;
    arena->words = MAX(1, (events + 63) / 64);
    int shift = (int)g_bit_storage((gulong)RELATIONS_TO_A_BLOCK * (gulong)events * (gulong)arena->words);
    if (MAX(shift, LEAST_BLOCK_SHIFT) > arena->block_shift) {
        arena->block_shift = MAX(shift, LEAST_BLOCK_SHIFT);
        g_ptr_array_set_size(arena->blocks, 0);
    }
}

guint64 *lit_arena_take(LitArena *arena, gsize words)
{
    gsize block_size = (gsize)1 << arena->block_shift;
    gsize block = (arena->used + words) >> arena->block_shift;
    gsize start = MAX(arena->used, block * block_size);
    if (block == arena->blocks->len)
        g_ptr_array_add(arena->blocks, g_new(guint64, block_size));
    arena->used = start + words;
    return (guint64 *)arena->blocks->pdata[block] + (start & (block_size - 1));
}

static LitSet uninitialised(LitArena *arena)
{
    return (LitSet){.arena = arena, .bits = lit_arena_take(arena, (gsize)arena->words)};
}

LitSet set_none(LitArena *arena)
{
    LitSet set = uninitialised(arena);
    memset(set.bits, 0, (size_t)arena->words * sizeof *set.bits);
    return set;
}

LitSet set_of(LitArena *arena, int event)
{
    LitSet set = set_none(arena);
    set_add(set, event);
    return set;
}

LitSet set_range(LitArena *arena, int first, int end)
{
    LitSet set = set_none(arena);
    for (int e = first; e < end; e++)
        set_add(set, e);
    return set;
}

LitSet set_copy(LitSet set)
{
    return set_or(set, set);
}

LitSet set_and(LitSet a, LitSet b)
{
    LitSet set = uninitialised(a.arena);
    for (int w = 0; w < a.arena->words; w++)
        set.bits[w] = a.bits[w] & b.bits[w];
    return set;
}

LitSet set_and3(LitSet a, LitSet b, LitSet c)
{
    return set_and(set_and(a, b), c);
}

LitSet set_or(LitSet a, LitSet b)
{
    LitSet set = uninitialised(a.arena);
    for (int w = 0; w < a.arena->words; w++)
        set.bits[w] = a.bits[w] | b.bits[w];
    return set;
}

LitSet set_minus(LitSet a, LitSet b)
{
    LitSet set = uninitialised(a.arena);
    for (int w = 0; w < a.arena->words; w++)
        set.bits[w] = a.bits[w] & ~b.bits[w];
    return set;
}

int set_size(LitSet set)
{
    int size = 0;
    for (int w = 0; w < set.arena->words; w++)
        size += __builtin_popcountll(set.bits[w]);
    return size;
}
