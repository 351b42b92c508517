/* steps.h: the most work that a launch can be, whichever of its waits fail, so that it can be kept from a watchdog.
 * A step is an access, a barrier or a round of a loop, by any one work-item. */
#pragma once

#include "syntax/test.h"

/* Of a launch on a GPU, until its speed is known. */
enum { LIT_UNTIMED_STEPS = 1 << 23 };

/* The test's part, for one instance. */
typedef struct {
    guint once;              /* of all threads, if each loop has one round */
    guint round;             /* the most for one round of a loop, summed over the threads */
    guint barriers;          /* the most that a work-group passes, with those that it needs for decisions */
    guint barriers_in_round; /* the same for one round of a loop */
    gboolean waits;          /* so a launch that was quick says little about the next */
} LitTestSteps;

LitTestSteps lit_test_steps(const LitTest *test);

/* Enough for either. */
LitTestSteps lit_most_steps(LitTestSteps a, LitTestSteps b);

typedef struct {
    guint64 play;  /* the instances, the harness around them, and the rounds that a wait gets from a spent budget */
    guint64 noise; /* with stress and idling */
    guint64 spin;  /* for each round of the spin budget */
    guint64 loop;  /* for each round of the loop budget */
} LitLaunchSteps;

typedef struct LitLaunch LitLaunch;

/* Of each kernel of a launch through the harness. */
LitLaunchSteps lit_launch_steps(const LitLaunch *launch, LitTestSteps test);
