#include "syntax/parse/lexer.h"

#include "syntax/parse/remedies.h"
#include "text/text.h"

#include <string.h>

static const char *const long_symbols[] = {"<<=", ">>=", "/\\", "\\/", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>",
                                           "++",  "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "=>", "->"};

void lit_lex_fail(LitLexer *lexer, LitPos pos, const char *format, ...)
{
    if (lexer->error)
        return;
    LIT_FORMAT_INTO(message, format);
    lit_source_fail(lexer->source, pos, message, &lexer->error);
    lexer->token = (LitToken){.kind = LIT_TOKEN_END, .pos = pos, .length = 0};
}

void lit_lex_fail_limit(LitLexer *lexer, LitPos pos, const char *format, ...)
{
    if (lexer->error)
        return;
    LIT_FORMAT_INTO(message, format);
    lit_lex_fail(lexer, pos, "%s", message);
    lexer->error->code = LIT_TEST_ERROR_TOO_BIG;
}

void lit_lex_fail_expected(LitLexer *lexer, const char *what)
{
    if (lit_lex_at_end(lexer)) {
        lit_lex_fail(lexer, lexer->previous_end, "expected %s, found the end of the file", what);
        return;
    }
    g_autofree char *found = lit_lex_text(lexer);
    const char *remedy = lit_remedy_for_token(found);
    lit_lex_fail(lexer, lexer->token.pos, "expected %s, found '%s'%s%s", what, found, remedy ? "; " : "",
                 remedy ? remedy : "");
}

void lit_lex_fail_unsupported(LitLexer *lexer, LitPos pos, const char *token, const char *otherwise)
{
    const char *remedy = lexer->error ? NULL : lit_remedy_for_token(token);
    if (remedy || otherwise)
        lit_lex_fail(lexer, pos, "'%s' is not supported; %s", token, remedy ? remedy : otherwise);
}

/* These comments nest, as in herd. */
static const char *end_of_herd_comment(const char *c)
{
    for (int depth = 0; *c;) {
        int change = (c[0] == '(' && c[1] == '*') - (c[0] == '*' && c[1] == ')');
        c += change ? 2 : 1;
        depth += change;
        if (depth == 0)
            return c;
    }
    return NULL;
}

static const char *skip_space(LitLexer *lexer, const char *c)
{
    for (;;) {
        const char *end = NULL;
        if (g_unichar_isspace(g_utf8_get_char(c))) {
            end = g_utf8_next_char(c);
        } else if (c[0] == '/' && c[1] == '/') {
            end = c + strcspn(c, "\n");
        } else if (c[0] == '/' && c[1] == '*') {
            end = strstr(c + 2, "*/");
            end = end ? end + 2 : NULL;
        } else if (c[0] == '(' && c[1] == '*' && !lexer->in_code) {
            end = end_of_herd_comment(c);
        } else {
            return c;
        }
        if (!end) {
            lit_lex_fail(lexer, (LitPos)(c - lexer->source->text), "this comment is never closed");
            return c;
        }
        c = end;
    }
}

static int symbol_length(const char *c)
{
    for (size_t i = 0; i < G_N_ELEMENTS(long_symbols); i++)
        if (c[0] == long_symbols[i][0] && strncmp(c, long_symbols[i], strlen(long_symbols[i])) == 0)
            return (int)strlen(long_symbols[i]);
    return 1;
}

static int number_length(const char *start)
{
    char exponent = g_ascii_strncasecmp(start, "0x", 2) == 0 ? 'p' : 'e';
    const char *c = start + 1;
    while (g_ascii_isalnum(*c) || *c == '_' || *c == '.' ||
           ((*c == '+' || *c == '-') && g_ascii_tolower(c[-1]) == exponent))
        c++;
    return (int)(c - start);
}

void lit_lex_from(LitLexer *lexer, LitPos pos)
{
    if (lexer->error)
        return;
    const char *start = skip_space(lexer, lexer->source->text + pos);
    if (lexer->error)
        return;

    lexer->previous_end = pos;
    LitToken token = {.kind = LIT_TOKEN_END, .pos = (LitPos)(start - lexer->source->text), .length = 0};
    if (g_ascii_isdigit(start[*start == '.'])) {
        token.kind = LIT_TOKEN_NUMBER;
        token.length = number_length(start);
    } else if (g_ascii_isalpha(*start) || *start == '_') {
        token.kind = LIT_TOKEN_WORD;
        while (g_ascii_isalnum(start[token.length]) || start[token.length] == '_')
            token.length++;
    } else if (*start == '"') {
        const char *close = strchr(start + 1, '"');
        if (!close) {
            lit_lex_fail(lexer, token.pos, "this string is never closed");
            return;
        }
        token.kind = LIT_TOKEN_STRING;
        token.length = (int)(close + 1 - start);
    } else if (g_ascii_ispunct(*start)) {
        token.kind = LIT_TOKEN_SYMBOL;
        token.length = symbol_length(start);
    } else if (*start) {
        lit_lex_fail(lexer, token.pos, "the character U+%04X may stand only in a comment, name or description",
                     g_utf8_get_char(start));
        return;
    }
    lexer->token = token;
}

void lit_lex_next(LitLexer *lexer)
{
    lit_lex_from(lexer, lexer->token.pos + lexer->token.length);
}

gboolean lit_lex_at_end(const LitLexer *lexer)
{
    return lexer->token.kind == LIT_TOKEN_END;
}

gboolean lit_lex_next_is(const LitLexer *lexer, const char *text)
{
    if (lit_lex_at_end(lexer))
        return FALSE;
    LitLexer ahead = *lexer;
    lit_lex_next(&ahead);
    g_clear_error(&ahead.error); /* the real cursor meets it again */
    return lit_lex_at(&ahead, text);
}

gboolean lit_lex_accept(LitLexer *lexer, const char *text)
{
    if (!lit_lex_at(lexer, text))
        return FALSE;
    lit_lex_next(lexer);
    return TRUE;
}

void lit_lex_expect(LitLexer *lexer, const char *text)
{
    if (lit_lex_accept(lexer, text))
        return;
    g_autofree char *quoted = g_strdup_printf("'%s'", text);
    /* A forgotten semicolon belongs to the line before the token that gives it away. */
    if (!lexer->error && strcmp(text, ";") == 0 &&
        lit_source_line(lexer->source, lexer->previous_end) < lit_source_line(lexer->source, lexer->token.pos))
        lit_lex_fail(lexer, lexer->previous_end, "expected ';' at the end of this line");
    lit_lex_fail_expected(lexer, quoted);
}

char *lit_lex_text(const LitLexer *lexer)
{
    return g_strndup(lexer->source->text + lexer->token.pos, (gsize)lexer->token.length);
}
