/* list.h: the answer of `litmus list`, on standard output or as records. */
#pragma once

#include "record/result.h"
#include "suite/coverage.h"
#include "suite/entry.h"

/* Each LitEntry that has a test, under its family's heading. `beyond_core` holds those that only the full suite has. */
void lit_entries_print(const GPtrArray *entries, GHashTable *beyond_core);
json_t *lit_entry_records(const GPtrArray *entries, GHashTable *beyond_core); /* an array */

/* A matrix of built-in forms by types, and a row for everything else that a test can use. */
void lit_coverage_print(const LitCoverage *coverage);
json_t *lit_coverage_records(const LitCoverage *coverage); /* an array */
