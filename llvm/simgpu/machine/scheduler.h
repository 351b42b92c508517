/* scheduler.h: which work-item runs. All but sim_run are called by the running work-item.
 *
 * Sub-groups take steps in a random order. In a step, each work-item that stands at the sub-group's earliest position
 * in the code makes one access. So paths that part run one after the other and meet again, and a work-item that spins
 * starves those that have left its loop. */
#pragma once

#include "machine/coroutine.h"
#include "machine/machine.h"
#include "machine/memory.h"

/* The work-items of a sub-group or of a work-group. */
typedef struct {
    struct SimItem *items;
    guint size, running, arrived; /* `running` have not ended, and `arrived` of them wait at a barrier */
    SimCache cache;
} SimTeam;

typedef struct SimItem {
    SimContext context;
    guint64 *turn;     /* the position at which it waits for its sub-group */
    guint64 position;  /* of its next access */
    guint64 call_base; /* the position at which the running function's own begin */
    guint64 loop_end;  /* the latest position from which it has jumped back since its last access, or 0 */
    guint loop_rounds; /* since its last access */
    guint8 *stack, *local_memory;
    SimPath path;
    SimCache cache;
    struct SimSubGroup *sub_group;
    struct SimGroup *group;
    guint index;                       /* in its work-group */
    guint64 offers[2][2], n_offers[2]; /* to collective functions, of its work-group and its sub-group */
} SimItem;

typedef struct SimSubGroup {
    SimTeam team;
    guint index;
    gboolean is_listed, awaits_load;
    guint64 ready_lanes; /* a bit for each work-item that has not ended, and is at no barrier */
    guint64 turns[SIM_MAX_SUB_GROUP_SIZE];
} SimSubGroup;

typedef struct SimGroup {
    SimTeam team;
    size_t id[3], size[3];
    SimSubGroup *sub_groups;
    guint n_sub_groups;
} SimGroup;

typedef struct {
    const SimHardware *hardware;
    const SimLaunch *launch;
    SimItem *item;
    size_t stack_bytes;
    size_t n_groups[3];
    guint64 steps, chance;
} SimRunning;

extern SimRunning sim_running;

/* Returns when the work-item's sub-group takes the step at `site` of the running function. */
void sim_await_step(guint64 site);

/* Returns when every work-item of the team has called this, or ended. */
void sim_await_team(guint64 site, SimTeam *team);

/* Ends the launch, with this error. */
G_GNUC_NORETURN void sim_abort(GError *error);
