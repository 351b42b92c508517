/* traits.h: what stands out in a test, as a text that a pattern can match (see review/pattern.h). docs/hunt.md lists
 * the words. */
#pragma once

#include "syntax/test.h"

/* The word for a failure that goes away when every thread has a seq_cst fence after each statement. */
#define LIT_TRAIT_ORDERING "ordering"

/* Of these threads. What any test has, such as a relaxed load of an int, is left out if there is more to say. */
char *lit_traits(const LitTest *test, LitThreads threads, gboolean is_of_ordering);
