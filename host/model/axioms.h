/* axioms.h: a candidate execution, and the building blocks of the models.
 * docs/model.md gives each in the usual notation, with the section of the specification it comes from. */
#pragma once

#include "model/analysis.h"
#include "model/graph.h"

typedef struct {
    const LitGraph *g;
    LitClVersion version;
    Rel incl[LIT_SPACES];
    Rel unsafe; /* the conflicting pairs that race unless happens-before orders them */

    /* While it is not complete, some locations have neither rf nor mo. A reading then checks only those
     * axioms that further edges cannot mend. */
    gboolean is_complete;
    gboolean has_all_atomics; /* though it is not complete, so happens-before grows no further */
    Rel rf, mo, rb, eco;

    Rel hb; /* left by the last reading that has races */
} LitExecution;

/* Sets rb and eco from rf and mo. */
void lit_derive_communication(LitExecution *x);

/* Sets incl and unsafe. */
void lit_prepare_races(LitExecution *x, const LitModel *model);

/* What a reading makes of an execution. Without regions there is one, which holds every event. */
typedef struct {
    int n_regions;
    LitSet region[LIT_SPACES];
    Rel bar[LIT_SPACES], sw[LIT_SPACES], hb[LIT_SPACES];
    Rel cross_region; /* the part of sw that counts in both regions */
} LitOrdering;

/* The part of happens-before, between accesses to one location, that every reading of the model gives to every
 * execution: program order, barriers and commands. */
Rel lit_given_order(const LitGraph *g, const LitModel *model);

/* Unlike lit_obeys, lit_ordering goes on where an axiom is broken. Both set x->hb. */
gboolean lit_obeys(LitExecution *x, const LitReading *reading);
LitOrdering lit_ordering(LitExecution *x, const LitReading *reading);
Rel lit_release_sequence(const LitExecution *x, const LitReading *reading);
gboolean lit_seq_cst_applies(const LitExecution *x, const LitReading *reading);

/* As lit_obeys, for a complete execution, and sets `race`, whose kind is LIT_NO_RACE if there is none. Under some
 * readings an execution can have a race though it does not obey. */
gboolean lit_obeys_with_race(LitExecution *x, const LitReading *reading, LitRace *race);

/* The one scope for which OpenCL 2.0 promises an order of seq_cst operations. */
LitScope lit_seq_cst_scope_of_2_0(const LitTest *test);

/* seq_cst.c */
gboolean lit_seq_cst_order_exists(LitExecution *x, LitSeqCstRule rule, const LitOrdering *ordering);

/* The pairs of seq_cst events that a rule puts in order. Only the total rule can fail though they have no cycle. */
Rel lit_seq_cst_edges(const LitExecution *x, LitSeqCstRule rule, const LitOrdering *ordering);

/* From a seq_cst read to each write that may not be the last one of its location before it in the total order. */
Rel lit_hiding_writes(const LitExecution *x, Rel hb);

/* The reference models that every outcome is also held against, for its class. */
gboolean lit_is_interleaving(LitExecution *x);
gboolean lit_is_sequential(LitExecution *x);
gboolean lit_is_sequential_in_phases(LitExecution *x); /* one thread at a time, each to its next barrier */
gboolean lit_is_store_buffered(LitExecution *x);       /* only a store and a later load change places */
