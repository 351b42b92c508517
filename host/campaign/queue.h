/* queue.h: runs a journal's open tests, from a queue of batches. A batch that fails comes back on the queue as
 * whatever recovery.h asks for. */
#pragma once

#include "campaign/journal.h"
#include "campaign/sizer.h"
#include "campaign/tune/tuner.h"
#include "worker/worker.h"

/* Tests that never ran stay open, and after an interruption, the loss of the device or a stop by --fail-fast, so do the
 * others that have not failed. */
void lit_queue_run(LitJournal *journal, LitWorker *worker, LitWorker *second, LitTuner *tuner, LitSizer *sizer);
