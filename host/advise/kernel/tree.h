/* tree.h: the functions of a kernel's files as clang has parsed them, and where each part of them is written. */
#pragma once

#include "clfile/clfile.h"

/* A stretch of one of the author's files. */
typedef struct {
    const LitSource *file; /* NULL for text that is not the author's, or not in one piece */
    LitSpan span;
} LitStretch;

typedef struct {
    LitStretch spelled;
    LitStretch used; /* the same, or else the whole use of the macro that gives the token */
    gboolean is_from_macro, is_argument;
} LitSyntaxToken;

typedef enum {
    LIT_SYNTAX_OTHER,
    LIT_SYNTAX_FUNCTION,
    LIT_SYNTAX_VARIABLE,
    LIT_SYNTAX_DECLARATION,
    LIT_SYNTAX_BLOCK,
    LIT_SYNTAX_EMPTY,
    LIT_SYNTAX_IF, /* the condition, and one or two branches */
    LIT_SYNTAX_LOOP,
    LIT_SYNTAX_DO,
    LIT_SYNTAX_SWITCH,
    LIT_SYNTAX_RETURN,
    LIT_SYNTAX_BREAK, /* or `continue` */
    LIT_SYNTAX_LABEL,
    LIT_SYNTAX_HINTED, /* a statement with its pragma or attribute */
    LIT_SYNTAX_CALL,   /* the function, and the arguments */
    LIT_SYNTAX_LOAD,
    LIT_SYNTAX_ASSIGN,
    LIT_SYNTAX_UPDATE, /* `+=`, `++` and the like */
    LIT_SYNTAX_OPERATOR,
    LIT_SYNTAX_WRAPPER, /* parentheses, or a conversion that is not written */
    LIT_SYNTAX_NAME,
} LitSyntaxKind;

typedef struct LitSyntax LitSyntax;
struct LitSyntax {
    LitSyntaxKind kind;
    const LitSyntax *parent, *previous, *next, *first_child, *last_child;
    const LitSyntax *function;
    guint index, end; /* in the tree's list: its own place, and the one past all that it holds */
    LitSyntaxToken first, last;
    LitPos name_pos;         /* of a variable */
    const char *name;        /* of what is declared, named or called, or an operator's symbol; otherwise "" */
    const char *type;        /* as clang writes it, or "" */
    const char *plain_type;  /* the same without typedefs */
    const char *declaration; /* tells a variable, or what a name names, from others; otherwise "" */
    gboolean is_postfix;
};

typedef struct {
    GPtrArray *files; /* LitSource, whose paths are as clang has them; the first is the kernel's own */
    GPtrArray *codes; /* LitSyntax, each before those that it holds */
    GStringChunk *strings;
} LitSyntaxTree;

#define LIT_SYNTAX(tree, index) ((const LitSyntax *)(tree)->codes->pdata[index])

/* Fails as clfile.h says. */
LitSyntaxTree *lit_syntax_tree_new(const LitClfile *file, GError **error);
void lit_syntax_tree_free(LitSyntaxTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSyntaxTree, lit_syntax_tree_free)

/* The index of the file with this path, or -1. */
int lit_code_file_index(const LitSyntaxTree *tree, const char *path);

const LitSyntax *lit_code_unwrapped(const LitSyntax *code);

/* spelling.c: as much of C's tokens as it takes to find an end. Blanks include comments. */
LitPos lit_skip_blanks(const char *text, LitPos pos);
LitPos lit_skip_token(const char *text, LitPos pos);

/* From an opening parenthesis to just past its partner, or 0. Adds each argument's LitSpan, unless given NULL. */
LitPos lit_skip_arguments(const char *text, LitPos pos, GArray *arguments);

/* The code from its first token to its last, with the whole of any macro at either end. */
LitStretch lit_code_extent(const LitSyntax *code);

/* The same, if that text gives no more than this code. */
LitStretch lit_code_text(const LitSyntax *code);

/* Its text within the definition of a macro, or within an argument of one. */
LitStretch lit_code_text_in_macro(const LitSyntax *code);

/* Whether they are the same, or come from the same text by a macro. */
gboolean lit_codes_share_text(const LitSyntax *a, const LitSyntax *b);

/* Whether the code is a statement, and not a part of one. */
gboolean lit_code_is_statement(const LitSyntax *code);

/* Whether a statement can be written just before this one, or just after it. Within a macro, none can. */
gboolean lit_code_has_room(const LitSyntax *statement, gboolean after);

/* With its semicolon. */
LitSpan lit_code_statement_span(const LitSyntax *statement);

/* Whether it is a body without braces. */
gboolean lit_code_is_bare(const LitSyntax *statement);
