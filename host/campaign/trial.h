/* trial.h: runs one test, alternating with its twin, until it has had its share. */
#pragma once

#include "campaign/subject.h"
#include "campaign/tuner.h"
#include "worker/worker.h"

typedef struct {
    /* A forbidden outcome has just appeared for the first time. The result is not final. */
    void (*alarm)(const LitResult *result, gpointer data);
    /* The share of the test in hand that is done, from 0 to 1. */
    void (*progress)(double share, gpointer data);
    void (*result)(const LitSubject *subject, const LitResult *result, gpointer data);
    /* The driver failed, and no one test could be blamed. */
    void (*incident)(const GError *error, gpointer data);
    gpointer data;
} LitListener;

typedef struct {
    const LitSubject *subject;
    LitCast test, twin; /* in the worker's program; the twin's test is NULL if there is none */
} LitCasting;

/* Adds to the result. Fails if the driver does, and leaves in the result what was seen until then. */
gboolean lit_trial_run(const LitCasting *casting, LitWorker *worker, LitTuner *tuner, const LitRunOptions *options,
                       const LitListener *listener, LitResult *result, GError **error);
