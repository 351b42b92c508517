/* graph.h: the events of one path through each thread, with the sets and relations that are fixed before any
 * read has a source. The names are those of docs/model.md. */
#pragma once

#include "model/path.h"

typedef struct {
    const LitTest *test;
    LitArena *arena;
    const LitPath *paths[LIT_MAX_THREADS];
    int first_term[LIT_MAX_THREADS];
    int initial_write[LIT_MAX_CELLS]; /* -1 for a cell that no path accesses */

    int n_events;
    LitEvent *events; /* the initial writes, then one thread after another */
    int first_event[LIT_MAX_THREADS + 1];
    GArray *terms, *guards;

    LitSet all, initial, reads, writes, updates, fences, atomics, seq_cst, releases, acquires;
    LitSet region[LIT_SPACES];
    LitSet of_thread[LIT_MAX_THREADS];
    Rel sb, thd, loc, init;
    Rel bar;          /* what barriers and commands order */
    Rel bar_in_scope; /* without the threads that a barrier's memory scope does not hold */
    Rel missed;       /* from what a thread does instead of coming to a barrier, to another's exit from that */
    Rel phase;        /* thd, with no barrier between the two */
    Rel fb, bf;       /* [F];sb and sb;[F] */

    gboolean is_unfinished;           /* some thread has not finished */
    const LitNode *stray_address;     /* an index outside its array */
    const LitNode *unmatched_barrier; /* one that another thread of its group does not run alike */
} LitGraph;

typedef enum { LIT_INCLUSION_WRITTEN, LIT_INCLUSION_EQUAL, LIT_INCLUSION_CONTAIN } LitInclusion;

LitGraph *lit_graph_new(const LitTest *test);
void lit_graph_free(LitGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitGraph, lit_graph_free)

/* Lays out graph->paths, and rewinds the arena. Returns FALSE if they have more than LIT_MAX_EVENTS events. */
gboolean lit_graph_build(LitGraph *graph);

/* incl(X): the pairs of atomic accesses and fences whose scopes are inclusive in a region. */
Rel lit_graph_inclusive(const LitGraph *graph, LitSpace region, LitInclusion rule);

LitScope lit_graph_written_scope(const LitGraph *graph, int event);
