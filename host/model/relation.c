#include "model/relation.h"

#include <string.h>

static gsize words_of(const LitArena *arena)
{
    return (gsize)arena->events * (gsize)arena->words;
}

/* The work of 32 operations on a whole set. Those on one word have code of their own. */
static gint64 cost_of_32_rows(const LitArena *arena)
{
    return arena->words == 1 ? 20 : 44 + 4 * arena->words;
}

static void charge_rows(LitArena *arena, gint64 count)
{
    arena->work += count * cost_of_32_rows(arena) / 32;
}

static LitRelation *uninitialised(LitArena *arena)
{
    LitRelation *r = (LitRelation *)lit_arena_take(arena, sizeof *r / sizeof *r->bits + words_of(arena));
    r->arena = arena;
    arena->work += 3 + (gint64)words_of(arena) / 3;
    return r;
}

LitSet lit_before(Rel r, int event)
{
    LitSet before = set_none(r->arena);
    for (int e = 0; e < r->arena->events; e++)
        if (lit_relates(r, e, event))
            set_add(before, e);
    return before;
}

LitRelation *lit_rel_empty(LitArena *arena)
{
    LitRelation *r = uninitialised(arena);
    memset(r->bits, 0, words_of(arena) * sizeof *r->bits);
    return r;
}

LitRelation *lit_rel_copy(LitArena *arena, Rel r)
{
    LitRelation *copy = uninitialised(arena);
    memcpy(copy->bits, r->bits, words_of(arena) * sizeof *r->bits);
    return copy;
}

LitRelation *lit_rel_product(LitSet from, LitSet to)
{
    LitRelation *r = lit_rel_empty(from.arena);
    SET_EACH (e, from)
        set_add_all(lit_after(r, e), to);
    return r;
}

Rel lit_rel_identity(LitSet events)
{
    LitRelation *r = lit_rel_empty(events.arena);
    SET_EACH (e, events)
        lit_relate(r, e, e);
    return r;
}

Rel lit_rel_or(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (gsize w = 0, words = words_of(a->arena); w < words; w++)
        r->bits[w] = a->bits[w] | b->bits[w];
    return r;
}

Rel lit_rel_and(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (gsize w = 0, words = words_of(a->arena); w < words; w++)
        r->bits[w] = a->bits[w] & b->bits[w];
    return r;
}

Rel lit_rel_minus(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (gsize w = 0, words = words_of(a->arena); w < words; w++)
        r->bits[w] = a->bits[w] & ~b->bits[w];
    return r;
}

void lit_rel_narrow(LitRelation *r, Rel kept)
{
    for (gsize w = 0, words = words_of(r->arena); w < words; w++)
        r->bits[w] &= kept->bits[w];
}

/* Most tests have at most 64 events. Given a constant `words`, the compiler drops the inner loops for them. */
#define FOR_WIDTH(function, arena, ...)                                                                                \
    ((arena)->words == 1 ? function(1, __VA_ARGS__) : function((gsize)(arena)->words, __VA_ARGS__))
#define WIDTH_FUNCTION static inline __attribute__((always_inline))

WIDTH_FUNCTION void add_row(gsize words, guint64 *restrict row, const guint64 *restrict more)
{
    for (gsize w = 0; w < words; w++)
        row[w] |= more[w];
}

WIDTH_FUNCTION void compose(gsize words, LitRelation *r, Rel a, Rel b)
{
    LitArena *arena = r->arena;
    gsize events = (gsize)arena->events;
    guint64 *leads_on = set_none(arena).bits;
    for (gsize e = 0; e < events; e++) {
        guint64 any = 0;
        for (gsize w = 0; w < words; w++)
            any |= b->bits[e * words + w];
        leads_on[e / 64] |= (guint64)(any != 0) << e % 64;
    }
    gint64 steps = (gint64)events;
    gint64 affordable = (arena->budget - arena->work) / cost_of_32_rows(arena);
    for (gsize e = 0; e < events && steps / 32 <= affordable; e++)
        for (gsize w = 0; w < words; w++)
            for (guint64 left = a->bits[e * words + w] & leads_on[w]; left; left &= left - 1, steps++)
                add_row(words, r->bits + e * words, b->bits + (64 * w + (gsize)__builtin_ctzll(left)) * words);
    charge_rows(arena, steps);
}

Rel lit_rel_seq(Rel a, Rel b)
{
    LitRelation *r = lit_rel_empty(a->arena);
    FOR_WIDTH(compose, r->arena, r, a, b);
    return r;
}

Rel lit_rel_seq3(Rel a, Rel b, Rel c)
{
    return lit_rel_seq(lit_rel_seq(a, b), c);
}

WIDTH_FUNCTION void cut(gsize words, LitRelation *result, LitSet from, Rel r, LitSet to)
{
    for (gsize e = 0, events = (gsize)r->arena->events; e < events; e++) {
        guint64 kept = -(from.bits[e / 64] >> e % 64 & 1);
        for (gsize w = 0; w < words; w++)
            result->bits[e * words + w] = r->bits[e * words + w] & to.bits[w] & kept;
    }
}

Rel lit_rel_between(LitSet from, Rel r, LitSet to)
{
    LitRelation *result = uninitialised(r->arena);
    FOR_WIDTH(cut, r->arena, result, from, r, to);
    return result;
}

WIDTH_FUNCTION void transpose(gsize words, LitRelation *inverse, Rel r)
{
    gint64 pairs = 0;
    for (gsize e = 0, events = (gsize)r->arena->events; e < events; e++)
        for (gsize w = 0; w < words; w++)
            for (guint64 left = r->bits[e * words + w]; left; left &= left - 1, pairs++)
                inverse->bits[(64 * w + (gsize)__builtin_ctzll(left)) * words + e / 64] |= (guint64)1 << e % 64;
    r->arena->work += words == 1 ? pairs / 2 : pairs;
}

Rel lit_rel_inverse(Rel r)
{
    LitRelation *inverse = lit_rel_empty(r->arena);
    FOR_WIDTH(transpose, r->arena, inverse, r);
    return inverse;
}

Rel lit_rel_optional(Rel r)
{
    LitRelation *result = lit_rel_copy(r->arena, r);
    for (int e = 0; e < r->arena->events; e++)
        lit_relate(result, e, e);
    return result;
}

Rel lit_rel_without_loops(Rel r)
{
    LitRelation *result = lit_rel_copy(r->arena, r);
    for (int e = 0; e < r->arena->events; e++)
        set_remove(lit_after(result, e), e);
    return result;
}

/* The lowest event that is in both; -1 if there is none. */
WIDTH_FUNCTION int first_of_both(gsize words, const guint64 *a, const guint64 *b)
{
    for (gsize w = 0; w < words; w++)
        if (a[w] & b[w])
            return 64 * (int)w + __builtin_ctzll(a[w] & b[w]);
    return -1;
}

WIDTH_FUNCTION void flip(gsize words, guint64 *bits, int event)
{
    bits[words == 1 ? 0 : event / 64] ^= (guint64)1 << event % 64;
}

/* Lists each event after all that it leads to, as far as cycles allow. Returns whether there is no cycle. */
WIDTH_FUNCTION gboolean list_in_post_order(gsize words, Rel r, int *order)
{
    guint64 *unseen = set_range(r->arena, 0, r->arena->events).bits;
    guint64 *open = set_none(r->arena).bits;
    int stack[LIT_MAX_EVENTS];
    int depth = 0;
    gboolean is_acyclic = TRUE;
    for (int listed = 0; listed < r->arena->events;) {
        const guint64 *row = depth ? r->bits + (gsize)stack[depth - 1] * words : unseen;
        int next = first_of_both(words, row, unseen);
        if (next >= 0) {
            flip(words, unseen, next);
            flip(words, open, next);
            stack[depth++] = next;
        } else if (depth) {
            is_acyclic &= first_of_both(words, row, open) < 0;
            order[listed++] = stack[--depth];
            flip(words, open, stack[depth]);
        }
    }
    charge_rows(r->arena, 4 * (gint64)r->arena->events);
    return is_acyclic;
}

/* An event whose row is closed needs no second look, and nor does any that it leads to. */
WIDTH_FUNCTION void close_rows(gsize words, LitRelation *closure, Rel r)
{
    LitArena *arena = r->arena;
    int order[LIT_MAX_EVENTS];
    list_in_post_order(words, r, order);
    LitSet closed = set_none(arena);
    guint64 *unfollowed = set_none(arena).bits;
    for (int i = 0; i < arena->events && arena->work <= arena->budget; i++) {
        guint64 *reached = closure->bits + (gsize)order[i] * words;
        memset(unfollowed, 0xff, words * sizeof *unfollowed);
        gint64 steps = 1;
        for (int middle; (middle = first_of_both(words, reached, unfollowed)) >= 0; steps += 2) {
            const guint64 *beyond = closure->bits + (gsize)middle * words;
            guint64 is_closed = set_has(closed, middle) ? G_MAXUINT64 : 0;
            flip(words, unfollowed, middle);
            for (gsize w = 0; w < words; w++) {
                reached[w] |= beyond[w];
                unfollowed[w] &= ~(beyond[w] & is_closed);
            }
        }
        set_add(closed, order[i]);
        charge_rows(arena, steps);
    }
}

Rel lit_rel_transitive(Rel r)
{
    LitRelation *closure = lit_rel_copy(r->arena, r);
    FOR_WIDTH(close_rows, r->arena, closure, r);
    return closure;
}

gboolean lit_rel_acyclic(Rel r)
{
    int order[LIT_MAX_EVENTS];
    return FOR_WIDTH(list_in_post_order, r->arena, r, order);
}

LitSet lit_rel_field(Rel r)
{
    LitSet field = set_none(r->arena);
    for (int e = 0; e < r->arena->events; e++) {
        set_add_all(field, lit_after(r, e));
        if (set_any(lit_after(r, e)))
            set_add(field, e);
    }
    charge_rows(r->arena, 2 * (gint64)r->arena->events);
    return field;
}

gboolean lit_rel_any(Rel r)
{
    for (gsize w = 0, words = words_of(r->arena); w < words; w++)
        if (r->bits[w])
            return TRUE;
    return FALSE;
}

gboolean lit_rel_irreflexive(Rel r)
{
    for (int e = 0; e < r->arena->events; e++)
        if (lit_relates(r, e, e))
            return FALSE;
    return TRUE;
}

gboolean lit_rel_opposes(Rel sparse, Rel other)
{
    return lit_rel_any(lit_rel_and(lit_rel_inverse(sparse), other));
}
