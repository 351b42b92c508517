/* usage.h: how a test's code uses its registers and locations, whatever the values. Each mask has a bit for each. */
#pragma once

#include "syntax/test.h"

/* Maps each loop's node to a guint64 of the registers that may yet be used or observed. */
GHashTable *lit_live_at_loops(const LitTest *test, int thread);

/* The registers in the loop's condition, and in those of the branches within it. */
guint64 lit_tested_registers(const LitNode *loop);

/* The locations whose accesses could race. */
guint64 lit_risky_locations(const LitTest *test);

/* Whether some thread has a branch, a loop, a comparison that may fail or a computed index. */
gboolean lit_may_choose(const LitTest *test);

/* The locations with a write that a thread may or may not make, or may make to another element. */
guint64 lit_uncertainly_written(const LitTest *test);

/* Sets, for each thread, the locations from which it can only read what it wrote last, or else the initial value. */
void lit_find_own_locations(const LitTest *test, guint64 own[LIT_MAX_THREADS]);
