/* trial.h: runs one test, alternating with its control, until it has had its share. */
#pragma once

#include "campaign/batch.h"
#include "campaign/journal.h"
#include "campaign/tune/tuner.h"

typedef struct LitTrial LitTrial;

/* A trial adds to the subject's result, whose earlier counts and time go towards its share. It saves the result in the
 * journal now and then, but does not finish it. */
LitTrial *lit_trial_start(const LitLoadedTest *loaded, LitWorker *worker, LitTuner *tuner, LitJournal *journal);
void lit_trial_end(LitTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTrial, lit_trial_end)

/* One launch with settings of the tuner's choice, and perhaps one of the control. Fails if the driver does.
 * Where more are due, it may leave them running, to be counted beside the next. */
gboolean lit_trial_round(LitTrial *trial, GError **error);

/* Counts what was left running. This must come before a repeat or the end, unless the last round failed. */
gboolean lit_trial_settle(LitTrial *trial, GError **error);

/* One launch as given, and perhaps one of the control. If the driver cuts it short, the sizing is made smaller for the
 * next time. */
gboolean lit_trial_repeat(LitTrial *trial, const LitSettings *settings, LitSizing *sizing, GError **error);

/* It has had its share, or more launches would show nothing more. */
gboolean lit_trial_is_done(LitTrial *trial);
double lit_trial_share_done(const LitTrial *trial);
double lit_trial_seconds(const LitTrial *trial); /* with those of earlier trials */

/* The instances of launches in which the work-groups kept their rendezvous. */
guint64 lit_trial_together(const LitTrial *trial);
