/* interval.h: the walk over a test's code from barrier to barrier, for kernels and reproducers alike. It is for a test
 * whose barriers are all outside branches and loops; steering.h is for the others. */
#pragma once

#include "syntax/test.h"

/* One thread's statements up to a barrier. A thread without barriers is one interval. */
typedef struct {
    int thread;
    int index;              /* the barriers that the thread has passed */
    const LitNode *code;    /* the first statement */
    const LitNode *barrier; /* that ends it, or NULL at the thread's end */
} LitInterval;

LitInterval lit_first_interval(const LitTest *test, int thread);
LitInterval lit_next_interval(LitInterval interval); /* it must have a barrier */

/* In lockstep, all threads of a test group play one interval each, and then every work-item of the launch runs their
 * barrier, whichever group it plays. The test groups follow one another. Start with only `test` set. */
typedef struct {
    const LitTest *test;
    int next_group;
    LitInterval intervals[LIT_MAX_RUN_THREADS]; /* none for a host thread */
    int n_intervals;
    const LitNode *barrier; /* after them, or NULL at the test group's end */
} LitLockstep;

/* Returns FALSE after the last. The threads of each test group must have the same barriers. */
gboolean lit_lockstep_next(LitLockstep *walk);
