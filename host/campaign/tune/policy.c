#include "campaign/tune/policy.h"

#include "generate/series.h"

#define NOISE(STRESS, PRE_STRESS, LINES, PATTERN)                                                                      \
    .stress = (STRESS), .pre_stress = (PRE_STRESS), .stress_lines = (LINES), .stress_pattern = (PATTERN)
#define QUIET NOISE(0, 0, 1, 0)
#define GPU(CHUNK, STEP, STRIDE, OCCUPANCY)                                                                            \
    .chunk = (CHUNK), .step = (STEP), .stride = (STRIDE), .occupancy = (OCCUPANCY)
#define CPU(CHUNK, STEP, STRIDE)                                                                                       \
    .chunk = (CHUNK), .step = (STEP), .stride = (STRIDE), .occupancy = 100, .shuffles = TRUE, QUIET

/* With the last test's winner, these fill the small launches that every test has anyway. Short chunks keep threads
 * with locked instructions in step, and long ones are fast. */
static const LitSettings cpu_profiles[] = {
    {CPU(256, 256, 1), .shares_lines = TRUE, .contends = TRUE, .lag = 32},
    {CPU(8, 8, 1), .preloads = TRUE, .contends = TRUE, .trades = TRUE, .lag = 64, .skew = 64},
    {CPU(8, 1, 4), .shares_lines = TRUE, .preloads = TRUE, .contends = TRUE, .lag = 32},
    {CPU(2, 1, 1), .shares_lines = TRUE, .contends = TRUE, .trades = TRUE, .lag = 64},
    {CPU(32, 32, 1), .contends = TRUE, .trades = TRUE, .lag = 64, .skew = 16},
    {CPU(8, 8, 1), .preloads = TRUE, .lag = 32},
    {CPU(4, 2, 4), .shares_lines = TRUE, .preloads = TRUE, .lag = 64},
    {CPU(2, 2, 8), .shares_lines = TRUE, .preloads = TRUE, .lag = 256, .skew = 16},
    {CPU(8, 1, 8), .shares_lines = TRUE, .lag = 64},
    {CPU(4, 4, 1), .trades = TRUE, .lag = 128},
    {CPU(256, 16, 1), .preloads = TRUE, .contends = TRUE, .trades = TRUE},
    {CPU(512, 16, 1), .preloads = TRUE, .contends = TRUE, .lag = 32},
    {CPU(512, 512, 1), .preloads = TRUE, .contends = TRUE, .lag = 32},
    {CPU(1024, 1024, 1), .lag = 256, .skew = 256},
    {CPU(4096, 16, 1), .trades = TRUE},
};

static const LitSettings gpu_profiles[] = {
    {GPU(1, 1, 1, 200), QUIET},
    {GPU(4, 1, 1, 100), QUIET, .preloads = TRUE, .contends = TRUE, .skew = 16, .spreads = TRUE},
    {GPU(1, 1, 8, 200), NOISE(64, 0, 2, 2), .preloads = TRUE, .shuffles = TRUE},
    {GPU(2, 1, 32, 200), NOISE(64, 16, 2, 1), .spreads = TRUE, .shuffles = TRUE},
    {GPU(8, 2, 2, 100), NOISE(256, 0, 16, 0), .contends = TRUE, .skew = 64},
    {GPU(1, 1, 32, 400), NOISE(0, 4, 4, 2), .preloads = TRUE, .contends = TRUE, .spreads = TRUE, .shuffles = TRUE},
    {GPU(4, 1, 1, 200), NOISE(16, 1, 64, 3), .shares_lines = TRUE, .skew = 16},
    {GPU(2, 1, 1, 100), QUIET, .lag = 32, .skew = 32, .shuffles = TRUE},
    {GPU(1, 1, 2, 400), NOISE(16, 4, 2, 2), .shuffles = TRUE},
    {GPU(16, 1, 1, 800), QUIET, .spreads = TRUE, .shuffles = TRUE},
    {GPU(4, 1, 2, 100), NOISE(16, 0, 2, 2), .preloads = TRUE, .shuffles = TRUE},
    {GPU(1, 1, 4, 800), NOISE(256, 64, 2, 3), .spreads = TRUE},
};

static const LitPolicy policies[] = {
    /* A series costs a CPU as much as several other tests, and it can seldom show what one asks about. */
    [TRUE] = {.is_cpu = TRUE,
              .blind_probing = 0.05,
              .blind_mutations = 3,
              .small_part = 16,
              .series_part = LIT_SERIES_ROUNDS,
              .longest_launch = 0.03},
    /* A GPU may need several settings to be right at once. Most of its profiles are slow with stress, so they get only
     * half of the iterations. The strictest display watchdogs reset it after two seconds. */
    [FALSE] = {.blind_probing = 0.5,
               .blind_mutations = 2 * LIT_SETTINGS,
               .small_part = 32,
               .series_part = 1,
               .longest_launch = 0.01},
};

LitPolicy lit_policy(const LitTarget *target)
{
    LitPolicy policy = policies[target->is_on_host_cores != FALSE];
    policy.profiles = target->layout == LIT_LAYOUT_GPU ? gpu_profiles : cpu_profiles;
    policy.n_profiles = target->layout == LIT_LAYOUT_GPU ? G_N_ELEMENTS(gpu_profiles) : G_N_ELEMENTS(cpu_profiles);
    return policy;
}
