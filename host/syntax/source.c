#include "syntax/source.h"

#include "syntax/author.h"
#include "syntax/listing.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

G_DEFINE_QUARK(lit_test_error, lit_test_error)

enum { EXCERPT_CHARACTERS = 100 };

LitPos lit_line_start(const char *text, LitPos pos)
{
    while (pos && text[pos - 1] != '\n')
        pos--;
    return pos;
}

int lit_source_column(const LitSource *source, LitPos pos)
{
    return (int)g_utf8_pointer_to_offset(source->text + lit_line_start(source->text, pos), source->text + pos) + 1;
}

int lit_source_line(const LitSource *source, LitPos pos)
{
    int line = 1;
    for (int i = 0; i < pos; i++)
        line += source->text[i] == '\n';
    return line;
}

char *lit_source_locate(const LitSource *source, LitPos pos, const char *message)
{
    const LitPlace *place = lit_place_at(source, pos);
    if (place)
        return g_strdup_printf("%s:%d:%d: %s", place->path, place->line, place->column, message);
    return g_strdup_printf("%s:%d:%d: %s", source->path, lit_source_line(source, pos), lit_source_column(source, pos),
                           message);
}

void lit_source_fail(const LitSource *source, LitPos pos, const char *message, GError **error)
{
    const char *at = source->text + pos;
    const char *start = source->text + lit_line_start(source->text, pos);
    if (g_utf8_pointer_to_offset(start, at) > EXCERPT_CHARACTERS)
        start = g_utf8_offset_to_pointer(at, -EXCERPT_CHARACTERS);
    const char *end = at;
    for (int shown = 0; *end && *end != '\n' && shown < EXCERPT_CHARACTERS; shown++)
        end = g_utf8_next_char(end);

    /* Tabs are kept so that the caret lines up at any tab width. */
    g_autoptr(GString) padding = g_string_new(NULL);
    for (const char *c = start; c < at; c = g_utf8_next_char(c))
        g_string_append(padding, *c == '\t' ? "\t" : g_unichar_iswide(g_utf8_get_char(c)) ? "  " : " ");

    g_autofree char *located = lit_source_locate(source, pos, message);
    g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_MALFORMED, "%s\n%.*s\n%s^", located, (int)(end - start), start,
                padding->str);
}

static const char *first_control_character(const char *text)
{
    for (const char *c = text; *c; c = g_utf8_next_char(c))
        if (!g_ascii_isprint(*c) && *c != '\n' && *c != '\t' && g_unichar_iscntrl(g_utf8_get_char(c)))
            return c;
    return NULL;
}

LitSource *lit_source_new(const char *path, const char *bytes, gsize length, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    g_autoptr(LitSource) source = g_new0(LitSource, 1);
    source->path = g_filename_display_name(path);
    if (length > LIT_MAX_FILE_BYTES) {
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_TOO_BIG, "%s:1:1: a test file may hold at most 1 MiB",
                    source->path);
        return NULL;
    }

    const char *end = NULL;
    gboolean is_utf8 = g_utf8_validate_len(bytes, length, &end);
    GString *text = g_string_new_len(bytes, end - bytes);
    if (g_str_has_prefix(text->str, byte_order_mark))
        g_string_erase(text, 0, sizeof byte_order_mark - 1);
    g_string_replace(text, "\r\n", "\n", 0);
    source->text = g_strdelimit(g_string_free(text, FALSE), "\r", '\n');

    const char *control = first_control_character(source->text);
    if (is_utf8 && (strlen(source->text) != length || memcmp(source->text, bytes, length) != 0))
        source->bytes = g_strndup(bytes, length);
    if (!control && is_utf8)
        return g_steal_pointer(&source);

    /* The message quotes the line, which must stop short of what a terminal would act on. */
    LitPos pos = (LitPos)(control ? (size_t)(control - source->text) : strlen(source->text));
    source->text[pos] = '\0';
    lit_source_fail(
        source, pos,
        control ? "a control character stands here; remove it" : "the file is not UTF-8 text; save it as UTF-8", error);
    return NULL;
}

LitSource *lit_source_read(const char *path, GError **error)
{
    /* Read one byte past the limit and no more: the path may name a pipe or a device. */
    g_autofree char *bytes = g_malloc(LIT_MAX_FILE_BYTES + 1);
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(bytes, 1, LIT_MAX_FILE_BYTES + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file)
        (void)fclose(file);
    if (cause) {
        g_autofree char *shown = g_filename_display_name(path);
        g_set_error(error, LIT_TEST_ERROR, LIT_TEST_ERROR_NOT_FOUND, "cannot read '%s': %s", shown, g_strerror(cause));
        return NULL;
    }
    return lit_source_new(path, bytes, length, error);
}

void lit_source_free(LitSource *source)
{
    g_free(source->path);
    g_free(source->text);
    g_free(source->bytes);
    g_clear_pointer(&source->author, lit_author_free);
    g_clear_pointer(&source->listing, lit_listing_free);
    g_free(source);
}
