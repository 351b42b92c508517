/* launch.h: everything that one launch of one test needs, as plain data that can cross to another process. */
#pragma once

#include "kernel/palette.h"
#include "kernel/program.h"

#define LIT_RUN_ERROR (lit_run_error_quark())
GQuark lit_run_error_quark(void);

/* The first line of a message is the cause. Any further lines are the driver's own words. */
typedef enum {
    LIT_RUN_ERROR_DRIVER, /* a call failed, or the kernel did not run as launched */
    LIT_RUN_ERROR_BUILD,
    LIT_RUN_ERROR_CRASH,
    LIT_RUN_ERROR_TIMEOUT,
    LIT_RUN_ERROR_INTERRUPTED,
} LitRunError;

/* What is tuned. None of it changes which outcomes a test allows. */
typedef struct {
    int chunk;             /* instances of a lane between two meetings; a power of two */
    int stride;            /* cells from one instance to the next; a power of two */
    gboolean shares_lines; /* the locations of one instance lie side by side, where they fit a cache line */
    gboolean preloads;
    gboolean contends;
    int step;         /* instances of one folded work-group in a row; a power of two */
    int stress;       /* rounds of noise from spare work-groups */
    int pre_stress;   /* rounds of noise from the test's own work-items, before each chunk */
    gboolean spreads; /* the work-groups of an instance are far apart in the launch, rather than neighbours */
} LitSettings;

typedef struct {
    guint64 instances;   /* a wish: the launch may be bigger or smaller */
    int halvings;        /* how often a launch came back short */
    guint32 seed;        /* of the folding and the lanes */
    guint32 rotation;    /* of the seats, so that each thread has its turn at going first */
    LitPalette expected; /* the values that the outcomes should have; never empty */
} LitSizing;

enum { LIT_MAX_HALVINGS = 12, LIT_PATTERN_BYTES = 4 * LIT_LINE_WORDS };

typedef struct {
    size_t offset, size;
    guint8 pattern[LIT_PATTERN_BYTES];
} LitFill;

typedef enum { LIT_FROM_CELL, LIT_FROM_KERNEL, LIT_FROM_HOST } LitColumnSource;

typedef struct {
    LitColumnSource source;
    int index; /* of the cell, or of the column of results */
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
    LitPalette palette;           /* empty if values are their own codes */
    int unit_of[LIT_MAX_THREADS]; /* each work-group of the test */
} LitLaunch;

/* A test and its twin get the same launch from the same settings and sizing. */
void lit_launch_plan(LitLaunch *launch, const LitCast *cast, const LitTarget *target, const LitSettings *settings,
                     LitSizing sizing);

/* A launch that plays nothing. Some drivers finish compiling only at the first launch. */
void lit_launch_plan_idle(LitLaunch *launch, LitShape shape);

/* The plan of one stage's kernel. Each has its own places and reports on the board. */
LitPlan lit_launch_stage_plan(const LitLaunch *launch, int stage);
