/* likeness.h: whether a repaired test is still the program that it was made from. To forbid an outcome is easy for one
 * who may delete the load. A difference is a reason such as "x starts at 1, and not at 0", which the caller owns, or
 * NULL. Neither the names nor the conditions of the tests count. */
#pragma once

#include "model/analysis.h"

/* The test must have the original's threads in their places, and its locations with their types and initial values. It
 * may have more locations. The other two comparisons include this one. */
char *lit_frame_difference(const LitTest *original, const LitTest *test);

/* The code must be the same but for its fences and barriers, and for how each access is made: plain or atomic, with
 * which order and scope, and perhaps by a read-modify-write that only loads or only stores. */
char *lit_code_difference(const LitTest *original, const LitTest *test);

/* same_effect.c: the code may be anything, but each thread must do in one step what the original's does. So the
 * threads, each alone and all together, may only end as the original's do when they run one after another. That is
 * tried from several initial values of what the original observes. Fails with LIT_TEST_ERROR_TOO_BIG. */
gboolean lit_find_effect_difference(const LitTest *original, const LitTest *test, LitRules rules, char **difference,
                                    GError **error);
