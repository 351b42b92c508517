/* loops.h: how the registers of a thread flow around each of its loops. */
#pragma once

#include "syntax/test.h"

/* Each field has a bit for each register. */
typedef struct {
    guint64 live;    /* may be read, or observed, after a round ends */
    guint64 carried; /* may shape what the next round does, beyond whether there is one */
    guint64 tested;  /* read by the condition */
} LitLoopFacts;

/* Maps each loop's node to its LitLoopFacts. */
GHashTable *lit_loop_facts(const LitTest *test, int thread);
