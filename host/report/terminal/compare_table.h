/* compare_table.h: the outcomes of two tests as a table on standard output, and what its words mean. */
#pragma once

#include "report/terminal/compare.h"

/* Without a device, only the rows that differ. */
void lit_compare_print_table(const LitComparison *comparison, const GArray *rows);
