/* flow.h: what the way through a work-group's merged code depends on. All answers err on the safe side. */
#pragma once

#include "kernel/direct/merge.h"

/* A barrier that the work-items may not all reach in the same round of the same loops, or NULL. Without one, the code
 * is legal whatever values the threads see. */
const LitNode *lit_divergent_barrier(const LitMerged *merged);

/* The set of the branches and loops in which the work-items may go different ways. */
GHashTable *lit_divergent_forks(const LitMerged *merged);

/* The loops that follow from more than constants, ids and inputs. Sets `*waits` if one of them also reads what a thread
 * writes, so that timing may keep it going. */
GPtrArray *lit_open_loops(const LitMerged *merged, gboolean *waits);
