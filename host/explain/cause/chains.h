/* chains.h: relations that remember why they hold. For each related pair of events, a Chains keeps the shortest chain
 * of basic steps from the one to the other. They combine as in relation.h, and last as long as their arena. */
#pragma once

#include "explain/story.h"
#include "model/axioms.h"

typedef struct {
    LitEdgeKind kind;
    int from, to;
} LitStep;

/* Whether it is a step in the history of one location. */
static inline gboolean lit_step_communicates(const LitStep *step)
{
    return step->kind == LIT_EDGE_READS_FROM || step->kind == LIT_EDGE_OVERWRITTEN || step->kind == LIT_EDGE_MISSES;
}

typedef struct LitChainArena LitChainArena;
typedef const struct LitChains *Chains;

/* The work grows with the cube of the number of events. So in a larger execution the chains keep to the events of one
 * short cycle that no interleaving has, or of one short way between `a` and `b`. */
enum { LIT_MAX_CHAINED_EVENTS = 128 };

LitChainArena *lit_chain_arena_new(const LitExecution *x);
LitChainArena *lit_chain_arena_between(const LitExecution *x, int a, int b);
LitChainArena *lit_chain_arena_along(const LitExecution *x, Rel steps, int from, int to); /* one way, at any size */
void lit_chain_arena_free(LitChainArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitChainArena, lit_chain_arena_free)

Chains lit_chains_of(LitChainArena *arena, LitEdgeKind kind, Rel steps);
Chains lit_chains_given(LitChainArena *arena, LitSet among, Rel barriers); /* one step of sb or of that part of bar */
Chains lit_chains_communicating(LitChainArena *arena);                     /* one step of rf, mo or rb */

Chains lit_chains_or(Chains a, Chains b); /* of two chains of one length, that of `a` */
Chains lit_chains_seq(Chains a, Chains b);
Chains lit_chains_around(Chains before, Chains r, Chains after); /* before?;r;after? */
Chains lit_chains_transitive(Chains r);
Chains lit_chains_within(Chains r, Rel pairs);

/* These give an array of LitStep for the caller to own, or NULL if there is no such chain. */
GArray *lit_chains_steps(Chains r, int from, int to);
GArray *lit_chains_shortest_loop(Chains r); /* from an event to itself */

/* Makes the step at `first` the first of a cycle. */
void lit_cycle_rotate(GArray *cycle, guint first);
