/* statement.h: adds and removes whole statements in C text, on lines of their own where their neighbours have those. */
#pragma once

#include "rewrite/edit.h"

typedef struct {
    const char *text; /* of the whole source */
    LitSpan span;

    /* Of a body without braces; otherwise `bare_after` is 0. */
    LitPos bare_after;  /* the end of the token before it; or its own start, for a brace on a line of its own */
    LitPos owner;       /* a position on the line with which a closing brace aligns */
    const char *indent; /* one step of it */
} LitStatementText;

gboolean lit_starts_line(const char *text, LitPos pos);

/* The end of the line if only a comment follows on it, and otherwise 0. */
LitPos lit_free_line_end(const char *text, LitPos pos);

/* A line end, the indent of the line that holds `pos`, and `more`. */
char *lit_new_line_like(const char *text, LitPos pos, const char *more);

void lit_remove_statement(LitEdits *edits, const LitStatementText *statement);

/* Adds all that goes beside one statement: two arrays of texts. A body without braces gets them. */
void lit_surround_statement(LitEdits *edits, const LitStatementText *statement, const GPtrArray *before,
                            const GPtrArray *after);
