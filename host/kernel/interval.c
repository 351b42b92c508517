#include "kernel/interval.h"

static LitInterval interval_from(int thread, int index, const LitNode *code)
{
    const LitNode *barrier = code;
    while (barrier && !lit_node_does(barrier, LIT_BARRIER))
        barrier = barrier->next;
    return (LitInterval){.thread = thread, .index = index, .code = code, .barrier = barrier};
}

LitInterval lit_first_interval(const LitTest *test, int thread)
{
    return interval_from(thread, 0, test->threads[thread]->code);
}

LitInterval lit_next_interval(LitInterval interval)
{
    return interval_from(interval.thread, interval.index + 1, interval.barrier->next);
}

gboolean lit_lockstep_next(LitLockstep *walk)
{
    const LitTest *test = walk->test;
    if (walk->barrier) {
        for (int i = 0; i < walk->n_intervals; i++)
            walk->intervals[i] = lit_next_interval(walk->intervals[i]);
    } else if (walk->next_group < test->n_work_groups) {
        walk->n_intervals = 0;
        for (int t = 0; t < test->n_threads; t++)
            if (test->threads[t]->work_group == walk->next_group && !test->threads[t]->on_host)
                walk->intervals[walk->n_intervals++] = lit_first_interval(test, t);
        walk->next_group++;
    } else {
        return FALSE;
    }
    walk->barrier = walk->n_intervals ? walk->intervals[walk->n_intervals - 1].barrier : NULL;
    return TRUE;
}
