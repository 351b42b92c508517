/* candidates.h: the executions that would give an outcome if the model did not reject them. The analysis prunes
 * those, so they have a search of their own, which the outcome steers and a budget bounds. */
#pragma once

#include "explain/cause/snapshot.h"

/* What is wrong with a candidate within one location, whatever the model. */
typedef enum {
    LIT_NO_ANOMALY,
    LIT_ANOMALY_ATOMICITY, /* a write comes between the halves of a read-modify-write */
    LIT_ANOMALY_ORDER,     /* a thread's accesses to one location are out of order, or one reads the future */
    LIT_ANOMALIES,
} LitAnomaly;

typedef struct {
    GPtrArray *kept[LIT_ANOMALIES]; /* LitSnapshot: the first few of each kind */
    guint count;
    gboolean is_cut;    /* the budget ran out, so there may be more */
    gboolean has_loops; /* more rounds of a loop may give more */
} LitCandidates;

/* Candidates in which every thread ends, the final state satisfies `goal`, and no reading is obeyed. */
LitCandidates *lit_candidates_find(const LitAnalysis *analysis, const LitProp *goal);
void lit_candidates_free(LitCandidates *candidates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitCandidates, lit_candidates_free)

/* Whether a short search proves that no candidate at all, accepted or not, satisfies `goal`. */
gboolean lit_is_unobtainable(const LitAnalysis *analysis, const LitProp *goal);
