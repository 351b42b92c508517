/* trial.h: runs one test, alternating with its twin, until it has had its share. */
#pragma once

#include "campaign/subject.h"
#include "campaign/tune/tuner.h"
#include "worker/worker.h"

typedef struct {
    /* The result is not final, but must not be lost: a forbidden outcome is new, or a turn or a minute has passed. */
    void (*save)(const LitResult *result, gpointer data);
    /* The share of the test in hand that is done, from 0 to 1. */
    void (*progress)(double share, gpointer data);
    void (*result)(const LitSubject *subject, const LitResult *result, gpointer data);
    /* The driver failed, and no one test could be blamed; or the device was lost so often that the run ends. */
    void (*incident)(const GError *error, gboolean ends_run, gpointer data);
    /* Whether the expectations list the result's error. */
    gboolean (*expects_error)(const LitResult *result, gpointer data);
    gpointer data;
} LitListener;

typedef struct {
    const LitSubject *subject;
    LitCompiledTest test, twin; /* in the worker's program; the twin's test is NULL if there is none */
    json_t *program;            /* the record of that program */
} LitCasting;

typedef struct LitTrial LitTrial;

/* A trial adds to the result, whose earlier counts and time go towards its share. It calls only the listener's `save`.
 * The result is whole again at the end of the trial. */
LitTrial *lit_trial_start(const LitCasting *casting, LitWorker *worker, LitTuner *tuner, const LitRunOptions *options,
                          const LitListener *listener, LitResult *result);
void lit_trial_end(LitTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTrial, lit_trial_end)

/* One launch with settings of the tuner's choice, and perhaps one of the twin. Fails if the driver does. */
gboolean lit_trial_round(LitTrial *trial, GError **error);

/* One launch as given, and perhaps one of the twin. If the driver cuts it short, the sizing is made smaller for the
 * next time. */
gboolean lit_trial_repeat(LitTrial *trial, const LitSettings *settings, LitSizing *sizing, GError **error);

/* It has had its share, or more launches would show nothing more. */
gboolean lit_trial_is_done(LitTrial *trial);
double lit_trial_share_done(const LitTrial *trial);
double lit_trial_seconds(const LitTrial *trial); /* with those of earlier trials */

/* The instances of launches in which the units kept meeting. */
guint64 lit_trial_together(const LitTrial *trial);

/* A whole trial. After a failure, the result has what was seen until then. */
gboolean lit_trial_run(const LitCasting *casting, LitWorker *worker, LitTuner *tuner, const LitRunOptions *options,
                       const LitListener *listener, LitResult *result, GError **error);
