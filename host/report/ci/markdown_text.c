#include "report/ci/markdown_text.h"

#include "report/ci/excerpt.h"

#include <string.h>

enum { LONGEST_TEXT = 400, LONGEST_BLOCK = 4000 };

/* Whether the text would open a list, a heading or a rule with this character, were it first on its line. */
static gboolean opens_block(const char *text, const char *c)
{
    if (c == text)
        return strchr("-+=", *c) != NULL;
    return strchr(".)", *c) && c == text + strspn(text, "0123456789") && (c[1] == ' ' || !c[1]);
}

static gboolean needs_backslash(const char *text, const char *c)
{
    if (*c == '_')
        return c == text || !g_ascii_isalnum(c[-1]) || !g_ascii_isalnum(c[1]);
    gboolean starts_link = g_str_has_prefix(c, "://") || (*c == '.' && c - text >= 3 && strncmp(c - 3, "www", 3) == 0);
    return strchr("\\`*[]|~#$", *c) || starts_link || opens_block(text, c);
}

void lit_markdown_text(GString *out, const char *text)
{
    g_autofree char *printable = lit_printable(text);
    g_autofree char *line = lit_shortened(g_strstrip(g_strdelimit(printable, "\t\n", ' ')), LONGEST_TEXT);
    for (const char *c = line; *c; c++) {
        if (*c == '<')
            g_string_append(out, "&lt;");
        else if (*c == '>')
            g_string_append(out, "&gt;");
        else if (*c == '&')
            g_string_append(out, "&amp;");
        else if (*c ==
                 '@') /* Mentions and mail addresses are found after escapes are gone; a word joiner parts them. */
            g_string_append(out, "@\u2060");
        else
            g_string_append_printf(out, "%s%c", needs_backslash(line, c) ? "\\" : "", *c);
    }
}

void lit_markdown_link(GString *out, const char *text)
{
    if (g_regex_match_simple("^https?://[-A-Za-z0-9._~:/?#@!$&'()*+,;=%]+\\z", text, 0, 0))
        g_string_append_printf(out, "<%s>", text);
    else
        lit_markdown_text(out, text);
}

void lit_markdown_block(GString *out, const char *text)
{
    g_autofree char *printable = lit_printable(text);
    g_autofree char *code = lit_shortened(g_strchomp(printable), LONGEST_BLOCK);
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(code, fence->str))
        g_string_append_c(fence, '`');
    g_string_append_printf(out, "\n%s\n%s\n%s\n", fence->str, code, fence->str);
}
