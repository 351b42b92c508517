#include "text/typed.h"

typedef struct {
    const char *what; /* NULL for a character that stands for itself */
    const char *plain;
} Pasted;

static Pasted judge(gunichar character)
{
    enum { NO_BREAK_SPACE = 0xa0, MINUS_SIGN = 0x2212 };
    if (character < 0x80)
        return (Pasted){0};
    if (g_unichar_isspace(character))
        return (Pasted){character == NO_BREAK_SPACE ? "a no-break space" : "an unusual space", " "};
    GUnicodeType type = g_unichar_type(character);
    if (type == G_UNICODE_FORMAT || type == G_UNICODE_CONTROL)
        return (Pasted){"an invisible character", ""};
    if (type == G_UNICODE_DASH_PUNCTUATION || character == MINUS_SIGN)
        return (Pasted){"a typographic dash", "-"};
    if (type == G_UNICODE_INITIAL_PUNCTUATION || type == G_UNICODE_FINAL_PUNCTUATION)
        return (Pasted){"a curly quote", ""};
    return (Pasted){0};
}

char *lit_loosened(const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        Pasted pasted = judge(g_utf8_get_char(c));
        if (pasted.what)
            g_string_append(plain, pasted.plain);
        else
            g_string_append_unichar(plain, g_unichar_tolower(g_utf8_get_char(c)));
    }
    /* That also narrows full-width letters and signs. */
    return g_strstrip(g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFKC));
}

char *lit_pasted_character(const char *text)
{
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        const char *what = judge(g_utf8_get_char(c)).what;
        if (what)
            return g_strdup_printf("%s (U+%04X)", what, g_utf8_get_char(c));
    }
    return NULL;
}

GStrv lit_state_words(const char *text)
{
    g_autoptr(GRegex) brackets = g_regex_new("(?<!\\w)\\[([^\\s=;]+)\\]\\s*=\\s*|\\s*=\\s*", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace(brackets, text, -1, 0, "\\1=", 0, NULL);
    g_auto(GStrv) pieces = g_regex_split_simple("(?:[\\s,;]|/\\\\|&&|\\band\\b(?![=[]))+", bare ? bare : text, 0, 0);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++)
        if (**piece)
            g_strv_builder_add(words, *piece);
    return g_strv_builder_end(words);
}
