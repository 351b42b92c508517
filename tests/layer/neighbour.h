/* neighbour.h: finds the statements that a peephole would look at together with a call. */
#pragma once

#include "pieces.h"

/* Returns a copy of `branch` for each neighbour of the call that fits, with its arguments in place of the names that
 * faults.h lists for Neighbour. The caller owns the result, which is empty if none fits. */
char *branch_for_each_neighbour(const Source *source, const GArray *pieces, const Call *call, const Neighbour *wanted,
                                const char *branch);
