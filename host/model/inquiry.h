/* inquiry.h: judges the executions of one graph as executions.c builds them, and adds what they tell to the analysis.
 */
#pragma once

#include "model/executions.h"

typedef struct {
    LitSearch *search;
    LitAnalysis *analysis;
    const LitGraph *g;
    LitValues *values;
    LitExecution x;
    int last_write[LIT_MAX_CELLS];
    gboolean has_reals, reals_steer;

    /* An unfinished graph gives no state, so its search ends once these are settled. */
    gboolean has_new_path; /* one that no consistent execution has taken yet */
    gboolean seeks_hang, seeks_race;
} LitInquiry;

static inline gboolean lit_seeks_race(const LitInquiry *q)
{
    return q->seeks_race && q->analysis->race.kind == LIT_NO_RACE;
}

static inline gboolean lit_seeks_inexact(const LitInquiry *q)
{
    return q->reals_steer && !q->analysis->inexact_branch;
}

static inline gboolean lit_inquiry_is_over(const LitInquiry *q)
{
    return lit_search_is_exhausted(q->search) ||
           (q->g->is_unfinished && !q->has_new_path && !q->seeks_hang && !lit_seeks_race(q) && !lit_seeks_inexact(q));
}

/* Returns those of `readings` that accept the execution as far as it is built. Narrows `agreed`, unless that is
 * NULL, to the happens-before of each. */
unsigned lit_judge(LitInquiry *q, unsigned readings, gboolean looks_for_race, LitRelation *agreed);

/* Once every read has its source: takes in the execution with each set of values that it can have. `alive` holds the
 * readings that have accepted it so far. */
void lit_record_executions(LitInquiry *q, unsigned alive, gboolean may_race);

/* A race allows every outcome. The search goes on a little, so that a small test still has all its states listed. */
void lit_search_ends_soon(LitSearch *search);

/* The loop of the first thread that waits, if none is still at work. */
const LitNode *lit_loop_that_may_hang(const LitGraph *g);
