/* What two cores cannot show: plans for big devices, and the tuner and the pace on made-up ones. */
#include "campaign/tune/pace.h"
#include "campaign/tune/seeds.h"
#include "kernel/launch.h"
#include "syntax/parse/parse.h"

static const LitSettings plain = {.chunk = 64, .step = 64, .stride = 1, .stress_lines = 1, .occupancy = 100};

static const LitTarget big_gpu = {.layout = LIT_LAYOUT_GPU,
                                  .has_device_scope = TRUE,
                                  .concurrent_groups = 132,
                                  .max_group_size = 1024,
                                  .local_bytes = 1 << 15};

static LitTarget cpu_with(int cores)
{
    return (LitTarget){.layout = LIT_LAYOUT_CPU,
                       .has_device_scope = TRUE,
                       .concurrent_groups = cores,
                       .is_on_host_cores = TRUE,
                       .max_group_size = 256,
                       .local_bytes = 1 << 15};
}

static LitLaunch *plan_beside(const char *second_thread, LitTarget target, LitSettings settings, LitSizing sizing)
{
    g_autofree char *text = g_strconcat("OpenCL t\n{}\nP0@wg 0, dev 0 (global atomic_int *x) { atomic_store(x, 1); }\n"
                                        "P1@wg 1, dev 0 ",
                                        second_thread, NULL);
    g_autoptr(LitTest) test = lit_parse_text("", text, NULL);
    g_autoptr(LitProgram) program = lit_program_new(lit_geometry_of(test, &target), &target);
    LitCompiledTest compiled = lit_program_add(program, test);
    LitLaunch *launch = g_new(LitLaunch, 1);
    lit_launch_plan(launch, &compiled, &target, &settings, sizing);
    return launch;
}

static LitLaunch *plan_sized(LitTarget target, LitSettings settings, LitSizing sizing)
{
    return plan_beside("(global atomic_int *x) { int r = atomic_load(x); }", target, settings, sizing);
}

static LitLaunch *plan_for(LitTarget target, LitSettings settings, guint32 seed)
{
    return plan_sized(target, settings,
                      (LitSizing){.instances = G_MAXUINT32, .timed_instances = G_MAXUINT32, .seed = seed});
}

static void many_cores_play_many_clusters_in_varied_pairs(void)
{
    enum { CORES = 16 };
    LitSettings settings = plain;
    settings.shuffles = TRUE;
    guint partners_of_first = 0;
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autofree LitLaunch *launch = plan_for(cpu_with(CORES), settings, seed);
        g_assert_cmpuint(launch->plan.clusters, ==, CORES / 2);
        g_assert_cmpuint(launch->groups, ==, CORES);
        guint positions = 0;
        for (guint group = 0; group < CORES; group++) {
            guint position = (group * launch->plan.shuffle + launch->plan.shift) % CORES;
            positions |= 1U << position;
            partners_of_first |= (guint)(group && position / 2 == launch->plan.shift / 2) << group;
        }
        g_assert_cmphex(positions, ==, (1U << CORES) - 1);
    }
    g_assert_cmpint(__builtin_popcount(partners_of_first), >=, CORES / 2);
}

static void stress_takes_only_spare_cores(void)
{
    LitSettings settings = plain;
    settings.stress = 16;
    settings.occupancy = 50;
    g_autofree LitLaunch *launch = plan_for(cpu_with(16), settings, 0);
    g_assert_cmpuint(launch->plan.clusters, ==, 4);
    g_assert_cmpuint(launch->groups, ==, 16);
}

static void a_gpu_plays_thousands_at_once_in_bounded_memory(void)
{
    LitSettings settings = {.chunk = 16, .step = 1, .stride = 32, .stress = 256, .stress_lines = 1, .occupancy = 800};
    for (; settings.stride > 0; settings.stride /= 2) {
        g_autofree LitLaunch *launch = plan_for(big_gpu, settings, 0);
        g_assert_cmpuint((size_t)launch->plan.clusters * (size_t)launch->lanes, >=, 2000);
        g_assert_cmpuint(launch->groups, >, (size_t)launch->plan.clusters * launch->plan.cluster_groups);
        g_assert_cmpuint(launch->cell_bytes + launch->harness_bytes + launch->wide_bytes, <, 128 << 20);
    }
}

static void local_memory_is_not_traded(void)
{
    LitTarget target = cpu_with(2);
    LitSettings settings = plain;
    settings.trades = TRUE;
    g_autofree LitLaunch *all_global = plan_for(target, settings, 0);
    g_assert_true(all_global->plan.trades);
    g_autofree LitLaunch *has_local =
        plan_beside("(local atomic_int *y) { int r = atomic_load(y); }", target, settings, (LitSizing){.instances = 1});
    g_assert_false(has_local->plan.trades);
}

static LitTuner *start_on(LitTarget target, double enough_hits)
{
    LitTuner *tuner = lit_tuner_new(&target, &(LitFixedSettings){0});
    lit_tuner_start_test(tuner, enough_hits);
    return tuner;
}

/* What a made-up device gives for a hundred thousand instances. */
typedef struct {
    double seconds, thinned_hits, plain_hits;
} Round;

typedef Round (*Device)(const LitSettings *settings, int round);

/* Returns the settings of the last launch that was no probe. */
static LitSettings play_rounds(LitTuner *tuner, Device device, int rounds, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    LitSettings favourite = {0};
    for (int r = 0; r < rounds; r++) {
        LitChoice choice = lit_tuner_choose(tuner, random);
        Round round = device(&choice.settings, r);
        lit_tuner_learn(tuner, &choice,
                        &(LitYield){.instances = 100000,
                                    .seconds = round.seconds,
                                    .hits = {{round.thinned_hits, 100000}, {round.plain_hits, 100000}}});
        favourite = choice.is_probe ? favourite : choice.settings;
    }
    return favourite;
}

static Round needs_what_no_profile_has(const LitSettings *settings, int round)
{
    (void)round;
    return (Round){0.001, 0, (settings->stride == 16 ? 100.0 : 1) * (settings->chunk == 2048 ? 100 : 1)};
}

static void the_tuner_climbs_to_what_hits_and_the_next_test_starts_there(void)
{
    g_autoptr(LitTuner) tuner = start_on(cpu_with(2), G_MAXDOUBLE);
    LitSettings favourite = play_rounds(tuner, needs_what_no_profile_has, 10000, 1);
    g_assert_cmpint(favourite.stride, ==, 16);
    g_assert_cmpint(favourite.chunk, ==, 2048);
    lit_tuner_start_test(tuner, G_MAXDOUBLE);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    lit_tuner_choose(tuner, random);
    g_assert_cmpint(lit_tuner_choose(tuner, random).settings.stride, ==, 16);
}

/* Long chunks are fast and the control loves them, but a fault in one instance shows only in short ones. */
static Round drifts_apart(const LitSettings *settings, int round)
{
    (void)round;
    gboolean is_short = settings->chunk <= 8;
    return (Round){is_short ? 0.004 : 0.001, is_short ? 5000 : 10, is_short ? 10000 : 90000};
}

static void the_thinned_control_outranks_the_plain_one_until_there_are_enough_hits(void)
{
    g_autoptr(LitTuner) tuner = start_on(cpu_with(2), 200000);
    g_assert_cmpint(play_rounds(tuner, drifts_apart, 30, 1).chunk, <=, 8);
    g_assert_cmpint(play_rounds(tuner, drifts_apart, 30, 1).chunk, >, 8);
}

/* Here stress only costs time, until two settings are right together; even then the outcome is rare. */
static Round needs_two_settings(const LitSettings *settings, int round)
{
    (void)round;
    return (Round){0.001 * (1 + settings->stress), 0, settings->stress == 256 && settings->stride == 16};
}

static void on_a_gpu_the_search_stays_wide(void)
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        g_autoptr(LitTuner) tuner = start_on(big_gpu, G_MAXDOUBLE);
        LitSettings favourite = play_rounds(tuner, needs_two_settings, 2000, seed);
        g_assert_true(favourite.stress == 256 && favourite.stride == 16);
    }
}

static Round loses_a_core_for_a_while(const LitSettings *settings, int round)
{
    gboolean is_away = round >= 30 && round < 60;
    return (Round){is_away ? 0.01 : 0.001, 0, is_away ? 0 : settings->stride == 8 ? 300 : 100};
}

static void settings_that_a_stolen_core_sank_come_back(void)
{
    g_autoptr(LitTuner) tuner = start_on(cpu_with(2), G_MAXDOUBLE);
    g_assert_cmpint(play_rounds(tuner, loses_a_core_for_a_while, 1500, 1).stride, ==, 8);
}

static void the_profiles_get_equal_time_while_nothing_hits(void)
{
    g_autoptr(LitTuner) tuner = start_on(cpu_with(2), 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint strides = 0;
    for (int round = 0; round < 40; round++) {
        LitChoice choice = lit_tuner_choose(tuner, random);
        double seconds = choice.size * choice.settings.stride;
        lit_tuner_learn(tuner, &choice, &(LitYield){.instances = (guint64)(1e6 * choice.size), .seconds = seconds});
        strides |= choice.is_probe ? 0 : (guint)choice.settings.stride;
        g_assert_true(choice.is_probe || (seconds > 0.3 && seconds < 1.1));
    }
    g_assert_cmphex(strides, ==, 1 | 4 | 8);
}

enum { SEEDED_LAUNCHES = 2000 };

typedef struct {
    guint hits, fresh, excused;
} SeedCounts;

static SeedCounts launches_if_a_seed_hits(guint32 one_in)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    LitSeeds seeds = {0};
    SeedCounts counts = {0};
    for (int launch = 0; launch < SEEDED_LAUNCHES; launch++) {
        guint32 seed = lit_seeds_choose(&seeds, random, TRUE);
        gboolean hits = seed % one_in == 0;
        counts.hits += (guint)hits;
        counts.fresh += (guint)g_hash_table_add(seen, GUINT_TO_POINTER(seed));
        counts.excused += !lit_seeds_learn(&seeds, hits ? 0.001 : 0);
    }
    return counts;
}

static void a_rare_seed_that_hits_is_repeated_among_new_ones(void)
{
    SeedCounts counts = launches_if_a_seed_hits(20);
    g_assert_cmpuint(counts.hits, >, SEEDED_LAUNCHES * 2 / 3);
    g_assert_cmpuint(counts.fresh, >, SEEDED_LAUNCHES / 5);
    g_assert_cmpuint(counts.excused, >, counts.fresh / 2);
}

static void a_seed_that_hit_by_luck_is_given_up(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    LitSeeds seeds = {0};
    int repeats = 0;
    for (int launch = 0; launch < SEEDED_LAUNCHES; launch++) {
        lit_seeds_choose(&seeds, random, TRUE);
        repeats += seeds.is_repeated;
        lit_seeds_learn(&seeds, launch == 100 ? 0.001 : 0);
    }
    g_assert_cmpint(repeats, >, 0);
    g_assert_cmpint(repeats, <, 50);
}

static void no_seed_is_repeated_if_all_hit(void)
{
    g_assert_cmpuint(launches_if_a_seed_hits(1).fresh, ==, SEEDED_LAUNCHES);
}

static LitPace pace_on(LitTarget target, const LitRunOptions *options, const LitResult *result)
{
    return (LitPace){.options = options, .result = result, .policy = lit_policy(&target), .can_thin = TRUE};
}

static void a_slow_device_gets_short_launches(void)
{
    LitRunOptions options = {.iterations = 10000000000};
    LitPace pace = pace_on(big_gpu, &options, &(LitResult){.launches = 100, .instances = 1ULL << 32});
    LitPaceRound round = lit_pace_round(&pace, &(LitChoice){.instances_per_second = 1e6});
    LitSettings heavy = {
        .chunk = 1, .step = 1, .stride = 1, .stress = 256, .pre_stress = 256, .stress_lines = 1, .occupancy = 800};
    g_autofree LitLaunch *launch = plan_sized(
        big_gpu, heavy,
        (LitSizing){.instances = round.instances, .most_instances = round.most_instances, .proves_overlap = TRUE});
    g_assert_cmpuint(launch->plan.count, <=, 60000);
    g_assert_cmpuint(launch->groups * launch->group_size * launch->plan.chunks * launch->plan.stress, <=, 1 << 24);
    g_assert_cmpfloat_with_epsilon(lit_pace_share_done(&pace), 0.43, 0.01);
}

static void a_control_that_fires_rarely_gets_more_launches(void)
{
    LitRunOptions options = {.iterations = 1000};
    LitResult result = {
        .launches = 16, .instances = 1000, .control = &(LitControlCounts){.kind = "relaxed"}, .sightings = 3};
    LitPace pace = pace_on(cpu_with(2), &options, &result);
    g_assert_false(lit_pace_is_done(&pace));
    g_assert_cmpuint(lit_pace_round(&pace, &(LitChoice){0}).of_control, >, 0);
    result.sightings = 12;
    g_assert_true(lit_pace_is_done(&pace));
}

static void sightings_are_gathered_in_small_launches_if_those_show_the_outcome(void)
{
    LitRunOptions options = {.iterations = 2000000};
    LitResult result = {.launches = 16, .control = &(LitControlCounts){.kind = "relaxed"}, .sightings = 3};
    LitPace pace = pace_on(cpu_with(2), &options, &result);
    LitPaceRound of_common = lit_pace_round(&pace, &(LitChoice){.size = 1, .hit_share = 0.01});
    LitPaceRound of_rare = lit_pace_round(&pace, &(LitChoice){.size = 1, .hit_share = 0.0001});
    g_assert_true(of_common.of_control > 0 && of_common.of_control < of_common.instances / 10);
    g_assert_cmpuint(of_rare.of_control, ==, of_rare.instances);
    result.sightings = 12;
    g_assert_cmpuint(lit_pace_round(&pace, &(LitChoice){.size = 1, .hit_share = 0.01}).of_control, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/many-cores", many_cores_play_many_clusters_in_varied_pairs);
    g_test_add_func("/plan/stress", stress_takes_only_spare_cores);
    g_test_add_func("/plan/gpu", a_gpu_plays_thousands_at_once_in_bounded_memory);
    g_test_add_func("/plan/trades", local_memory_is_not_traded);
    g_test_add_func("/tuner/climbs", the_tuner_climbs_to_what_hits_and_the_next_test_starts_there);
    g_test_add_func("/tuner/thinned", the_thinned_control_outranks_the_plain_one_until_there_are_enough_hits);
    g_test_add_func("/tuner/wide", on_a_gpu_the_search_stays_wide);
    g_test_add_func("/tuner/disturbed", settings_that_a_stolen_core_sank_come_back);
    g_test_add_func("/tuner/blind", the_profiles_get_equal_time_while_nothing_hits);
    g_test_add_func("/seeds/rare", a_rare_seed_that_hits_is_repeated_among_new_ones);
    g_test_add_func("/seeds/luck", a_seed_that_hit_by_luck_is_given_up);
    g_test_add_func("/seeds/common", no_seed_is_repeated_if_all_hit);
    g_test_add_func("/pace/watchdog", a_slow_device_gets_short_launches);
    g_test_add_func("/pace/evidence", a_control_that_fires_rarely_gets_more_launches);
    g_test_add_func("/pace/sightings", sightings_are_gathered_in_small_launches_if_those_show_the_outcome);
    return g_test_run();
}
