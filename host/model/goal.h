/* goal.h: whether a final state, perhaps only partly known, meets a proposition. */
#pragma once

#include "syntax/test.h"

gboolean lit_goal_holds(const LitProp *goal, const LitValue *state);

/* `known` has a bit for each value of the state that is settled. */
gboolean lit_goal_may_hold(const LitProp *goal, const LitValue *state, guint64 known);
