/* launch.h: everything that one launch of one test needs, as plain data that can cross to another process. */
#pragma once

#include "kernel/dictionary.h"
#include "kernel/direct/instance.h"
#include "kernel/program.h"
#include "kernel/run_error.h"
#include "kernel/settings.h"

typedef struct {
    guint64 instances;       /* a wish: the launch may be bigger or smaller */
    guint64 most_instances;  /* clusters, chunks and lanes shrink to keep about within this; 0 for no limit */
    guint64 timed_instances; /* that these settings are known to play quickly. Only so may a GPU get more steps */
    gboolean is_unbounded;   /* as early releases saved it: only clusters shrink, and steps have no bound */
    gboolean proves_overlap; /* it must be long enough for its rendezvous to count as evidence */
    int halvings;            /* how often a launch came back short */
    guint32 seed;            /* of the assignments, the permutations and the order of the results */
    guint32 rotation;        /* of the slots, so that each thread goes first in some launches */
    guint32 place; /* on a CPU, chooses where in a large buffer the cells lie; 0 for the start of a small one */
    LitDictionary expected; /* the values that the outcomes should have; never empty */
} LitSizing;

enum { LIT_MAX_HALVINGS = 12, LIT_CHUNKS_FOR_OVERLAP = 64, LIT_PATTERN_BYTES = 4 * LIT_LINE_WORDS };

/* In the GPU layout, a launch of this many instances has its reports digested, and is counted while the next runs. */
enum { LIT_LARGE_GPU_LAUNCH = 1 << 12 };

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
    guint32 test_groups;  /* of a kernel: a bit for each row of the plan's bodies that it plays */
    guint32 host_threads; /* 0 for a kernel */
} LitStage;

struct LitLaunch {
    LitPlan plan;
    guint32 seed; /* of its sizing, for a simulated device */
    size_t groups, group_size;
    size_t closing_groups; /* of a last launch that gathers final values and digests reports; 0 if there is none */
    int slots, lanes;
    gboolean packs_slots;
    LitResultOrder order;
    LitMemoryKind memory;
    LitStage stages[LIT_MAX_RUN_THREADS];
    int n_stages;
    guint32 host_threads[LIT_MAX_RUN_THREADS]; /* of each host group beside the kernel */
    guint host_spin_budget;
    size_t cell_bytes, harness_bytes, wide_bytes, local_bytes;
    guint read_at;                    /* the host reads the harness buffer from this word on */
    LitFill fills[LIT_MAX_RUN_CELLS]; /* reset the cells; the harness buffer starts as zeros */
    int n_fills;
    LitColumn columns[LIT_MAX_RUN_OBSERVED + LIT_MAX_RUN_THREADS]; /* the observed names, then the threads' statuses */
    int n_columns, n_observed;
    gboolean computes_reals;           /* as in LitTest */
    LitDictionary dictionary;          /* empty if values are their own codes */
    int group_of[LIT_MAX_RUN_THREADS]; /* each test group: the work-group of a cluster, or the host group after those */
    guint direct_kernel;               /* as in LitCompiledTest */
    LitInstance instance;              /* only for that */
};

/* A test and its control get the same launch from the same settings and sizing. */
void lit_launch_plan(LitLaunch *launch, const LitCompiledTest *compiled, const LitTarget *target,
                     const LitSettings *settings, LitSizing sizing);

/* A launch that plays nothing. Some drivers finish compiling only at the first launch. */
void lit_launch_plan_idle(LitLaunch *launch, LitGeometry geometry, const LitTarget *target);

/* The work-items of a work-group that make noise and idle. */
guint lit_noisy_items(const LitLaunch *launch);

/* One for each stage, and one for the closing launch. */
int lit_launch_plans(const LitLaunch *launch);

/* One of those. Each has its own arrivals and reports in the harness buffer. */
LitPlan lit_launch_stage_plan(const LitLaunch *launch, int stage);
size_t lit_launch_groups(const LitLaunch *launch, int stage);
guint lit_launch_reports_at(const LitLaunch *launch, int stage);

/* Of the harness buffer. */
size_t lit_launch_bytes_read(const LitLaunch *launch);
