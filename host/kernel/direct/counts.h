/* counts.h: a launch of a direct kernel: its size, its memory before, and the counts of outcomes after. */
#pragma once

#include "kernel/tally.h"

/* Settings have no part in it. */
void lit_direct_plan(LitLaunch *launch, const LitCompiledTest *compiled, const LitTarget *target, LitSizing sizing);

/* `memory` has the launch's `cell_bytes`. */
void lit_direct_reset(const LitLaunch *launch, guint32 stamp, guint8 *memory);

/* Fails unless every work-item ended once, and wrote its results. */
LitCounts *lit_direct_tally(const LitLaunch *launch, guint32 stamp, const guint8 *memory, GError **error);
