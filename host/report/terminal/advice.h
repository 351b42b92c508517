/* advice.h: changes to a test, in words and in JSON. The caller owns each result.
 * `changes` holds LitCodeChange. `elsewhere` holds, for each of them, an array of the LitCodeChange that may replace
 * it. */
#pragma once

#include "rewrite/change.h"

#include <jansson.h>

/* One line, such as "make P0's store to y release (line 12); add ...". */
char *lit_changes_summary(const LitTest *test, const GArray *changes, const GPtrArray *elsewhere);

/* An array with an object for each change. */
json_t *lit_changes_json(const LitTest *test, const GArray *changes, const GPtrArray *elsewhere);

/* Prints to standard output. Off a terminal, it is byte for byte what `patch` needs. */
void lit_print_diff(const char *diff);
