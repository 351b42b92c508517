/* tickets.h: a ticket is what a thread gets from an update of a counter, as in `slot = atomic_inc(n)`. Once the order
 * of those updates is fixed, their values can be predicted, and so can all that follows from them. So a test with very
 * many choices is searched in cases, one for each order. */
#pragma once

#include "syntax/test.h"

enum { LIT_MAX_TICKETS = 256 }; /* in one case */

typedef struct {
    guint64 locations;                  /* the counters; none if the search is not in cases */
    LitThreads equals[LIT_MAX_THREADS]; /* the threads that have its code and can change places with it */
    double choices;                     /* of a path for each thread without cases, roughly */

    /* For each turn of this case: which of its options is taken, and how many it has. */
    guint8 taken[LIT_MAX_TICKETS], options[LIT_MAX_TICKETS];
    int n_turns;
    LitThreads served; /* those that have had a ticket */
    double cases;      /* how many there are, if all are like this one */
} LitTickets;

/* Sets up the first case. There are counters only if there are more choices than `least_choices`. `are_uniform` is as
 * in reduction.h. */
void lit_tickets_find(LitTickets *tickets, const LitTest *test, double least_choices, gboolean are_uniform);

/* Starts the same case again. */
void lit_tickets_rewind(LitTickets *tickets);

/* The one that gets the next ticket, of those that wait for it. */
int lit_tickets_serve(LitTickets *tickets, LitThreads rivals);

/* Goes on to the next case, or returns FALSE and goes back to the first. */
gboolean lit_tickets_next_case(LitTickets *tickets);
void lit_tickets_first_case(LitTickets *tickets);

/* Equal threads are served in one order only. So this adds to a set of nodes their like in each equal thread. */
void lit_tickets_spread(const LitTickets *tickets, const LitTest *test, GHashTable *nodes);
