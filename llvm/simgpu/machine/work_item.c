/* The calls by which a work-item learns who it is, tells where it is, and hears from its neighbours. */
#include "machine/calls.h"
#include "machine/scheduler.h"

enum { ROUNDS_OF_A_STEP = 256 };

/* A loop without a step would stop the clock, and the watchdog with it. */
void sim_loop(SimBits site)
{
    SimItem *item = sim_running.item;
    sim_running.steps++;
    item->loop_end = MAX(item->loop_end, item->call_base + site);
    if (++item->loop_rounds == ROUNDS_OF_A_STEP)
        sim_await_step(site);
}

void sim_shift_sites(SimBits by)
{
    sim_running.item->call_base += by;
}

static SimTeam *team_of(int of_sub_group)
{
    return of_sub_group ? &sim_running.item->sub_group->team : &sim_running.item->group->team;
}

/* No work-item can be two offers ahead of another, so two places take turns. */
void sim_offer(SimBits site, int of_sub_group, SimBits value)
{
    SimItem *item = sim_running.item;
    item->offers[of_sub_group][++item->n_offers[of_sub_group] % 2] = value;
    sim_await_team(site, team_of(of_sub_group));
}

SimBits sim_offer_of(int of_sub_group, SimBits id)
{
    const SimTeam *team = team_of(of_sub_group);
    return team->items[id % team->size].offers[of_sub_group][sim_running.item->n_offers[of_sub_group] % 2];
}

SimBits sim_ask(SimQuestion question, unsigned dimension)
{
    const SimLaunch *launch = sim_running.launch;
    const SimItem *item = sim_running.item;
    const size_t *size = item->group->size;
    if (dimension >= 3)
        return question != SIM_GLOBAL_OFFSET && question != SIM_LOCAL_ID && question != SIM_GROUP_ID;
    switch (question) {
    case SIM_DIMENSIONS:
        return launch->dimensions;
    case SIM_GLOBAL_OFFSET:
        return launch->offset[dimension];
    case SIM_GLOBAL_SIZE:
        return launch->global_size[dimension];
    case SIM_ENQUEUED_LOCAL_SIZE:
        return launch->local_size[dimension];
    case SIM_LOCAL_SIZE:
        return size[dimension];
    case SIM_LOCAL_ID:
        return item->index / (guint)((dimension > 0 ? size[0] : 1) * (dimension > 1 ? size[1] : 1)) %
               (guint)size[dimension];
    case SIM_LOCAL_LINEAR_ID:
        return item->index;
    case SIM_GROUP_COUNT:
        return sim_running.n_groups[dimension];
    case SIM_GROUP_ID:
        return item->group->id[dimension];
    default:
        return (SimBits)sim_running.hardware->sub_group_size;
    }
}
