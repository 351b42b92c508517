/* bug_list.h: the known bugs that a run met, with where to read about them. */
#pragma once

#include "report/terminal/overview/screen.h"

/* How much is said of each, from the longest form to the shortest. */
typedef enum { LIT_BUGS_IN_FULL, LIT_BUGS_BY_TITLE, LIT_BUGS_BY_ID } LitBugForm;

/* The bugs are LitBugMet, of a "driver" or a "compiler". Says nothing if there are none. */
void lit_say_bugs(LitScreen *screen, const GArray *bugs, const char *culprit, LitBugForm form);
