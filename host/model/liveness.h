/* liveness.h: which registers of a thread matter at the head of each of its loops. */
#pragma once

#include "syntax/test.h"

/* Maps each loop's node to a guint64, with a bit for each register that may yet be read or observed. */
GHashTable *lit_live_at_loops(const LitTest *test, int thread);
