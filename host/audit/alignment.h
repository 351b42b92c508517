/* alignment.h: which access, fence or barrier of the compiled code stands for which of the test. */
#pragma once

#include "syntax/test.h"

/* Either may be NULL, for one that was lost or added. One of the test may have several, as in an unrolled loop. */
typedef struct {
    int thread;
    const LitNode *before, *after;
    guint place;       /* of `before`, in its thread's order */
    gboolean is_moved; /* the two are out of that order */
    gboolean is_copy;  /* `before` has an earlier or a better partner */
} LitPair;

/* LitPair, thread by thread: in the order of the compiled code, and then what was lost. */
GArray *lit_align(const LitTest *test, const LitTest *lifted);
