/* counter.h: adds the counts of a trial's launches to its result, and says what they yield for the tuner. */
#pragma once

#include "campaign/batch.h"
#include "campaign/volley.h"

typedef struct {
    const LitLoadedTest *loaded;
    const LitRunOptions *options;
    LitResult *result;
    int weak_threads;      /* of the thinned control */
    guint64 together;      /* instances of launches in which the work-groups kept their rendezvous */
    GHashTable *outcomes;  /* state text to LitOutcome */
    GHashTable *by_values; /* GBytes to the same, since printing a state takes longer than counting a small launch */
} LitCounter;

/* Goes on from the counts that the subject's result has. */
LitCounter lit_counter_start(const LitLoadedTest *loaded, const LitRunOptions *options, int weak_threads);
void lit_counter_clear(LitCounter *counter);

/* The volley's test must have counts. Judges the result, and returns whether a forbidden outcome is new. */
gboolean lit_counter_add(LitCounter *counter, const LitVolley *volley, LitYield *yield);

/* Only a driver that returns noise gets there. */
gboolean lit_counter_is_full(const LitCounter *counter);
