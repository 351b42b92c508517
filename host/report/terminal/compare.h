/* compare.h: two tests side by side, as text on standard output or as a record. */
#pragma once

#include "explain/difference.h"
#include "record/result.h"

typedef struct {
    const LitDifference *difference;
    const char *files[2]; /* NULL for a built-in test */
    const char *device;   /* its name, or NULL if nothing was run */
    gboolean is_simulated;
    const LitResult *results[2]; /* with a device */
} LitComparison;

void lit_compare_print(const LitComparison *comparison);
json_t *lit_compare_record(const LitComparison *comparison);

extern const char *const lit_compare_side_names[2];

/* An outcome, and how often the device showed it in each test. */
typedef struct {
    LitContrast outcome;
    guint64 counts[2];
    guint64 forbidden[2]; /* of those. The names that are not shared can make an allowed row hold some */
} LitCompareRow;

/* LitCompareRow, by state: the difference's outcomes, and any others that the device showed. */
GArray *lit_compare_rows(const LitComparison *comparison);

/* compare_table.c. Without a device, only the rows that differ. */
void lit_compare_print_table(const LitComparison *comparison, const GArray *rows);
