/* route.h: relations that remember why they hold. For each related pair of events, a Routes keeps the shortest way
 * from the one to the other in basic steps. They combine as in relation.h, and last as long as their atlas. */
#pragma once

#include "model/axioms.h"

typedef enum {
    LIT_STEP_PROGRAM,
    LIT_STEP_READS_FROM,
    LIT_STEP_OVERWRITTEN,
    LIT_STEP_MISSES,
    LIT_STEP_SYNCHRONISES,
    LIT_STEP_BARRIER,
    LIT_STEP_COMMAND,
} LitStepKind;

typedef struct {
    LitStepKind kind;
    int from, to;
} LitStep;

/* Whether it is a step in the history of one location. */
static inline gboolean lit_step_communicates(const LitStep *step)
{
    return step->kind == LIT_STEP_READS_FROM || step->kind == LIT_STEP_OVERWRITTEN || step->kind == LIT_STEP_MISSES;
}

typedef struct LitAtlas LitAtlas;
typedef const struct LitRoutes *Routes;

LitAtlas *lit_atlas_new(const LitExecution *x);
void lit_atlas_free(LitAtlas *atlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitAtlas, lit_atlas_free)

Routes routes_of(LitAtlas *atlas, LitStepKind kind, Rel steps);
Routes routes_given(LitAtlas *atlas, LitSet among); /* one step of program order, a barrier or a command */
Routes routes_communicating(LitAtlas *atlas);       /* one step of rf, mo or rb */

Routes routes_or(Routes a, Routes b); /* of two routes of one length, that of `a` */
Routes routes_seq(Routes a, Routes b);
Routes routes_around(Routes before, Routes r, Routes after); /* before?;r;after? */
Routes routes_transitive(Routes r);
Routes routes_within(Routes r, Rel pairs);

/* These give an array of LitStep for the caller to own, or NULL if there is no such route. */
GArray *routes_path(Routes r, int from, int to);
GArray *routes_shortest_loop(Routes r); /* from an event to itself */

/* Makes the step at `first` the first of a cycle. */
void lit_cycle_rotate(GArray *cycle, guint first);
