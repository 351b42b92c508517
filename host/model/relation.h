/* relation.h: sets of events as bit vectors, and relations between events as bit matrices.
 * Every operation returns a new relation from the arena of its operands, so that an axiom can be one
 * expression. Relations are never freed one by one: the arena is rewound. */
#pragma once

#include <glib.h>

enum { LIT_MAX_EVENTS = 128 };

/* Combine sets with & | ~. */
typedef guint64 LitSet __attribute__((vector_size(LIT_MAX_EVENTS / 8), aligned(8)));

#define LIT_NOTHING ((LitSet){0, 0})

static inline LitSet set_of(int event)
{
    guint64 bit = (guint64)1 << (event & 63);
    return event < 64 ? (LitSet){bit, 0} : (LitSet){0, bit};
}

static inline gboolean set_any(LitSet set)
{
    return (set[0] | set[1]) != 0;
}

static inline gboolean set_has(LitSet set, int event)
{
    return set_any(set & set_of(event));
}

static inline int set_size(LitSet set)
{
    return __builtin_popcountll(set[0]) + __builtin_popcountll(set[1]);
}

/* Removes and returns the lowest member; -1 if there is none. */
static inline int set_take(LitSet *set)
{
    if (!set_any(*set))
        return -1;
    int event = (*set)[0] ? __builtin_ctzll((*set)[0]) : 64 + __builtin_ctzll((*set)[1]);
    *set &= ~set_of(event);
    return event;
}

#define SET_EACH(event, set)                                                                                           \
    for (struct {                                                                                                      \
             LitSet left;                                                                                              \
             int first;                                                                                                \
         } each_##event = {(set), 1};                                                                                  \
         each_##event.first; each_##event.first = 0)                                                                   \
        for (int event; (event = set_take(&each_##event.left)) >= 0;) /* NOLINT(bugprone-macro-parentheses) */

typedef struct {
    GPtrArray *relations;
    guint used; /* set it back to an earlier value to free what was made since */
    int events; /* the size of the relations made from now on */
} LitArena;

typedef struct {
    LitArena *arena;
    int size;
    LitSet to[LIT_MAX_EVENTS];
} LitRelation;

typedef const LitRelation *Rel;

LitArena *lit_arena_new(void);
void lit_arena_free(LitArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitArena, lit_arena_free)

LitRelation *lit_rel_empty(LitArena *arena);
LitRelation *lit_rel_product(LitArena *arena, LitSet from, LitSet to); /* from × to */
Rel lit_rel_identity(LitArena *arena, LitSet events);                  /* [events] */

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

gboolean lit_rel_irreflexive(Rel r);
gboolean lit_rel_acyclic(Rel r);
