/* path.h: the ways through one thread. Along a path, each read gives an unknown, and all other values are
 * terms over those unknowns. The path's guards say which values lead along it. */
#pragma once

#include "model/relation.h"
#include "syntax/test.h"

enum {
    LIT_MAX_PATHS = 4096,       /* of one thread */
    LIT_MAX_TERMS = 1024,       /* on one path */
    LIT_MAX_ROUNDS = 16,        /* of one loop, idle ones apart */
    LIT_MAX_WRITING_ROUNDS = 2, /* of a loop that stores, and does not count */
};

typedef enum { LIT_TERM_CONSTANT, LIT_TERM_READ, LIT_TERM_OPERATOR, LIT_TERM_REAL_OPERATOR } LitTermKind;

typedef struct {
    LitTermKind kind;
    LitType type;
    LitOp op;
    int left, right;     /* earlier terms */
    int event;           /* of a read */
    LitValue value;      /* of a constant */
    const LitNode *node; /* of an operator on floating-point values; its operands have the type of its first child */
} LitTerm;

typedef struct {
    int term;
    gboolean is_true;
} LitGuard;

enum { LIT_NO_TERM = -1 };

typedef struct {
    LitSet before;       /* the events sequenced before this one */
    const LitNode *node; /* NULL for an initial write */
    int thread;          /* -1 for an initial write */
    int cell;            /* -1 for a fence */
    int read, written;   /* terms, or LIT_NO_TERM */
    gboolean is_atomic;
    LitOrder order;
    gboolean is_spurious_failure; /* of a weak compare-exchange */
} LitEvent;

/* A path that does not reach its thread's end can race, but gives no state. */
typedef enum {
    LIT_PATH_FINISHES,
    LIT_PATH_WAITS,   /* in a loop, until another thread writes */
    LIT_PATH_BLOCKS,  /* at a barrier, for a thread that does not finish */
    LIT_PATH_GOES_ON, /* round a loop, beyond its depth */
} LitEnding;

typedef struct {
    GArray *events, *terms, *guards;
    int registers[LIT_MAX_REGISTERS]; /* the term of each final value */
    LitEnding ending;
    int last_round;               /* the first event of the round in which it waits */
    const LitNode *last_loop;     /* the one in which it waits or goes on */
    const LitNode *stray_address; /* the first index outside its array */
} LitPath;

typedef struct {
    GPtrArray *paths;
    const LitNode *cut_loop; /* a loop whose longer paths were dropped, at a possible loss */
} LitPaths;

/* `depths` maps a loop to the number of rounds to follow it for, where that is not 0.
 * Fails with LIT_TEST_ERROR_TOO_BIG. Clear `paths` either way. */
gboolean lit_paths_find(LitPaths *paths, const LitTest *test, int thread, GHashTable *depths, GError **error);
void lit_paths_clear(LitPaths *paths);

void lit_fail_too_big(const LitTest *test, LitPos pos, const char *what, int limit, GError **error);

/* liveness.c: maps each loop's node to a guint64, with a bit for each register that may yet be read or observed. */
GHashTable *lit_live_at_loops(const LitTest *test, int thread);
