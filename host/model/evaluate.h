/* evaluate.h: the events and terms of expressions, on one walk along a path. path.c walks the statements. */
#pragma once

#include "model/path.h"

typedef struct {
    const LitTest *test;
    int thread;
    LitPath *path;
    const GArray *predictions; /* or NULL */
    guint64 own_locations;     /* see usage.h */
    GByteArray *choices;       /* made so far, then those that this walk must repeat */
    guint n_choices;
    guint trunk_length; /* in events, once there was a choice */
    gint64 work;
    const char *exceeded; /* what there are too many of, or NULL */
    int limit;
} LitWalk;

gboolean lit_walk_choose(LitWalk *walk);

/* Whether the term is true on this path; a choice, unless it is a constant. */
gboolean lit_walk_decide(LitWalk *walk, int term);

int lit_walk_constant(LitWalk *walk, LitValue value, LitType type);

/* Folds what the path already decides. */
int lit_walk_operate(LitWalk *walk, LitOp op, LitType type, int left, int right);

/* Makes the expression's events, and returns the term of its value. */
int lit_walk_evaluate(LitWalk *walk, const LitNode *node);

const LitTerm *lit_walk_term(const LitWalk *walk, int term);
LitEvent *lit_walk_event(const LitWalk *walk, int event);
