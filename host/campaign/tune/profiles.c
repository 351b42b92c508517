#include "campaign/tune/profiles.h"

#define NOISE(STRESS, PRE_STRESS, LINES, PATTERN)                                                                      \
    .stress = (STRESS), .pre_stress = (PRE_STRESS), .stress_lines = (LINES), .stress_pattern = (PATTERN)
#define QUIET NOISE(0, 0, 1, 0)
#define GPU(CHUNK, STEP, STRIDE, OCCUPANCY)                                                                            \
    .chunk = (CHUNK), .step = (STEP), .stride = (STRIDE), .occupancy = (OCCUPANCY)
#define CPU(CHUNK, STEP, STRIDE)                                                                                       \
    .chunk = (CHUNK), .step = (STEP), .stride = (STRIDE), .occupancy = 100, .shuffles = TRUE, QUIET

/* With the last test's winner, these fill the small launches that every test has anyway. */
enum { QUICK_PROFILES = 14 };

static const LitSettings cpu_profiles[] = {
    {CPU(256, 256, 1), .preloads = TRUE, .contends = TRUE, .lag = 32},
    {CPU(256, 16, 1), .preloads = TRUE, .contends = TRUE, .trades = TRUE},
    {CPU(1024, 1024, 1), .lag = 256, .skew = 256},
    {CPU(64, 64, 4), .lag = 64},
    {CPU(64, 4, 1), .shares_lines = TRUE, .preloads = TRUE, .contends = TRUE, .skew = 16},
    {CPU(128, 4, 1), .preloads = TRUE, .contends = TRUE, .trades = TRUE},
    {CPU(128, 128, 1), .preloads = TRUE, .lag = 64},
    {CPU(512, 512, 1), .shares_lines = TRUE},
    {CPU(4096, 8, 1), .shares_lines = TRUE, .trades = TRUE},
    {CPU(4096, 16, 1), .trades = TRUE},
    {CPU(4096, 32, 1), .shares_lines = TRUE, .trades = TRUE},
    {CPU(256, 256, 1), .preloads = TRUE, .lag = 256},
    {CPU(64, 64, 2), .lag = 256},
    {CPU(128, 4, 1), .preloads = TRUE, .contends = TRUE, .skew = 16},
    {CPU(4096, 4096, 1)},
    {CPU(512, 512, 1), .preloads = TRUE, .lag = 64},
    {CPU(512, 512, 1), .shares_lines = TRUE, .skew = 256},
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

LitProfiles lit_profiles(LitLayout layout, gboolean has_time)
{
    if (layout == LIT_LAYOUT_GPU)
        return (LitProfiles){.settings = gpu_profiles, .count = G_N_ELEMENTS(gpu_profiles)};
    return (LitProfiles){.settings = cpu_profiles, .count = has_time ? G_N_ELEMENTS(cpu_profiles) : QUICK_PROFILES};
}
