/* executions.h: the search through the executions of one graph. search.c gives it each graph in turn. */
#pragma once

#include "model/prediction/broadcast.h"
#include "model/prediction/tickets.h"
#include "model/search.h"

typedef struct {
    LitAnalysis *analysis;
    LitWatcher *watcher;
    LitGraph *g;
    LitValues values;
    GArray *guesses; /* the values tried for a read that depends on itself; NULL until there is one */

    LitPaths paths;
    int choice[LIT_MAX_THREADS];           /* the number of each thread's path in the graph */
    LitThreads equals[2][LIT_MAX_THREADS]; /* in a graph that finishes, and in one that does not */
    LitThreads writers[LIT_MAX_CELLS];
    gboolean are_uniform;      /* the states so far, and those to come are taken to be; see reduction.h */
    LitThreads without_choice; /* those that have one path */

    LitBeliefs beliefs; /* of the paths that are chosen */
    LitTickets tickets;
    guint64 mispredicted;     /* a bit for each location */
    GHashTable *longer_loops; /* maps those that an execution follows beyond their depth to its is_count_constant */
} LitSearch;

static inline void note_first(const LitNode **first, const LitNode *node)
{
    *first = *first ? *first : node;
}

/* The work and its budget are those of the graph's arena. */
static inline gboolean lit_search_is_exhausted(const LitSearch *search)
{
    const LitArena *arena = search->g->arena;
    return arena->work + search->values.work > arena->budget ||
           g_hash_table_size(search->analysis->index) > LIT_MAX_STATES;
}

/* Adds to the analysis what the executions of search->g tell. */
void lit_search_executions(LitSearch *search);
