/* race.h: finds a race in a consistent execution, and the link that is missing. */
#pragma once

#include "model/analysis.h"
#include "model/axioms.h"

/* Uses the happens-before that the last reading left in `x`. The kind is LIT_NO_RACE if there is none. */
LitRace lit_find_race(const LitExecution *x);
