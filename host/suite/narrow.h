/* narrow.h: keeps those of some tests that have a family or use a feature. */
#pragma once

#include "suite/entry.h"

/* Removes each LitEntry that is in none of the families, or lacks one of the features (see syntax/uses.h). Both
 * lists hold globs, and may be NULL. Entries with errors stay. Fails if a glob matches no test, or none is left. */
gboolean lit_narrow(GPtrArray *entries, char *const *families, char *const *features, GError **error);
