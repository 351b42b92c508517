/* values.h: what the terms of a graph come to, as its reads are given sources. */
#pragma once

#include "model/graph.h"
#include "syntax/real.h"

/* What is to be worked out once a term is known. */
typedef struct {
    int term;
    int next; /* the next user of the same term, or -1 */
} LitUser;

/* All that follows from a source or a guess is worked out at once. */
typedef struct {
    const LitGraph *graph;
    int *source; /* of each read; -1 while it has none */
    LitValue *value;
    gboolean *is_known;
    int *trail; /* the known terms, in the order in which they became so */
    int n_known;
    int n_possible;    /* how many of those were known before one contradicted the paths */
    guint8 *ruled_out; /* of each term: bit 0 if a guard rules out zero, bit 1 if one rules out all else */
    int *first_user;
    LitUser *users;
    int n_users;
    gint64 work; /* counted as LIT_MAX_WORK is */
} LitValues;

/* Reads have no source yet. Use it again for each graph; `values` starts zeroed. */
void lit_values_reset(LitValues *values, const LitGraph *graph);
void lit_values_clear(LitValues *values);

/* Whether the branches can still go as the paths say. */
gboolean lit_values_fit(const LitValues *values);

/* Gives a read its source. Unlink the last read first; `mark` is as for lit_values_undo. */
void lit_values_link(LitValues *values, int read, int source);
void lit_values_unlink(LitValues *values, int read, int mark);

/* An operation whose result the specification leaves open, with those that it may have. Each is to
 * be tried with lit_values_guess. Returns LIT_NO_TERM, and no results, if there is none. */
int lit_values_open_term(const LitValues *values, LitRealResult *results);

void lit_values_guess(LitValues *values, int term, LitValue value);

/* Goes back to when n_known was `mark`. */
void lit_values_undo(LitValues *values, int mark);

/* Whether each read equals its source. All terms must be known. Only a guess can make this false. */
gboolean lit_values_agree(const LitValues *values);

/* What depends on how a device rounds. Each is the operation at its root, or NULL. */
typedef struct {
    const LitNode *branch;
    const LitNode *observed[LIT_MAX_OBSERVED];
} LitInexact;

/* Returns whether anything does; if not, `inexact` is left as it was. All terms must be known. */
gboolean lit_values_inexact(const LitValues *values, const int *last_write, LitInexact *inexact);

/* Fills in the final state as far as it is known, and says in `is_known` which values are. `last_write` holds the
 * last event of each cell's history, or -1 while that is open. */
void lit_values_final_state(const LitValues *values, const int *last_write, LitValue *state, gboolean *is_known);

/* The LitValue to try for a read that depends on itself: 0, and each integer written in the test. */
GArray *lit_guesses(const LitTest *test);
void lit_add_compared_values(GArray *guesses, const LitProp *prop);
