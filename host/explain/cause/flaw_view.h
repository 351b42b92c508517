/* flaw_view.h: what flaw.c and flaw_seq_cst.c share. */
#pragma once

#include "explain/cause/flaw.h"

#define STEP(steps, i) (&g_array_index(steps, LitStep, i))

/* An execution as one rulebook sees it. */
typedef struct {
    const LitExecution *x;
    const LitRulebook *book;
    LitOrdering ordering;
    Rel carries; /* from a write to the reads of its release sequence */
} View;

static inline void add_flaw(GArray *flaws, LitFlaw flaw)
{
    g_array_append_val(flaws, flaw);
}

static inline int any_of(LitSet set)
{
    return set_take(&set);
}

static inline int region_for(const View *v, LitSpace space)
{
    return v->ordering.n_regions == 1 ? 0 : (int)space;
}

/* The link made by the run of reads-from at step `*i`, which moves to the last of them. Another access to the same
 * location takes the place of one at either end, if it has the order that this one lacks and would do as well. */
LitFlaw lit_link_at(const View *v, const GArray *steps, guint length, guint *i);
gboolean lit_link_holds(const View *v, LitSpace space, const LitFlaw *link);

/* The LitFlaw of a cycle, which it may turn. */
GArray *lit_seq_cst_flaws(const View *v, GArray *cycle);
