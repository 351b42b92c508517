/* outline.h: what decides which barriers a thread reaches. steering.cl says how a kernel follows that. */
#pragma once

#include "syntax/test.h"

/* Whether the test needs steering: its threads do not simply pass one row of barriers. */
gboolean lit_test_is_steered(const LitTest *test);

gboolean lit_thread_returns(const LitThread *thread);

/* Whether the statement has a barrier or a `return`, or leaves the loop around it. */
gboolean lit_statement_steers(const LitNode *statement);

/* Whether the code has a `break` or a `continue` of the loop around it. */
gboolean lit_code_jumps(const LitNode *code, LitNodeKind jump);

/* A thread's statements that steer, up to its last barrier. */
typedef struct {
    const LitTest *test;
    const LitThread *thread;
    const LitNode *end; /* the first statement after them, or NULL */
    guint64 counters;   /* the registers that steer and follow from constants and inputs, so all work-items keep them */
    guint64 written;    /* the locations that some thread writes */
} LitOutline;

LitOutline lit_outline_of(const LitTest *test, const LitThread *thread);

/* If the node loads an input, a cell that no thread writes, that cell. Otherwise NULL. */
const LitCell *lit_outline_input(const LitOutline *outline, const LitNode *node);

/* Whether every work-item can work the expression out for itself. */
gboolean lit_outline_knows(const LitOutline *outline, const LitNode *expression);

/* Whether the statement is an expression that sets a counter. */
gboolean lit_outline_counts(const LitOutline *outline, const LitNode *statement);

/* The thread of a test group whose outline the kernel has. */
int lit_outline_leader(const LitTest *test, int test_group);

/* Whether some leader has a condition that only it can know. Instances may differ in that. */
gboolean lit_test_has_decisions(const LitTest *test);

/* The place of the first match among the thread's barriers, or -1. */
int lit_barrier_number(const LitThread *thread, const LitNode *barrier);

gboolean lit_is_sub_group_barrier(const LitNode *node);
