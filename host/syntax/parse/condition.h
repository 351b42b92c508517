/* condition.h: another question for a parsed test. */
#pragma once

#include "syntax/test.h"

/* Gives the test the condition that fills `source` from `from` on, and makes it observe only what that names. The
 * quantifier may be left out for `exists`, and parts that stand side by side must all hold, so a state is a condition.
 * The test's text stays as it was. An error points into `source`, and leaves the test fit only to be freed. */
gboolean lit_replace_condition(LitTest *test, const LitSource *source, LitPos from, GError **error);
