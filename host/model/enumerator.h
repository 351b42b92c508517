/* enumerator.h: goes through the executions of given paths, and enters what it finds in an analysis. For search.c. */
#pragma once

#include "model/search.h"

typedef struct LitEnumerator LitEnumerator;

/* Borrows all three. It adds to the set `longer_loops` each loop that an execution follows beyond its paths. */
LitEnumerator *lit_enumerator_new(LitAnalysis *analysis, LitWatcher *watcher, GHashTable *longer_loops);
void lit_enumerator_free(LitEnumerator *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitEnumerator, lit_enumerator_free)

/* `paths` holds those of each thread. Returns FALSE if some choice of them has more than LIT_MAX_EVENTS events. */
gboolean lit_enumerate(LitEnumerator *s, const LitPaths *paths);

/* Whether it has stopped short: for LIT_MAX_WORK or LIT_MAX_STATES, over all calls, or because the watcher said so. */
gboolean lit_enumerator_is_exhausted(const LitEnumerator *s);
