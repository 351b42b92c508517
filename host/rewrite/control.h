/* control.h: the weakened twin whose outcomes show that a test had a chance to fail. */
#pragma once

#include "model/analysis.h"

typedef struct {
    const LitAnalysis *original;
    gboolean forbids; /* the test forbids its condition, or something that a twin allows */

    /* These three are NULL if no twin counts. */
    const char *kind; /* "relaxed", "demoted", "split", "reversed" or "swapped" */
    LitTest *twin;
    LitAnalysis *analysis;

    gboolean shows_on_x86;     /* a target needs no more than store buffers, if the threads overlap */
    gboolean needs_no_overlap; /* a lost barrier or link shows even where threads take turns */
    gboolean is_narrow;        /* only the states that the condition asks about are targets */
} LitControl;

/* A twin counts if it has no race, needs only `features`, and allows a target. The analysis must outlive the result. */
LitControl *lit_control_find(const LitAnalysis *original, LitFeatures features);
void lit_control_free(LitControl *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitControl, lit_control_free)

/* Whether the test forbids this state, and the twin giving it shows that the test had a chance to fail. */
gboolean lit_control_is_target(const LitControl *control, const LitValue *state);
