#include "report/picture/text.h"

#include "report/terminal/terminal.h"

#include <string.h>

/* The glyphs of the usual fixed-width fonts advance by 0.6 of their size. */
const LitFont lit_font_title = {.size = 17, .advance = 10, .line_height = 24, .is_bold = TRUE};
const LitFont lit_font_strong = {.size = 13, .advance = 8, .line_height = 18, .is_bold = TRUE};
const LitFont lit_font_prose = {.size = 13, .advance = 8, .line_height = 18, .is_bold = FALSE};
const LitFont lit_font_small = {.size = 12, .advance = 7, .line_height = 16, .is_bold = FALSE};
const LitFont lit_font_small_bold = {.size = 12, .advance = 7, .line_height = 16, .is_bold = TRUE};
const LitFont lit_font_medium = {.size = 16, .advance = 10, .line_height = 19, .is_bold = FALSE};
const LitFont lit_font_medium_bold = {.size = 16, .advance = 10, .line_height = 19, .is_bold = TRUE};
const LitFont lit_font_large_bold = {.size = 20, .advance = 12, .line_height = 23, .is_bold = TRUE};

/* XML has no way to write most control characters, and the invisible ones could reorder a line. */
static char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = *c == '\t' ? ' ' : g_utf8_get_char(c);
        g_string_append_unichar(out, character == '\n' || g_unichar_isprint(character) ? character : 0xFFFD);
    }
    return g_string_free(out, FALSE);
}

void lit_svg_append_escaped(GString *svg, const char *text)
{
    g_autofree char *safe = printable(text);
    g_autofree char *escaped = g_markup_escape_text(safe, -1);
    g_string_append(svg, escaped);
}

/* Returns the end of the longest start of `text` that fits, which is after a whole word if one does. A short line,
 * as in a box, ends after a comma or a colon if it can, and never after an equals sign. */
static const char *end_of_line(const char *text, int max_columns)
{
    enum { SHORT_LINE = 40 };
    const char *last_space = NULL;
    const char *c = text;
    for (int used = 0; *c && *c != '\n'; c = g_utf8_next_char(c)) {
        gboolean keeps_comma =
            max_columns < SHORT_LINE && last_space && strchr(",:", last_space[-1]) && !strchr(",:", c[-1]);
        gboolean follows_equals = max_columns < SHORT_LINE && c > text && c[-1] == '=';
        last_space = *c == ' ' && !keeps_comma && !follows_equals ? c : last_space;
        used += lit_character_columns(g_utf8_get_char(c));
        if (used > max_columns && c > text)
            return last_space ? last_space : c;
    }
    return c;
}

LitBlock lit_block_new(const LitFont *font, const char *text, int max_width)
{
    g_autofree char *safe = printable(text);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    LitBlock block = {.font = font};
    for (const char *start = safe; *start;) {
        if (*start == ' ' || *start == '\n') {
            start++;
            continue;
        }
        const char *end = end_of_line(start, max_width / font->advance);
        g_autofree char *line = g_strchomp(g_strndup(start, (gsize)(end - start)));
        g_strv_builder_add(lines, line);
        block.width = MAX(block.width, lit_text_columns(line) * font->advance);
        block.height += font->line_height;
        start = end;
    }
    block.lines = g_strv_builder_end(lines);
    return block;
}

LitBlock lit_line_new(const LitFont *font, const char *text, int max_width)
{
    static const char ellipsis[] = " ...";
    LitBlock whole = lit_block_new(font, text, max_width);
    if (whole.height <= font->line_height)
        return whole;
    lit_block_clear(&whole);
    g_auto(LitBlock) start = lit_block_new(font, text, max_width - lit_text_columns(ellipsis) * font->advance);
    g_autofree char *line = g_strconcat(start.lines[0], ellipsis, NULL);
    return lit_block_new(font, line, G_MAXINT);
}

void lit_block_clear(LitBlock *block)
{
    g_clear_pointer(&block->lines, g_strfreev);
}

void lit_block_draw(GString *svg, const LitBlock *block, int x, int y, const char *colour)
{
    const LitFont *font = block->font;
    int baseline = y + font->line_height / 2 + font->size / 3;
    for (char **line = block->lines; *line; line++, baseline += font->line_height) {
        int width = lit_text_columns(*line) * font->advance;
        g_string_append_printf(
            svg, "<text x=\"%d\" y=\"%d\" font-size=\"%d\"%s fill=\"%s\" textLength=\"%d\" lengthAdjust=\"%s\">",
            block->is_centred ? x - width / 2 : x, baseline, font->size, font->is_bold ? " font-weight=\"bold\"" : "",
            colour, width, "spacingAndGlyphs");
        lit_svg_append_escaped(svg, *line);
        g_string_append(svg, "</text>\n");
    }
}
