#include "model/relation.h"

#include <string.h>

LitArena *lit_arena_new(void)
{
    LitArena *arena = g_new0(LitArena, 1);
    arena->relations = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void lit_arena_free(LitArena *arena)
{
    g_ptr_array_unref(arena->relations);
    g_free(arena);
}

static LitRelation *uninitialised(LitArena *arena)
{
    if (arena->used == arena->relations->len)
        g_ptr_array_add(arena->relations, g_new(LitRelation, 1));
    LitRelation *r = arena->relations->pdata[arena->used++];
    r->arena = arena;
    r->size = arena->events;
    return r;
}

LitRelation *lit_rel_empty(LitArena *arena)
{
    LitRelation *r = uninitialised(arena);
    memset(r->to, 0, (size_t)r->size * sizeof *r->to);
    return r;
}

LitRelation *lit_rel_product(LitArena *arena, LitSet from, LitSet to)
{
    LitRelation *r = lit_rel_empty(arena);
    SET_EACH (e, from)
        r->to[e] = to;
    return r;
}

Rel lit_rel_identity(LitArena *arena, LitSet events)
{
    LitRelation *r = lit_rel_empty(arena);
    SET_EACH (e, events)
        r->to[e] = set_of(e);
    return r;
}

Rel lit_rel_or(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (int e = 0; e < a->size; e++)
        r->to[e] = a->to[e] | b->to[e];
    return r;
}

Rel lit_rel_and(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (int e = 0; e < a->size; e++)
        r->to[e] = a->to[e] & b->to[e];
    return r;
}

Rel lit_rel_minus(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (int e = 0; e < a->size; e++)
        r->to[e] = a->to[e] & ~b->to[e];
    return r;
}

Rel lit_rel_seq(Rel a, Rel b)
{
    LitRelation *r = uninitialised(a->arena);
    for (int e = 0; e < a->size; e++) {
        LitSet reached = LIT_NOTHING;
        SET_EACH (middle, a->to[e])
            reached |= b->to[middle];
        r->to[e] = reached;
    }
    return r;
}

Rel lit_rel_seq3(Rel a, Rel b, Rel c)
{
    return lit_rel_seq(lit_rel_seq(a, b), c);
}

Rel lit_rel_between(LitSet from, Rel r, LitSet to)
{
    LitRelation *cut = lit_rel_empty(r->arena);
    SET_EACH (e, from)
        cut->to[e] = r->to[e] & to;
    return cut;
}

Rel lit_rel_inverse(Rel r)
{
    LitRelation *inverse = lit_rel_empty(r->arena);
    for (int e = 0; e < r->size; e++)
        SET_EACH (target, r->to[e])
            inverse->to[target] |= set_of(e);
    return inverse;
}

Rel lit_rel_optional(Rel r)
{
    LitRelation *result = uninitialised(r->arena);
    for (int e = 0; e < r->size; e++)
        result->to[e] = r->to[e] | set_of(e);
    return result;
}

Rel lit_rel_without_loops(Rel r)
{
    LitRelation *result = uninitialised(r->arena);
    for (int e = 0; e < r->size; e++)
        result->to[e] = r->to[e] & ~set_of(e);
    return result;
}

/* Later events are closed first. Most edges point to them, and a closed row needs no second look. */
Rel lit_rel_transitive(Rel r)
{
    LitRelation *closure = uninitialised(r->arena);
    for (int e = r->size - 1; e >= 0; e--) {
        LitSet reached = r->to[e];
        LitSet pending = reached;
        for (int middle; (middle = set_take(&pending)) >= 0;) {
            if (middle > e) {
                reached |= closure->to[middle];
                pending &= ~closure->to[middle];
            } else {
                pending |= r->to[middle] & ~reached;
                reached |= r->to[middle];
            }
        }
        closure->to[e] = reached;
    }
    return closure;
}

gboolean lit_rel_irreflexive(Rel r)
{
    for (int e = 0; e < r->size; e++)
        if (set_has(r->to[e], e))
            return FALSE;
    return TRUE;
}

gboolean lit_rel_acyclic(Rel r)
{
    return lit_rel_irreflexive(lit_rel_transitive(r));
}
