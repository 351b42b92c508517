/* trace.h: what the simulated GPU did in one run that gave an outcome, in the test's own words. Each step is an event
 * from the machine's log. The seeds are fixed, so one test always gets the same trace. */
#pragma once

#include "model/analysis.h"
#include "worker/worker.h"

typedef struct {
    char *text;
    const char *kind; /* "store", "load", "update", "drain" or "pass" */
    int thread;       /* -1 where a store leaves its buffer unasked */
    LitPos pos;       /* of the thread's call */
} LitTraceStep;

typedef struct {
    char *state;        /* the outcome of the run, or NULL if there is no trace */
    char *heading;      /* says that the run is simulated, or why there is no trace */
    GArray *steps;      /* LitTraceStep, in the order of time */
    GPtrArray *remarks; /* paragraphs: why the test's fences did not help, and what would have */
} LitTrace;

/* The device is a simulated one. `outcome` is as for lit_question_new. Takes the simplest of the runs that give it. It
 * is no failure if none does, or if the test cannot be traced. */
LitTrace *lit_trace_new(LitWorker *worker, const LitDeviceInfo *device, const LitAnalysis *analysis,
                        const char *outcome, GError **error);
void lit_trace_free(LitTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitTrace, lit_trace_free)
