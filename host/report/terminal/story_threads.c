/* The threads of a test: its listing, or columns with the lines of its file, less the words that every call repeats. */
#include "report/terminal/story.h"

#include "report/terminal/terminal.h"
#include "syntax/listing.h"

#include <string.h>

enum { DEFAULT_WIDTH = 120, NARROWEST_COLUMN = 34, GUTTER = 3, HANGING = 4, DEEPEST_INDENT = 12 };

typedef struct {
    int line; /* 0 if the row continues one */
    char *text;
} Row;

static void clear_row(gpointer data)
{
    g_free(((Row *)data)->text);
}

/* Breaks a line at a space, a comma or a bracket, or failing that anywhere. */
static void add_rows(GArray *rows, int line, int indent, const char *text, int width)
{
    for (int hanging = 0; *text; hanging = HANGING, line = 0) {
        const char *end = text;
        const char *gap = NULL;
        for (int used = indent + hanging; *end && (end == text || used < width); end = g_utf8_next_char(end)) {
            used += 1 + g_unichar_iswide(g_utf8_get_char(end));
            gap = *end == '(' || *end == ',' || *g_utf8_next_char(end) == ' ' ? g_utf8_next_char(end) : gap;
        }
        end = *end && gap ? gap : end;
        Row row = {.line = line, .text = g_strdup_printf("%*s%.*s", indent + hanging, "", (int)(end - text), text)};
        g_array_append_val(rows, row);
        text = end + strspn(end, " ");
    }
}

static GArray *rows_of(const LitTest *test, int thread, int width)
{
    LitSpan span = test->threads[thread]->body;
    int first_line = lit_source_line(test->source, span.from);
    g_autoptr(GString) body = g_string_new_len(test->source->text + span.from, span.to - span.from);
    g_string_replace(body, "_explicit", "", 0);
    g_string_replace(body, "memory_order_", "", 0);
    g_string_replace(body, "memory_scope_", "", 0);
    g_string_replace(body, "\t", "  ", 0);
    g_auto(GStrv) lines = g_strsplit(body->str, "\n", -1);
    int margin = G_MAXINT;
    for (char **line = lines; *line; line++)
        if (*g_strchomp(*line))
            margin = MIN(margin, (int)strspn(*line, " "));

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, clear_row);
    for (int i = 0; lines[i]; i++) {
        int indent = (int)strspn(lines[i], " ");
        if (*lines[i])
            add_rows(rows, first_line + i, MIN(indent - margin, DEEPEST_INDENT), lines[i] + indent, width);
    }
    return rows;
}

static char *heading_of(const LitTest *test, int t)
{
    g_autofree char *place = lit_thread_place(test, t, ", ");
    return g_strdup_printf("P%d, %s", t, place);
}

static gboolean is_marked(const LitCodeColumn *column, int line)
{
    return column->marked && g_hash_table_contains(column->marked, GINT_TO_POINTER(line));
}

/* Keeps the rows around the first mark. */
static void abridge(GArray *rows, const LitCodeColumn *column)
{
    if (!column->most_rows || rows->len <= column->most_rows)
        return;
    guint mark = 0;
    while (mark < rows->len && !is_marked(column, g_array_index(rows, Row, mark).line))
        mark++;
    guint first = mark == rows->len || mark < column->most_rows / 2 ? 0 : mark - column->most_rows / 2;
    if (first + column->most_rows < rows->len) {
        g_array_set_size(rows, first + column->most_rows);
        g_array_append_vals(rows, &(Row){.text = g_strdup("...")}, 1);
    }
    if (first) {
        g_array_remove_range(rows, 0, first);
        g_array_prepend_vals(rows, &(Row){.text = g_strdup("...")}, 1);
    }
}

static int digits_of(const LitTest *test)
{
    return g_snprintf(NULL, 0, "%d", lit_source_line(test->source, (LitPos)strlen(test->source->text)));
}

/* `line` is the one that the row starts or continues. */
static void print_row(const LitCodeColumn *column, const Row *row, int line)
{
    if (column->marked)
        lit_paint(LIT_RED, "%s", is_marked(column, row->line) ? "> " : "  ");
    lit_paint(LIT_DIM, "%*.0d", digits_of(column->test), row->line);
    lit_paint(is_marked(column, line) ? LIT_RED : LIT_PLAIN, " %s", row->text);
}

void lit_columns_print(const LitCodeColumn *columns, int count, int room)
{
    g_autoptr(GPtrArray) all_rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    int margins[LIT_MAX_THREADS] = {0};
    int widths[LIT_MAX_THREADS] = {0};
    int lines[LIT_MAX_THREADS] = {0};
    guint height = 0;
    for (int c = 0; c < count; c++) {
        margins[c] = digits_of(columns[c].test) + 1 + (columns[c].marked ? 2 : 0);
        GArray *rows = rows_of(columns[c].test, columns[c].thread, room - margins[c]);
        abridge(rows, &columns[c]);
        g_ptr_array_add(all_rows, rows);
        height = MAX(height, rows->len);
        widths[c] = MAX((int)strlen(columns[c].heading), MIN(columns[c].least_width, room));
        for (guint r = 0; r < rows->len; r++)
            widths[c] = MAX(widths[c], margins[c] + lit_text_columns(g_array_index(rows, Row, r).text));
        lit_paint(LIT_BOLD, "%-*s", c + 1 < count ? widths[c] + GUTTER : 0, columns[c].heading);
    }
    putchar('\n');
    for (guint r = 0; r < height; r++) {
        for (int c = 0, padding = 0; c < count; c++) {
            const GArray *rows = all_rows->pdata[c];
            if (r < rows->len) {
                const Row *row = &g_array_index(rows, Row, r);
                lines[c] = row->line ? row->line : lines[c];
                printf("%*s", padding, "");
                print_row(&columns[c], row, lines[c]);
                padding = -(margins[c] + lit_text_columns(row->text));
            }
            padding += widths[c] + GUTTER;
        }
        putchar('\n');
    }
}

static int page_width(void)
{
    return (lit_terminal_width(stdout) ? lit_terminal_width(stdout) : DEFAULT_WIDTH) - 1;
}

int lit_column_room(int abreast)
{
    int room = (page_width() + GUTTER) / abreast - GUTTER;
    return room >= NARROWEST_COLUMN ? room : abreast == 1 ? NARROWEST_COLUMN : 0;
}

static void print_band(const LitTest *test, const int *threads, int count, int room)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    LitCodeColumn columns[LIT_MAX_THREADS];
    for (int c = 0; c < count; c++) {
        g_ptr_array_add(headings, heading_of(test, threads[c]));
        columns[c] = (LitCodeColumn){.test = test, .thread = threads[c], .heading = headings->pdata[c]};
    }
    lit_columns_print(columns, count, room);
}

void lit_memory_print(const LitTest *test)
{
    g_autofree char *initial = lit_initial_text(test);
    gboolean is_shortened = !test->source->listing && strstr(test->source->text, "memory_order_");
    if (test->n_cells)
        lit_print_paragraph(0, "%s%s", initial,
                            is_shortened ? " The code is shortened: atomic_load(x, relaxed) would stand for "
                                           "atomic_load_explicit(x, memory_order_relaxed), and scopes likewise."
                                         : "");
}

/* Whatever stands before the first thread goes with it. */
static int first_listed_line(const LitTest *test, int thread)
{
    const LitListing *listing = test->source->listing;
    return thread == 0 ? 1 : thread < test->n_threads ? listing->first_lines[thread] : (int)listing->lines->len + 1;
}

int lit_listed_thread_rows(const LitTest *test, int thread)
{
    return first_listed_line(test, thread + 1) - first_listed_line(test, thread);
}

void lit_listed_thread_print(const LitTest *test, int thread)
{
    const LitListing *listing = test->source->listing;
    int digits = g_snprintf(NULL, 0, "%u", listing->lines->len);
    for (int line = first_listed_line(test, thread); line < first_listed_line(test, thread + 1); line++) {
        lit_paint(LIT_DIM, "%*d ", MAX(digits, 2), line);
        lit_paint_line(line == listing->first_lines[thread] ? LIT_BOLD : LIT_PLAIN, "%s",
                       (const char *)listing->lines->pdata[line - 1]);
    }
}

static void print_listing(const LitTest *test, LitThreads shown)
{
    for (int t = 0; t < test->n_threads; t++)
        if (shown & LIT_THREAD(t))
            lit_listed_thread_print(test, t);
}

static void print_bands(const LitTest *test, LitThreads shown)
{
    int width = page_width();
    int narrowest = NARROWEST_COLUMN;
    int threads[LIT_MAX_THREADS] = {0};
    int count = 0;
    for (int t = 0; t < test->n_threads; t++) {
        g_autofree char *heading = heading_of(test, t);
        narrowest = MAX(narrowest, (int)strlen(heading));
        if (shown & LIT_THREAD(t))
            threads[count++] = t;
    }
    int most = MAX((width + GUTTER) / (narrowest + GUTTER), 1);
    int bands = MAX((count + most - 1) / most, 1);
    int abreast = MAX((count + bands - 1) / bands, 1);
    for (int first = 0; first < count; first += abreast) {
        putchar('\n');
        print_band(test, threads + first, MIN(abreast, count - first), lit_column_room(abreast));
    }
}

void lit_threads_print(const LitTest *test, LitThreads shown)
{
    lit_memory_print(test);
    (test->source->listing ? print_listing : print_bands)(test, shown);
    LitThreads left_out = ~shown & LIT_ALL_THREADS >> (LIT_MAX_THREADS - test->n_threads);
    g_autofree char *others = lit_threads_text(test, left_out);
    if (left_out) {
        putchar('\n');
        lit_print_paragraph(0, "Not shown: %s.", others);
    }
}
