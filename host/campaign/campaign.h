/* campaign.h: runs many tests: which share a program, and who takes the blame when one does not build. */
#pragma once

#include "campaign/trial.h"

/* Adds to the LitResult of each LitSubject, and gives it to the listener once it is final. Under a deadline, the tests
 * take turns. Those that never ran stay open, and after an interruption or the loss of the device, so do the others
 * that have not failed. */
void lit_campaign_run(const GPtrArray *subjects, const GPtrArray *results, LitWorker *worker,
                      const LitRunOptions *options, const LitListener *listener);
