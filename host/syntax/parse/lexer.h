/* lexer.h: a cursor over the tokens of a source, for the parser alone.
 * The first failure is kept, and from then on every token is the end of the file. So the grammar's
 * functions need no error checks: their loops end, and what they build is thrown away. */
#pragma once

#include "syntax/source.h"

#include <string.h>

typedef enum { LIT_TOKEN_END, LIT_TOKEN_WORD, LIT_TOKEN_NUMBER, LIT_TOKEN_STRING, LIT_TOKEN_SYMBOL } LitTokenKind;

typedef struct {
    LitTokenKind kind;
    LitPos pos;
    int length;
} LitToken;

typedef struct {
    const LitSource *source;
    LitToken token;
    LitPos previous_end;
    gboolean in_code; /* where "(*" is a parenthesis and a star, not a comment */
    GError *error;
} LitLexer;

/* Makes the first token at or after `pos` the current one. */
void lit_lex_from(LitLexer *lexer, LitPos pos);
void lit_lex_next(LitLexer *lexer);

gboolean lit_lex_at_end(const LitLexer *lexer);

/* Inline, since the parser tries many words at each token. */
static inline gboolean lit_lex_at(const LitLexer *lexer, const char *text)
{
    size_t length = (size_t)lexer->token.length;
    const char *token = lexer->source->text + lexer->token.pos;
    return *token == *text && length && strncmp(token, text, length) == 0 && !text[length];
}

gboolean lit_lex_next_is(const LitLexer *lexer, const char *text);
gboolean lit_lex_accept(LitLexer *lexer, const char *text);
void lit_lex_expect(LitLexer *lexer, const char *text);

/* The current token's text; the caller frees it. */
char *lit_lex_text(const LitLexer *lexer);

void lit_lex_fail(LitLexer *lexer, LitPos pos, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, with the code LIT_TEST_ERROR_TOO_BIG. */
void lit_lex_fail_limit(LitLexer *lexer, LitPos pos, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails with "expected WHAT, found TOKEN", and the token's remedy if it has one. */
void lit_lex_fail_expected(LitLexer *lexer, const char *what);

/* Fails with the token's remedy, or else with `otherwise`. If there is neither, it does not fail. */
void lit_lex_fail_unsupported(LitLexer *lexer, LitPos pos, const char *token, const char *otherwise);
