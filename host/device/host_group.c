/* The steps around a chunk mirror those of harness.cl. */
#include "device/host_group.h"

#include <stdatomic.h>

#define global
#define PEEK(p) atomic_load_explicit((atomic_uint *)(p), memory_order_relaxed)
#define POST(p, v) atomic_store_explicit((atomic_uint *)(p), v, memory_order_relaxed)
#include "kernel/budget.cl"
#include "kernel/rendezvous.cl"

static void prepare_chunk(const LitHostGroup *group, Party *party, guint chunk, size_t span)
{
    const LitPlan *plan = &group->launch->plan;
    size_t hop = MAX(LIT_CACHE_LINE_WORDS / plan->pitch, 1);
    for (guint p = 0; p < plan->n_preloads; p++)
        for (size_t i = chunk * span; i < (chunk + 1) * span; i += hop)
            (void)PEEK(group->cells + LIT_LINE_WORDS + plan->preloads[p] + i * plan->pitch);
    guint rounds = rendezvous(party, chunk) + skew(chunk, group->party, plan->skew);
    for (volatile guint round = 0; round < rounds; round++)
        continue;
    if (plan->contends)
        POST(group->harness + (size_t)(chunk % 2) * LIT_LINE_WORDS, chunk);
}

static void play_thread(const LitHostGroup *group, LitInterpreter *in, int thread, size_t from, size_t to)
{
    const LitLaunch *launch = group->launch;
    const LitPlan *plan = &launch->plan;
    for (size_t i = from; i < to; i++) {
        in->cells = group->cells + LIT_LINE_WORDS + i * plan->pitch;
        in->loop_budget = allowance(in->loop_budget ? refilled(in->loop_budget, plan->refill, plan->loop_budget) : 0);
        lit_interpret(in, group->test->threads[thread]);
        for (int c = 0; c < launch->n_columns; c++)
            if (launch->columns[c].thread == thread)
                group->results[(size_t)launch->columns[c].index * plan->count + i] =
                    c < launch->n_observed ? in->registers[group->test->observed[c].index] : in->loop_budget == 0;
    }
}

void lit_host_group_play(LitHostGroup *group)
{
    const LitPlan *plan = &group->launch->plan;
    LitInterpreter in = {.test = group->test, .plan = plan, .loop_budget = plan->loop_budget};
    Party party = {.arrivals = group->harness ? group->harness + plan->arrivals_at : NULL,
                   .parties = plan->parties,
                   .index = group->party,
                   .spin_budget = group->launch->host_spin_budget,
                   .most_spins = group->launch->host_spin_budget,
                   .refill = plan->refill * plan->chunk,
                   .most_lag = plan->lag};
    size_t span = lit_plan_span(plan);
    for (guint chunk = 0; chunk < plan->clusters * plan->chunks; chunk++) {
        if (group->harness)
            prepare_chunk(group, &party, chunk, span);
        for (int t = 0; t < group->test->n_threads; t++)
            if (group->threads >> t & 1)
                play_thread(group, &in, t, chunk * span, (chunk + 1) * span);
    }
    group->rendezvous = party.count;
}
