#include "kernel/launch.h"

#include "kernel/body.h"

#include <string.h>

G_DEFINE_QUARK(lit_run_error, lit_run_error)

enum {
    MIN_CHUNKS = 32, /* twice the meetings that count as evidence */
    CACHE_LINE_WORDS = 16,
    MAX_RESULTS = 1 << 22,
    MAX_LOCAL_BYTES = 1 << 15,
};

typedef struct {
    guint per_lane, cell_words, patience, fuel;
} Allowance;

/* A spin takes a GPU hundreds of times longer than a CPU, whose cells should also stay in its cache. */
static const Allowance allowances[LIT_LAYOUTS] = {
    [LIT_LAYOUT_CPU] = {1 << 18, 1 << 19, 1 << 22, 1 << 20},
    [LIT_LAYOUT_GPU] = {1 << 12, 1 << 23, 1 << 14, 1 << 12},
};

int lit_units_for(const LitTest *test, const LitTarget *target)
{
    return MIN(test->n_work_groups, target->units);
}

static LitType cell_type(const LitTest *test, guint cell)
{
    return test->locations[test->cells[cell].location].type;
}

static void list_columns(LitLaunch *launch, const LitTest *test)
{
    for (int o = 0; o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        gboolean is_cell = observed->thread < 0;
        launch->columns[o] =
            (LitColumn){is_cell, is_cell ? observed->index : lit_register_column(test, o), observed->type};
    }
    launch->n_columns = launch->n_observed = test->n_observed;
    for (int t = 0; t < test->n_threads; t++)
        if (lit_thread_loops(test->threads[t]))
            launch->columns[launch->n_columns++] = (LitColumn){FALSE, lit_status_column(test, t), LIT_INT};
}

/* Deals the work-groups out in a random order, so that over many launches any two get apart. */
static void deal_work_groups(LitLaunch *launch, const LitCast *cast, GRand *random)
{
    const LitTest *test = cast->test;
    LitPlan *plan = &launch->plan;
    int deck[LIT_MAX_THREADS] = {0};
    for (int group = 0; group < test->n_work_groups; group++) {
        int other = g_rand_int_range(random, 0, group + 1);
        deck[group] = deck[other];
        deck[other] = group;
    }
    guint turn = 0;
    for (guint unit = 0; unit < plan->units; unit++) {
        for (guint card = unit; card < (guint)test->n_work_groups; card += plan->units, turn++) {
            launch->unit_of[deck[card]] = (int)unit;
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
    guint full_house = target->layout == LIT_LAYOUT_GPU ? MAX(2 * (guint)target->units / plan->units, 1) : 1;
    plan->teams = CLAMP(room / (span * MIN_CHUNKS), 1, full_house);
    guint64 wished = (sizing.instances - 1) / ((guint64)span * plan->teams) + 1;
    guint most = MIN(per_lane / plan->chunk, room / (span * plan->teams));
    plan->chunks = MAX((guint)MIN(wished, most), MIN_CHUNKS);
    plan->count = plan->teams * plan->chunks * span;
}

static void put_initial(guint8 *bytes, const LitTest *test, guint cell)
{
    LitValue wide = test->cells[cell].initial;
    guint32 narrow = (guint32)wide;
    gboolean is_wide = lit_types[cell_type(test, cell)].bytes == sizeof wide;
    memcpy(bytes, is_wide ? (const void *)&wide : &narrow, is_wide ? sizeof wide : sizeof narrow);
}

static void plan_fills(LitLaunch *launch, const LitTest *test, gboolean is_side_by_side)
{
    const LitPlan *plan = &launch->plan;
    size_t slot_bytes = plan->slot * sizeof(guint32);
    size_t period = is_side_by_side ? plan->pitch * sizeof(guint32) : slot_bytes;
    for (guint cell = 0; cell < plan->n_cells; cell++) {
        gboolean repeats = cell > 0 && test->cells[cell].initial == test->cells[cell - 1].initial &&
                           plan->is_wide[cell] == plan->is_wide[cell - 1];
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

static void lay_out_board(LitLaunch *launch, guint result_columns)
{
    LitPlan *plan = &launch->plan;
    guint groups = (guint)launch->groups;
    launch->group_size = (size_t)launch->seats * (size_t)launch->lanes;
    plan->canary = 3;
    plan->stamp_at = LIT_NOISE_LINES * LIT_LINE_WORDS;
    plan->places_at = plan->stamp_at + LIT_LINE_WORDS;
    plan->reports_at = plan->places_at + groups * LIT_LINE_WORDS;
    plan->bytes_at = round_up(plan->reports_at + groups * (guint)launch->group_size * LIT_REPORT_WORDS, LIT_LINE_WORDS);
    launch->board_bytes = sizeof(guint32) * plan->bytes_at + round_up(result_columns * plan->count, LIT_PATTERN_BYTES);
    launch->wide_bytes = sizeof(LitValue) * (1 + result_columns * plan->count);
}

void lit_launch_plan(LitLaunch *launch, const LitCast *cast, const LitTarget *target, const LitSettings *settings,
                     LitSizing sizing)
{
    const LitTest *test = cast->test;
    *launch = (LitLaunch){.seats = cast->shape.seats, .lanes = cast->shape.lanes};
    LitPlan *plan = &launch->plan;
    *plan = (LitPlan){.units = (guint)lit_units_for(test, target),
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
    list_columns(launch, test);

    guint instance_words = plan->slot * MAX(plan->n_cells, 1);
    gboolean is_side_by_side = settings->shares_lines && instance_words <= CACHE_LINE_WORDS;
    /* On one core, spacing instances out only costs time. */
    gboolean is_on_one_core = target->layout == LIT_LAYOUT_CPU && plan->units == 1;
    plan->pitch = MIN(plan->slot * (is_on_one_core ? 1 : (guint)settings->stride), LIT_LINE_WORDS);
    while (is_side_by_side && plan->pitch < instance_words)
        plan->pitch *= 2;
    guint columns_of_cells = is_side_by_side ? 1 : MAX(plan->n_cells, 1);
    choose_size(launch, target, settings, sizing, plan->pitch * columns_of_cells, cast->shape.has_local);

    /* The odd line between columns keeps an instance's cells out of one cache set. */
    guint column_words = round_up(plan->count * plan->pitch, LIT_LINE_WORDS) + 5 * LIT_LINE_WORDS;
    plan->gap = is_side_by_side ? plan->slot : column_words;
    launch->cell_bytes = sizeof(guint32) * column_words * columns_of_cells;
    plan_fills(launch, test, is_side_by_side);
    if (settings->preloads && target->has_device_scope && plan->units > 1)
        plan_preloads(plan, cast, is_side_by_side);

    guint testers = plan->teams * plan->units;
    launch->groups = testers + (plan->stress ? round_up(testers / 2 + 1, plan->units) : 0);
    lay_out_board(launch, (guint)lit_status_column(test, test->n_threads));
}

void lit_launch_plan_idle(LitLaunch *launch, LitShape shape)
{
    *launch = (LitLaunch){
        {.units = 1}, .groups = 1, .seats = shape.seats, .lanes = shape.lanes, .local_bytes = sizeof(guint64)};
    lay_out_board(launch, 0);
}
