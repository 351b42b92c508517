/* round.h: what one round of a loop did, from the loop's head back to it. For path.c.
 *
 * A round is idle if it writes only what it read, and leaves every live register as it was. Taking it out of a
 * consistent execution leaves the same final state, so no state needs a path that has one. */
#pragma once

#include "model/walk.h"

typedef struct {
    int registers[LIT_MAX_REGISTERS];
    int first_event;
    guint first_choice;
    guint64 live;
} LitLoopRound;

LitLoopRound lit_round_begin(const LitWalk *walk, guint64 live);

/* Whether it has a store or a barrier, which no values can make idle. */
gboolean lit_round_has_effects(const LitWalk *walk, const LitLoopRound *round);

/* Whether it took a live register from one constant to another. */
gboolean lit_round_counts(const LitWalk *walk, const LitLoopRound *round);

gboolean lit_round_accesses(const LitWalk *walk, const LitLoopRound *round, guint64 locations);

/* A term that is true unless the round is idle. */
int lit_round_changes(LitWalk *walk, const LitLoopRound *round);

/* A term that is true unless an idle round would go the same way again for as long as memory stays as it is. */
int lit_round_may_differ(LitWalk *walk, const LitLoopRound *round);
