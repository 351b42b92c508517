/* surplus.h: the synchronisation that a test could do without. Unlike advice, it finds one way and takes no time limit,
 * so it gives the same answer on every machine. */
#pragma once

#include "grade/demand.h"

/* Whether a test is still good enough. It sets the error if it cannot tell. */
typedef gboolean (*LitIsEnough)(const LitAnalysis *weaker, const GPtrArray *demands, GError **error);

/* LitWeakening, in the order of the text: changes that leave the test good enough, and after which no further step
 * does. Fails with LIT_TEST_ERROR_TOO_BIG. */
GArray *lit_find_surplus(const LitAnalysis *analysis, LitIsEnough is_enough, const GPtrArray *demands, GError **error);
