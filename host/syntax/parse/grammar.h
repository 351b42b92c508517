/* grammar.h: what the files of the parser share. Not for use outside syntax/.
 * After a failure (see lexer.h) the functions still return usable nodes, never NULL, unless they say so. */
#pragma once

#include "syntax/parse/lexer.h"
#include "syntax/test.h"

typedef struct {
    LitValue value;
    LitType type;
    gboolean is_negated; /* an integer written with a minus, which a floating-point type keeps even of 0 */
} LitLiteral;

/* What has been said of a location so far; later mentions must agree. */
typedef struct {
    LitPos initial_pos;
    gboolean has_type, has_space;
} LitMentions;

/* A thread's place in the numbers of the file. -1 stands for a group of its own. */
typedef struct {
    gboolean is_stated;
    int device, work_group, sub_group;
} LitPlace;

typedef struct {
    LitLexer lex;
    LitTest *test;
    LitThread *thread; /* the one being read */
    int depth, open_loops, tree_devices;
    gboolean in_helper; /* then `open_loops` counts only the helper's own */
    LitMentions mentions[LIT_MAX_LOCATIONS];
    LitLiteral initials[LIT_MAX_CELLS]; /* as written, until the types are known */
    LitPlace places[LIT_MAX_THREADS];
} LitParser;

typedef struct {
    LitType type;
    gboolean is_atomic, is_volatile, is_generic, has_space;
    LitSpace space;
} LitSpecifiers;

/* words.c */
const char *lit_parse_name(LitParser *p, const char *what);
gboolean lit_at_specifiers(const LitParser *p);
LitSpecifiers lit_parse_specifiers(LitParser *p);
void lit_parse_pointer_star(LitParser *p);
int lit_find_location(const LitTest *test, const char *name);
int lit_find_register(const LitThread *thread, const char *name);
const LitParameter *lit_find_parameter(const LitTest *test, const LitThread *thread, const char *name);
void lit_note_liberty(LitParser *p, LitPos pos, const char *format, ...) G_GNUC_PRINTF(3, 4); /* see LitTest */
/* Bracket each rule that can contain itself, so that deep input fails before the stack does. */
void lit_descend(LitParser *p);
void lit_ascend(LitParser *p);

/* literal.c */
gboolean lit_at_literal(const LitParser *p);

/* Saved tests may have a register or a location called NAN or the like, so those names are free to hide. */
gboolean lit_at_reserved_number(const LitParser *p);

LitLiteral lit_parse_literal(LitParser *p);
LitLiteral lit_parse_signed_literal(LitParser *p);
int lit_parse_index(LitParser *p, const char *what);
LitLiteral lit_negated(LitLiteral literal);
LitValue lit_literal_as_real(LitParser *p, LitPos pos, LitLiteral literal, LitType type);
LitValue lit_fit_literal(LitParser *p, LitPos pos, LitLiteral literal, LitType type, const char *name);

/* nodes.c */
LitNode *lit_finish_node(LitParser *p, LitNode *node);           /* call once its children are set */
LitNode *lit_with_value(LitParser *p, LitNode *node);            /* fails if it has none */
LitNode *lit_coerce(LitParser *p, LitNode *value, LitType type); /* an implicit conversion */
LitNode *lit_make_cast(LitParser *p, LitPos pos, LitNode *value, LitType type);
LitNode *lit_make_reinterpretation(LitParser *p, LitPos pos, LitNode *value, LitType type);
LitNode *lit_make_extremum(LitParser *p, LitPos pos, LitOp op, LitNode *left, LitNode *right); /* min or max */
LitNode *lit_make_constant(LitParser *p, LitPos pos, LitValue value, LitType type);
LitNode *lit_make_operator(LitParser *p, LitPos pos, LitOp op, LitNode *left, LitNode *right);
LitNode *lit_make_assignment(LitParser *p, LitPos pos, int reg, LitNode *value);

/* expression.c */
LitNode *lit_parse_expression(LitParser *p); /* may have no value */
LitNode *lit_parse_value(LitParser *p);
LitNode *lit_parse_truth(LitParser *p);
LitNode *lit_parse_address(LitParser *p);

/* call.c */
LitNode *lit_parse_call(LitParser *p);
LitNode *lit_make_plain_access(LitParser *p, LitPos pos, LitNode *address, LitNode *stored);

/* statement.c */
LitNode *lit_parse_thread_code(LitParser *p); /* NULL if there is no statement */
int lit_declare_register(LitParser *p, LitPos pos, const char *name, LitType type);

/* placement.c */
void lit_parse_place(LitParser *p, int thread);
void lit_parse_scope_tree(LitParser *p);
void lit_number_places(LitParser *p);
int lit_parse_thread_name(LitParser *p); /* within parentheses; -1 after a failure */

/* commands.c */
void lit_parse_commands(LitParser *p);

/* condition.c */
void lit_parse_condition(LitParser *p);

/* validate.c */
void lit_validate(LitParser *p);
