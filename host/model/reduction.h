/* reduction.h: orders that the search may impose on the accesses to one location, because every execution that breaks
 * them tells no more than one that keeps them. Each function adds its pairs to `order`. */
#pragma once

#include "model/graph.h"

/* Sets `equals[t]` to the threads, t among them, that can change places with t: they have the same paths and stand
 * alike to every other thread, and no state reports their registers. */
void lit_find_equal_threads(const LitTest *test, const LitPaths *paths, LitThreads equals[LIT_MAX_THREADS]);

/* Equal threads that take the same path make their first accesses in the order of their numbers. `choice` holds the
 * number of each thread's path. */
void lit_order_equal_threads(const LitGraph *g, const LitThreads *equals, const int *choice, LitRelation *order);

/* If the only conflicts that are `open` lie between blind updates that commute, every execution has the same values.
 * One interleaving then stands for all, and this returns TRUE. The graph must have no possible race. */
gboolean lit_order_commuting_updates(const LitGraph *g, Rel open, LitRelation *order);

/* The events of the rounds in which threads wait. */
LitSet lit_waiting_rounds(const LitGraph *g);

/* Those rounds come last. A thread that waits on an older write could go on, and then the execution is only the start
 * of another. */
void lit_order_waits_last(const LitGraph *g, LitRelation *order);
