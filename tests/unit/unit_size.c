/* The size of a launch, and the bound on its work, on made-up devices and under all kinds of settings. */
#include "campaign/tune/pace.h"
#include "record/launch.h"
#include "syntax/parse/parse.h"

#define THREAD(number, group, code)                                                                                    \
    "P" #number "@wg " #group ", dev 0 (global atomic_int *x, global atomic_int *y) { " code " }\n"
#define LOCK "while (atomic_exchange(x, 1)) {} int r = atomic_load(y); atomic_store(x, 0);"
#define ROUNDS "for (int i = 0; i < 3; i++) { atomic_fetch_add(x, 1); barrier(CLK_GLOBAL_MEM_FENCE); }"
#define COUNTS "for (int i = 0; i < 3; i++) { atomic_fetch_add(x, 1); }"
#define WRITES "atomic_store(x, 1); atomic_store(y, 1);"
#define READS "int r = atomic_load(y); int s = atomic_load(x);"
#define AWAITS "while (!atomic_load(y)) {} int r = atomic_load(x);"

enum { MESSAGE, FOUR_GROUPS, LOCKS, LOCKS_IN_GROUP, ONE_WAITS, COUNTERS, BARRIERS, SHAPES };

static const char *const shapes[SHAPES] = {
    [MESSAGE] = THREAD(0, 0, WRITES) THREAD(1, 1, READS),
    [FOUR_GROUPS] = THREAD(0, 0, WRITES) THREAD(1, 1, WRITES) THREAD(2, 2, READS) THREAD(3, 3, READS),
    [LOCKS] = THREAD(0, 0, LOCK) THREAD(1, 1, LOCK),
    [LOCKS_IN_GROUP] = THREAD(0, 0, LOCK) THREAD(1, 0, LOCK) THREAD(2, 0, LOCK) THREAD(3, 0, LOCK) THREAD(4, 0, LOCK),
    [ONE_WAITS] = THREAD(0, 0, WRITES) THREAD(1, 1, AWAITS),
    [COUNTERS] = THREAD(0, 0, COUNTS) THREAD(1, 1, COUNTS),
    [BARRIERS] = THREAD(0, 0, ROUNDS) THREAD(1, 0, ROUNDS) THREAD(2, 1, ROUNDS) THREAD(3, 1, ROUNDS),
};

static const LitSettings plain = {.chunk = 1, .step = 1, .stride = 1, .stress_lines = 1, .occupancy = 100};

static LitTarget gpu_with(int compute_units)
{
    return (LitTarget){.layout = LIT_LAYOUT_GPU,
                       .has_device_scope = TRUE,
                       .concurrent_groups = compute_units,
                       .max_group_size = 1024,
                       .local_bytes = 1 << 15};
}

typedef struct {
    LitTarget target;
    LitTest *test;
    LitCompiledTest compiled;
    LitLaunch launch;
} Case;

static Case *case_new(int shape, LitTarget target)
{
    Case *c = g_new0(Case, 1);
    g_autofree char *text = g_strconcat("OpenCL t\n{}\n", shapes[shape], NULL);
    c->target = target;
    c->test = lit_parse_text("", text, NULL);
    g_autoptr(LitProgram) program = lit_program_new(lit_geometry_of(c->test, &target), &target);
    c->compiled = lit_program_add(program, c->test);
    return c;
}

static void case_free(Case *c)
{
    lit_test_free(c->test);
    g_free(c);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)

static const LitPlan *plan(Case *c, LitSettings settings, LitSizing sizing)
{
    lit_launch_plan(&c->launch, &c->compiled, &c->target, &settings, sizing);
    return &c->launch.plan;
}

/* Mostly the least or the greatest of each. */
static LitSettings any_settings(GRand *random)
{
    LitSettings settings;
    for (const LitSettingInfo *info = lit_setting_infos; info < lit_setting_infos + LIT_SETTINGS; info++) {
        int rank = g_rand_int_range(random, -info->n_values, 2 * info->n_values);
        lit_setting_set(info, &settings, info->values[CLAMP(rank, 0, info->n_values - 1)]);
    }
    return settings;
}

static LitSizing any_sizing(GRand *random)
{
    LitSizing sizing = {.instances = 1ULL << g_rand_int_range(random, 0, 32)};
    sizing.most_instances = g_rand_boolean(random) ? (guint64)g_rand_int_range(random, 1, 200000) : 0;
    sizing.proves_overlap = g_rand_boolean(random);
    sizing.seed = g_rand_int(random);
    return sizing;
}

static void for_all_cases(void (*check)(Case *c, LitSettings settings, LitSizing sizing))
{
    LitTarget targets[] = {gpu_with(1), gpu_with(132), gpu_with(4), gpu_with(64), gpu_with(64)};
    targets[2].layout = targets[3].layout = LIT_LAYOUT_CPU;
    targets[3].is_on_host_cores = targets[4].is_on_host_cores = TRUE;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t t = 0; t < G_N_ELEMENTS(targets); t++) {
        for (int shape = 0; shape < SHAPES; shape++) {
            g_autoptr(Case) c = case_new(shape, targets[t]);
            for (int round = 0; round < 200; round++) {
                LitSettings settings = any_settings(random);
                check(c, settings, any_sizing(random));
            }
        }
    }
}

static void check_steps(Case *c, LitSettings settings, LitSizing sizing)
{
    if (c->target.is_on_host_cores)
        return;
    const LitPlan *p = plan(c, settings, sizing);
    LitLaunchSteps steps = lit_launch_steps(&c->launch, c->compiled.steps);
    g_assert_cmpuint(steps.play + steps.noise + steps.spin * p->spin_budget + steps.loop * p->loop_budget, <=,
                     LIT_UNTIMED_STEPS);
    /* Without that model: the accesses of noise alone, and those of the test's loops. */
    g_assert_cmpuint(2ULL * p->chunks * p->clusters * p->cluster_groups * p->pre_stress, <=, LIT_UNTIMED_STEPS);
    if (c->compiled.steps.waits)
        g_assert_cmpuint(2 * (64ULL * p->count + (guint64)p->loop_budget * p->clusters * p->active_lanes), <=,
                         LIT_UNTIMED_STEPS);
    if (sizing.proves_overlap && !p->lockstep)
        g_assert_cmpuint(p->chunks, >=, 2ULL * LIT_RENDEZVOUS_FOR_OVERLAP);
}

static void an_untimed_launch_has_bounded_work(void)
{
    for_all_cases(check_steps);
}

static void a_timed_launch_grows(void)
{
    g_autoptr(Case) c = case_new(MESSAGE, gpu_with(132));
    g_assert_cmpuint(plan(c, plain, (LitSizing){.instances = 1 << 30})->count, <, 100000);
    guint count = plan(c, plain, (LitSizing){.instances = 1 << 30, .timed_instances = 1000000})->count;
    g_assert_cmpuint(count, >, 900000);
    g_assert_cmpuint(count, <=, 1000000);
}

static void check_record(Case *c, LitSettings settings, LitSizing sizing)
{
    sizing.timed_instances = sizing.seed % 2 ? sizing.seed % 1000000 : 0;
    LitPlan first = *plan(c, settings, sizing);
    g_autoptr(json_t) record = lit_launch_json(c->test, &c->launch, &settings, &sizing);
    lit_launch_read(record, &settings, &sizing);
    g_assert_cmpmem(&first, sizeof first, plan(c, settings, sizing), sizeof first);
}

static void a_record_gives_its_launch_again(void)
{
    for_all_cases(check_record);
}

static void an_early_record_keeps_its_size(void)
{
    g_autoptr(json_t) record = json_pack("{si si si si sb}", "chunk", 16, "stride", 1, "instances", 65536,
                                         "most_instances", 8192, "proves_overlap", TRUE);
    LitSettings settings;
    LitSizing sizing;
    lit_launch_read(record, &settings, &sizing);
    g_autoptr(Case) c = case_new(FOUR_GROUPS, gpu_with(8));
    g_assert_cmpuint(plan(c, settings, sizing)->count, ==, 65536);
    g_assert_cmpuint(c->launch.plan.chunk, ==, 16);
}

/* Nothing is ever seen, so the pace takes all the launches that it may. */
static void check_small_run(Case *c, LitSettings settings, LitSizing sizing)
{
    guint64 iterations = sizing.seed % 2 ? 100 : 1 + sizing.seed / 2 % (1U << sizing.seed / 2 % 16);
    LitRunOptions options = {.iterations = iterations, .is_effort_stated = TRUE};
    LitResult result = {.control = &(LitControlCounts){.kind = "relaxed"},
                        .spans_groups = TRUE,
                        .compute_units = 2,
                        .verdict = LIT_INCONCLUSIVE};
    guint most_chunks = 0;
    LitPace pace = {.options = &options, .result = &result, .policy = lit_policy(&c->target)};
    for (; !lit_pace_is_done(&pace); result.launches++) {
        LitPaceRound round = lit_pace_round(&pace, &(LitChoice){.size = 1});
        result.instances += plan(c, settings,
                                 (LitSizing){.instances = round.instances,
                                             .most_instances = round.most_instances,
                                             .proves_overlap = round.proves_overlap})
                                ->count;
        most_chunks = MAX(most_chunks, c->launch.plan.chunks);
    }
    if (!c->launch.plan.lockstep)
        g_assert_true(iterations < 30 || most_chunks >= 2ULL * LIT_RENDEZVOUS_FOR_OVERLAP);
    g_assert_cmpuint(result.instances, >=, iterations);
    g_assert_cmpuint(2 * result.instances, <=, 10 * iterations + 2);
}

static void a_run_stays_near_its_iterations(void)
{
    for_all_cases(check_small_run);
}

static void even_few_iterations_are_no_timed_run(void)
{
    LitRunOptions options = {.iterations = 20000};
    LitPace pace = {.options = &options, .result = &(LitResult){.threads = 2}};
    g_assert_cmpfloat(lit_pace_enough_hits(&pace), <, 1e6);
    options.time_per_test = 1;
    g_assert_cmpfloat(lit_pace_enough_hits(&pace), ==, G_MAXDOUBLE);
}

static void one_compute_unit_is_not_taken_at_its_word(void)
{
    g_autoptr(Case) c = case_new(FOUR_GROUPS, gpu_with(1));
    g_assert_cmpuint(plan(c, plain, (LitSizing){.instances = 1 << 16})->cluster_groups, ==, 4);
    g_assert_cmpuint(c->launch.groups * c->launch.group_size, >=, 2048);
}

static void check_waves(Case *c, LitSettings settings, LitSizing sizing)
{
    const LitPlan *p = plan(c, settings, sizing);
    g_assert_cmpuint(c->launch.groups % ((size_t)p->waves * p->cluster_groups), ==, 0);
    g_assert_cmpuint(p->clusters % p->waves, ==, 0);
    g_assert_true(c->target.is_on_host_cores ? p->waves == 1 : c->launch.groups / p->waves <= 16);
}

static void a_cluster_lies_within_a_small_wave(void)
{
    for_all_cases(check_waves);
}

static void only_threads_that_wait_for_each_other_get_one_lane(void)
{
    for (int shape = 0; shape < SHAPES; shape++) {
        g_autoptr(Case) c = case_new(shape, gpu_with(8));
        guint active = plan(c, plain, (LitSizing){.instances = 1 << 16})->active_lanes;
        g_assert_cmpuint(active, ==, shape == LOCKS || shape == LOCKS_IN_GROUP ? 1 : 64);
        g_assert_cmpint(c->launch.lanes, ==, shape == LOCKS ? 1 : 64);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/steps/untimed", an_untimed_launch_has_bounded_work);
    g_test_add_func("/steps/timed", a_timed_launch_grows);
    g_test_add_func("/record/again", a_record_gives_its_launch_again);
    g_test_add_func("/record/early", an_early_record_keeps_its_size);
    g_test_add_func("/pace/small", a_run_stays_near_its_iterations);
    g_test_add_func("/pace/goal", even_few_iterations_are_no_timed_run);
    g_test_add_func("/groups/one-unit", one_compute_unit_is_not_taken_at_its_word);
    g_test_add_func("/groups/waves", a_cluster_lies_within_a_small_wave);
    g_test_add_func("/lanes/waits", only_threads_that_wait_for_each_other_get_one_lane);
    return g_test_run();
}
