#include "kernel/launch.h"

#include "kernel/body.h"

#include <string.h>

G_DEFINE_QUARK(lit_run_error, lit_run_error)

enum {
    MIN_CHUNKS = 32, /* twice the meetings that count as evidence */
    MAX_RESULTS = 1 << 22,
    MAX_LOCAL_BYTES = 1 << 15,
};

typedef struct {
    guint per_lane, cell_words, patience, fuel, refill, host_patience;
} Allowance;

/* A spin takes a GPU hundreds of times longer than a CPU, whose cells should also stay in its cache. */
static const Allowance allowances[LIT_LAYOUTS] = {
    [LIT_LAYOUT_CPU] = {1 << 18, 1 << 19, 1 << 22, 1 << 20, 1 << 9, 1 << 21},
    [LIT_LAYOUT_GPU] = {1 << 12, 1 << 23, 1 << 14, 1 << 12, 1 << 4, 1 << 24},
};

static LitType cell_type(const LitTest *test, guint cell)
{
    return test->locations[test->cells[cell].location].type;
}

static LitColumn result_column(const LitTest *test, int thread, int index, LitType type)
{
    return (LitColumn){test->threads[thread]->on_host ? LIT_FROM_HOST : LIT_FROM_KERNEL, index, type, thread};
}

static void list_columns(LitLaunch *launch, const LitTest *test)
{
    for (int o = 0; o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        launch->columns[o] = observed->thread < 0
                                 ? (LitColumn){LIT_FROM_CELL, observed->index, observed->type, -1}
                                 : result_column(test, observed->thread, lit_register_column(test, o), observed->type);
    }
    launch->n_columns = launch->n_observed = test->n_observed;
    for (int t = 0; t < test->n_threads; t++)
        if (lit_thread_loops(test->threads[t]))
            launch->columns[launch->n_columns++] = result_column(test, t, lit_status_column(test, t), LIT_INT);
}

static void deal_host_threads(LitLaunch *launch, const LitTest *test, int host_units)
{
    for (int t = 0, dealt = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (!thread->on_host)
            continue;
        int unit = dealt++ % host_units;
        launch->unit_of[thread->work_group] = (int)launch->plan.units + unit;
        *(test->n_stages > 1 ? &launch->stages[thread->stage].host_threads : &launch->host_threads[unit]) |= 1U << t;
    }
}

/* Deals the work-groups out in a random order, so that over many launches any two get apart. */
static void deal_work_groups(LitLaunch *launch, const LitCast *cast, GRand *random)
{
    const LitTest *test = cast->test;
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
    for (guint unit = 0; unit < plan->units; unit++) {
        for (guint card = unit; card < (guint)n_cards; card += plan->units, turn++) {
            launch->unit_of[deck[card]] = (int)unit;
            launch->stages[lit_group_leader(test, deck[card])->stage].turns |= 1U << turn;
            for (int t = 0, seat = 0; t < test->n_threads; t++)
                if (test->threads[t]->work_group == deck[card])
                    plan->parts[turn][seat++] = cast->parts[t];
        }
        plan->first_turn[unit + 1] = turn;
    }
    plan->scatter = g_rand_int(random) % 4096;

    for (int cell = 0; cell < test->n_cells; cell++) {
        const LitLocation *location = &test->locations[test->cells[cell].location];
        if (location->space == LIT_LOCAL && location->accessors)
            plan->owners[cell] =
                1 + (guint)launch->unit_of[test->threads[g_bit_nth_lsf(location->accessors, -1)]->work_group];
    }
}

static void choose_size(LitLaunch *launch, const LitTarget *target, const LitSettings *settings, LitSizing sizing,
                        guint words_per_instance, gboolean has_local)
{
    LitPlan *plan = &launch->plan;
    Allowance allowance = allowances[target->layout];
    guint lanes = (guint)launch->lanes;
    guint per_lane = MAX(allowance.per_lane >> sizing.halvings, MIN_CHUNKS);
    plan->patience = sizing.halvings ? MIN(allowance.patience, per_lane) : allowance.patience;
    plan->fuel = sizing.halvings ? MIN(allowance.fuel, per_lane) : allowance.fuel;
    plan->refill = sizing.halvings ? 0 : allowance.refill;
    launch->host_patience = allowance.host_patience;

    /* Room is left for every column that a twin could have, so that it gets the same size. */
    guint room =
        MIN(allowance.cell_words / words_per_instance, MAX_RESULTS / (guint)(launch->n_observed + LIT_MAX_THREADS));
    size_t local_bytes = has_local ? sizeof(guint32) * plan->slot * plan->n_cells * lanes : 0;
    plan->chunk = (guint)settings->chunk;
    while (plan->chunk > 1 && (plan->chunk * MIN_CHUNKS > MIN(per_lane, room / lanes) ||
                               plan->chunk * local_bytes > MIN(target->local_bytes / 2, MAX_LOCAL_BYTES)))
        plan->chunk /= 2;
    plan->step = plan->first_turn[1] > 1 ? MIN((guint)settings->step, plan->chunk) : plan->chunk;
    launch->local_bytes = MAX(plan->chunk * local_bytes, sizeof(guint64));

    guint span = plan->chunk * lanes;
    g_assert(span > 0 && plan->units > 0);
    /* A host unit keeps up with one team at most. */
    guint full_house = target->layout == LIT_LAYOUT_GPU && plan->parties == plan->units
                           ? MAX(2 * (guint)target->units / plan->units, 1)
                           : 1;
    plan->teams = CLAMP(room / (span * MIN_CHUNKS), 1, full_house);
    guint64 wished = (sizing.instances - 1) / ((guint64)span * plan->teams) + 1;
    guint most = MIN(per_lane / plan->chunk, room / (span * plan->teams));
    plan->chunks = MAX((guint)MIN(wished, most), MIN_CHUNKS);
    plan->count = plan->teams * plan->chunks * span;
}

static void put_initial(guint8 *bytes, const LitTest *test, guint cell)
{
    LitValue value = test->cells[cell].initial;
    int size = lit_types[cell_type(test, cell)].bytes;
    const void *by_size[] = {[2] = &(guint16){(guint16)value}, [4] = &(guint32){(guint32)value}, [8] = &value};
    memcpy(bytes, by_size[size], (size_t)size);
}

static void plan_fills(LitLaunch *launch, const LitTest *test, gboolean is_side_by_side)
{
    const LitPlan *plan = &launch->plan;
    size_t slot_bytes = plan->slot * sizeof(guint32);
    size_t period = is_side_by_side ? plan->pitch * sizeof(guint32) : slot_bytes;
    for (guint cell = 0; cell < plan->n_cells; cell++) {
        gboolean repeats = cell > 0 && test->cells[cell].initial == test->cells[cell - 1].initial &&
                           lit_types[cell_type(test, cell)].bytes == lit_types[cell_type(test, cell - 1)].bytes;
        if (cell == 0 || (!is_side_by_side && !repeats))
            launch->fills[launch->n_fills++] = (LitFill){sizeof(guint32) * cell * plan->gap};
        LitFill *fill = &launch->fills[launch->n_fills - 1];
        fill->size = is_side_by_side ? launch->cell_bytes : fill->size + sizeof(guint32) * plan->gap;
        for (size_t at = is_side_by_side ? cell * slot_bytes : 0; at < LIT_PATTERN_BYTES; at += period)
            put_initial(fill->pattern + at, test, cell);
    }
    /* The line of the stamp comes before the cells, and is reset with the first of them. */
    launch->n_fills = MAX(launch->n_fills, 1);
    launch->fills[0].size += LIT_PATTERN_BYTES;
    launch->cell_bytes += LIT_PATTERN_BYTES;
    for (int f = 1; f < launch->n_fills; f++)
        launch->fills[f].offset += LIT_PATTERN_BYTES;
}

static void plan_preloads(LitPlan *plan, const LitCast *cast, gboolean is_side_by_side)
{
    const LitTest *test = cast->test;
    guint used_words = is_side_by_side ? plan->slot * plan->n_cells : plan->slot;
    for (guint cell = 0; cell < plan->n_cells && !(is_side_by_side && plan->n_preloads); cell++) {
        int location = test->cells[cell].location;
        if (test->locations[location].space == LIT_LOCAL)
            continue;
        if (used_words < plan->pitch)
            plan->preloads[plan->n_preloads++] = (is_side_by_side ? 0 : cell * plan->gap) + used_words;
        else if (!(cast->not_to_read >> location & 1))
            plan->preloads[plan->n_preloads++] = cell * plan->gap;
    }
}

static guint round_up(guint words, guint multiple)
{
    return (words + multiple - 1) / multiple * multiple;
}

/* The words that one stage takes for its places, and for its reports. */
static guint places_size(const LitLaunch *launch)
{
    return ((guint)launch->groups + launch->plan.parties) * LIT_LINE_WORDS;
}

static guint reports_size(const LitLaunch *launch)
{
    return round_up((guint)(launch->groups * launch->group_size) * LIT_REPORT_WORDS, LIT_LINE_WORDS);
}

static void lay_out_board(LitLaunch *launch, guint result_columns)
{
    LitPlan *plan = &launch->plan;
    guint stages = (guint)launch->n_stages;
    launch->group_size = (size_t)launch->seats * (size_t)launch->lanes;
    plan->canary = 3;
    plan->stamp_at = LIT_NOISE_LINES * LIT_LINE_WORDS;
    plan->places_at = plan->stamp_at + LIT_LINE_WORDS;
    plan->reports_at = plan->places_at + stages * places_size(launch);
    plan->bytes_at = plan->reports_at + stages * reports_size(launch);
    launch->board_bytes = sizeof(guint32) * plan->bytes_at + round_up(result_columns * plan->count, LIT_PATTERN_BYTES);
    launch->wide_bytes = sizeof(LitValue) * (1 + result_columns * plan->count);
}

void lit_launch_plan(LitLaunch *launch, const LitCast *cast, const LitTarget *target, const LitSettings *settings,
                     LitSizing sizing)
{
    const LitTest *test = cast->test;
    *launch = (LitLaunch){.seats = cast->shape.seats,
                          .lanes = cast->shape.lanes,
                          .packs_seats = cast->shape.packs_seats,
                          .memory = test->memory,
                          .n_stages = test->n_stages};
    LitUnits units = lit_units_for(test, target);
    LitPlan *plan = &launch->plan;
    *plan = (LitPlan){.units = (guint)units.device,
                      .parties = (guint)(units.device + (test->memory == LIT_FINE_SVM ? units.host : 0)),
                      .spreads = settings->spreads != 0,
                      .slot = 1,
                      .rotation = sizing.rotation % (guint)cast->shape.seats,
                      .contends = settings->contends && target->has_device_scope,
                      .stress = (guint)settings->stress >> sizing.halvings,
                      .pre_stress = (guint)settings->pre_stress >> sizing.halvings,
                      .lockstep = cast->lockstep,
                      .n_cells = (guint)test->n_cells};
    for (guint cell = 0; cell < plan->n_cells; cell++) {
        plan->is_wide[cell] = lit_types[cell_type(test, cell)].bytes == 8;
        plan->slot = MAX(plan->slot, 1 + plan->is_wide[cell]);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(sizing.seed);
    deal_work_groups(launch, cast, random);
    deal_host_threads(launch, test, units.host);
    for (int stage = 0; stage < test->n_stages; stage++)
        launch->stages[stage].link = test->links[stage];
    list_columns(launch, test);
    if (cast->has_palette) {
        launch->palette = sizing.expected;
        lit_palette_plan(&launch->palette, plan);
    }

    guint instance_words = plan->slot * MAX(plan->n_cells, 1);
    gboolean is_side_by_side = settings->shares_lines && instance_words <= LIT_CACHE_LINE_WORDS;
    /* On one core, spacing instances out only costs time. */
    gboolean is_on_one_core = target->layout == LIT_LAYOUT_CPU && plan->parties == 1;
    plan->pitch = MIN(plan->slot * (is_on_one_core ? 1 : (guint)settings->stride), LIT_LINE_WORDS);
    while (is_side_by_side && plan->pitch < instance_words)
        plan->pitch *= 2;
    guint columns_of_cells = is_side_by_side ? 1 : MAX(plan->n_cells, 1);
    choose_size(launch, target, settings, sizing, plan->pitch * columns_of_cells, lit_test_has_local(test));

    /* The odd line between columns keeps an instance's cells out of one cache set. */
    guint column_words = round_up(plan->count * plan->pitch, LIT_LINE_WORDS) + 5 * LIT_LINE_WORDS;
    plan->gap = is_side_by_side ? plan->slot : column_words;
    launch->cell_bytes = sizeof(guint32) * column_words * columns_of_cells;
    plan_fills(launch, test, is_side_by_side);
    if (settings->preloads && target->has_device_scope && plan->parties > 1)
        plan_preloads(plan, cast, is_side_by_side);

    guint testers = plan->teams * plan->units;
    launch->groups = testers + (plan->stress ? round_up(testers / 2 + 1, plan->units) : 0);
    lay_out_board(launch, (guint)lit_status_column(test, test->n_threads));
}

void lit_launch_plan_idle(LitLaunch *launch, LitShape shape)
{
    *launch = (LitLaunch){{.units = 1, .parties = 1}, .n_stages = 1,        .groups = 1,
                          .seats = shape.seats,       .lanes = shape.lanes, .local_bytes = sizeof(guint64)};
    lay_out_board(launch, 0);
}

LitPlan lit_launch_stage_plan(const LitLaunch *launch, int stage)
{
    LitPlan plan = launch->plan;
    plan.places_at += (guint)stage * places_size(launch);
    plan.reports_at += (guint)stage * reports_size(launch);
    plan.stamps = TRUE;
    for (int earlier = 0; earlier < stage; earlier++)
        plan.stamps &= launch->stages[earlier].host_threads != 0;
    for (int turn = 0; turn < LIT_MAX_THREADS; turn++)
        if (!(launch->stages[stage].turns >> turn & 1))
            memset(plan.parts[turn], 0, sizeof plan.parts[turn]);
    return plan;
}
