/* select.h: command-line arguments to tests. */
#pragma once

#include "generate/generate.h"
#include "suite/entry.h"

/* Each argument is a file, a folder (searched recursively for .litmus files), or the name, glob or family of
 * tests of the core suite, or failing that of the full one, or of the lessons. `suite` is added whole. Returns
 * LitEntry in the order given. An argument that gives no test becomes an entry with an error. */
GPtrArray *lit_select(char *const *arguments, LitSuite suite);
