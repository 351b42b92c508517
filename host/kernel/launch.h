/* launch.h: everything that one launch of one test needs, as plain data that can cross to another process. */
#pragma once

#include "kernel/palette.h"
#include "kernel/program.h"
#include "kernel/settings.h"

#define LIT_RUN_ERROR (lit_run_error_quark())
GQuark lit_run_error_quark(void);

/* The first line of a message is the cause. Any further lines are the driver's own words. */
typedef enum {
    LIT_RUN_ERROR_DRIVER, /* a call failed, or the kernel did not run as launched */
    LIT_RUN_ERROR_BUILD,
    LIT_RUN_ERROR_CRASH,
    LIT_RUN_ERROR_TIMEOUT,
    LIT_RUN_ERROR_INTERRUPTED,
    LIT_RUN_ERROR_LACK, /* of the device, which is no fault */
} LitRunError;

typedef struct {
    guint64 instances;       /* a wish: the launch may be bigger or smaller */
    guint64 most_instances;  /* fewer teams play to keep within this; 0 for no limit */
    gboolean proves_overlap; /* it must be long enough for its meetings to count as evidence */
    int halvings;            /* how often a launch came back short */
    guint32 seed;            /* of the folding, the permutations and the order of the results */
    guint32 rotation;        /* of the seats, so that each thread has its turn at going first */
    LitPalette expected;     /* the values that the outcomes should have; never empty */
} LitSizing;

enum { LIT_MAX_HALVINGS = 12, LIT_PATTERN_BYTES = 4 * LIT_LINE_WORDS };

typedef struct {
    size_t offset, size;
    guint8 pattern[LIT_PATTERN_BYTES];
} LitFill;

typedef struct {
    gboolean is_on_host;
    int index; /* among the columns of results */
    LitType type;
    int thread; /* -1 for a cell */
} LitColumn;

typedef struct {
    LitLink link;         /* to the stage before */
    guint32 turns;        /* of a kernel: a bit for each that it plays */
    guint32 host_threads; /* 0 for a kernel */
} LitStage;

typedef struct {
    LitPlan plan;
    size_t groups, group_size;
    int seats, lanes;
    gboolean packs_seats;
    LitResultOrder order;
    LitMemoryKind memory;
    LitStage stages[LIT_MAX_THREADS];
    int n_stages;
    guint32 host_threads[LIT_MAX_THREADS]; /* of each host unit beside the kernel */
    guint host_patience;
    size_t cell_bytes, board_bytes, wide_bytes, local_bytes;
    LitFill fills[LIT_MAX_CELLS]; /* reset the cells; the board starts as zeros */
    int n_fills;
    LitColumn columns[LIT_MAX_OBSERVED + LIT_MAX_THREADS]; /* the observed names, then the threads that may give up */
    int n_columns, n_observed;
    gboolean computes_reals;      /* as in LitTest */
    LitPalette palette;           /* empty if values are their own codes */
    int unit_of[LIT_MAX_THREADS]; /* each work-group of the test */
} LitLaunch;

/* A test and its twin get the same launch from the same settings and sizing. */
void lit_launch_plan(LitLaunch *launch, const LitCast *cast, const LitTarget *target, const LitSettings *settings,
                     LitSizing sizing);

/* A launch that plays nothing. Some drivers finish compiling only at the first launch. */
void lit_launch_plan_idle(LitLaunch *launch, LitShape shape, const LitTarget *target);

/* One for each stage, and a last one that gathers the final values of locations, if any is observed. */
int lit_launch_plans(const LitLaunch *launch);

/* One of those. Each has its own places and reports on the board. */
LitPlan lit_launch_stage_plan(const LitLaunch *launch, int stage);
