/* fault.h: whether a test is right, by a search that stops at the first sign that it is not. */
#pragma once

#include "model/analysis.h"

typedef enum { LIT_WRONG, LIT_RIGHT, LIT_ENDLESS, LIT_UNCHECKED /* too big, or out of time */ } LitRightness;

/* What was seen to be wrong. */
typedef struct {
    LitRaceKind race;
    LitPos racers[2]; /* the two accesses, or twice the index or the barrier */
    gboolean hangs;
    gboolean is_incomplete;
    char *state; /* one that the condition asks about, or NULL; the caller owns it */
} LitFault;

/* It agrees with lit_answer, and a test that can hang is wrong. `test` is NULL if it has outgrown a limit. `fault` may
 * be NULL. */
LitRightness lit_find_fault(const LitTest *test, LitRules rules, LitFault *fault);

/* In microseconds, with that of the tools that have ended. Deadlines are given in it. */
gint64 lit_processor_time(void);
