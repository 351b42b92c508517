/* shrink.h: the steps that make a test smaller or plainer. None knows what the test means: the checker and the device
 * say whether a step keeps what matters. A test's condition, if it has one, must be that of lit_test_asking. */
#pragma once

#include "syntax/test.h"

typedef enum {
    LIT_STEP_OBSERVED, /* a name is no longer observed */

    LIT_STEP_THREAD,
    LIT_STEP_COMMANDS,
    LIT_STEP_STATEMENT,
    LIT_STEP_UNWRAP, /* a branch, a loop or a helper gives way to its child `choice` */

    LIT_STEP_CHILD,    /* an expression does */
    LIT_STEP_CONSTANT, /* it becomes `choice` */
    LIT_STEP_FOLD,     /* it becomes the constant that it stands for, or a constant becomes an int */
    LIT_STEP_BUILTIN,  /* a call becomes one of the action `choice` */
    LIT_STEP_ORDER,
    LIT_STEP_MODES, /* they are constants, in the strong form of C11 */
    LIT_STEP_REGISTER_TYPE,
    LIT_STEP_LOCATION_TYPE,
    LIT_STEP_INITIAL_VALUES,
    LIT_STEP_POINTER, /* to global memory, and neither generic nor volatile */
    LIT_STEP_SCALAR,
    LIT_STEP_SCOPES,
    LIT_STEP_HARNESS, /* the test is no longer direct */
} LitShrinkKind;

#define LIT_FIRST_DETAIL_STEP LIT_STEP_CHILD

typedef struct {
    LitShrinkKind kind;
    LitThreads threads; /* those of one shape take a step together, as they must for their barriers to match */
    int target;         /* a node as lit_nodes counts it, a register, a location or an observed name */
    int choice;
    int gain; /* the nodes that it removes */
} LitShrinkStep;

/* Every LitShrinkStep of a kind from `first` to `last`, those that gain most first. */
GArray *lit_shrink_steps(const LitTest *test, LitShrinkKind first, LitShrinkKind last);

/* Takes any of the test's steps at once, and drops what is then unused. NULL if the result is no valid test. */
LitTest *lit_shrink(const LitTest *original, const GArray *steps);

/* The same with one more step. NULL also if that and one of the others do different things to one part of the test. */
LitTest *lit_shrink_further(const LitTest *test, const GArray *steps, const LitShrinkStep *step);

/* A copy whose condition asks for this state, or which has none if that is NULL. It has no description. */
LitTest *lit_test_asking(const LitTest *original, const char *name, const char *state);

/* A copy that observes every register and location, and has no condition. */
LitTest *lit_test_observing_all(const LitTest *test);

/* A copy in which these threads have a seq_cst fence after each statement. */
LitTest *lit_test_fenced(const LitTest *original, LitThreads threads);

int lit_count_statements(const LitTest *test);

/* tidy.c: removes the threads, and all that nothing uses any longer. Gives the text, with the observed names that are
 * kept. */
char *lit_tidy_text(LitTest *test, LitThreads gone, const gboolean *is_unobserved);

/* The value of an integer, or of a floating-point number that is one, or else 1. */
LitValue lit_as_plain_int(LitValue value, LitType type);
