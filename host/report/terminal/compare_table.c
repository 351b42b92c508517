#include "report/terminal/compare.h"

#include "report/terminal/histogram.h"

#include <string.h>

enum { MAX_ROWS = 40, CLASS_WIDTH = 11, RACY = LIT_CLASSES };

typedef struct {
    const LitComparison *comparison;
    int state_width, count_width;
    gboolean is_used[LIT_CLASSES + 1];
    gboolean has_forbidden;
} Table;

static int interest_of(const LitCompareRow *row)
{
    return (row->forbidden[0] || row->forbidden[1]) * 8 + (row->outcome.is_sought != FALSE) * 4 +
           (row->outcome.differs != FALSE) * 2 + (row->counts[0] || row->counts[1]);
}

static int by_interest(gconstpointer a, gconstpointer b)
{
    return interest_of(*(const LitCompareRow *const *)b) - interest_of(*(const LitCompareRow *const *)a);
}

static int by_state(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const LitCompareRow *const *)a)->outcome.state, (*(const LitCompareRow *const *)b)->outcome.state);
}

static void print_cell(Table *table, const LitCompareRow *row, int side)
{
    const LitComparison *comparison = table->comparison;
    gboolean is_racy = lit_analysis_is_racy(comparison->difference->sides[side]);
    const char *class = lit_contrast_class(comparison->difference, &row->outcome, side);
    table->is_used[is_racy ? RACY : row->outcome.classes[side]] = TRUE;
    lit_paint(is_racy ? LIT_YELLOW : lit_class_colour(class), "  %-*s", side && !comparison->device ? 0 : CLASS_WIDTH,
              class);
    if (!comparison->device)
        return;
    table->has_forbidden |= row->forbidden[side] > 0;
    const char *no_mark = side ? "" : "  ";
    lit_paint(row->forbidden[side] ? LIT_RED : LIT_PLAIN, " %*s%s", table->count_width,
              comparison->results[side]->instances ? lit_grouped(row->counts[side]).text : "-",
              row->forbidden[side] ? " !" : no_mark);
}

/* Of a state with many values, its first and the first few in which it differs from the top row. */
static char *label_of(const char *state, const char *top)
{
    enum { MOST_VALUES = 16, VALUES_SHOWN = 5 };
    g_auto(GStrv) values = g_strsplit(state, " ", -1);
    g_auto(GStrv) usual = g_strsplit(top, " ", -1);
    if (g_strv_length(values) <= MOST_VALUES)
        return g_strdup(state);
    GString *label = g_string_new(values[0]);
    for (int v = 1, shown = 1; values[v] && usual[v] && shown < VALUES_SHOWN; v++) {
        if (state == top || strcmp(values[v], usual[v]) != 0) {
            g_string_append_printf(label, " %s", values[v]);
            shown++;
        }
    }
    return g_string_free(g_string_append(label, " ..."), FALSE);
}

static GStrv labels_of(const GPtrArray *rows)
{
    GStrv labels = g_new0(char *, rows->len + 1);
    for (guint r = 0; r < rows->len; r++)
        labels[r] = label_of(((const LitCompareRow *)rows->pdata[r])->outcome.state,
                             ((const LitCompareRow *)rows->pdata[0])->outcome.state);
    return labels;
}

static void print_rows(Table *table, const GPtrArray *shown)
{
    gboolean has_counts = table->comparison->device != NULL;
    g_auto(GStrv) labels = labels_of(shown);
    for (guint r = 0; r < shown->len; r++) {
        const LitCompareRow *row = shown->pdata[r];
        table->state_width = MAX(table->state_width, (int)strlen(labels[r]));
        guint64 most = MAX(row->counts[0], row->counts[1]);
        table->count_width = MAX(table->count_width, (int)strlen(lit_grouped(most).text));
    }
    if (has_counts)
        lit_paint(LIT_DIM, "    %-*s  %-*s %*s    %-*s %*s", table->state_width, "state", CLASS_WIDTH, "in A",
                  table->count_width, "seen", CLASS_WIDTH, "in B", table->count_width, "seen");
    else
        lit_paint(LIT_DIM, "  %-*s  %-*s  in B", table->state_width, "state", CLASS_WIDTH, "in A");
    putchar('\n');
    for (guint r = 0; r < shown->len; r++) {
        const LitCompareRow *row = shown->pdata[r];
        const char *mark = row->outcome.differs ? "* " : "  ";
        printf("  %s%-*s", has_counts ? mark : "", table->state_width, labels[r]);
        print_cell(table, row, 0);
        print_cell(table, row, 1);
        putchar('\n');
    }
}

static void print_term(const char *term, const char *meaning)
{
    lit_paint_line(LIT_DIM, "  %-*s  %s", CLASS_WIDTH, term, meaning);
}

static void print_terms(const Table *table)
{
    putchar('\n');
    for (int class = 0; class <= RACY; class ++)
        if (table->is_used[class])
            print_term(class == RACY ? lit_answer_names[LIT_ANSWER_RACY] : lit_class_names[class],
                       class == RACY ? "the test has a race, so nothing is ruled out" : lit_class_meanings[class]);
    if (table->comparison->device && table->comparison->difference->n_differing)
        print_term("*", "the tests differ here");
    if (table->has_forbidden)
        print_term("!", "the device showed what the model forbids");
}

static void print_likeness(const LitDifference *difference)
{
    guint n_alike = difference->outcomes->len - difference->n_differing;
    if (lit_analysis_is_racy(difference->sides[0]) && lit_analysis_is_racy(difference->sides[1]))
        lit_print_paragraph(2, "No outcome differs: both tests are racy, so neither rules anything out.");
    else if (!difference->n_differing)
        lit_print_paragraph(2, "No outcome differs: each has the same class in both tests.");
    else if (n_alike)
        lit_print_paragraph(2, "%s other outcome%s the same class in both tests.", lit_grouped(n_alike).text,
                            n_alike == 1 ? " has" : "s have");
}

void lit_compare_print_table(const LitComparison *comparison, const GArray *rows)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint r = 0; r < rows->len; r++)
        if (comparison->device || g_array_index(rows, LitCompareRow, r).outcome.differs)
            g_ptr_array_add(shown, &g_array_index(rows, LitCompareRow, r));
    guint n_left_out = shown->len - MIN(shown->len, MAX_ROWS);
    g_ptr_array_sort(shown, by_interest);
    g_ptr_array_set_size(shown, (int)(shown->len - n_left_out));
    g_ptr_array_sort(shown, by_state);

    Table table = {.comparison = comparison, .state_width = (int)strlen("state"), .count_width = (int)strlen("seen")};
    if (shown->len)
        print_rows(&table, shown);
    if (n_left_out)
        printf("  and %s more, which --format json lists\n", lit_grouped(n_left_out).text);
    if (!comparison->device || !comparison->difference->n_differing)
        print_likeness(comparison->difference);
    if (shown->len)
        print_terms(&table);
}
