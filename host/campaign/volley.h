/* volley.h: the launches of one round of a trial: those of any controls, and then the test's. A posted volley
 * runs in the worker while the one before it is counted. */
#pragma once

#include "campaign/tune/tuner.h"
#include "worker/worker.h"

/* In the order in which they run. The test is last, so that nothing can stand between a forbidden outcome and its
 * record. */
typedef enum { LIT_CONTROL_PART, LIT_THINNED_PART, LIT_TEST_PART, LIT_PARTS } LitPartName;

G_STATIC_ASSERT(2 * LIT_PARTS <= LIT_MAX_POSTED);

typedef struct {
    const LitTest *test; /* NULL if the volley lacks this part */
    LitSizing sizing;
    LitLaunch launch;
    LitCounts *counts; /* NULL unless it has run whole */
} LitPart;

typedef struct {
    LitChoice choice;
    gboolean repeats_seed;
    gboolean is_posted;
    LitPart parts[LIT_PARTS];
    const LitPart *failed;           /* the part that an error is of */
    gboolean is_short, is_misplaced; /* some part, as in LitCounts */
} LitVolley;

LitVolley *lit_volley_new(LitChoice choice);
void lit_volley_free(LitVolley *volley);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitVolley, lit_volley_free)

void lit_volley_plan(LitVolley *volley, LitPartName name, const LitCompiledTest *code, const LitTarget *target,
                     LitSizing sizing);

/* Posts it, if it is of a kind that gains by that. At most one other volley may be posted and not yet run. */
void lit_volley_post(LitVolley *volley, LitWorker *worker, const LitTarget *target);

/* Gets the counts. The volleys that were posted earlier must have theirs. Fails if the driver does. */
gboolean lit_volley_run(LitVolley *volley, LitWorker *worker, GError **error);
