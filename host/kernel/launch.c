#include "kernel/launch.h"

#include "kernel/direct/counts.h"
#include "kernel/outline.h"
#include "kernel/size.h"

#include <string.h>

enum { USUAL_CELL_BYTES = 1 << 23, MOVED_CELL_BYTES = 1 << 27, PLACES = 3 << 18 /* in lines */ };

/* Instances for each work-item of a closing launch, and for each digest. The two then take half a byte for each. */
enum { CLOSED_BY_ITEM = 64, CLOSED_BY_DIGEST = 256 };

static void assign_host_threads(LitLaunch *launch, const LitTest *test, int host_groups)
{
    for (int t = 0, assigned = 0; t < test->n_threads; t++) {
        const LitThread *thread = test->threads[t];
        if (!thread->on_host)
            continue;
        int group = assigned++ % host_groups;
        launch->group_of[thread->work_group] = (int)launch->plan.cluster_groups + group;
        *(test->n_stages > 1 ? &launch->stages[thread->stage].host_threads : &launch->host_threads[group]) |= 1U << t;
    }
}

/* In a random order, so that over many launches any two test groups get apart. */
static void assign_test_groups(LitLaunch *launch, const LitCompiledTest *compiled, GRand *random)
{
    const LitTest *test = compiled->test;
    LitPlan *plan = &launch->plan;
    int shuffled[LIT_MAX_RUN_THREADS] = {0};
    int count = 0;
    for (int test_group = 0; test_group < test->n_work_groups; test_group++) {
        if (lit_group_leader(test, test_group)->on_host)
            continue;
        int other = g_rand_int_range(random, 0, count + 1);
        shuffled[count++] = shuffled[other];
        shuffled[other] = test_group;
    }
    guint row = 0;
    for (guint group = 0; group < plan->cluster_groups; group++) {
        for (guint s = group; s < (guint)count; s += plan->cluster_groups, row++) {
            launch->group_of[shuffled[s]] = (int)group;
            launch->stages[lit_group_leader(test, shuffled[s])->stage].test_groups |= 1U << row;
            for (int t = 0, slot = 0; t < test->n_threads; t++) {
                if (test->threads[t]->work_group != shuffled[s])
                    continue;
                guint weak = compiled->weak_bodies[launch->order][t];
                plan->weakened[row][slot] =
                    weak ? weak * LIT_THINNING + (guint)(t * LIT_THINNING / test->n_threads) : 0;
                plan->bodies[row][slot++] = compiled->bodies[launch->order][t];
            }
        }
        plan->assignments[group + 1] = row;
    }
    for (int cell = 0; cell < test->n_cells; cell++) {
        const LitLocation *location = lit_cell_location(test, cell);
        if (location->space == LIT_LOCAL && location->accessors)
            plan->owners[cell] =
                1 + (guint)launch->group_of[test->threads[lit_first_thread(location->accessors)]->work_group];
    }
}

/* A saved seed must give the same launch, so the order of all draws from `random` is part of the file format. */
static void assign_threads(LitLaunch *launch, const LitCompiledTest *compiled, int host_groups, GRand *random)
{
    launch->order = (LitResultOrder)g_rand_int_range(random, 0, LIT_RESULT_ORDERS);
    launch->plan.lockstep = compiled->lockstep[launch->order];
    assign_test_groups(launch, compiled, random);
    assign_host_threads(launch, compiled->test, host_groups);
    launch->plan.scatter = g_rand_int(random) % 4096;
}

static guint greatest_common_divisor(guint a, guint b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

static void shuffle_groups(LitLaunch *launch, GRand *random)
{
    LitPlan *plan = &launch->plan;
    gint32 groups = (gint32)(launch->groups / plan->waves);
    plan->shift = (guint)g_rand_int_range(random, 0, groups);
    do
        plan->shuffle = (guint)g_rand_int_range(random, 1, groups + 1);
    while (greatest_common_divisor(plan->shuffle, (guint)groups) != 1);
}

static LitType cell_type(const LitTest *test, guint cell)
{
    return lit_cell_location(test, (int)cell)->type;
}

static LitColumn result_column(const LitTest *test, int thread, int index, LitType type)
{
    return (LitColumn){.is_on_host = test->threads[thread]->on_host, .index = index, .type = type, .thread = thread};
}

/* The final values of locations get their columns after those that the threads write. */
static LitColumn gathered_column(LitPlan *plan, const LitTest *test, const LitObserved *observed)
{
    const LitTypeInfo *type = &lit_types[observed->type];
    LitCellPlace place = lit_place_of(test, observed->index);
    int bits = 8 * MIN(type->bytes, 4);
    guint gathered = plan->n_gathered++;
    plan->gathered[gathered] = (guint)(place.cell + LIT_MAX_RUN_CELLS * place.byte);
    plan->masks[gathered] = G_MAXUINT32 >> (32 - bits);
    plan->signs[gathered] = type->is_signed && type->bytes <= 4 ? 1U << (bits - 1) : 0;
    return (LitColumn){.index = (int)(plan->first_gathered + gathered), .type = observed->type, .thread = -1};
}

static void list_columns(LitLaunch *launch, const LitTest *test)
{
    launch->plan.first_gathered = (guint)lit_status_column(test, test->n_threads);
    launch->computes_reals = test->computes_reals;
    for (int o = 0; o < test->n_observed; o++) {
        const LitObserved *observed = &test->observed[o];
        launch->columns[o] = observed->thread < 0
                                 ? gathered_column(&launch->plan, test, observed)
                                 : result_column(test, observed->thread, lit_register_column(test, o), observed->type);
    }
    launch->n_columns = launch->n_observed = test->n_observed;
    LitThreads with_status = lit_threads_with_status(test);
    for (int t = 0, column = lit_register_column(test, test->n_observed); t < test->n_threads; t++)
        if (with_status & LIT_THREAD(t))
            launch->columns[launch->n_columns++] = result_column(test, t, column++, LIT_INT);
}

/* A test group's local memory cannot follow its threads to another work-group. */
static gboolean can_trade(const LitLaunch *launch, const LitTest *test)
{
    return launch->plan.cluster_groups > 1 && !launch->plan.lockstep && launch->n_stages == 1 &&
           !lit_test_has_local(test);
}

static void put_initial(guint8 *bytes, const LitTest *test, guint cell)
{
    int size = lit_types[cell_type(test, cell)].bytes;
    for (int held = (int)cell; held < test->n_cells && lit_place_of(test, held).cell == (int)cell; held++) {
        LitValue value = test->cells[held].initial;
        const void *by_size[] = {[1] = &(guint8){(guint8)value},
                                 [2] = &(guint16){(guint16)value},
                                 [4] = &(guint32){(guint32)value},
                                 [8] = &value};
        memcpy(bytes + lit_place_of(test, held).byte, by_size[size], (size_t)size);
    }
}

/* Whether the fill of the cell before will do for this one, as any does for one that holds nothing. */
static gboolean repeats_fill(const LitTest *test, guint cell)
{
    if (cell == 0 || lit_is_packed(lit_cell_location(test, (int)cell)))
        return lit_place_of(test, (int)cell).cell != (int)cell;
    return !lit_is_packed(lit_cell_location(test, (int)cell - 1)) &&
           test->cells[cell].initial == test->cells[cell - 1].initial &&
           lit_types[cell_type(test, cell)].bytes == lit_types[cell_type(test, cell - 1)].bytes;
}

static void plan_fills(LitLaunch *launch, const LitTest *test, gboolean is_side_by_side)
{
    const LitPlan *plan = &launch->plan;
    size_t cell_bytes = plan->cell_words * sizeof(guint32);
    size_t period = is_side_by_side ? plan->pitch * sizeof(guint32) : cell_bytes;
    for (guint cell = 0; cell < plan->n_cells; cell++) {
        if (cell == 0 || (!is_side_by_side && !repeats_fill(test, cell)))
            launch->fills[launch->n_fills++] = (LitFill){.offset = sizeof(guint32) * cell * plan->gap};
        LitFill *fill = &launch->fills[launch->n_fills - 1];
        fill->size = is_side_by_side ? launch->cell_bytes : fill->size + sizeof(guint32) * plan->gap;
        for (size_t at = is_side_by_side ? cell * cell_bytes : 0; at < LIT_PATTERN_BYTES; at += period)
            put_initial(fill->pattern + at, test, cell);
    }
    /* The line of the stamp comes before the cells, and is reset with the first of them. */
    launch->n_fills = MAX(launch->n_fills, 1);
    launch->fills[0].size += LIT_PATTERN_BYTES;
    launch->cell_bytes += LIT_PATTERN_BYTES;
    for (int f = 1; f < launch->n_fills; f++)
        launch->fills[f].offset += LIT_PATTERN_BYTES;
}

/* A CPU's launch spans few addresses, to stay in its caches, and a fault may be tied to others. */
static void place_cells(LitLaunch *launch, const LitTarget *target, guint32 place)
{
    size_t offset = (size_t)(place % PLACES) * LIT_PATTERN_BYTES;
    if (!target->is_on_host_cores || launch->memory != LIT_BUFFER || launch->n_stages > 1 ||
        offset + launch->cell_bytes > MIN(target->buffer_bytes, MOVED_CELL_BYTES))
        return;
    launch->plan.cells_at = (guint)(offset / sizeof(guint32));
    launch->cell_bytes += offset;
    for (int f = 0; f < launch->n_fills; f++)
        launch->fills[f].offset += offset;
}

static void plan_preloads(LitPlan *plan, const LitCompiledTest *compiled, gboolean is_side_by_side)
{
    const LitTest *test = compiled->test;
    guint used_words = is_side_by_side ? plan->cell_words * plan->n_cells : plan->cell_words;
    for (guint cell = 0; cell < plan->n_cells && !(is_side_by_side && plan->n_preloads); cell++) {
        int location = test->cells[cell].location;
        if (test->locations[location].space == LIT_LOCAL)
            continue;
        if (used_words < plan->pitch)
            plan->preloads[plan->n_preloads++] = (is_side_by_side ? 0 : cell * plan->gap) + used_words;
        else if (!(compiled->not_to_read >> location & 1))
            plan->preloads[plan->n_preloads++] = cell * plan->gap;
    }
}

static guint round_up(guint words, guint multiple)
{
    return (words + multiple - 1) / multiple * multiple;
}

/* The words that one stage takes for its arrivals, and for its reports. */
static guint arrivals_size(const LitLaunch *launch)
{
    return ((guint)launch->groups + launch->plan.parties) * LIT_LINE_WORDS;
}

static guint reports_size(const LitLaunch *launch, size_t groups)
{
    return round_up((guint)(groups * launch->group_size) * LIT_REPORT_WORDS, LIT_LINE_WORDS);
}

static void plan_closing(LitLaunch *launch, const LitTarget *target)
{
    LitPlan *plan = &launch->plan;
    launch->closing_groups = plan->n_gathered ? launch->groups : 0;
    size_t reporting = launch->groups * (size_t)launch->n_stages + launch->closing_groups;
    size_t few = CLAMP(plan->count / CLOSED_BY_ITEM / launch->group_size, 1, launch->groups);
    if (target->layout != LIT_LAYOUT_GPU || plan->count < LIT_LARGE_GPU_LAUNCH || few == reporting ||
        sizeof(guint32) * reports_size(launch, reporting) <= plan->count / 2)
        return;
    launch->closing_groups = few;
    plan->n_digests = (guint)MIN(plan->count / CLOSED_BY_DIGEST, few * launch->group_size);
}

/* What the host reads comes last. */
static void lay_out_harness_buffer(LitLaunch *launch, const LitTarget *target)
{
    LitPlan *plan = &launch->plan;
    plan_closing(launch, target);
    guint result_columns = plan->first_gathered + plan->n_gathered;
    plan->groups = (guint)launch->groups;
    plan->canary = 3;
    plan->one = 1;
    plan->arrivals_at = LIT_NOISE_LINES * LIT_LINE_WORDS;
    plan->own_words_at = plan->arrivals_at + (guint)lit_launch_plans(launch) * arrivals_size(launch);
    guint own_words = target->has_device_scope ? 0 : (guint)(launch->groups * launch->group_size);
    plan->reports_at = plan->own_words_at + round_up(own_words, LIT_LINE_WORDS);
    guint closing_reports_at = lit_launch_reports_at(launch, launch->n_stages);
    plan->digests_at = closing_reports_at + reports_size(launch, launch->closing_groups);
    plan->stamp_at = plan->digests_at + round_up(plan->n_digests * LIT_DIGEST_WORDS, LIT_LINE_WORDS);
    plan->bytes_at = plan->stamp_at + LIT_LINE_WORDS;
    launch->read_at = plan->n_digests ? closing_reports_at : plan->reports_at;
    launch->harness_bytes =
        sizeof(guint32) * plan->bytes_at + round_up(result_columns * plan->count, LIT_PATTERN_BYTES);
    launch->wide_bytes = sizeof(LitValue) * (1 + result_columns * plan->count);
}

void lit_launch_plan(LitLaunch *launch, const LitCompiledTest *compiled, const LitTarget *target,
                     const LitSettings *settings, LitSizing sizing)
{
    if (compiled->direct_kernel) {
        lit_direct_plan(launch, compiled, target, sizing);
        launch->seed = sizing.seed;
        return;
    }
    const LitTest *test = compiled->test;
    *launch = (LitLaunch){.seed = sizing.seed,
                          .slots = compiled->geometry.slots,
                          .lanes = compiled->geometry.lanes,
                          .group_size = (size_t)compiled->geometry.slots * (size_t)compiled->geometry.lanes,
                          .packs_slots = compiled->geometry.packs_slots,
                          .memory = test->memory,
                          .n_stages = test->n_stages};
    LitClusterSize size = lit_cluster_size(test, target);
    LitPlan *plan = &launch->plan;
    *plan = (LitPlan){.cluster_groups = (guint)size.groups,
                      .parties = (guint)(size.groups + (test->memory == LIT_FINE_SVM ? size.host_groups : 0)),
                      .spreads = settings->spreads != 0,
                      .cell_words = lit_cell_words(test),
                      .rotation = sizing.rotation % (guint)compiled->geometry.slots,
                      .shuffle = 1,
                      .active_lanes = (guint)compiled->active_lanes,
                      .stress_lines = (guint)settings->stress_lines,
                      .stress_pattern = (guint)settings->stress_pattern,
                      .n_cells = (guint)test->n_cells};
    /* llvmpipe 22.3 takes a fence for a barrier, and cuts off the vectors of work-items that pass more fences than
     * others. So after a short launch, all vectors get every slot, and no lane idles if that can be helped. */
    plan->packs_slots = compiled->geometry.packs_slots || sizing.halvings > 0;
    if (sizing.halvings > 0 && !(lit_test_is_steered(test) && lit_test_has_decisions(test)))
        plan->active_lanes = (guint)launch->lanes;
    plan->contends = settings->contends && plan->parties > 1;
    for (guint cell = 0; cell < plan->n_cells; cell++)
        plan->is_wide[cell] = lit_types[cell_type(test, cell)].bytes == 8;
    g_autoptr(GRand) random = g_rand_new_with_seed(sizing.seed);
    assign_threads(launch, compiled, size.host_groups, random);
    for (int stage = 0; stage < test->n_stages; stage++)
        launch->stages[stage].link = test->links[stage];
    list_columns(launch, test);
    plan->trades = settings->trades && can_trade(launch, test);
    if (compiled->has_dictionary) {
        launch->dictionary = sizing.expected;
        lit_dictionary_plan(&launch->dictionary, plan);
    }

    guint instance_words = plan->cell_words * MAX(plan->n_cells, 1);
    gboolean is_side_by_side = settings->shares_lines && instance_words <= LIT_CACHE_LINE_WORDS;
    /* On one core, spacing instances out only costs time. */
    gboolean is_on_one_core = target->layout == LIT_LAYOUT_CPU && plan->parties == 1;
    plan->pitch = MIN(plan->cell_words * (is_on_one_core ? 1 : (guint)settings->stride), LIT_LINE_WORDS);
    guint columns_of_cells = is_side_by_side ? 1 : MAX(plan->n_cells, 1);
    guint64 fewest_cells = (guint64)LIT_MIN_CHUNKS * (guint)launch->lanes * columns_of_cells;
    while (plan->pitch > plan->cell_words && fewest_cells * plan->pitch * sizeof(guint32) > lit_buffer_room(target))
        plan->pitch /= 2;
    while (is_side_by_side && plan->pitch < instance_words)
        plan->pitch *= 2;
    lit_choose_size(launch, &(LitSizeRequest){.compiled = compiled,
                                              .target = target,
                                              .settings = settings,
                                              .sizing = sizing,
                                              .words_per_instance = plan->pitch * columns_of_cells});

    /* An odd number of lines between columns keeps an instance's cells out of one cache set. */
    guint spare_lines = 2 * (guint)g_rand_int_range(random, 1, 8) + 1;
    guint column_words = round_up(plan->count * plan->pitch, LIT_LINE_WORDS) + spare_lines * LIT_LINE_WORDS;
    plan->gap = is_side_by_side ? plan->cell_words : column_words;
    launch->cell_bytes = sizeof(guint32) * column_words * columns_of_cells;
    plan_fills(launch, test, is_side_by_side);
    place_cells(launch, target, sizing.place);
    if (settings->preloads && plan->parties > 1)
        plan_preloads(plan, compiled, is_side_by_side);

    if (settings->shuffles)
        shuffle_groups(launch, random);
    lay_out_harness_buffer(launch, target);
}

void lit_launch_plan_idle(LitLaunch *launch, LitGeometry geometry, const LitTarget *target)
{
    *launch = (LitLaunch){.plan = {.cluster_groups = 1, .parties = 1, .waves = 1, .active_lanes = 1},
                          .n_stages = 1,
                          .groups = 1,
                          .group_size = (size_t)geometry.slots * (size_t)geometry.lanes,
                          .slots = geometry.slots,
                          .lanes = geometry.lanes,
                          .local_bytes = sizeof(guint64)};
    lay_out_harness_buffer(launch, target);
    /* The first use of memory is slow, which the tuner would hold against the settings. */
    launch->fills[launch->n_fills++].size = launch->cell_bytes = (size_t)MIN(USUAL_CELL_BYTES, lit_buffer_room(target));
    launch->harness_bytes = MAX(launch->harness_bytes, launch->cell_bytes / 4);
}

guint lit_noisy_items(const LitLaunch *launch)
{
    return (guint)(launch->slots * ((launch->lanes - 1) / LIT_LANES_FOR_NOISE + 1));
}

int lit_launch_plans(const LitLaunch *launch)
{
    return launch->n_stages + (launch->closing_groups > 0);
}

size_t lit_launch_groups(const LitLaunch *launch, int stage)
{
    return stage == launch->n_stages ? launch->closing_groups : launch->groups;
}

guint lit_launch_reports_at(const LitLaunch *launch, int stage)
{
    return launch->plan.reports_at + (guint)stage * reports_size(launch, launch->groups);
}

size_t lit_launch_bytes_read(const LitLaunch *launch)
{
    return launch->harness_bytes - sizeof(guint32) * launch->read_at;
}

LitPlan lit_launch_stage_plan(const LitLaunch *launch, int stage)
{
    LitPlan plan = launch->plan;
    plan.arrivals_at += (guint)stage * arrivals_size(launch);
    plan.reports_at = lit_launch_reports_at(launch, stage);
    if (stage == launch->n_stages) {
        plan.clusters = plan.chunks = 0;
        return plan;
    }
    plan.n_gathered = plan.n_digests = 0;
    plan.is_on_host = launch->stages[stage].host_threads != 0;
    plan.stamps = TRUE;
    for (int earlier = 0; earlier < stage; earlier++)
        plan.stamps &= launch->stages[earlier].host_threads != 0;
    for (int row = 0; row < LIT_MAX_RUN_THREADS; row++)
        if (!(launch->stages[stage].test_groups >> row & 1))
            memset(plan.bodies[row], 0, sizeof plan.bodies[row]);
    return plan;
}
