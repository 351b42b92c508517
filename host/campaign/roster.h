/* roster.h: which tests are still open, and whose turn it is. Without a deadline there is one pass, in which a test
 * runs until it is done. With one, the first pass gives each a few launches, and each later pass brings all up to one
 * and the same time, several times the last. */
#pragma once

#include "campaign/batch.h"

typedef struct LitRoster LitRoster;

/* Borrows the subjects and their results, which may already have counts. */
LitRoster *lit_roster_new(const GPtrArray *subjects, const GPtrArray *results, gint64 deadline,
                          const LitListener *listener);
void lit_roster_free(LitRoster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitRoster, lit_roster_free)

guint lit_roster_open(const LitRoster *roster);

/* NULL once the test is finished. */
LitResult *lit_roster_result(const LitRoster *roster, const LitSubject *subject);

/* Whether a test that has had this much gets more in this pass. */
gboolean lit_roster_wants_more(const LitRoster *roster, guint64 launches, double seconds);
gboolean lit_roster_is_due(const LitRoster *roster, const LitSubject *subject);
guint lit_roster_first_due(const LitRoster *roster, LitBatch batch); /* its length if none is */

/* LitSubject. Other finished tests stay in, so that the program need not be built again. */
GPtrArray *lit_roster_without_errors(const LitRoster *roster, LitBatch batch);

/* Returns FALSE if no further pass is worth its cost. */
gboolean lit_roster_next_pass(LitRoster *roster);

/* Gives the result to the listener. */
void lit_roster_finish(LitRoster *roster, const LitSubject *subject);

/* Finishes the tests that have failed, and if the run has had its time, all that have run. */
void lit_roster_close(LitRoster *roster, gboolean has_had_time);
