#include "rewrite/diff.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

/* One line of a diff, with its line end. */
typedef struct {
    char mark;
    const char *text;
    int length;
} Row;

static GArray *rows_of(char mark, const char *text, const char *end)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        Row row = {mark, text, (int)((newline ? newline + 1 : end) - text)};
        g_array_append_val(rows, row);
        text += row.length;
    }
    return rows;
}

#define ROW(rows, index) (&g_array_index(rows, Row, index))

static gboolean are_alike(const Row *a, const Row *b)
{
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

static void append_rows(GArray *rows, char mark, const GArray *more, guint first, guint end)
{
    for (guint r = first; r < end; r++) {
        Row row = {mark, ROW(more, r)->text, ROW(more, r)->length};
        g_array_append_val(rows, row);
    }
}

/* Lines that an edit only touches, such as the one below a new line, are context. */
static void append_block(GArray *rows, const char *old, const char *old_end, const char *new)
{
    g_autoptr(GArray) before = rows_of('-', old, old_end);
    g_autoptr(GArray) after = rows_of('+', new, new + strlen(new));
    guint shorter = MIN(before->len, after->len);
    guint head = 0;
    guint tail = 0;
    while (head < shorter && are_alike(ROW(before, head), ROW(after, head)))
        head++;
    while (head + tail < shorter && are_alike(ROW(before, before->len - 1 - tail), ROW(after, after->len - 1 - tail)))
        tail++;
    append_rows(rows, ' ', before, 0, head);
    append_rows(rows, '-', before, head, before->len - tail);
    append_rows(rows, '+', after, head, after->len - tail);
    append_rows(rows, ' ', before, before->len - tail, before->len);
}

static void append_context(GArray *rows, const char *text, const char *end)
{
    g_autoptr(GArray) kept = rows_of(' ', text, end);
    g_array_append_vals(rows, kept->data, kept->len);
}

/* Every line of both files. */
static GArray *all_rows(const char *old, const GArray *blocks)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    const char *done = old;
    for (guint b = 0; b < blocks->len; b++) {
        const LitReplacedLines *block = &g_array_index(blocks, LitReplacedLines, b);
        append_context(rows, done, old + block->span.from);
        done = old + block->span.to;
        append_block(rows, old + block->span.from, done, block->text);
    }
    append_context(rows, done, done + strlen(done));
    return rows;
}

static void append_hunk(GString *out, const GArray *rows, guint first, guint end)
{
    int starts[] = {1, 1};
    int lengths[] = {0, 0};
    for (guint r = 0; r < end; r++) {
        int *counts = r < first ? starts : lengths;
        counts[0] += ROW(rows, r)->mark != '+';
        counts[1] += ROW(rows, r)->mark != '-';
    }
    g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n", starts[0], lengths[0], starts[1], lengths[1]);
    for (guint r = first; r < end; r++) {
        const Row *row = ROW(rows, r);
        g_string_append_printf(out, "%c%.*s%s", row->mark, row->length, row->text,
                               row->text[row->length - 1] == '\n' ? "" : "\n\\ No newline at end of file\n");
    }
}

/* As GNU diff writes it: in C's quotes unless it is one harmless word. */
static char *quoted_path(const char *path)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    return strcmp(escaped, path) == 0 && !strchr(path, ' ') ? g_strdup(path) : g_strdup_printf("\"%s\"", escaped);
}

char *lit_unified_diff(const char *path, const char *old, const GArray *blocks)
{
    g_autoptr(GArray) rows = all_rows(old, blocks);
    g_autofree char *name = quoted_path(path);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "--- %s\n+++ %s\n", name, name);
    for (guint r = 0; r < rows->len; r++) {
        if (ROW(rows, r)->mark == ' ')
            continue;
        guint first = r - MIN(r, CONTEXT_LINES);
        for (guint next = r; next < rows->len && next <= r + 2 * CONTEXT_LINES + 1; next++)
            r = ROW(rows, next)->mark == ' ' ? r : next;
        append_hunk(out, rows, first, MIN(r + 1 + CONTEXT_LINES, rows->len));
    }
    return g_string_free(out, FALSE);
}
