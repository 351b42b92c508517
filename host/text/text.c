#include "text/text.h"

#include <string.h>

LitNumber lit_grouped(guint64 number)
{
    LitNumber grouped = {""};
    if (number < 1000)
        g_snprintf(grouped.text, sizeof grouped.text, "%u", (guint)number);
    else
        g_snprintf(grouped.text, sizeof grouped.text, "%s,%03u", lit_grouped(number / 1000).text,
                   (guint)(number % 1000));
    return grouped;
}

const char *lit_plural(guint64 number)
{
    return number == 1 ? "" : "s";
}

void lit_list_share(GString *list, guint count, const char *words)
{
    if (count)
        g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", lit_grouped(count).text, words);
}

void lit_list_count(GString *list, guint count, const char *noun, const char *rest)
{
    g_autofree char *words = g_strconcat(noun, lit_plural(count), rest, NULL);
    lit_list_share(list, count, words);
}

char *lit_harmless(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(out, *c != '\t' && *c != '\n' && g_unichar_iscntrl(character) ? '?' : character);
    }
    return g_string_free(out, FALSE);
}

char *lit_harmless_line(const char *text)
{
    GString *out = g_string_new(NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(out, g_unichar_isspace(character)   ? ' '
                                     : g_unichar_isprint(character) ? character
                                                                    : '?');
    }
    return g_string_free(out, FALSE);
}

char *lit_shell_word(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-_./:@,";
    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

char *lit_shortened(const char *text, long most)
{
    if (g_utf8_strlen(text, -1) <= most)
        return g_strdup(text);
    g_autofree char *start = g_utf8_substring(text, 0, most);
    return g_strconcat(start, "...", NULL);
}

int lit_compare_texts(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int lit_compare_keys(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}
