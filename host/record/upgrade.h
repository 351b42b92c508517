/* upgrade.h: what the first files of format 1 do not say of a test, worked out from what they do. */
#pragma once

#include "record/result.h"

/* Each takes a `test` or `progress` record. */
gboolean lit_record_needs_overlap(const json_t *record);

/* A new reference to the record, or to an inconclusive copy if it calls a test that could not fail a pass. */
json_t *lit_record_upgraded(json_t *record);
