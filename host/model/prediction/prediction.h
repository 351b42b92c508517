/* prediction.h: the values of reads that barriers leave no choice. A branch or an index that depends only on
 * those needs no choice, so a kernel of many work-items keeps one path through each.
 *
 * A prediction is a guard on the path, so every execution that is found with it is real. Those are all the executions
 * if every graph bears the predictions out: the first read to give another value would need another source. */
#pragma once

#include "model/graph.h"
#include "model/prediction/tickets.h"

/* Runs the threads' trunks one at a time, from barrier to barrier, and predicts what they read from the locations whose
 * bits are not in `excluded`. Replaces assumptions->predictions. There are none unless they spare some choice. The
 * `tickets` may be NULL. Returns a number that grows with the trunks. */
guint lit_predict(LitAssumptions *assumptions, const LitTest *test, guint64 excluded, LitTickets *tickets,
                  gint64 *work);
void lit_predictions_clear(LitAssumptions *assumptions);

/* A bit for each location with a predicted read that `given`, from lit_given_order, does not hold to its value. */
guint64 lit_mispredicted(const LitGraph *g, Rel given);
