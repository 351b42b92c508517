#include "machine/scheduler.h"

#include "machine/addresses.h"
#include "machine/chance.h"
#include "machine/events.h"

#include <string.h>
#include <sys/mman.h>

G_DEFINE_QUARK(sim_machine_error, sim_machine_error)

enum { STACK_SPREAD = 320, MACHINE_STACK_BYTES = 1 << 15, UNSET_LOCAL_BYTE = 0xa5 };

/* That a load takes, on average. So a load mostly comes after the stores that were started with it. */
enum { LOAD_ROUNDS = 4 };

static const guint64 never = G_MAXUINT64;

SimRunning sim_running;

typedef struct {
    guint8 *start;
    size_t size;
} Mapping;

static struct {
    SimGroup groups[SIM_MAX_RESIDENT_GROUPS];
    SimCache device_cache;
    size_t n_groups, next_group, ended_groups;
    GPtrArray *ready;   /* the sub-groups that may be able to take a step */
    SimSubGroup *taker; /* of this step */
    guint64 lanes_left; /* a bit for each of its work-items that has yet to take it */
    SimContext caller;
    GError *error;
    Mapping stacks; /* kept from launch to launch, since the first use of a page is slow */
} scheduler;

static guint64 lane_of(const SimItem *item)
{
    return (guint64)1 << (item->turn - item->sub_group->turns);
}

static void make_ready(SimItem *item, guint64 turn)
{
    *item->turn = turn;
    if (!item->sub_group->is_listed)
        g_ptr_array_add(scheduler.ready, item->sub_group);
    item->sub_group->is_listed = TRUE;
    item->sub_group->ready_lanes |= lane_of(item);
}

/* It takes over the buffers and caches of the work-group before it, as they are. */
static void start_next_group(SimGroup *group)
{
    const SimLaunch *launch = sim_running.launch;
    size_t number = scheduler.next_group++;
    guint size = 1;
    for (int d = 0; d < 3; d++) {
        group->id[d] = number % sim_running.n_groups[d];
        number /= sim_running.n_groups[d];
        group->size[d] = MIN(launch->local_size[d], launch->global_size[d] - group->id[d] * launch->local_size[d]);
        size *= (guint)group->size[d];
    }
    guint lanes = (guint)sim_running.hardware->sub_group_size;
    group->team.size = group->team.running = size;
    group->n_sub_groups = (size + lanes - 1) / lanes;
    for (guint s = 0; s < group->n_sub_groups; s++)
        group->sub_groups[s].team.size = group->sub_groups[s].team.running = MIN(lanes, size - s * lanes);
    for (SimItem *item = group->team.items; item < group->team.items + size; item++) {
        item->n_offers[0] = item->n_offers[1] = item->position = item->loop_end = 0;
        make_ready(item, 0);
    }
}

/* The work-items at the earliest position. One that has gone round a loop first waits for the others at its end. */
static guint64 next_lanes(SimSubGroup *sub_group)
{
    for (;;) {
        guint64 earliest = never;
        guint64 lanes = 0;
        for (guint64 rest = sub_group->ready_lanes; rest; rest &= rest - 1) {
            guint64 turn = sub_group->turns[__builtin_ctzll(rest)];
            lanes = (turn < earliest ? 0 : lanes) | (turn <= earliest ? rest & -rest : 0);
            earliest = MIN(earliest, turn);
        }
        if (sub_group->team.items[__builtin_ctzll(lanes)].position == earliest)
            return lanes;
        for (; lanes; lanes &= lanes - 1) {
            SimItem *item = &sub_group->team.items[__builtin_ctzll(lanes)];
            *item->turn = item->position;
        }
    }
}

static gboolean begin_step(void)
{
    if (sim_running.steps > sim_running.hardware->watchdog_steps)
        sim_abort(g_error_new(SIM_MACHINE_ERROR, SIM_MACHINE_ERROR_WATCHDOG,
                              "the watchdog reset the simulated GPU after %" G_GUINT64_FORMAT " steps of one launch",
                              sim_running.hardware->watchdog_steps));
    for (GPtrArray *ready = scheduler.ready; ready->len;) {
        guint chosen = sim_draw_below(&sim_running.chance, ready->len);
        scheduler.taker = ready->pdata[chosen];
        if (!scheduler.taker->ready_lanes) {
            scheduler.taker->is_listed = FALSE;
            g_ptr_array_remove_index_fast(ready, chosen);
            continue;
        }
        sim_memory_pass_time((guint32)SIM_ROUND / ready->len);
        if (scheduler.taker->awaits_load && sim_draw_below(&sim_running.chance, LOAD_ROUNDS))
            continue;
        scheduler.taker->awaits_load = FALSE;
        scheduler.lanes_left = next_lanes(scheduler.taker);
        return TRUE;
    }
    if (scheduler.ended_groups < scheduler.n_groups)
        sim_abort(g_error_new(SIM_MACHINE_ERROR, SIM_MACHINE_ERROR_WATCHDOG,
                              "the watchdog reset the simulated GPU: work-items wait at barriers that none can open"));
    return FALSE;
}

static void leave_launch(void)
{
    sim_context_switch(&sim_running.item->context, scheduler.caller);
}

static SimItem *next_item(void)
{
    if (!scheduler.lanes_left && !begin_step())
        leave_launch();
    SimItem *item = &scheduler.taker->team.items[__builtin_ctzll(scheduler.lanes_left)];
    scheduler.lanes_left &= scheduler.lanes_left - 1;
    sim_running.steps++;
    return item;
}

static void hand_over(SimItem *item)
{
    SimItem *next = next_item();
    sim_running.item = next;
    if (next != item)
        sim_context_switch(&item->context, next->context);
}

void sim_await_step(guint64 site)
{
    SimItem *item = sim_running.item;
    item->position = item->call_base + site;
    *item->turn = MAX(item->position, item->loop_end);
    item->loop_end = item->loop_rounds = 0;
    hand_over(item);
}

static void open_barrier_if_full(SimTeam *team)
{
    if (team->arrived == 0 || team->arrived < team->running)
        return;
    team->arrived = 0;
    for (SimItem *item = team->items; item < team->items + team->size; item++)
        if (item->position != never)
            make_ready(item, item->position);
}

void sim_await_team(guint64 site, SimTeam *team)
{
    SimItem *item = sim_running.item;
    item->position = item->call_base + site;
    item->sub_group->ready_lanes &= ~lane_of(item);
    item->loop_end = item->loop_rounds = 0;
    team->arrived++;
    open_barrier_if_full(team);
    hand_over(item);
}

static void end_group(SimGroup *group)
{
    scheduler.ended_groups++;
    if (scheduler.next_group == scheduler.n_groups)
        return;
    /* Its writes must not land in the local memory of the next work-group. */
    for (guint i = 0; i < group->team.size; i++)
        sim_memory_drain(&group->team.items[i].path, SIM_LOCAL_REGION, SIM_GROUP);
    start_next_group(group);
}

static void run_item(void)
{
    for (SimItem *item = sim_running.item;; hand_over(item)) {
        sim_running.launch->entry(sim_running.launch->arguments);
        item->position = never;
        item->sub_group->ready_lanes &= ~lane_of(item);
        item->sub_group->team.running--;
        item->group->team.running--;
        open_barrier_if_full(&item->sub_group->team);
        open_barrier_if_full(&item->group->team);
        if (item->group->team.running == 0)
            end_group(item->group);
    }
}

void sim_abort(GError *error)
{
    scheduler.error = error;
    leave_launch();
    g_assert_not_reached();
}

static gboolean reserve_stacks(size_t size, GError **error)
{
    Mapping *stacks = &scheduler.stacks;
    if (size <= stacks->size)
        return TRUE;
    if (stacks->size)
        munmap(stacks->start, stacks->size);
    stacks->start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    stacks->size = stacks->start == MAP_FAILED ? 0 : size;
    if (!stacks->size)
        g_set_error(error, SIM_MACHINE_ERROR, SIM_MACHINE_ERROR_MEMORY,
                    "there is no room for %zu bytes of private memory", size);
    /* Only the top of each stack is used, so huge pages would waste nearly all of their memory. */
    else
        madvise(stacks->start, size, MADV_NOHUGEPAGE);
    return stacks->size > 0;
}

static void build_group(guint number, SimItem *items, guint size, SimSubGroup *sub_groups, guint8 *local_memory)
{
    SimGroup *group = &scheduler.groups[number];
    *group = (SimGroup){.team = {.items = items}, .sub_groups = sub_groups};
    guint lanes = (guint)sim_running.hardware->sub_group_size;
    for (guint i = 0; i < size; i++) {
        SimSubGroup *sub_group = &sub_groups[i / lanes];
        if (i % lanes == 0)
            *sub_group = (SimSubGroup){.team = {.items = items + i}, .index = i / lanes};
        guint first = number * size;
        SimItem *item = &items[i];
        *item = (SimItem){.turn = &sub_group->turns[i % lanes],
                          .stack = scheduler.stacks.start + (first + i) * sim_running.stack_bytes,
                          .local_memory = local_memory,
                          .path = {.nodes = {(guint16)(first + i), (guint16)(first + i / lanes), (guint16)number},
                                   .caches = {&item->cache, &sub_group->team.cache, &group->team.cache,
                                              &scheduler.device_cache, &scheduler.device_cache}},
                          .sub_group = sub_group,
                          .group = group,
                          .index = i};
        item->context = sim_context_new(item->stack, sim_running.stack_bytes, run_item);
    }
}

gboolean sim_run(const SimHardware *hardware, const SimLaunch *launch, GError **error)
{
    /* Stacks of a power of two would compete for the same sets of the host's cache. */
    size_t stack_bytes = ((size_t)1 << g_bit_storage(launch->stack_bytes + MACHINE_STACK_BYTES)) + STACK_SPREAD;
    sim_running = (SimRunning){.hardware = hardware, .launch = launch, .stack_bytes = stack_bytes};
    sim_log = launch->log;
    sim_running.chance = sim_mix(launch->seed);
    scheduler.n_groups = 1;
    size_t size = 1;
    for (int d = 0; d < 3; d++) {
        sim_running.n_groups[d] = (launch->global_size[d] + launch->local_size[d] - 1) / launch->local_size[d];
        scheduler.n_groups *= sim_running.n_groups[d];
        size *= launch->local_size[d];
    }
    size_t resident = MIN((size_t)hardware->resident_groups, scheduler.n_groups);
    if (resident == 0 || !reserve_stacks(resident * size * stack_bytes, error))
        return resident == 0;

    size_t n_sub_groups = (size - 1) / (size_t)hardware->sub_group_size + 1;
    size_t local_bytes = sim_addresses_start(launch);
    g_autofree SimItem *items = g_new(SimItem, resident * size);
    g_autofree SimSubGroup *sub_groups = g_new(SimSubGroup, resident * n_sub_groups);
    g_autofree guint8 *local_memory =
        memset(g_malloc(resident * local_bytes + 1), UNSET_LOCAL_BYTE, resident * local_bytes);
    scheduler.ready = g_ptr_array_new();
    scheduler.device_cache = (SimCache){0};
    scheduler.next_group = scheduler.ended_groups = scheduler.lanes_left = 0;
    sim_memory_start(sim_draw(&sim_running.chance), hardware->fault);
    for (size_t g = 0; g < resident; g++) {
        build_group((guint)g, items + g * size, (guint)size, sub_groups + g * n_sub_groups,
                    local_memory + g * local_bytes);
        start_next_group(&scheduler.groups[g]);
    }
    sim_running.item = next_item();
    sim_context_switch(&scheduler.caller, sim_running.item->context);
    sim_memory_end();
    SIM_LOG(NULL, .kind = SIM_EVENT_END);
    g_ptr_array_unref(scheduler.ready);
    if (!scheduler.error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&scheduler.error));
    return FALSE;
}
