#include "text/template.h"

#include <string.h>

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

LitBlanks *lit_blanks_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_string);
}

GString *lit_blank(LitBlanks *blanks, const char *key)
{
    if (!g_hash_table_contains(blanks, key))
        g_hash_table_insert(blanks, (gpointer)key, g_string_new(NULL));
    return g_hash_table_lookup(blanks, key);
}

void lit_blank_add(LitBlanks *blanks, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(lit_blank(blanks, key), format, arguments);
    va_end(arguments);
}

void lit_blank_flag(LitBlanks *blanks, const char *key, gboolean holds)
{
    g_string_assign(lit_blank(blanks, key), holds ? "1" : "");
}

void lit_blank_string(LitBlanks *blanks, const char *key, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) without_trigraphs = g_string_new(escaped);
    g_string_replace(without_trigraphs, "?", "\\?", 0);
    lit_blank_add(blanks, key, "\"%s\"", without_trigraphs->str);
}

void lit_blank_remark(LitBlanks *blanks, const char *key, const char *text)
{
    GString *out = lit_blank(blanks, key);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(out, g_unichar_isgraph(character) && character != '\\' ? character : ' ');
        if (g_str_has_prefix(c, "*/") || g_str_has_prefix(c, "/*") || g_str_has_prefix(c, "??"))
            g_string_append_c(out, ' ');
    }
}

static const char *value_of(LitBlanks *blanks, const char *key)
{
    const GString *value = g_hash_table_lookup(blanks, key);
    return value ? value->str : "";
}

/* A line that starts with a key takes its line ends from the value, so it vanishes if that is empty. */
static void fill_line(GString *out, const char *line, LitBlanks *blanks)
{
    g_auto(GStrv) pieces = g_strsplit(line, "@", 0);
    for (int p = 0; pieces[p]; p++)
        g_string_append(out, p % 2 ? value_of(blanks, pieces[p]) : pieces[p]);
    if (*line != '@')
        g_string_append_c(out, '\n');
}

char *lit_template_fill(const char *template, LitBlanks *blanks)
{
    GString *out = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(template, "\n", 0);
    guint dropping = 0; /* a bit for each open "@if", the innermost lowest */
    for (char **line = lines; line[1]; line++) {
        if (g_str_has_prefix(*line, "@if "))
            dropping = dropping << 1 | !*value_of(blanks, *line + strlen("@if "));
        else if (strcmp(*line, "@else") == 0)
            dropping ^= 1;
        else if (strcmp(*line, "@end") == 0)
            dropping >>= 1;
        else if (!dropping)
            fill_line(out, *line, blanks);
    }
    return g_string_free(out, FALSE);
}
