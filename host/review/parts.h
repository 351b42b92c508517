/* parts.h: which runs a set of results is made of, and which it lacks. A merged run lists its parts, so it can be
 * merged again. */
#pragma once

#include "record/read.h"

/* Of a LitSavedRun that is given twice the fuller copy stays, and `warnings` says so. Fails if runs overlap so that
 * none can be left out without loss. */
gboolean lit_drop_copies(GPtrArray *runs, GPtrArray *warnings, GError **error);

/* Adds a sentence for each unfinished LitRunPart, and for each set of shards that lacks some. */
void lit_parts_gaps(const GPtrArray *parts, GPtrArray *gaps);
