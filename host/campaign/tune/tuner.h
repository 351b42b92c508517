/* tuner.h: chooses the settings of each launch. Its goal is the most hits a second, until the test has enough; from
 * then on it is speed. docs/harness.md says why. */
#pragma once

#include "kernel/settings.h"

#include <jansson.h>

typedef struct LitTuner LitTuner;

/* The better guide comes first. A plain hit is one of the control, or a weak outcome if there is no control. */
typedef enum { LIT_THINNED_HIT, LIT_PLAIN_HIT, LIT_HIT_KINDS } LitHitKind;

typedef struct {
    LitSettings settings;
    gboolean is_probe;
    gboolean seeks_hits;
    double size;                            /* of the launch, as a share of a large one */
    double instances_per_second, hit_share; /* of plain hits; 0 if these settings are new */
} LitChoice;

typedef struct {
    double part, whole;
} LitRatio;

/* What one round showed. */
typedef struct {
    guint64 instances; /* of the test */
    double seconds;    /* that those took */
    LitRatio hits[LIT_HIT_KINDS];
} LitYield;

LitTuner *lit_tuner_new(const LitTarget *target, const LitFixedSettings *fixed);
void lit_tuner_free(LitTuner *tuner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTuner, lit_tuner_free)

void lit_tuner_start_test(LitTuner *tuner, double enough_hits);
LitChoice lit_tuner_choose(LitTuner *tuner, GRand *random);

/* Other choices may have been made since this one. */
void lit_tuner_learn(LitTuner *tuner, const LitChoice *choice, const LitYield *yield);

/* Adds this test's launches to a result's `settings`. After many probes, some of the least used are missing. */
void lit_tuner_count_uses(const LitTuner *tuner, json_t **settings);
