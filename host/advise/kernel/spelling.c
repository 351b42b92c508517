/* Clang gives the first and the last token of each part. What lies beyond them, such as a semicolon or the arguments
 * of a macro, is read from the text. */
#include "advise/kernel/tree.h"

#include <string.h>

LitPos lit_skip_blanks(const char *text, LitPos pos)
{
    for (;;) {
        const char *at = text + pos;
        const char *closing = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (closing)
            pos = (LitPos)(closing - text) + 2;
        else if (at[0] == '/' && at[1] == '/')
            pos += (LitPos)strcspn(at, "\n");
        else if (g_ascii_isspace(*at) || (at[0] == '\\' && at[1] == '\n'))
            pos++;
        else
            return pos;
    }
}

LitPos lit_skip_token(const char *text, LitPos pos)
{
    char first = text[pos];
    if (first != '"' && first != '\'')
        return pos + MAX((LitPos)strspn(text + pos, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"), first != '\0');
    for (pos++; text[pos] && text[pos] != first; pos++)
        pos += text[pos] == '\\' && text[pos + 1];
    return pos + (text[pos] != '\0');
}

LitPos lit_skip_arguments(const char *text, LitPos pos, GArray *arguments)
{
    if (text[pos] != '(')
        return 0;
    LitSpan argument = {.from = lit_skip_blanks(text, pos + 1)};
    int depth = 0;
    for (pos = argument.from; text[pos]; pos = lit_skip_blanks(text, argument.to)) {
        gboolean ends = !depth && (text[pos] == ',' || text[pos] == ')');
        if (ends && arguments && argument.to)
            g_array_append_val(arguments, argument);
        if (ends && text[pos] == ')')
            return pos + 1;
        depth += (text[pos] == '(') - (text[pos] == ')');
        argument.from = ends ? lit_skip_blanks(text, pos + 1) : argument.from;
        argument.to = lit_skip_token(text, pos);
    }
    return 0;
}

static gboolean start_together(LitStretch a, LitStretch b)
{
    return a.file == b.file && a.span.from == b.span.from;
}

static gboolean share_macro(const LitSyntaxToken *a, const LitSyntaxToken *b)
{
    return a->is_from_macro && b->is_from_macro && start_together(a->used, b->used);
}

static const LitSyntaxToken *end_of(const LitSyntax *code, gboolean is_last)
{
    return is_last ? &code->last : &code->first;
}

/* Whether no macro reaches from the code's first token to one before it, or from its last to one after it. */
static gboolean is_clear_of_macro(const LitSyntax *code, gboolean at_last)
{
    const LitSyntaxToken *token = end_of(code, at_last);
    for (; token->is_from_macro && code->parent; code = code->parent) {
        const LitSyntax *neighbour = at_last ? code->next : code->previous;
        if (neighbour)
            return !share_macro(token, end_of(neighbour, !at_last));
        const LitSyntaxToken *outer = end_of(code->parent, at_last);
        if (!share_macro(token, outer))
            return TRUE;
        if (!start_together(token->spelled, outer->spelled))
            return FALSE;
    }
    return TRUE;
}

static LitStretch joined(LitStretch first, LitStretch last)
{
    gboolean is_whole = first.file == last.file && first.span.from <= last.span.from;
    return is_whole ? (LitStretch){first.file, {first.span.from, last.span.to}} : (LitStretch){0};
}

LitStretch lit_code_extent(const LitSyntax *code)
{
    return joined(code->first.used, code->last.used);
}

static gboolean is_one_line(LitStretch stretch)
{
    for (LitPos pos = stretch.span.from; stretch.file && pos < stretch.span.to; pos++)
        if (stretch.file->text[pos] == '\n' && stretch.file->text[pos - 1] != '\\')
            return FALSE;
    return TRUE;
}

LitStretch lit_code_text(const LitSyntax *code)
{
    return is_clear_of_macro(code, FALSE) && is_clear_of_macro(code, TRUE) ? lit_code_extent(code) : (LitStretch){0};
}

LitStretch lit_code_text_in_macro(const LitSyntax *code)
{
    LitStretch spelled = joined(code->first.spelled, code->last.spelled);
    gboolean is_in_one = share_macro(&code->first, &code->last) && code->first.is_argument == code->last.is_argument;
    return is_in_one && (code->first.is_argument || is_one_line(spelled)) ? spelled : (LitStretch){0};
}

gboolean lit_codes_share_text(const LitSyntax *a, const LitSyntax *b)
{
    return a == b ||
           (a->kind == b->kind && a->first.is_from_macro && start_together(a->first.spelled, b->first.spelled) &&
            start_together(a->last.spelled, b->last.spelled));
}

gboolean lit_code_is_statement(const LitSyntax *code)
{
    switch (code->parent ? code->parent->kind : LIT_SYNTAX_OTHER) {
    case LIT_SYNTAX_BLOCK:
        /* The last one in `({ ... })` gives a value. */
        return code->next || code->parent->parent->kind != LIT_SYNTAX_OTHER;
    case LIT_SYNTAX_IF:
        return code->previous != NULL;
    case LIT_SYNTAX_DO:
        return !code->previous;
    case LIT_SYNTAX_LOOP:
    case LIT_SYNTAX_SWITCH:
    case LIT_SYNTAX_LABEL:
        return !code->next;
    default:
        return FALSE;
    }
}

gboolean lit_code_is_bare(const LitSyntax *statement)
{
    while (statement->parent->kind == LIT_SYNTAX_LABEL)
        statement = statement->parent;
    return statement->parent->kind != LIT_SYNTAX_BLOCK;
}

static gboolean lacks_semicolon(const LitSyntax *statement)
{
    switch (statement->kind) {
    case LIT_SYNTAX_IF:
    case LIT_SYNTAX_LOOP:
    case LIT_SYNTAX_SWITCH:
    case LIT_SYNTAX_LABEL:
    case LIT_SYNTAX_HINTED:
        return lacks_semicolon(statement->last_child);
    default:
        return statement->kind != LIT_SYNTAX_BLOCK && statement->kind != LIT_SYNTAX_DECLARATION &&
               statement->kind != LIT_SYNTAX_EMPTY;
    }
}

LitSpan lit_code_statement_span(const LitSyntax *statement)
{
    LitStretch extent = lit_code_extent(statement);
    LitPos next = lit_skip_blanks(extent.file->text, extent.span.to);
    if (extent.file->text[next] == ';' && (statement->last.is_from_macro || lacks_semicolon(statement)))
        extent.span.to = next + 1;
    return extent.span;
}

gboolean lit_code_has_room(const LitSyntax *statement, gboolean after)
{
    LitStretch extent = lit_code_extent(statement);
    if (!extent.file || !lit_code_is_statement(statement) || statement->kind == LIT_SYNTAX_LABEL)
        return FALSE;
    gboolean has_end =
        is_clear_of_macro(statement, TRUE) && (statement->last.is_from_macro || !lacks_semicolon(statement) ||
                                               lit_code_statement_span(statement).to > extent.span.to);
    gboolean has_start = is_clear_of_macro(statement, FALSE);
    if (!lit_code_is_bare(statement))
        return after ? has_end : has_start;
    return has_start && has_end && statement->parent->kind != LIT_SYNTAX_LABEL &&
           statement->parent->first.used.file == extent.file;
}
