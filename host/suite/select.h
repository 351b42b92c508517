/* select.h: command-line arguments to tests. */
#pragma once

#include "generate/generate.h"
#include "suite/entry.h"

/* Each argument is a file, a folder (searched recursively for .litmus files), or the name, glob or family of
 * tests of the core suite, or failing that of the full one, or of the lessons. `suite` is added whole. Returns
 * LitEntry in the order given. An argument that gives no test becomes an entry with an error. */
GPtrArray *lit_select(char *const *arguments, LitSuite suite);

/* The same for files and folders alone. */
GPtrArray *lit_select_files(char *const *arguments);

/* As lit_select, for one who looks and does not run: unless there is a suite, a glob or a family gives its tests of
 * the full suite too. With neither arguments nor a suite, it gives the core suite, and the rest of each family that one
 * of the globs in `families` matches. Adds to `beyond_core` each LitEntry that only the full suite has. */
GPtrArray *lit_select_widely(char *const *arguments, LitSuite suite, char *const *families, GHashTable *beyond_core);

/* filter.c. Removes each LitEntry that is in none of the families, or lacks one of the features (see syntax/uses.h).
 * Both lists hold globs, and may be NULL. Entries with errors stay. Fails if a glob matches no test, or none is left.
 */
gboolean lit_filter(GPtrArray *entries, char *const *families, char *const *features, GError **error);

/* Whether the name is that of a file of OpenCL C. Such a file is selected as an entry with an error. */
gboolean lit_is_clfile(const char *path);
