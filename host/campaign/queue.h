/* queue.h: builds and runs batches of a journal's tests. A batch that fails comes back on the queue as whatever
 * recovery.h asks for. */
#pragma once

#include "campaign/batch.h"
#include "campaign/journal.h"
#include "campaign/schedule.h"
#include "campaign/sizer.h"
#include "campaign/tune/tuner.h"

/* What outlasts a run. */
typedef struct {
    LitWorker *worker, *second; /* which only builds beside the first */
    LitTuner *tuner;
    LitSizer *sizer;
} LitRig;

typedef struct LitQueue LitQueue;

/* For g_free. The schedule may change between passes. */
LitQueue *lit_queue_new(LitJournal *journal, LitRig rig, const LitSchedule *schedule);

/* How many programs it builds at the same time. */
guint lit_queue_builders(const LitQueue *queue);

/* One pass over these LitBatch, which it may cut to size. Returns FALSE if the run must end. */
gboolean lit_queue_run(LitQueue *queue, GArray *batches);
