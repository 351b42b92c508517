/* shared_code.h: which threads are work-items of one kernel, written out with their own numbers. Their code is the
 * same but for its constants, and for statements that only some of them have. It points into the test. */
#pragma once

#include "syntax/test.h"

typedef struct {
    LitThreads sharers[LIT_MAX_THREADS]; /* of each thread's code, itself included */
    GHashTable *counterparts;
} LitSharedCode;

LitSharedCode *lit_shared_code_new(const LitTest *test);
void lit_shared_code_free(LitSharedCode *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitSharedCode, lit_shared_code_free)

/* One node that stands for this one and for the same node of each sharer. */
const LitNode *lit_counterpart(const LitSharedCode *shared, const LitNode *node);

/* Whether there is a call in the nodes from `code` up to `end`. */
gboolean lit_has_call(const LitNode *code, const LitNode *end);

/* The first node of the next statement, or NULL. */
const LitNode *lit_next_statement(const LitNode *node);
