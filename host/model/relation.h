/* relation.h: relations between events, as bit matrices. Every operation returns a new relation from the arena of its
 * operands, so that an axiom can be one expression. */
#pragma once

#include "model/set.h"

typedef struct {
    LitArena *arena;
    guint64 bits[]; /* a set for each event */
} LitRelation;

typedef const LitRelation *Rel;

/* The events that `event` is related to. Changing the set changes the relation. */
static inline LitSet lit_after(Rel r, int event)
{
    return (LitSet){.arena = r->arena, .bits = (guint64 *)r->bits + (gsize)event * (gsize)r->arena->words};
}

/* A new set of the events that are related to `event`. */
LitSet lit_before(Rel r, int event);

static inline gboolean lit_relates(Rel r, int from, int to)
{
    return set_has(lit_after(r, from), to);
}

static inline void lit_relate(LitRelation *r, int from, int to)
{
    set_add(lit_after(r, from), to);
}

LitRelation *lit_rel_empty(LitArena *arena);
LitRelation *lit_rel_copy(LitArena *arena, Rel r);    /* into an arena for as many events */
LitRelation *lit_rel_product(LitSet from, LitSet to); /* from × to */
Rel lit_rel_identity(LitSet events);                  /* [events] */

Rel lit_rel_or(Rel a, Rel b);
Rel lit_rel_and(Rel a, Rel b);
Rel lit_rel_minus(Rel a, Rel b);
Rel lit_rel_seq(Rel a, Rel b); /* a;b */
Rel lit_rel_seq3(Rel a, Rel b, Rel c);
Rel lit_rel_between(LitSet from, Rel r, LitSet to); /* [from];r;[to] */
Rel lit_rel_inverse(Rel r);
Rel lit_rel_optional(Rel r);      /* r? */
Rel lit_rel_transitive(Rel r);    /* r⁺ */
Rel lit_rel_without_loops(Rel r); /* r \ [E] */

/* Leaves in `r` only the pairs that are also in `kept`. */
void lit_rel_narrow(LitRelation *r, Rel kept);

LitSet lit_rel_field(Rel r); /* the events at either end of some pair */
gboolean lit_rel_any(Rel r);
gboolean lit_rel_irreflexive(Rel r);
gboolean lit_rel_opposes(Rel sparse, Rel other); /* whether sparse;other leads from some event to itself */
gboolean lit_rel_acyclic(Rel r);
