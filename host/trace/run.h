/* run.h: the events of one logged run, in the test's terms: threads, calls and cells. */
#pragma once

#include "trace/source.h"

typedef enum {
    LIT_MOVE_STORE,
    LIT_MOVE_LOAD,
    LIT_MOVE_UPDATE, /* a load and a store in one step */
    LIT_MOVE_CLIMB,  /* a store leaves its write buffer */
    LIT_MOVE_PASS,   /* a thread passes a fence or a barrier */
    LIT_MOVE_KINDS
} LitMoveKind;

enum { LIT_NO_MOVE = -1 };

/* Moves name each other by their index. */
typedef struct {
    LitMoveKind kind;
    int thread;          /* of a climb, the one whose release drained the store, or -1 */
    const LitNode *call; /* NULL without a thread */
    int cell;
    guint64 loaded, stored, mask;
    SimLevel level; /* that a store or a climb reaches */
    int store;      /* of a climb, and of a load that finds its value in a write buffer */

    /* A load may miss a store that was made before it. A store may overtake one to its cell on the way to memory. */
    int ignored;
    gboolean is_stale; /* a cache hid that one, and not a write buffer */
    SimLevel hidden_at;

    guint64 write; /* the machine's name for a store */
} LitMove;

typedef struct {
    const LitTest *test;
    GArray *moves; /* LitMove, in the order of time */
    LitValue state[LIT_MAX_OBSERVED];
} LitTracedRun;

/* Reads one launch, and moves `*next` past it. NULL if a thread did not run to its end, or the log ends first. */
LitTracedRun *lit_traced_run_read(const LitTraceSource *source, const SimEvent **next, const SimEvent *end);
void lit_traced_run_free(LitTracedRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTracedRun, lit_traced_run_free)

static inline LitMove *lit_move(const LitTracedRun *run, int index)
{
    return &g_array_index(run->moves, LitMove, index);
}

static inline int lit_moves(const LitTracedRun *run)
{
    return (int)run->moves->len;
}

static inline gboolean lit_move_loads(const LitMove *move)
{
    return move->kind == LIT_MOVE_LOAD || move->kind == LIT_MOVE_UPDATE;
}

static inline gboolean lit_move_stores(const LitMove *move)
{
    return move->kind == LIT_MOVE_STORE || move->kind == LIT_MOVE_UPDATE;
}

/* Whether it is the load of a compare-exchange that stores nothing. */
gboolean lit_move_fails(const LitTracedRun *run, const LitMove *move);

/* Whether a store or a climb ends in the cell's memory. */
gboolean lit_move_arrives(const LitTracedRun *run, const LitMove *move);

/* The moves that ignore a store. With none, the threads have merely taken turns. */
int lit_traced_run_delays(const LitTracedRun *run);
