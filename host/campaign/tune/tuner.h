/* tuner.h: chooses the settings of each launch. For each test it probes the last test's winner and a few profiles in
 * small launches. Then it mostly repeats the best, and now and then probes a variation of it. */
#pragma once

#include "kernel/settings.h"

typedef struct LitTuner LitTuner;

typedef struct {
    LitSettings settings;
    gboolean is_probe;
    double instances_per_second, hit_share; /* 0 if these settings are new */
} LitChoice;

/* What one round showed under the settings chosen last. */
typedef struct {
    gboolean is_small;
    guint64 instances, overlapping; /* of the test */
    double seconds;                 /* that those took */
    guint64 hits, judged;           /* how many instances showed what is sought, of how many that could */
    gboolean is_disturbed;          /* work-groups that had a core each missed most rendezvous */
} LitYield;

LitTuner *lit_tuner_new(const LitTarget *target, const LitFixedSettings *fixed);
void lit_tuner_free(LitTuner *tuner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTuner, lit_tuner_free)

/* A span of time is best filled with hits; a number of instances is best done soon. */
typedef struct {
    gboolean is_timed;
    double enough_share; /* if not: once this share of the instances are hits, only speed counts */
} LitGoal;

void lit_tuner_start_test(LitTuner *tuner, LitGoal goal);

LitChoice lit_tuner_choose(LitTuner *tuner, GRand *random);
void lit_tuner_learn(LitTuner *tuner, const LitYield *yield);

typedef struct {
    LitSettings settings;
    guint64 launches;
} LitSettingsUse;

/* LitSettingsUse for this test, the most used first. After many probes, some of the least used are missing. */
GArray *lit_tuner_uses(const LitTuner *tuner);
