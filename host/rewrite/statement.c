#include "rewrite/statement.h"

#include <string.h>

static LitPos after_blanks(const char *text, LitPos pos)
{
    return pos + (LitPos)strspn(text + pos, " \t");
}

gboolean lit_starts_line(const char *text, LitPos pos)
{
    return after_blanks(text, lit_line_start(text, pos)) == pos;
}

LitPos lit_free_line_end(const char *text, LitPos pos)
{
    LitPos end = pos + (LitPos)strcspn(text + pos, "\n");
    const char *rest = text + after_blanks(text, pos);
    const char *closing = g_str_has_prefix(rest, "/*") ? strstr(rest + 2, "*/") : NULL;
    if (closing && closing < text + end)
        return lit_free_line_end(text, (LitPos)(closing - text) + 2);
    return *rest == '\n' || g_str_has_prefix(rest, "//") ? end : 0;
}

char *lit_new_line_like(const char *text, LitPos pos, const char *more)
{
    LitPos start = lit_line_start(text, pos);
    return g_strdup_printf("\n%.*s%s", after_blanks(text, start) - start, text + start, more);
}

void lit_remove_statement(LitEdits *edits, const LitStatementText *statement)
{
    const char *text = statement->text;
    LitSpan span = statement->span;
    LitPos next = after_blanks(text, span.to);
    if (statement->bare_after)
        lit_edits_replace(edits, span, "{}");
    else if (lit_starts_line(text, span.from) && text[next] == '\n')
        lit_edits_replace(edits, (LitSpan){lit_line_start(text, span.from), next + 1}, "%s", "");
    else
        lit_edits_replace(edits, (LitSpan){span.from, next}, "%s", "");
}

void lit_surround_statement(LitEdits *edits, const LitStatementText *statement, const GPtrArray *before,
                            const GPtrArray *after)
{
    const char *text = statement->text;
    LitSpan span = statement->span;
    LitPos line_end = lit_free_line_end(text, span.to);
    gboolean is_first = lit_starts_line(text, span.from);
    gboolean moves_down = statement->bare_after && !is_first && line_end;
    g_autofree char *new_line = lit_new_line_like(text, span.from, moves_down ? statement->indent : "");
    const char *gap = is_first || moves_down ? new_line : " ";
    LitPos end = line_end ? line_end : span.to;
    /* Where statements end together, the inner one closes first. */
    int closing_rank = -span.from;

    if (statement->bare_after && is_first && statement->bare_after < span.from)
        lit_edits_insert(edits, statement->bare_after, 0, " {");
    else if (statement->bare_after)
        lit_edits_insert(edits, span.from, 0, "{%s", gap);
    for (guint b = 0; b < before->len; b++)
        lit_edits_insert(edits, span.from, 0, "%s%s", (const char *)before->pdata[b], gap);
    for (guint a = 0; a < after->len; a++)
        lit_edits_insert(edits, end, closing_rank, "%s%s", line_end ? new_line : " ", (const char *)after->pdata[a]);
    if (statement->bare_after) {
        g_autofree char *outer_line = lit_new_line_like(text, statement->owner, "");
        lit_edits_insert(edits, end, closing_rank, "%s}", line_end ? outer_line : " ");
    }
}
