/* tuner.h: chooses the settings of each launch of one test. It tries each of a few profiles once, and then mostly
 * repeats the one that has shown telling outcomes fastest. */
#pragma once

#include "kernel/launch.h"
#include "record/result.h"

enum { LIT_MAX_PROFILES = 12 };

typedef struct {
    const LitSettings *profiles;
    int n_profiles, current;
    guint launches;
    struct {
        guint64 launches;
        double telling, seconds; /* older launches count for less: a machine's timing drifts */
    } scores[LIT_MAX_PROFILES];
} LitTuner;

LitTuner lit_tuner_new(LitLayout layout);
const LitSettings *lit_tuner_choose(LitTuner *tuner, GRand *random);

/* Of the settings chosen last: that a launch was counted, and what a round showed. */
void lit_tuner_count(LitTuner *tuner);
void lit_tuner_reward(LitTuner *tuner, guint64 telling, double seconds);

json_t *lit_settings_json(const LitSettings *settings);

/* The settings that were used, each with its number of launches. */
json_t *lit_tuner_json(const LitTuner *tuner);
