#include "rewrite/edit.h"

#include "rewrite/diff.h"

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
    *edits = (LitEdits){source->text, source->bytes, g_array_new(FALSE, FALSE, sizeof(Edit))};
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
    add(edits, (Edit){span, 0, g_strdup_vprintf(format, arguments)});
    va_end(arguments);
}

void lit_edits_insert(LitEdits *edits, LitPos pos, int rank, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(edits, (Edit){{pos, pos}, rank, g_strdup_vprintf(format, arguments)});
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

static LitSpan whole_lines(const char *text, LitSpan span)
{
    while (span.from && text[span.from - 1] != '\n')
        span.from--;
    span.to += (LitPos)strcspn(text + span.to, "\n");
    span.to += text[span.to] != '\0';
    return span;
}

static void block_clear(gpointer block)
{
    g_free(((LitReplacedLines *)block)->text);
}

char *lit_edits_diff(const LitEdits *edits, const char *path)
{
    g_autoptr(LitEdits) file = in_file(edits);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(LitReplacedLines));
    g_array_set_clear_func(blocks, block_clear);
    for (guint e = 0; e < file->list->len;) {
        guint first = e;
        LitSpan span = whole_lines(file->text, EDIT(file, e++)->span);
        for (; e < file->list->len && whole_lines(file->text, EDIT(file, e)->span).from < span.to; e++)
            span.to = whole_lines(file->text, EDIT(file, e)->span).to;
        LitReplacedLines block = {span, edited(file, span, first, e)};
        g_array_append_val(blocks, block);
    }
    return lit_unified_diff(path, file->text, blocks);
}
