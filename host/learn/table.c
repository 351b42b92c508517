#include "learn/table.h"

#include "review/known_bugs.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS = 16 };

static void row_clear(gpointer row)
{
    g_free(((LitLessonRow *)row)->state);
}

/* Accepts only what lit_state_text writes, so no foreign text becomes a row. */
static gboolean parse_state(const LitTest *test, const char *text, LitValue *values)
{
    const char *rest = text;
    for (int o = 0; o < test->n_observed; o++) {
        rest = strchr(rest, '=');
        if (!rest)
            return FALSE;
        values[o] = lit_convert((LitValue)g_ascii_strtoull(++rest, NULL, 10), test->observed[o].type);
    }
    g_autofree char *again = lit_state_text(test, values);
    return strcmp(again, text) == 0;
}

static LitLessonRow describe(const LitAnalysis *analysis, const char *state)
{
    LitValue values[LIT_MAX_OBSERVED] = {0};
    if (!parse_state(analysis->test, state, values))
        g_error("'%s' is no state of '%s'", state, analysis->test->name);
    return (LitLessonRow){.class = lit_classify(analysis, values),
                          .is_sought = lit_state_is_sought(analysis->test, values)};
}

/* NULL if the state has no row and the table is full. */
static LitLessonRow *row_of(LitLessonTable *table, const char *state)
{
    guint r = 0;
    while (r < table->rows->len && strcmp(g_array_index(table->rows, LitLessonRow, r).state, state) < 0)
        r++;
    if (r == table->rows->len || strcmp(g_array_index(table->rows, LitLessonRow, r).state, state) != 0) {
        if (table->rows->len >= MAX_ROWS)
            return NULL;
        LitLessonRow row = describe(table->analysis, state);
        row.state = g_strdup(state);
        g_array_insert_val(table->rows, r, row);
    }
    return &g_array_index(table->rows, LitLessonRow, r);
}

LitLessonTable *lit_lesson_table_new(const LitAnalysis *analysis, const char *outcome)
{
    LitLessonTable *table = g_new0(LitLessonTable, 1);
    table->analysis = analysis;
    table->rows = g_array_new(FALSE, FALSE, sizeof(LitLessonRow));
    g_array_set_clear_func(table->rows, row_clear);
    row_of(table, outcome);
    for (guint s = 0; s < analysis->states->len; s++)
        table->n_unlisted += !row_of(table, ((const LitState *)analysis->states->pdata[s])->text);
    return table;
}

void lit_lesson_table_free(LitLessonTable *table)
{
    g_array_unref(table->rows);
    g_free(table);
}

gboolean lit_lesson_table_add(LitLessonTable *table, LitSide side, const LitResult *test)
{
    LitValue values[LIT_MAX_OBSERVED] = {0};
    for (guint o = 0; o < test->outcomes->len; o++)
        if (!parse_state(table->analysis->test, ((const LitOutcome *)test->outcomes->pdata[o])->state, values))
            return FALSE;

    LitCountColumn *column = &table->columns[side];
    column->test = test;
    for (guint o = 0; o < test->outcomes->len; o++) {
        const LitOutcome *outcome = test->outcomes->pdata[o];
        LitLessonRow facts = describe(table->analysis, outcome->state);
        column->sought += facts.is_sought ? outcome->count : 0;
        column->forbidden += facts.class == LIT_FORBIDDEN ? outcome->count : 0;
        LitLessonRow *row = row_of(table, outcome->state);
        *(row ? &row->counts[side] : &column->unlisted) += outcome->count;
        column->most = MAX(column->most, row ? row->counts[side] : 0);
    }
    return TRUE;
}

const char *lit_row_word(const LitLessonTable *table, const LitLessonRow *row)
{
    return lit_analysis_is_racy(table->analysis) ? "undefined"
           : row->class >= LIT_DISPUTED          ? lit_class_names[row->class]
                                                 : "allowed";
}

double lit_row_bar(const LitLessonTable *table, const LitLessonRow *row, LitSide side)
{
    return log1p((double)row->counts[side]) / log1p((double)MAX(table->columns[side].most, 1));
}

gboolean lit_table_meets_bug(const LitLessonTable *table, const LitResult *test)
{
    return table->bug && g_strcmp0(lit_known_bug_of(test), table->bug) == 0;
}

gboolean lit_table_has_counts(const LitLessonTable *table, LitSide side)
{
    return table->columns[side].test && table->columns[side].test->instances;
}
