/* traits.h: what stands out in a test, as a text that a pattern can match (see review/pattern.h). docs/finding-bugs.md
 * lists the words. */
#pragma once

#include "syntax/test.h"

/* The word for a failure that goes away when every thread has a seq_cst fence after each statement. */
#define LIT_TRAIT_ORDERING "ordering"

/* Of these threads. What any test has, such as a relaxed load of an int, is left out if there is more to say. */
char *lit_traits(const LitTest *test, LitThreads threads, gboolean is_of_ordering);

/* For a test that is not reduced: all threads have traits, and no group is left out, even if it is a repeat. */
char *lit_all_traits(const LitTest *test, gboolean may_be_of_ordering);

/* Whether they have more to say than any test's. If not, they would be a pattern for nearly everything. */
gboolean lit_traits_are_specific(const char *traits);
