/* round.h: what one round of a loop has done, from the loop's head back to it.
 *
 * A round is idle if it writes only what it read, and leaves every live register as it was. Taking it out of a
 * consistent execution leaves the same final state, so no state needs it. */
#pragma once

#include "model/evaluate.h"

typedef struct {
    int registers[LIT_MAX_REGISTERS];
    int first_event;
    guint first_choice;
    guint64 live;
} LitRound;

LitRound lit_round_begin(const LitWalk *walk, guint64 live);

/* No values can make a round with either of these idle. */
gboolean lit_round_stores(const LitWalk *walk, const LitRound *round);
gboolean lit_round_has_barrier(const LitWalk *walk, const LitRound *round);

/* The live registers that it took from one constant to another. */
guint64 lit_round_counters(const LitWalk *walk, const LitRound *round);

gboolean lit_round_accesses(const LitWalk *walk, const LitRound *round, guint64 locations);

/* A term that is true unless the round is idle. */
int lit_round_changes(LitWalk *walk, const LitRound *round);

/* A term that is true unless an idle round would go the same way again for as long as memory stays as it is. */
int lit_round_may_differ(LitWalk *walk, const LitRound *round);

/* If all it did was to fail a comparison, the registers that now hold the value found instead of the one expected;
 * otherwise 0. Two such rounds in a row end as the second does alone, or else they are idle together. */
guint64 lit_round_refreshes(const LitWalk *walk, const LitRound *round);
