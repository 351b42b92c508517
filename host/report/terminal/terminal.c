#include "report/terminal/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

gboolean lit_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void lit_paint(LitColour colour, const char *format, ...)
{
    static const int codes[LIT_COLOURS] = {0, 1, 2, 31, 32, 33, 36};
    const char *no_colour = g_getenv("NO_COLOR");
    LIT_FORMAT_INTO(text, format);
    if (colour != LIT_PLAIN && !(no_colour && *no_colour) && lit_is_terminal(stdout))
        printf("\033[%dm%s\033[0m", codes[colour], text);
    else
        printf("%s", text);
}

void lit_print_lines(FILE *stream, int indent, const char *text)
{
    g_autofree char *harmless = lit_harmless(text);
    g_autoptr(GString) lines = g_string_new(harmless);
    g_autofree char *margin = g_strdup_printf("\n%*s", indent, "");
    g_string_replace(lines, "\n", margin, 0);
    fprintf(stream, "%s%s\n", margin + 1, lines->str);
}

void lit_complain(const char *format, ...)
{
    LIT_FORMAT_INTO(message, format);
    fflush(stdout);
    fputs("litmus: ", stderr);
    lit_print_lines(stderr, 0, message);
}

static struct winsize window_of(FILE *stream)
{
    struct winsize window = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 ? window : (struct winsize){0};
}

int lit_terminal_width(FILE *stream)
{
    return window_of(stream).ws_col;
}

int lit_terminal_height(FILE *stream)
{
    return window_of(stream).ws_row;
}

char *lit_wrapped(const char *text, int indent, int columns)
{
    enum { NARROWEST = 30 };
    long room = columns - indent;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    GString *lines = g_string_new(NULL);
    long used = 0;
    for (char **word = words; *word; word++) {
        long length = g_utf8_strlen(*word, -1);
        /* "line 12" stays in one piece. */
        gboolean takes_number = g_str_has_suffix(*word, "line") && word[1] && g_ascii_isdigit(*word[1]);
        long together = length + (takes_number ? 1 + g_utf8_strlen(word[1], -1) : 0);
        if (word != words && room >= NARROWEST && used + 1 + together >= room) {
            g_string_append_printf(lines, "\n%*s", indent, "");
            used = 0;
        } else if (word != words) {
            g_string_append_c(lines, ' ');
            used++;
        }
        g_string_append(lines, *word);
        used += length;
    }
    return g_string_free(lines, FALSE);
}

void lit_print_prose(int indent, const char *text)
{
    g_autofree char *lines = lit_wrapped(text, indent, lit_terminal_width(stdout));
    lit_print_lines(stdout, 0, lines);
}

int lit_prose_rows(int indent, const char *text)
{
    g_autofree char *lines = lit_wrapped(text, indent, lit_terminal_width(stdout));
    int rows = 1;
    for (const char *c = lines; *c; c++)
        rows += *c == '\n';
    return rows;
}

void lit_print_paragraph(int indent, const char *format, ...)
{
    LIT_FORMAT_INTO(text, format);
    printf("%*s", indent, "");
    lit_print_prose(indent, text);
}

void lit_print_field(const char *label, char *text)
{
    if (!text)
        return;
    lit_paint(LIT_DIM, "  %-10s", label);
    lit_print_prose(12, text);
    g_free(text);
}

int lit_character_columns(gunichar character)
{
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

int lit_text_columns(const char *text)
{
    int columns = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c))
        columns += lit_character_columns(g_utf8_get_char(c));
    return columns;
}
