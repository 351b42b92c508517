#include "learn/table.h"

#include "learn/sentences.h"
#include "report/terminal/terminal.h"

#include <math.h>
#include <string.h>

enum { WIDEST_BAR = 20, USUAL_WIDTH = 80, MODEL_WIDTH = 9 };

/* The second of each pair is for a table that would not fit otherwise. */
static const char *const headings[LIT_SIDES][2] = {
    {"your device", "yours"}, {"simulated GPU", "simulated"}, {"other device", "other"}};
static const char *const simulated_other[2] = {"other (simulated)", "other sim."};

typedef struct {
    int state_width, bar_width;
    int count_widths[LIT_SIDES]; /* 0 for a side with no counts */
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
        const LitLessonRow *row = &g_array_index(table->rows, LitLessonRow, r);
        layout.state_width = MAX(layout.state_width, (int)strlen(row->state));
    }
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!lit_table_has_counts(table, side))
            continue;
        layout.count_widths[side] = (int)strlen(lit_grouped(table->columns[side].most).text);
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

static void print_row(const LitLessonTable *table, const Layout *layout, const LitLessonRow *row)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %c %-*s  %-*s", row->is_sought ? '*' : ' ', layout->state_width, row->state, MODEL_WIDTH,
                    lit_row_word(table, row));
    gboolean is_seen = FALSE;
    for (LitSide side = 0; side < LIT_SIDES; side++) {
        if (!layout->count_widths[side])
            continue;
        g_autofree char *bar = g_strnfill((gsize)ceil(layout->bar_width * lit_row_bar(table, row, side)), '#');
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
        print_row(table, &layout, &g_array_index(table->rows, LitLessonRow, r));
    g_autoptr(GPtrArray) notes = lit_table_notes(table, lit_side_names);
    for (guint n = 0; n < notes->len; n++)
        lit_print_paragraph(4, "%s", (const char *)notes->pdata[n]);
    lit_paint(LIT_DIM, "  * is what the question asks about.%s",
              layout.n_sides && layout.bar_width ? " The bars have a log scale." : "");
    puts("\n");
}
