/* path.h: the ways through one thread. Along a path, each read gives an unknown, and all other values are
 * terms over those unknowns. The path's guards say which values lead along it. */
#pragma once

#include "model/relation.h"
#include "syntax/real.h"
#include "syntax/test.h"

/* A step of work takes about 4 ns. The fuzzers are built with less. */
#ifndef LIT_MAX_WORK
#define LIT_MAX_WORK 400000000
#endif

enum {
    LIT_MAX_PATHS = 4096,       /* of one thread */
    LIT_MAX_TERMS = 1 << 18,    /* on one path */
    LIT_MAX_ROUNDS = 16,        /* of a loop whose count is not constant, idle ones apart */
    LIT_MAX_WRITING_ROUNDS = 2, /* of a loop that stores, and neither counts nor has a barrier */
};

typedef enum { LIT_TERM_CONSTANT, LIT_TERM_READ, LIT_TERM_OPERATOR, LIT_TERM_REAL_OPERATOR } LitTermKind;

typedef struct {
    LitTermKind kind;
    LitType type;
    LitOp op;
    int left, right;       /* earlier terms */
    int event;             /* of a read */
    gboolean is_predicted; /* a read that gives `value` on this path, as if by a guard */
    gboolean steers;       /* some thread's choice of path may depend on it */
    LitValue value;        /* of a constant */
    const LitNode *node;   /* of an operator on floating-point values; its operands have the type of its first child */
} LitTerm;

typedef struct {
    int term;
    gboolean is_true;
} LitGuard;

enum { LIT_NO_TERM = -1 };

/* Of an update whose value is predicted; see prediction/tickets.h. */
typedef struct {
    int number;
    LitThreads rivals; /* those that have this turn in one case or another; none for any other event */
} LitTurn;

typedef struct {
    const LitNode *node; /* NULL for an initial write */
    int thread;          /* -1 for an initial write */
    int cell;            /* -1 for a fence */
    int read, written;   /* terms, or LIT_NO_TERM */
    gboolean is_atomic;
    LitOrder order;
    gboolean is_spurious_failure; /* of a weak compare-exchange */
    LitTurn turn;
    gboolean is_blind; /* an update that uses what it reads only to compute what it writes */
} LitEvent;

/* Two operands of one expression. Program order leaves the events from `first` to `middle` unordered with those from
 * there to `end`, and otherwise follows the numbers of the events. */
typedef struct {
    int first, middle, end;
} LitOperands;

/* A path that does not reach its thread's end can race, but gives no state. */
typedef enum {
    LIT_PATH_FINISHES,
    LIT_PATH_WAITS,   /* in a loop, until another thread writes */
    LIT_PATH_BLOCKS,  /* at a barrier, or before its command starts, for a thread that does not finish */
    LIT_PATH_GOES_ON, /* round a loop, beyond its depth */
    LIT_PATH_IS_CUT,  /* in a loop that is followed no further at any depth */
} LitEnding;

typedef struct {
    GArray *events, *terms, *guards, *operands;
    int registers[LIT_MAX_REGISTERS]; /* the term of each final value */
    int barriers[LIT_SCOPES];         /* how many it passes, by the group that they join */
    LitEnding ending;
    int last_round; /* the first event of the round in which it waits */
    gboolean may_race_in_wait;
    const LitNode *last_loop;     /* the one in which it waits or goes on */
    gboolean is_count_constant;   /* of that loop */
    const LitNode *next_barrier;  /* at which it blocks; NULL if it never starts */
    const LitNode *stray_address; /* the first index outside its array */
    int stray_index;              /* its term */
    gboolean is_taken;            /* for the search: by some consistent execution */
} LitPath;

LitPath *lit_path_new(void);
LitPath *lit_path_copy(const LitPath *path);
void lit_path_free(LitPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitPath, lit_path_free)

/* Marks the blind updates, and drops the terms that nothing uses. Only observed registers keep their values. */
void lit_path_tidy(LitPath *path, const LitTest *test, int thread);

gboolean lit_term_is_operator(const LitTerm *term);

/* Two updates commute if this is the same for the integer operators of both, and not negative. */
int lit_commuting_kind(const LitTerm *term);

/* What an operator on floating-point values may give. */
LitRealResult lit_term_apply_real(const LitTest *test, const LitTerm *term, LitValue left, LitValue right);

typedef struct {
    gboolean is_made;
    LitValue value;
} LitPrediction;

typedef struct {
    LitPrediction read;
    LitTurn turn;
} LitPredictedEvent;

/* `values` has an entry for each term, made only for some reads. Fills in what follows from those, and returns whether
 * they contradict no guard. Of the results that a floating-point operator may give, it takes one. */
gboolean lit_path_admits(const LitPath *path, const LitTest *test, LitPrediction *values);

/* What the search for paths is to assume. */
typedef struct {
    GHashTable *depths; /* maps a loop to the number of rounds to follow it for, where that is not 0 */
    GArray *predictions[LIT_MAX_THREADS];   /* a LitPredictedEvent for each event of the thread's trunk, or NULL */
    gboolean reduces;                       /* leave out the paths that no consistent execution needs */
    guint64 own_locations[LIT_MAX_THREADS]; /* see usage.h; may be none */
} LitAssumptions;

typedef struct {
    GPtrArray *of_thread[LIT_MAX_THREADS];
    gboolean reals_steer; /* some operator on floating-point values does */
    gint64 work;
} LitPaths;

/* path_finder.c. Fails with LIT_TEST_ERROR_TOO_BIG. Clear `paths` either way. */
gboolean lit_paths_find(LitPaths *paths, const LitTest *test, const LitAssumptions *assumptions, GError **error);
void lit_paths_clear(LitPaths *paths);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitPaths, lit_paths_clear)

/* path.c: sets LitTerm.steers and LitPaths.reals_steer. */
void lit_paths_mark_steering(LitPaths *paths, const LitTest *test);

/* A thread's trunk is what it does before its first choice. The ending is LIT_PATH_FINISHES if it has none. */
LitPath *lit_trunk_of(const LitTest *test, int thread, const LitAssumptions *assumptions, gint64 *work);

void lit_fail_too_big(const LitTest *test, LitPos pos, const char *what, int limit, GError **error);
