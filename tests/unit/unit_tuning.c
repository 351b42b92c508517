/* What two cores cannot show: plans for big devices, and the tuner and the pace on made-up ones. */
#include "campaign/tune/pace.h"
#include "campaign/tune/seeds.h"
#include "kernel/launch.h"
#include "syntax/parse/parse.h"

static const LitSettings plain = {.chunk = 64, .step = 64, .stride = 1, .stress_lines = 1, .occupancy = 100};

static const LitGoal timed = {.is_timed = TRUE}, counted = {.enough_share = 0.01};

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

static LitTuner *start_on_a_cpu(LitGoal goal)
{
    LitTuner *tuner =
        lit_tuner_new(&(LitTarget){.layout = LIT_LAYOUT_CPU, .is_on_host_cores = TRUE}, &(LitFixedSettings){0});
    lit_tuner_start_test(tuner, goal);
    return tuner;
}

/* On this device the outcome needs settings that no profile has. */
static void the_tuner_climbs_to_what_hits(void)
{
    g_autoptr(LitTuner) tuner = start_on_a_cpu(timed);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    LitSettings favourite = {0};
    for (int round = 0; round < 5000; round++) {
        LitChoice choice = lit_tuner_choose(tuner, random);
        guint64 hits = (choice.settings.stride == 8 ? 100ULL : 1) * (choice.settings.chunk == 2048 ? 100 : 1);
        lit_tuner_learn(tuner, &(LitYield){.instances = 100000, .seconds = 0.001, .hits = hits, .judged = 100000});
        favourite = choice.is_probe ? favourite : choice.settings;
    }
    g_assert_cmpint(favourite.stride, ==, 8);
    g_assert_cmpint(favourite.chunk, ==, 2048);
    lit_tuner_start_test(tuner, timed);
    lit_tuner_choose(tuner, random);
    lit_tuner_learn(tuner, &(LitYield){.is_small = TRUE, .instances = 100000, .seconds = 0.001});
    g_assert_cmpint(lit_tuner_choose(tuner, random).settings.stride, ==, 8);
}

/* Here stress only costs time and overlap, until two settings are right together; even then the outcome is rare. */
static guint64 launches_with_hits_on_a_gpu(guint32 seed)
{
    g_autoptr(LitTuner) tuner = lit_tuner_new(&(LitTarget){.layout = LIT_LAYOUT_GPU}, &(LitFixedSettings){0});
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    lit_tuner_start_test(tuner, timed);
    guint64 with_hits = 0;
    for (int round = 0; round < 1000; round++) {
        LitSettings settings = lit_tuner_choose(tuner, random).settings;
        guint64 hits = settings.stress == 256 && settings.stride == 16;
        guint64 overlapping = settings.stress ? 10 : 500000;
        lit_tuner_learn(tuner, &(LitYield){.instances = 1000000,
                                           .overlapping = overlapping,
                                           .seconds = 0.001 * (1 + settings.stress),
                                           .hits = hits,
                                           .judged = 1000000});
        with_hits += hits;
    }
    return with_hits;
}

static void on_a_gpu_the_search_stays_wide(void)
{
    for (guint32 seed = 1; seed <= 20; seed++)
        g_assert_cmpuint(launches_with_hits_on_a_gpu(seed), >, 100);
}

static LitChoice play_round(LitTuner *tuner, GRand *random, LitYield yield)
{
    LitChoice choice = lit_tuner_choose(tuner, random);
    yield.hits *= choice.settings.stride == 4 ? 3 : 1;
    lit_tuner_learn(tuner, &yield);
    return choice;
}

static void a_stolen_core_sinks_the_best_settings_only_if_it_stays_away(void)
{
    g_autoptr(LitTuner) tuner = start_on_a_cpu(counted);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20; round++)
        play_round(tuner, random, (LitYield){.instances = 100000, .seconds = 0.001, .hits = 100, .judged = 100000});
    int round = 0;
    for (LitChoice choice = {.is_probe = TRUE}; round < 100 && (choice.is_probe || choice.settings.stride == 4);
         round++)
        choice = play_round(tuner, random,
                            (LitYield){.instances = 100000, .seconds = 0.01, .judged = 100000, .is_disturbed = TRUE});
    g_assert_cmpint(round, >, 8);
    g_assert_cmpint(round, <, 100);
}

static void the_profiles_are_tried_again_once_something_hits(void)
{
    g_autoptr(LitTuner) tuner = start_on_a_cpu(timed);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    LitChoice choice = {0};
    for (int round = 0; round < 40; round++)
        choice = play_round(
            tuner, random,
            (LitYield){.instances = 100000, .seconds = 0.001, .hits = round < 10 ? 0 : 100, .judged = 100000});
    g_assert_true(!choice.is_probe && choice.settings.stride == 4);
}

static guint strides_in_large_launches(guint64 overlapping)
{
    g_autoptr(LitTuner) tuner = start_on_a_cpu(counted);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint strides = 0;
    for (int round = 0; round < 40; round++) {
        LitChoice choice = lit_tuner_choose(tuner, random);
        lit_tuner_learn(tuner, &(LitYield){.instances = 100000,
                                           .overlapping = overlapping,
                                           .seconds = 0.001 * choice.settings.stride,
                                           .judged = 100000});
        strides |= choice.is_probe ? 0 : (guint)choice.settings.stride;
    }
    return strides;
}

static void the_profiles_alternate_where_threads_overlap_and_nothing_hits(void)
{
    g_assert_cmphex(strides_in_large_launches(50000), ==, 1 | 2 | 4);
    g_assert_cmphex(strides_in_large_launches(0), ==, 1);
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

static void a_slow_device_gets_short_launches(void)
{
    LitRunOptions options = {.device = &(LitDeviceInfo){0}, .iterations = 10000000000};
    LitPace pace = {.options = &options, .result = &(LitResult){.launches = 100, .instances = 1ULL << 32}};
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
    LitRunOptions options = {.device = &(LitDeviceInfo){.is_cpu = TRUE}, .iterations = 1000};
    LitResult result = {
        .launches = 16, .instances = 1000, .control = &(LitControlCounts){.kind = "relaxed"}, .sightings = 3};
    LitPace pace = {.options = &options, .result = &result};
    g_assert_false(lit_pace_is_done(&pace));
    g_assert_true(lit_pace_round(&pace, &(LitChoice){0}).has_control);
    result.sightings = 12;
    g_assert_true(lit_pace_is_done(&pace));
}

static void sightings_are_gathered_in_small_launches_if_those_show_the_outcome(void)
{
    LitRunOptions options = {.device = &(LitDeviceInfo){.is_cpu = TRUE}, .iterations = 2000000};
    LitResult result = {.launches = 16, .control = &(LitControlCounts){.kind = "relaxed"}, .sightings = 3};
    LitPace pace = {.options = &options, .result = &result};
    g_assert_true(lit_pace_round(&pace, &(LitChoice){.hit_share = 0.01}).is_small);
    g_assert_false(lit_pace_round(&pace, &(LitChoice){.hit_share = 0.0001}).is_small);
    result.sightings = 12;
    g_assert_false(lit_pace_round(&pace, &(LitChoice){.hit_share = 0.01}).is_small);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/many-cores", many_cores_play_many_clusters_in_varied_pairs);
    g_test_add_func("/plan/stress", stress_takes_only_spare_cores);
    g_test_add_func("/plan/gpu", a_gpu_plays_thousands_at_once_in_bounded_memory);
    g_test_add_func("/plan/trades", local_memory_is_not_traded);
    g_test_add_func("/tuner/climbs", the_tuner_climbs_to_what_hits);
    g_test_add_func("/tuner/wide", on_a_gpu_the_search_stays_wide);
    g_test_add_func("/tuner/disturbed", a_stolen_core_sinks_the_best_settings_only_if_it_stays_away);
    g_test_add_func("/tuner/again", the_profiles_are_tried_again_once_something_hits);
    g_test_add_func("/tuner/alternate", the_profiles_alternate_where_threads_overlap_and_nothing_hits);
    g_test_add_func("/seeds/rare", a_rare_seed_that_hits_is_repeated_among_new_ones);
    g_test_add_func("/seeds/luck", a_seed_that_hit_by_luck_is_given_up);
    g_test_add_func("/seeds/common", no_seed_is_repeated_if_all_hit);
    g_test_add_func("/pace/watchdog", a_slow_device_gets_short_launches);
    g_test_add_func("/pace/evidence", a_control_that_fires_rarely_gets_more_launches);
    g_test_add_func("/pace/sightings", sightings_are_gathered_in_small_launches_if_those_show_the_outcome);
    return g_test_run();
}
