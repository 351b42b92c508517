/* select.h: command-line arguments to tests. */
#pragma once

#include "suite/entry.h"

/* Each argument is a file, a folder (searched recursively for .litmus files), or the name, glob or family of
 * built-in tests. `with_core` adds the whole core suite. Returns LitEntry in the order given. An argument that
 * gives no test becomes an entry with an error. */
GPtrArray *lit_select(char *const *arguments, gboolean with_core);
