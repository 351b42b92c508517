/* values.h: what the terms of a graph come to, as its reads are given sources. */
#pragma once

#include "model/graph.h"
#include "syntax/real.h"

typedef struct {
    const LitGraph *graph;
    int source[LIT_MAX_EVENTS]; /* of each read; -1 while it has none */
    LitValue *value;
    gboolean *is_known;
    int *trail; /* the known terms, in the order in which they became so */
    int n_known;
    gint64 work; /* terms looked at */
} LitValues;

/* Reads have no source yet. Use it again for each graph; `values` starts zeroed. */
void lit_values_reset(LitValues *values, const LitGraph *graph);
void lit_values_clear(LitValues *values);

/* Works out all that follows. Returns FALSE if that contradicts a guard of the paths. */
gboolean lit_values_propagate(LitValues *values);

/* After propagation: an operation whose result the specification leaves open, with those that it may have. Each is to
 * be tried with lit_values_guess. Returns LIT_NO_TERM, and no results, if there is none. */
int lit_values_open_term(const LitValues *values, LitRealResult *results);

void lit_values_guess(LitValues *values, int term, LitValue value);

/* Goes back to when n_known was `mark`. */
void lit_values_undo(LitValues *values, int mark);

/* Whether each read equals its source. All terms must be known. Only a guess can make this false. */
gboolean lit_values_agree(const LitValues *values);

/* An operation whose result depends on how a device rounds, or NULL. All terms must be known. */
const LitNode *lit_values_inexact(const LitValues *values);

/* Fills in the final state as far as it is known, and says in `is_known` which values are. `last_write` holds the
 * last event of each cell's history, or -1 while that is open. */
void lit_values_final_state(const LitValues *values, const int *last_write, LitValue *state, gboolean *is_known);

/* The LitValue to try for a read that depends on itself: 0, and each integer written in the test. */
GArray *lit_guesses(const LitTest *test);
void lit_add_compared_values(GArray *guesses, const LitProp *prop);
