/* text.h: text in SVG, with a size that is known without a font. Every line is held to its measured width,
 * so that a viewer's own font cannot make it spill. */
#pragma once

#include <glib.h>

typedef struct {
    int size, advance, line_height; /* in pixels */
    gboolean is_bold;
} LitFont;

extern const LitFont lit_font_title, lit_font_strong, lit_font_prose, lit_font_small, lit_font_small_bold;
extern const LitFont lit_font_medium, lit_font_medium_bold, lit_font_large_bold; /* for slides */

/* A few lines in one font. Owns them. */
typedef struct {
    const LitFont *font;
    GStrv lines;
    int width, height;
    gboolean is_centred;
} LitBlock;

/* Breaks lines at each newline, between words, and inside a word that is too long. */
LitBlock lit_block_new(const LitFont *font, const char *text, int max_width);
LitBlock lit_line_new(const LitFont *font, const char *text, int max_width); /* one line, cut short with "..." */
void lit_block_clear(LitBlock *block);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitBlock, lit_block_clear)

/* `x` and `y` are its top left corner, or the middle of its top if it is centred. */
void lit_block_draw(GString *svg, const LitBlock *block, int x, int y, const char *colour);

/* Any bytes, as the content of an element or an attribute. */
void lit_svg_append_escaped(GString *svg, const char *text);
