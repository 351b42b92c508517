/* print.h: a test to text. Parsing what lit_print_test returns gives a test with the same hash. */
#pragma once

#include "syntax/test.h"

char *lit_print_test(const LitTest *test);

/* Its parts after the header: the initial block, each thread, and what follows those. */
void lit_print_initials(GString *out, const LitTest *test);
void lit_print_thread(GString *out, const LitTest *test, int t);
void lit_print_ending(GString *out, const LitTest *test);

/* "exists (0:r0=1 /\ x=2)", or NULL without a condition. */
char *lit_print_condition(const LitTest *test);

/* Parts of a test, each as in its comment. */
void lit_print_place(GString *out, const LitTest *test, int t);                             /* P0@wg 0, dev 0 */
void lit_print_parameter(GString *out, const LitTest *test, const LitParameter *parameter); /* global int *x */
void lit_print_stage(GString *out, const LitTest *test, int stage);                         /* event (P1 P2) */
void lit_print_observed(GString *out, const LitTest *test);                                 /* locations [0:r0; x] */

/* An order, the scope or the flags of a call, as its argument. The first leaves out any `runtime(...)`. */
const char *lit_mode_text(const LitNode *call, LitArgument argument);
void lit_print_mode(GString *out, const LitNode *call, LitArgument argument);

/* As an initial value or in a condition. */
void lit_print_number(GString *out, LitValue value, LitType type);

/* A literal of that type. */
void lit_print_constant(GString *out, LitValue value, LitType type);

/* Prints one thread's code. A kernel reads almost like a test, and overrides the rest. */
typedef struct LitPrinter LitPrinter;
struct LitPrinter {
    GString *out;
    const LitTest *test;
    const LitThread *thread;
    const char *register_prefix;
    const char *round_opening, *after_loop; /* statements to start a loop's body and to follow a loop, or NULL */
    const char *on_return;                  /* the statement for a `return`, or NULL for itself */
    gboolean casts_to_void;                 /* an unused result, of which a compiler would warn */
    gboolean (*override)(LitPrinter *p, const LitNode *node); /* returns whether it printed the expression or helper */
    const LitNode *declared_at[LIT_MAX_REGISTERS];            /* the assignments that also declare */
};

void lit_print_thread_code(LitPrinter *p); /* the declarations and statements of its thread */
void lit_print_statement(LitPrinter *p, const LitNode *node, int indent);
void lit_print_expression(LitPrinter *p, const LitNode *node);
void lit_print_unused(LitPrinter *p, const LitNode *node); /* a statement's expression, or a loop's step */
void lit_print_between(LitPrinter *p, const char *before, const LitNode *expression, const char *after);
void lit_print_operand(LitPrinter *p, const LitNode *node); /* in parentheses where it needs them */
