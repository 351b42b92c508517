/* mutate.h: random rewrites of a test that add no outcome and no race, but give a compiler other code to get wrong.
 * No globals and no call to the checker. A mutant may allow fewer outcomes, or be too big to check exactly. */
#pragma once

#include "syntax/test.h"

/* A freshly parsed test with one to six rewrites, whose description ends by naming them: "Rewrites: loop, helper."
 * It has the original's name and observed names, and needs no feature beyond the original's and `features`. The same
 * state of `random` gives the same mutant. Returns NULL if no rewrite fitted. */
LitTest *lit_mutate(const LitTest *test, LitFeatures features, GRand *random);
