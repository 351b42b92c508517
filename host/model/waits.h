/* waits.h: which executions with a waiting thread are worth a search.
 *
 * A thread that waits on an older write could go on, and then the execution is only the start of another. So, once it
 * is known that a wait can happen and that its own round has no race, it need only be tried on the last writes. */
#pragma once

#include "model/graph.h"

/* The accesses of the rounds in which threads wait. */
LitSet lit_waiting_rounds(const LitGraph *g);

/* Adds to `order` the pairs that put those after all other accesses to their locations. */
void lit_order_waits_last(const LitGraph *g, LitRelation *order);

/* Sets, for each cell, the threads that write it on some path. */
void lit_find_writers(const LitTest *test, const LitPaths *paths, LitThreads writers[LIT_MAX_CELLS]);

/* Whether every value that can come last would end the thread's wait. The graph need not be built, and only the
 * `chosen` threads need have their paths. No floating-point operator may steer. */
gboolean lit_wait_must_end(const LitGraph *g, int thread, LitThreads chosen, const LitThreads *writers);
