/* campaign.h: runs many tests: which share a program, and who takes the blame when one does not build. */
#pragma once

#include "campaign/trial.h"

/* Gives the listener one result for each LitSubject, unless the run is interrupted first. */
void lit_campaign_run(const GPtrArray *subjects, LitWorker *worker, const LitRunOptions *options,
                      const LitListener *listener);
