#include "kernel/size.h"

enum {
    MAX_RESULTS = 1 << 23,
    MAX_CELL_WORDS = 1 << 23,
    CPU_WAKING_SPINS = 1 << 18,
    MAX_NOISE_ROUNDS = 1 << 23, /* of all work-items: a device may make them one after another */
    LEAST_GPU_UNITS = 32,       /* some drivers report one, and a phone's few hold many work-groups each */
    WAVE_GROUPS = 16,           /* few enough for a small GPU to hold at once */
    LEAST_PER_LANE = 16,        /* instances, before a GPU gets another cluster: starting a work-item costs several */
    BUDGET_PART = 8,            /* of the steps, for each of the two budgets */
    MARGIN_FOR_WAITS = 8,       /* which may all fail in the next launch */
    UNTIMED_WORK = LIT_UNTIMED_STEPS - 2 * LIT_UNTIMED_STEPS / BUDGET_PART,
};

typedef struct {
    guint per_lane, cluster_words, spin_budget, loop_budget, refill, host_spin_budget;
} Limits;

/* A spin takes a GPU hundreds of times longer than a CPU, whose cells should also stay in its cache. */
static const Limits limits_of[LIT_LAYOUTS] = {
    [LIT_LAYOUT_CPU] = {.per_lane = 1 << 19,
                        .cluster_words = 1 << 20,
                        .spin_budget = 1 << 22,
                        .loop_budget = 1 << 20,
                        .refill = 1 << 9,
                        .host_spin_budget = 1 << 21},
    [LIT_LAYOUT_GPU] = {.per_lane = 1 << 12,
                        .cluster_words = MAX_CELL_WORDS,
                        .spin_budget = 1 << 14,
                        .loop_budget = 1 << 12,
                        .refill = 1 << 4,
                        .host_spin_budget = 1 << 24},
};

guint64 lit_buffer_room(const LitTarget *target)
{
    return target->buffer_bytes ? target->buffer_bytes / 2 : G_MAXUINT32;
}

static guint most_per_lane(const LitSizeRequest *r)
{
    return MAX(limits_of[r->target->layout].per_lane >> r->sizing.halvings, LIT_MIN_CHUNKS);
}

static guint fewest_chunks(const LitSizeRequest *r)
{
    return r->sizing.proves_overlap ? LIT_CHUNKS_FOR_OVERLAP : 2;
}

static gboolean has_host_party(const LitPlan *plan)
{
    return plan->parties > plan->cluster_groups;
}

/* What the settings ask for, before the size cuts it down. */
static void set_waits_and_noise(LitLaunch *launch, const LitSizeRequest *r)
{
    LitPlan *plan = &launch->plan;
    const LitSettings *settings = r->settings;
    int halvings = r->sizing.halvings;
    Limits limits = limits_of[r->target->layout];
    /* The threads of a CPU driver wake up one after another, whatever the layout. */
    limits.spin_budget = MAX(limits.spin_budget, r->target->is_on_host_cores ? CPU_WAKING_SPINS : 0);
    plan->spin_budget = halvings ? MIN(limits.spin_budget, most_per_lane(r)) : limits.spin_budget;
    plan->loop_budget = halvings ? MIN(limits.loop_budget, most_per_lane(r)) : limits.loop_budget;
    plan->refill = halvings ? 0 : limits.refill;
    launch->host_spin_budget = limits.host_spin_budget;
    /* Noise shifts one thread against another. */
    gboolean has_noise = r->compiled->test->n_threads > 1 || r->target->is_on_host_cores;
    plan->stress = has_noise ? (guint)settings->stress >> halvings : 0;
    plan->pre_stress = has_noise ? (guint)settings->pre_stress >> halvings : 0;
    plan->lag = plan->parties > 1 ? (guint)settings->lag >> halvings : 0;
    plan->skew = MAX((guint)settings->skew >> halvings, 1) - 1;
}

static guint clusters_wanted(const LitPlan *plan, const LitSizeRequest *r)
{
    int units = MAX(r->target->concurrent_groups, r->target->is_on_host_cores ? 1 : LEAST_GPU_UNITS);
    /* A host group keeps up with one cluster at most. */
    return has_host_party(plan) ? 1 : MAX((guint)(units * r->settings->occupancy) / 100 / plan->cluster_groups, 1);
}

/* On a CPU, stress takes only the cores that no test thread needs. */
static guint stressing_clusters(const LitPlan *plan, const LitTarget *target)
{
    if (!plan->stress)
        return 0;
    if (!target->is_on_host_cores)
        return (plan->clusters / plan->waves + 1) / 2 * plan->waves;
    if (target->layout == LIT_LAYOUT_GPU)
        return plan->clusters / 2 + 1;
    return has_host_party(plan)
               ? 0
               : MAX((guint)target->concurrent_groups / plan->cluster_groups, plan->clusters) - plan->clusters;
}

/* No query says how many work-groups are resident, and one that waits for a later one keeps its place meanwhile. So
 * a cluster, and those that stress it, lie within one wave of neighbouring work-groups. */
static void set_clusters(LitLaunch *launch, const LitTarget *target, guint most)
{
    LitPlan *plan = &launch->plan;
    guint all_in_wave = WAVE_GROUPS / plan->cluster_groups;
    guint in_wave = target->is_on_host_cores ? most : CLAMP(plan->stress ? all_in_wave * 2 / 3 : all_in_wave, 1, most);
    plan->waves = most / in_wave;
    plan->clusters = plan->waves * in_wave;
}

static void set_chunks(LitLaunch *launch, const LitSizeRequest *r, guint chunks)
{
    LitPlan *plan = &launch->plan;
    gboolean has_steps = !plan->lockstep && (plan->assignments[1] > 1 || plan->contends || plan->trades);
    plan->step = has_steps ? MIN((guint)r->settings->step, plan->chunk) : plan->chunk;
    plan->chunks = chunks;
    plan->count = plan->clusters * chunks * lit_plan_span(plan);
    launch->groups = (size_t)(plan->clusters + stressing_clusters(plan, r->target)) * plan->cluster_groups;
}

/* The most that an instance adds to any one buffer. A cluster has LIT_MIN_CHUNKS of them in each lane, or there is one
 * cluster, and it may bring another that stresses memory. */
static guint64 bytes_per_instance(const LitLaunch *launch, const LitSizeRequest *r, guint columns)
{
    size_t item_words = LIT_REPORT_WORDS + (size_t)!r->target->has_device_scope;
    size_t group_words = LIT_LINE_WORDS + launch->group_size * item_words;
    size_t cluster_bytes =
        2 * sizeof(guint32) * group_words * launch->plan.cluster_groups * (size_t)(launch->n_stages + 1);
    size_t in_harness = columns + cluster_bytes / ((size_t)LIT_MIN_CHUNKS * launch->plan.active_lanes) + 1;
    return MAX(MAX(sizeof(guint32) * r->words_per_instance, sizeof(LitValue) * columns), in_harness);
}

/* In instances. Room is left for every column that a control could have, so that it gets the same size. */
static guint memory_room(const LitLaunch *launch, const LitSizeRequest *r, guint clusters)
{
    const LitTest *test = r->compiled->test;
    guint columns = (guint)(test->n_observed + test->n_threads);
    guint64 words = MIN((guint64)limits_of[r->target->layout].cluster_words * clusters, MAX_CELL_WORDS);
    guint64 room = MIN(words / r->words_per_instance, MAX_RESULTS / columns);
    return (guint)MIN(room, lit_buffer_room(r->target) / bytes_per_instance(launch, r, columns));
}

static void choose_span(LitLaunch *launch, const LitSizeRequest *r, guint clusters)
{
    LitPlan *plan = &launch->plan;
    guint per_lane = MIN(most_per_lane(r), memory_room(launch, r, clusters) / plan->active_lanes / clusters);
    size_t local_bytes = lit_local_bytes_needed(r->compiled->test);
    plan->chunk = (guint)r->settings->chunk;
    /* Otherwise the idle lanes would cost more at the barrier than the active one does in the test. */
    if (plan->active_lanes < (guint)launch->lanes)
        plan->chunk = MAX(plan->chunk, LEAST_PER_LANE);
    while (plan->chunk > 1 && (plan->chunk * LIT_MIN_CHUNKS > per_lane ||
                               lit_plan_span(plan) * local_bytes > lit_local_bytes_usable(r->target)))
        plan->chunk /= 2;
    guint64 most = r->sizing.is_unbounded ? 0 : r->sizing.most_instances;
    guint least_span = r->sizing.halvings ? plan->active_lanes : 1;
    while (most && lit_plan_span(plan) > MAX(most / fewest_chunks(r), least_span))
        *(plan->chunk > 1 ? &plan->chunk : &plan->active_lanes) /= 2;
}

static LitLaunchSteps steps_of_one_cluster(LitLaunch *launch, const LitSizeRequest *r, guint chunks)
{
    set_clusters(launch, r->target, 1);
    set_chunks(launch, r, chunks);
    return lit_launch_steps(launch, r->compiled->steps);
}

/* Cuts the settings down until the smallest launch is safe, and returns the most instances that are. The noise is cut
 * alike in launches of all sizes, so that the speed of one holds for the next. */
static guint64 keep_from_watchdog(LitLaunch *launch, const LitSizeRequest *r)
{
    LitPlan *plan = &launch->plan;
    while (steps_of_one_cluster(launch, r, LIT_CHUNKS_FOR_OVERLAP).noise > UNTIMED_WORK / 3) {
        plan->stress /= 2;
        plan->pre_stress /= 2;
        plan->lag /= 2;
        plan->skew /= 2;
    }
    LitLaunchSteps steps = steps_of_one_cluster(launch, r, fewest_chunks(r));
    while (steps.play + steps.noise > UNTIMED_WORK && lit_plan_span(plan) > 1) {
        /* All lanes pass the barriers anyway. */
        if (plan->chunk == 1 && plan->lockstep)
            break;
        *(plan->chunk > 1 ? &plan->chunk : &plan->active_lanes) /= 2;
        steps = steps_of_one_cluster(launch, r, fewest_chunks(r));
    }
    guint64 untimed = (guint64)plan->count * UNTIMED_WORK / (steps.play + steps.noise);
    return MAX(untimed, r->sizing.timed_instances / (r->compiled->steps.waits ? MARGIN_FOR_WAITS : 1));
}

static void bound_budgets(LitLaunch *launch, const LitSizeRequest *r)
{
    LitPlan *plan = &launch->plan;
    LitLaunchSteps steps = lit_launch_steps(launch, r->compiled->steps);
    guint64 share = LIT_UNTIMED_STEPS / BUDGET_PART * MAX(steps.play + steps.noise, UNTIMED_WORK) / UNTIMED_WORK;
    plan->spin_budget = (guint)MIN(plan->spin_budget, share / steps.spin);
    plan->loop_budget = (guint)MIN(plan->loop_budget, share / MAX(steps.loop, 1));
}

static void bound_noise(LitLaunch *launch)
{
    LitPlan *plan = &launch->plan;
    guint items = plan->clusters * plan->cluster_groups * lit_noisy_items(launch);
    guint most = MIN(plan->spin_budget, MAX_NOISE_ROUNDS / items) / plan->chunks;
    plan->stress = MIN(plan->stress, most);
    plan->pre_stress = MIN(plan->pre_stress, most);
}

void lit_choose_size(LitLaunch *launch, const LitSizeRequest *r)
{
    LitPlan *plan = &launch->plan;
    const LitSizing *sizing = &r->sizing;
    gboolean is_watched = !r->target->is_on_host_cores && !sizing->is_unbounded;
    guint clusters = clusters_wanted(plan, r);
    guint room = memory_room(launch, r, clusters);
    set_waits_and_noise(launch, r);
    choose_span(launch, r, clusters);
    guint64 safe = is_watched ? keep_from_watchdog(launch, r) : G_MAXUINT64;

    guint span = lit_plan_span(plan);
    g_assert(span > 0);
    guint64 most = sizing->most_instances ? MIN(sizing->most_instances, safe) : safe;
    guint own_chunks = MAX(fewest_chunks(r), is_watched ? LEAST_PER_LANE * (guint)launch->lanes / span : 0);
    clusters = (guint)MIN(MIN(clusters, most / span / own_chunks), room / (span * LIT_MIN_CHUNKS));
    set_clusters(launch, r->target, MAX(clusters, 1));

    guint64 in_row = (guint64)span * plan->clusters;
    g_assert(in_row > 0);
    guint64 wished = MAX((sizing->instances - 1) / in_row + 1, fewest_chunks(r));
    guint64 per_cluster = (guint64)most_per_lane(r) * plan->active_lanes;
    guint64 fitting = MAX(MIN(per_cluster / span, room / in_row), LIT_MIN_CHUNKS);
    plan->chunks = (guint)MAX(MIN(MIN(wished, fitting), safe / in_row), 1);
    bound_noise(launch);
    set_chunks(launch, r, plan->chunks);
    if (is_watched)
        bound_budgets(launch, r);
    launch->local_bytes = MAX(span * lit_local_bytes_needed(r->compiled->test), sizeof(guint64));
}
