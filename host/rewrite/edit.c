#include "rewrite/edit.h"

#include <string.h>

typedef struct {
    LitSpan span;
    int rank;
    char *text;
} Edit;

struct LitEdits {
    const char *text, *bytes; /* as in LitSource */
    GArray *list;             /* of Edit, in the order of the text */
};

#define EDIT(edits, index) (&g_array_index((edits)->list, Edit, index))

static void edit_clear(gpointer edit)
{
    g_free(((Edit *)edit)->text);
}

LitEdits *lit_edits_new(const LitSource *source)
{
    LitEdits *edits = g_new(LitEdits, 1);
    *edits = (LitEdits){.text = source->text, .bytes = source->bytes, .list = g_array_new(FALSE, FALSE, sizeof(Edit))};
    g_array_set_clear_func(edits->list, edit_clear);
    return edits;
}

void lit_edits_free(LitEdits *edits)
{
    g_array_unref(edits->list);
    g_free(edits);
}

static gboolean precedes(const Edit *a, const Edit *b)
{
    if (a->span.from != b->span.from)
        return a->span.from < b->span.from;
    return a->span.to != b->span.to ? a->span.to < b->span.to : a->rank < b->rank;
}

static void add(LitEdits *edits, Edit edit)
{
    guint index = edits->list->len;
    while (index && precedes(&edit, EDIT(edits, index - 1)))
        index--;
    g_array_insert_val(edits->list, index, edit);
}

void lit_edits_replace(LitEdits *edits, LitSpan span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(edits, (Edit){.span = span, .rank = 0, .text = g_strdup_vprintf(format, arguments)});
    va_end(arguments);
}

void lit_edits_insert(LitEdits *edits, LitPos pos, int rank, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(edits, (Edit){.span = {pos, pos}, .rank = rank, .text = g_strdup_vprintf(format, arguments)});
    va_end(arguments);
}

/* The span's text, with the edits from `first` up to `end`. */
static char *edited(const LitEdits *edits, LitSpan span, guint first, guint end)
{
    GString *out = g_string_new(NULL);
    for (guint e = first; e < end; e++) {
        const Edit *edit = EDIT(edits, e);
        g_assert(edit->span.from >= span.from);
        g_string_append_len(out, edits->text + span.from, edit->span.from - span.from);
        g_string_append(out, edit->text);
        span.from = edit->span.to;
    }
    return g_string_free(g_string_append_len(out, edits->text + span.from, span.to - span.from), FALSE);
}

char *lit_edits_take(LitEdits *edits, LitSpan span)
{
    guint first = 0;
    while (first < edits->list->len && EDIT(edits, first)->span.from < span.from)
        first++;
    guint end = first;
    while (end < edits->list->len && EDIT(edits, end)->span.to <= span.to)
        end++;
    char *text = edited(edits, span, first, end);
    if (end > first)
        g_array_remove_range(edits->list, first, end - first);
    return text;
}

gboolean lit_edits_are_empty(const LitEdits *edits)
{
    return edits->list->len == 0;
}

LitPos lit_edits_origin(const LitEdits *edits, LitPos edited)
{
    LitPos pos = edited;
    for (guint e = 0; e < edits->list->len && pos >= EDIT(edits, e)->span.from; e++) {
        LitSpan span = EDIT(edits, e)->span;
        LitPos past = pos - span.from - (LitPos)strlen(EDIT(edits, e)->text);
        if (past < 0)
            return span.from;
        pos = span.to + past;
    }
    return pos;
}

/* The same edits, of the bytes that the file really has. */
static LitEdits *in_file(const LitEdits *edits)
{
    const char *bytes = edits->bytes ? edits->bytes : edits->text;
    const char *first_end = bytes + strcspn(bytes, "\r\n");
    const char *line_end = *first_end != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
    LitEdits *result = lit_edits_new(&(LitSource){.text = (char *)bytes});
    LitPos in_text = 0;
    LitPos in_bytes = g_str_has_prefix(bytes, "\xef\xbb\xbf") ? 3 : 0;
    for (guint e = 0; e < edits->list->len; e++) {
        Edit edit = *EDIT(edits, e);
        LitPos *ends[] = {&edit.span.from, &edit.span.to};
        for (size_t end = 0; end < G_N_ELEMENTS(ends); end++) {
            for (; in_text < *ends[end]; in_text++)
                in_bytes += bytes[in_bytes] == '\r' && bytes[in_bytes + 1] == '\n' ? 2 : 1;
            *ends[end] = in_bytes;
        }
        GString *text = g_string_new(edit.text);
        g_string_replace(text, "\n", line_end, 0);
        edit.text = g_string_free(text, FALSE);
        g_array_append_val(result->list, edit);
    }
    return result;
}

char *lit_edits_file(const LitEdits *edits)
{
    g_autoptr(LitEdits) file = in_file(edits);
    return edited(file, (LitSpan){0, (LitPos)strlen(file->text)}, 0, file->list->len);
}

enum { CONTEXT_LINES = 3 };

/* One line of a diff, with its line end. */
typedef struct {
    char mark;
    const char *text;
    int length;
} Row;

/* Appends the lines as context, and returns the rows. */
static GArray *append_lines(GArray *rows, const char *text, const char *end)
{
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        Row row = {.mark = ' ', .text = text, .length = (int)((newline ? newline + 1 : end) - text)};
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
        Row row = {.mark = mark, .text = ROW(more, r)->text, .length = ROW(more, r)->length};
        g_array_append_val(rows, row);
    }
}

/* Lines that an edit only touches, such as the one below a new line, are context. */
static void append_block(GArray *rows, const char *old, const char *old_end, const char *new)
{
    g_autoptr(GArray) before = append_lines(g_array_new(FALSE, FALSE, sizeof(Row)), old, old_end);
    g_autoptr(GArray) after = append_lines(g_array_new(FALSE, FALSE, sizeof(Row)), new, new + strlen(new));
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

static LitSpan whole_lines(const char *text, const Edit *edit)
{
    LitSpan span = {lit_line_start(text, edit->span.from), edit->span.to};
    if (!*edit->text && span.from == edit->span.from && span.to > span.from && text[span.to - 1] == '\n')
        return span;
    span.to += (LitPos)strcspn(text + span.to, "\n");
    span.to += text[span.to] != '\0';
    return span;
}

/* Every line of both files. The rows point into `file` and into the texts that this adds to `new_texts`. */
static GArray *all_rows(const LitEdits *file, GPtrArray *new_texts)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    const char *done = file->text;
    for (guint e = 0; e < file->list->len;) {
        guint first = e;
        LitSpan span = whole_lines(file->text, EDIT(file, e++));
        for (; e < file->list->len && whole_lines(file->text, EDIT(file, e)).from < span.to; e++)
            span.to = whole_lines(file->text, EDIT(file, e)).to;
        char *text = edited(file, span, first, e);
        g_ptr_array_add(new_texts, text);
        append_lines(rows, done, file->text + span.from);
        done = file->text + span.to;
        append_block(rows, file->text + span.from, done, text);
    }
    append_lines(rows, done, done + strlen(done));
    return rows;
}

char *lit_edits_diff(const LitEdits *edits, const char *path)
{
    g_autoptr(LitEdits) file = in_file(edits);
    g_autoptr(GPtrArray) new_texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) rows = all_rows(file, new_texts);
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
