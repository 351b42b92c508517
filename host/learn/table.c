#include "learn/table.h"

#include "report/terminal/terminal.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS = 16, WIDEST_BAR = 20, USUAL_WIDTH = 80, MODEL_WIDTH = 9 };

const char *const lit_side_names[LIT_SIDES] = {"your device", "the simulated GPU", "the other device"};

/* The second of each pair is for a table that would not fit otherwise. */
static const char *const headings[LIT_SIDES][2] = {
    {"your device", "yours"}, {"simulated GPU", "simulated"}, {"other device", "other"}};
static const char *const simulated_other[2] = {"other (simulated)", "other sim."};

typedef struct {
    char *state;
    LitClass class;
    gboolean is_sought;
    guint64 counts[LIT_SIDES];
} Row;

static void row_clear(gpointer row)
{
    g_free(((Row *)row)->state);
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

static Row describe(const LitAnalysis *analysis, const char *state)
{
    LitValue values[LIT_MAX_OBSERVED] = {0};
    if (!parse_state(analysis->test, state, values))
        g_error("'%s' is no state of '%s'", state, analysis->test->name);
    return (Row){.class = lit_classify(analysis, values), .is_sought = lit_state_is_sought(analysis->test, values)};
}

/* NULL if the state has no row and the table is full. */
static Row *row_of(LitLessonTable *table, const char *state)
{
    guint r = 0;
    while (r < table->rows->len && strcmp(g_array_index(table->rows, Row, r).state, state) < 0)
        r++;
    if (r == table->rows->len || strcmp(g_array_index(table->rows, Row, r).state, state) != 0) {
        if (table->rows->len >= MAX_ROWS)
            return NULL;
        Row row = describe(table->analysis, state);
        row.state = g_strdup(state);
        g_array_insert_val(table->rows, r, row);
    }
    return &g_array_index(table->rows, Row, r);
}

LitLessonTable *lit_lesson_table_new(const LitAnalysis *analysis, const char *outcome)
{
    LitLessonTable *table = g_new0(LitLessonTable, 1);
    table->analysis = analysis;
    table->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(table->rows, row_clear);
    row_of(table, outcome);
    for (guint s = 0; s < analysis->states->len; s++)
        row_of(table, ((const LitState *)analysis->states->pdata[s])->text);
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
        Row facts = describe(table->analysis, outcome->state);
        column->sought += facts.is_sought ? outcome->count : 0;
        column->forbidden += facts.class == LIT_FORBIDDEN ? outcome->count : 0;
        Row *row = row_of(table, outcome->state);
        if (row)
            row->counts[side] += outcome->count;
    }
    return TRUE;
}

typedef struct {
    int state_width, bar_width;
    int count_widths[LIT_SIDES]; /* 0 for a side with no counts */
    guint64 most[LIT_SIDES], listed[LIT_SIDES];
    const char *headings[LIT_SIDES];
    int n_sides;
} Layout;

static int column_width(const Layout *layout, LitSide side)
{
    return MAX(layout->count_widths[side] + (layout->bar_width ? 1 + layout->bar_width : 0),
               (int)strlen(layout->headings[side]));
}

static int table_width(const Layout *layout)
{
    int width = (int)strlen("  *   ") + layout->state_width + MODEL_WIDTH;
    for (LitSide side = 0; side < LIT_SIDES; side++)
        width += layout->count_widths[side] ? (int)strlen("  ") + column_width(layout, side) : 0;
    return width;
}

static void fit(Layout *layout, const LitLessonTable *table, int width)
{
    const LitResult *other = table->columns[LIT_OTHER_DEVICE].test;
    for (int is_short = 0; is_short < 2; is_short++) {
        for (LitSide side = 0; side < LIT_SIDES; side++)
            layout->headings[side] = headings[side][is_short];
        if (other && other->run->device->is_simulated)
            layout->headings[LIT_OTHER_DEVICE] = simulated_other[is_short];
        for (layout->bar_width = WIDEST_BAR; layout->bar_width > 0 && table_width(layout) >= width;)
            layout->bar_width--;
        if (table_width(layout) < width)
            return;
    }
}

static Layout lay_out(const LitLessonTable *table)
{
    Layout layout = {.state_width = (int)strlen("outcome")};
    for (guint r = 0; r < table->rows->len; r++) {
        const Row *row = &g_array_index(table->rows, Row, r);
        layout.state_width = MAX(layout.state_width, (int)strlen(row->state));
        for (LitSide side = 0; side < LIT_SIDES; side++) {
            layout.most[side] = MAX(layout.most[side], row->counts[side]);
            layout.listed[side] += row->counts[side];
        }
    }
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!table->columns[side].test || !table->columns[side].test->instances)
            continue;
        layout.count_widths[side] = (int)strlen(lit_grouped(layout.most[side]).text);
        layout.n_sides++;
    }
    int width = lit_terminal_width(stdout);
    fit(&layout, table, width ? width : USUAL_WIDTH);
    return layout;
}

static void print_heading(const Layout *layout)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "    %-*s  %-*s", layout->state_width, "outcome", MODEL_WIDTH, "model");
    for (LitSide side = 0; side < LIT_SIDES; side++)
        if (layout->count_widths[side])
            g_string_append_printf(line, "  %-*s", column_width(layout, side), layout->headings[side]);
    lit_paint_line(LIT_DIM, "%s", g_strchomp(line->str));
}

static void print_row(const LitLessonTable *table, const Layout *layout, const Row *row)
{
    const char *word = lit_analysis_is_racy(table->analysis) ? "undefined"
                       : row->class >= LIT_DISPUTED          ? lit_class_names[row->class]
                                                             : "allowed";
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %c %-*s  %-*s", row->is_sought ? '*' : ' ', layout->state_width, row->state, MODEL_WIDTH,
                    word);
    gboolean is_seen = FALSE;
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!layout->count_widths[side])
            continue;
        double share = log1p((double)row->counts[side]) / log1p((double)MAX(layout->most[side], 1));
        g_autofree char *bar = g_strnfill((gsize)ceil(layout->bar_width * share), '#');
        g_autofree char *cell =
            g_strdup_printf("%*s %s", layout->count_widths[side], lit_grouped(row->counts[side]).text, bar);
        g_string_append_printf(line, "  %-*s", column_width(layout, side), g_strchomp(cell));
        is_seen |= row->counts[side] > 0;
    }
    LitColour colour = is_seen && row->class == LIT_FORBIDDEN ? LIT_RED : row->is_sought ? LIT_CYAN : LIT_PLAIN;
    lit_paint_line(colour, "%s", g_strchomp(line->str));
}

void lit_lesson_table_print(const LitLessonTable *table)
{
    Layout layout = lay_out(table);
    print_heading(&layout);
    for (guint r = 0; r < table->rows->len; r++)
        print_row(table, &layout, &g_array_index(table->rows, Row, r));
    for (LitSide side = 0; side < LIT_SIDES; side++)
        if (layout.count_widths[side] && table->columns[side].test->instances > layout.listed[side])
            printf("    and further outcomes in %s tries on %s\n",
                   lit_grouped(table->columns[side].test->instances - layout.listed[side]).text, lit_side_names[side]);
    if (lit_analysis_is_racy(table->analysis))
        puts("    With a race any outcome can happen, and the expected one often does.");
    lit_paint(LIT_DIM, "  * is what the question asks about.%s",
              layout.n_sides && layout.bar_width ? " The bars have a log scale." : "");
    puts("\n");
}
