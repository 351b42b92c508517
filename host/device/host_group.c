/* The steps around a chunk mirror those of harness.cl. */
#include "device/host_group.h"

#include "device/host_atomics.h"
#include "device/interpret.h"

static guint peek(guint32 *word)
{
    return (guint)lit_host_load((LitWord){word, sizeof *word}, LIT_RELAXED);
}

static void post(guint32 *word, guint value)
{
    lit_host_store((LitWord){word, sizeof *word}, value, LIT_RELAXED);
}

static void meet(LitHostGroup *unit, guint place, guint *spin_budget)
{
    const LitPlan *plan = &unit->launch->plan;
    guint32 *arrivals = unit->harness + plan->arrivals_at;
    guint allowed = MAX(*spin_budget, LIT_LAST_SPINS);
    guint spins = 0;
    gboolean together = TRUE;
    post(arrivals + (size_t)unit->party * LIT_LINE_WORDS, place);
    for (size_t other = 0; other < plan->parties; other++) {
        guint seen = 0;
        while ((seen = peek(arrivals + other * LIT_LINE_WORDS)) < place && ++spins < allowed)
            continue;
        together &= seen == place;
    }
    *spin_budget -= MIN(spins, *spin_budget);
    if (together && spins > 0) {
        unit->meetings++;
        *spin_budget = MIN(*spin_budget + plan->refill * plan->chunk, unit->launch->host_spin_budget);
    }
}

static void prepare_chunk(LitHostGroup *unit, guint chunk, size_t span, guint *spin_budget)
{
    const LitPlan *plan = &unit->launch->plan;
    size_t hop = MAX(LIT_CACHE_LINE_WORDS / plan->pitch, 1);
    for (guint p = 0; p < plan->n_preloads; p++)
        for (size_t i = chunk * span; i < (chunk + 1) * span; i += hop)
            peek(unit->cells + LIT_LINE_WORDS + plan->preloads[p] + i * plan->pitch);
    guint meetings = unit->meetings;
    meet(unit, chunk + 1, spin_budget);
    guint rounds = (unit->meetings == meetings ? LIT_LAG(plan, chunk) : 0) + LIT_SKEW(plan, chunk, unit->party);
    for (volatile guint round = 0; round < rounds; round++)
        continue;
    if (plan->contends)
        post(unit->harness + (size_t)(chunk % 2) * LIT_LINE_WORDS, chunk);
}

static void play_thread(const LitHostGroup *unit, LitInterpreter *in, int thread, size_t from, size_t to)
{
    const LitLaunch *launch = unit->launch;
    const LitPlan *plan = &launch->plan;
    for (size_t i = from; i < to; i++) {
        in->cells = unit->cells + LIT_LINE_WORDS + i * plan->pitch;
        in->loop_budget = in->loop_budget ? MIN(in->loop_budget + plan->refill, plan->loop_budget) : 0;
        in->loop_budget = MAX(in->loop_budget, LIT_LAST_SPINS);
        lit_interpret(in, unit->test->threads[thread]);
        for (int c = 0; c < launch->n_columns; c++)
            if (launch->columns[c].thread == thread)
                unit->results[(size_t)launch->columns[c].index * plan->count + i] =
                    c < launch->n_observed ? in->registers[unit->test->observed[c].index] : in->loop_budget == 0;
    }
}

void lit_host_group_play(LitHostGroup *unit)
{
    const LitPlan *plan = &unit->launch->plan;
    LitInterpreter in = {unit->test, plan, .loop_budget = plan->loop_budget};
    guint spin_budget = unit->launch->host_spin_budget;
    size_t span = (size_t)plan->chunk * (size_t)unit->launch->lanes;
    for (guint chunk = 0; chunk < plan->clusters * plan->chunks; chunk++) {
        if (unit->harness)
            prepare_chunk(unit, chunk, span, &spin_budget);
        for (int t = 0; t < unit->test->n_threads; t++)
            if (unit->threads >> t & 1)
                play_thread(unit, &in, t, chunk * span, (chunk + 1) * span);
    }
}
