#include "report/terminal/overview/screen.h"

enum { COLUMNS = 80, ROWS = 24, COUNT_WIDTH = 6 };

typedef struct {
    LitColour colour; /* of the count, if there is one */
    guint count;
    int indent;
    gboolean is_prose;
    char *text;
} Line;

static void clear_line(gpointer line)
{
    g_free(((Line *)line)->text);
}

LitScreen *lit_screen_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, clear_line);
    return lines;
}

static void add(LitScreen *screen, Line line, const char *text)
{
    line.text = g_strdelimit(lit_harmless(text), "\n", ' ');
    g_array_append_val(screen, line);
}

void lit_screen_say(LitScreen *screen, LitColour colour, int indent, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    add(screen, (Line){.colour = colour, .indent = indent, .is_prose = TRUE}, text);
}

void lit_screen_count(LitScreen *screen, LitColour colour, guint count, const char *text)
{
    add(screen, (Line){.colour = colour, .count = count, .indent = COUNT_WIDTH + 1, .is_prose = TRUE}, text);
}

void lit_screen_quote(LitScreen *screen, int indent, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    add(screen, (Line){.indent = indent}, text);
}

void lit_screen_space(LitScreen *screen)
{
    add(screen, (Line){0}, "");
}

static char *laid_out(const Line *line, int columns)
{
    return lit_wrapped(line->text, line->indent, line->is_prose ? columns : 0);
}

gboolean lit_screen_fits(const LitScreen *screen)
{
    int rows = 0;
    for (guint l = 0; l < screen->len; l++) {
        const Line *line = &g_array_index(screen, Line, l);
        g_autofree char *text = laid_out(line, COLUMNS);
        g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
        rows += !*text;
        for (char **part = parts; *part; part++)
            rows += 1 + ((part == parts ? line->indent : 0) + lit_text_columns(*part) - 1) / COLUMNS;
    }
    return rows < ROWS;
}

void lit_screen_print(const LitScreen *screen)
{
    for (guint l = 0; l < screen->len; l++) {
        const Line *line = &g_array_index(screen, Line, l);
        g_autofree char *text = laid_out(line, lit_terminal_width(stdout));
        if (line->count)
            lit_paint(line->colour, "%*s ", COUNT_WIDTH, lit_grouped(line->count).text);
        else
            printf("%*s", line->indent, "");
        lit_paint_line(line->count ? LIT_PLAIN : line->colour, "%s", text);
    }
}
