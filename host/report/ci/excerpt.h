/* excerpt.h: results as plain text, for the documents that quote them. The text is foreign, so escape it. */
#pragma once

#include "review/review.h"
#include "text/text.h"

/* With '?' for each character that XML cannot hold or that a terminal would obey. Tabs and line feeds stay. */
char *lit_printable(const char *text);

/* Appends a line for each outcome, with the earlier count beside the later one if there are both. Either test may be
 * NULL. */
void lit_excerpt_histogram(GString *out, const LitResult *old, const LitResult *new, guint most);

/* Appends the commands that rerun the test and, for a failure or a crash, make its reproducer. */
void lit_excerpt_commands(GString *out, const LitFinding *finding);
