/* control.h: a weakened copy of a test, whose outcomes show that the test had a chance to fail. */
#pragma once

#include "model/analysis.h"

typedef struct {
    const LitAnalysis *original;
    gboolean forbids; /* the test forbids its condition, or something that a weakened copy allows */

    /* These three are NULL if no copy counts. */
    const char *kind; /* "relaxed", "demoted", "split", "widened", "reversed" or "swapped" */
    LitTest *test;
    LitAnalysis *analysis;

    gboolean shows_on_x86;     /* a target needs no more than store buffers, if the threads overlap */
    gboolean needs_no_overlap; /* a lost barrier or link shows even if no two threads run at once */
    gboolean is_narrow;        /* only the states that the condition asks about are targets */
    gboolean is_sought;        /* until then there is no copy, and `forbids` speaks only of the condition */
} LitControl;

/* A copy counts if it has no race, needs only `features`, and allows a target. The analysis must outlive the result. */
LitControl *lit_control_find(const LitAnalysis *original, LitFeatures features);

/* The same in two steps. The second checks several copies, and may take a hundred times as long as the test did. */
LitControl *lit_control_new(const LitAnalysis *original);
void lit_control_seek(LitControl *control, LitFeatures features);

void lit_control_free(LitControl *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitControl, lit_control_free)

/* Whether the test forbids this state, and the control giving it shows that the test had a chance to fail. */
gboolean lit_control_is_target(const LitControl *control, const LitValue *state);
