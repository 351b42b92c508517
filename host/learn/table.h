/* table.h: the outcomes of a lesson's experiment, with the model's word on each and the counts of up to three
 * devices side by side. Outcomes are classed by the analysis, whatever a record says of them. */
#pragma once

#include "model/analysis.h"
#include "record/read.h"

typedef enum { LIT_OWN_DEVICE, LIT_SIMULATED_GPU, LIT_OTHER_DEVICE, LIT_SIDES } LitSide;

typedef struct {
    char *state;
    LitClass class;
    gboolean is_sought;
    guint64 counts[LIT_SIDES];
} LitLessonRow;

typedef struct {
    const LitResult *test; /* NULL if this side has no result */
    guint64 sought;        /* the instances that meet the test's condition */
    guint64 forbidden;
    guint64 most;     /* in one row */
    guint64 unlisted; /* in none, since the table is full */
} LitCountColumn;

typedef struct {
    const LitAnalysis *analysis;
    const char *bug;  /* the ID of the catalogued bug that the experiment looks for, or NULL */
    GArray *rows;     /* LitLessonRow, by state */
    guint n_unlisted; /* the states of the analysis that have no row */
    LitCountColumn columns[LIT_SIDES];
} LitLessonTable;

/* Has a row for each allowed state, and for `outcome`, which must be a state of the test. Its values are integers. */
LitLessonTable *lit_lesson_table_new(const LitAnalysis *analysis, const char *outcome);
void lit_lesson_table_free(LitLessonTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitLessonTable, lit_lesson_table_free)

/* The result must outlive the table. Adds nothing, and returns FALSE, if it has an outcome that is no state of the
 * test. */
gboolean lit_lesson_table_add(LitLessonTable *table, LitSide side, const LitResult *test);

/* Whether the catalogue lists all that went wrong, for that very driver, under the bug that the experiment looks for.
 */
gboolean lit_table_meets_bug(const LitLessonTable *table, const LitResult *test);

gboolean lit_table_has_counts(const LitLessonTable *table, LitSide side);

/* "allowed", "disputed", "forbidden", or in a racy test "undefined". */
const char *lit_row_word(const LitLessonTable *table, const LitLessonRow *row);

/* The length of a count's bar, from 0 to 1 on a log scale. */
double lit_row_bar(const LitLessonTable *table, const LitLessonRow *row, LitSide side);

/* table_view.c: on standard output. */
void lit_lesson_table_print(const LitLessonTable *table);
