/* losses.h: what earlier nights tested, and has silently gone from a station that is still there. */
#pragma once

#include "review/past.h"

/* Adds a sentence to `gaps` for each loss, with the station's title. */
void lit_find_losses(const LitStation *station, const LitLineage *lineage, GPtrArray *gaps);
