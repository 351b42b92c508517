#include "kernel/deal.h"

static void deal_host_threads(LitLaunch *launch, const LitTest *test, int host_groups)
{
    for (int t = 0, dealt = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (!thread->on_host)
            continue;
        int unit = dealt++ % host_groups;
        launch->group_of[thread->work_group] = (int)launch->plan.cluster_groups + unit;
        *(test->n_stages > 1 ? &launch->stages[thread->stage].host_threads : &launch->host_threads[unit]) |= 1U << t;
    }
}

/* Deals the work-groups out in a random order, so that over many launches any two get apart. */
static void deal_work_groups(LitLaunch *launch, const LitCompiledTest *compiled, GRand *random)
{
    const LitTest *test = compiled->test;
    LitPlan *plan = &launch->plan;
    int deck[LIT_MAX_THREADS] = {0};
    int n_cards = 0;
    for (int group = 0; group < test->n_work_groups; group++) {
        if (lit_group_leader(test, group)->on_host)
            continue;
        int other = g_rand_int_range(random, 0, n_cards + 1);
        deck[n_cards++] = deck[other];
        deck[other] = group;
    }
    guint turn = 0;
    for (guint unit = 0; unit < plan->cluster_groups; unit++) {
        for (guint card = unit; card < (guint)n_cards; card += plan->cluster_groups, turn++) {
            launch->group_of[deck[card]] = (int)unit;
            launch->stages[lit_group_leader(test, deck[card])->stage].test_groups |= 1U << turn;
            for (int t = 0, slot = 0; t < test->n_threads; t++)
                if (test->threads[t]->work_group == deck[card])
                    plan->bodies[turn][slot++] = compiled->bodies[launch->order][t];
        }
        plan->assignments[unit + 1] = turn;
    }
    plan->scatter = g_rand_int(random) % 4096;

    for (int cell = 0; cell < test->n_cells; cell++) {
        const LitLocation *location = lit_cell_location(test, (int)cell);
        if (location->space == LIT_LOCAL && location->accessors)
            plan->owners[cell] =
                1 + (guint)launch->group_of[test->threads[g_bit_nth_lsf(location->accessors, -1)]->work_group];
    }
}

void lit_deal_threads(LitLaunch *launch, const LitCompiledTest *compiled, int host_groups, GRand *random)
{
    launch->order = (LitResultOrder)g_rand_int_range(random, 0, LIT_RESULT_ORDERS);
    launch->plan.lockstep = compiled->lockstep[launch->order];
    deal_work_groups(launch, compiled, random);
    deal_host_threads(launch, compiled->test, host_groups);
}

static guint greatest_common_divisor(guint a, guint b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

void lit_deal_shuffle(LitLaunch *launch, GRand *random)
{
    LitPlan *plan = &launch->plan;
    gint32 groups = (gint32)launch->groups;
    plan->shift = (guint)g_rand_int_range(random, 0, groups);
    do
        plan->shuffle = (guint)g_rand_int_range(random, 1, groups + 1);
    while (greatest_common_divisor(plan->shuffle, (guint)groups) != 1);
}
