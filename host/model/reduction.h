/* reduction.h: executions that the search may leave out, because each tells no more than one that it keeps. A function
 * that takes an `order` adds to it pairs of accesses to one location, for the search to keep in that order. */
#pragma once

#include "model/graph.h"

/* Whether states leave two threads free to change places: they report no register of either. With `are_uniform`, which
 * takes all registers of a state to be equal, they may report the same ones of both. */
gboolean lit_are_observed_alike(const LitTest *test, int a, int b, gboolean are_uniform);

gboolean lit_state_is_uniform(const LitTest *test, const LitValue *state);

/* Sets `equals[t]` to the threads, t among them, that can change places with t: they have the same paths, stand alike
 * to every other thread that does anything, and are observed alike. Where no state is sought, one that `ignores_data`
 * also lets threads differ in what they report, and in values that steer no branch. */
void lit_find_equal_threads(const LitTest *test, const LitPaths *paths, gboolean ignores_data, gboolean are_uniform,
                            LitThreads equals[LIT_MAX_THREADS]);

/* Equal threads that take the same path come to their first location in the order of their numbers. `choice` holds the
 * number of each thread's path. */
void lit_order_equal_threads(const LitGraph *g, const LitThreads *equals, const int *choice, LitRelation *order);

/* If the only conflicts that are `open` lie between blind updates that commute, every execution has the same values.
 * One interleaving then stands for all, and this returns TRUE. The graph must have no possible race. */
gboolean lit_order_commuting_updates(const LitGraph *g, Rel open, LitRelation *order);

/* Whether an update comes straight after a read of its location, and orders all that the read does. Of the writes that
 * have the value which the update reads, a read that cannot race need then only try the update's own source. */
gboolean lit_update_shadows(const LitGraph *g, int read, int update);
