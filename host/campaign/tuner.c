#include "campaign/tuner.h"

/* clang-format off */
static const LitSettings cpu_profiles[] = {
    /* chunk stride shares preloads contends step */
    {256,    1,     FALSE, TRUE,    TRUE,    256},
    {64,     1,     FALSE, TRUE,    TRUE,    64},
    {128,    1,     FALSE, TRUE,    TRUE,    4},
    {1024,   1,     FALSE, TRUE,    TRUE,    16},
    {64,     2,     FALSE, TRUE,    TRUE,    1},
    {64,     16,    FALSE, TRUE,    TRUE,    4},
    {256,    1,     FALSE, FALSE,   FALSE,   1},
    {32,     4,     FALSE, FALSE,   TRUE,    2},
    {64,     1,     TRUE,  TRUE,    FALSE,   1},
    {256,    4,     FALSE, TRUE,    FALSE,   32},
};

static const LitSettings gpu_profiles[] = {
    /* chunk stride shares preloads contends step stress pre_stress spreads */
    {1,      1,     FALSE, FALSE,   FALSE,   1,   0,     0,         FALSE},
    {4,      1,     FALSE, TRUE,    TRUE,    1,   0,     0,         TRUE},
    {1,      8,     FALSE, TRUE,    FALSE,   1,   128,   0,         FALSE},
    {2,      32,    FALSE, FALSE,   FALSE,   1,   128,   1,         TRUE},
    {8,      2,     FALSE, FALSE,   TRUE,    2,   256,   0,         FALSE},
    {1,      32,    FALSE, TRUE,    TRUE,    1,   0,     2,         TRUE},
    {4,      1,     TRUE,  FALSE,   FALSE,   1,   64,    1,         FALSE},
    {2,      4,     FALSE, TRUE,    FALSE,   1,   0,     4,         TRUE},
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(cpu_profiles) <= LIT_MAX_PROFILES && G_N_ELEMENTS(gpu_profiles) <= LIT_MAX_PROFILES);

enum { EXPLORE_ONE_IN = 5 };
static const double memory = 0.75;

LitTuner lit_tuner_new(LitLayout layout)
{
    return layout == LIT_LAYOUT_GPU ? (LitTuner){gpu_profiles, G_N_ELEMENTS(gpu_profiles)}
                                    : (LitTuner){cpu_profiles, G_N_ELEMENTS(cpu_profiles)};
}

static double rate(const LitTuner *tuner, int profile)
{
    return tuner->scores[profile].telling / MAX(tuner->scores[profile].seconds, 1e-9);
}

const LitSettings *lit_tuner_choose(LitTuner *tuner, GRand *random)
{
    /* Where nothing tells the profiles apart, a random one stands. Drawing two evens out the time that each gets. */
    int first = g_rand_int_range(random, 0, tuner->n_profiles);
    int second = g_rand_int_range(random, 0, tuner->n_profiles);
    tuner->current = tuner->scores[first].seconds <= tuner->scores[second].seconds ? first : second;
    gboolean explores = g_rand_int_range(random, 0, EXPLORE_ONE_IN) == 0;
    for (int profile = 0; profile < tuner->n_profiles && !explores; profile++)
        if (rate(tuner, profile) > rate(tuner, tuner->current))
            tuner->current = profile;
    if (tuner->launches < (guint)tuner->n_profiles)
        tuner->current = (int)tuner->launches;
    return &tuner->profiles[tuner->current];
}

void lit_tuner_count(LitTuner *tuner)
{
    tuner->launches++;
    tuner->scores[tuner->current].launches++;
}

void lit_tuner_reward(LitTuner *tuner, guint64 telling, double seconds)
{
    int profile = tuner->current;
    tuner->scores[profile].telling = tuner->scores[profile].telling * memory + (double)telling;
    tuner->scores[profile].seconds = tuner->scores[profile].seconds * memory + seconds;
}

json_t *lit_settings_json(const LitSettings *settings)
{
    return json_pack("{si si sb sb sb si si si sb}", "chunk", settings->chunk, "stride", settings->stride,
                     "shares_lines", settings->shares_lines, "preloads", settings->preloads, "contends",
                     settings->contends, "step", settings->step, "stress", settings->stress, "pre_stress",
                     settings->pre_stress, "spreads", settings->spreads);
}

json_t *lit_tuner_json(const LitTuner *tuner)
{
    json_t *used = json_array();
    for (int profile = 0; profile < tuner->n_profiles; profile++) {
        if (!tuner->scores[profile].launches)
            continue;
        json_t *settings = lit_settings_json(&tuner->profiles[profile]);
        json_object_set_new(settings, "launches", json_integer((json_int_t)tuner->scores[profile].launches));
        json_array_append_new(used, settings);
    }
    return used;
}
