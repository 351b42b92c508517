/* list.h: the answer of `litmus list`, on standard output or as records. */
#pragma once

#include "record/result.h"
#include "suite/coverage.h"
#include "suite/entry.h"

/* Under its family's heading, unless `previous`, which may be NULL, has the same family. */
void lit_entry_print(const LitEntry *entry, const LitEntry *previous);
json_t *lit_entry_record(const LitEntry *entry);

/* A matrix of built-in forms by types, and a row for everything else that a test can use. */
void lit_coverage_print(const LitCoverage *coverage);
json_t *lit_coverage_records(const LitCoverage *coverage); /* an array */
