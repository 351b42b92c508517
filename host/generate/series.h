/* series.h: tests that play message passing or store buffering several times in a row, each round with other built-ins
 * and its own locations. A few of them try every built-in at every order, scope and form on a device with weak memory.
 */
#pragma once

#include "generate/generate.h"

#define LIT_SERIES_FAMILY "series"

enum { LIT_SERIES_ROUNDS = 5 }; /* at most, since each triples the outcomes */

/* They all belong to the core suite. */
void lit_generate_series(const LitTestSink *sink);
