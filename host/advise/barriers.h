/* barriers.h: where new barriers make a test right. They are no steps of the lattice, since one more barrier can make
 * a right test wrong: some thread may not reach it, or wait at it for one that is waiting elsewhere. */
#pragma once

#include "advise/lattice.h"

/* The ways with the fewest barriers that make `base` right, the most natural first. Each is a GArray of LitCodeChange.
 * Sets `*cut` if it runs out of time. */
GPtrArray *lit_barriers_find(const LitLattice *lattice, const LitSteps *base, gint64 deadline, LitCut *cut);
