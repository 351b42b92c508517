/* The steps around a chunk mirror those of harness.cl. */
#include "device/host_group.h"

#include "device/interpret.h"

#include <stdatomic.h>

static guint peek(guint32 *word)
{
    return atomic_load_explicit((atomic_uint *)word, memory_order_relaxed);
}

static void post(guint32 *word, guint value)
{
    atomic_store_explicit((atomic_uint *)word, value, memory_order_relaxed);
}

static void meet(LitHostGroup *group, guint place, guint *spin_budget)
{
    const LitPlan *plan = &group->launch->plan;
    guint32 *arrivals = group->harness + plan->arrivals_at;
    guint allowed = MAX(*spin_budget, LIT_LAST_SPINS);
    guint spins = 0;
    gboolean together = TRUE;
    post(arrivals + (size_t)group->party * LIT_LINE_WORDS, place);
    for (size_t other = 0; other < plan->parties; other++) {
        guint seen = 0;
        while ((seen = peek(arrivals + other * LIT_LINE_WORDS)) < place && ++spins < allowed)
            continue;
        together &= seen == place;
    }
    *spin_budget -= MIN(spins, *spin_budget);
    if (together && spins > 0) {
        group->rendezvous++;
        *spin_budget = MIN(*spin_budget + plan->refill * plan->chunk, group->launch->host_spin_budget);
    }
}

static void prepare_chunk(LitHostGroup *group, guint chunk, size_t span, guint *spin_budget)
{
    const LitPlan *plan = &group->launch->plan;
    size_t hop = MAX(LIT_CACHE_LINE_WORDS / plan->pitch, 1);
    for (guint p = 0; p < plan->n_preloads; p++)
        for (size_t i = chunk * span; i < (chunk + 1) * span; i += hop)
            peek(group->cells + LIT_LINE_WORDS + plan->preloads[p] + i * plan->pitch);
    guint meetings = group->rendezvous;
    meet(group, chunk + 1, spin_budget);
    guint rounds = (group->rendezvous == meetings ? LIT_LAG(plan, chunk) : 0) + LIT_SKEW(plan, chunk, group->party);
    for (volatile guint round = 0; round < rounds; round++)
        continue;
    if (plan->contends)
        post(group->harness + (size_t)(chunk % 2) * LIT_LINE_WORDS, chunk);
}

static void play_thread(const LitHostGroup *group, LitInterpreter *in, int thread, size_t from, size_t to)
{
    const LitLaunch *launch = group->launch;
    const LitPlan *plan = &launch->plan;
    for (size_t i = from; i < to; i++) {
        in->cells = group->cells + LIT_LINE_WORDS + i * plan->pitch;
        in->loop_budget = in->loop_budget ? MIN(in->loop_budget + plan->refill, plan->loop_budget) : 0;
        in->loop_budget = MAX(in->loop_budget, LIT_LAST_SPINS);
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
    guint spin_budget = group->launch->host_spin_budget;
    size_t span = (size_t)plan->chunk * (size_t)group->launch->lanes;
    for (guint chunk = 0; chunk < plan->clusters * plan->chunks; chunk++) {
        if (group->harness)
            prepare_chunk(group, chunk, span, &spin_budget);
        for (int t = 0; t < group->test->n_threads; t++)
            if (group->threads >> t & 1)
                play_thread(group, &in, t, chunk * span, (chunk + 1) * span);
    }
}
