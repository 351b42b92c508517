/* change.h: changes to the synchronisation of a parsed test, made in its own text. All else stays as written. */
#pragma once

#include "rewrite/edit.h"
#include "syntax/test.h"

typedef struct {
    LitOrder order, failure_order;
    LitScope scope;
    unsigned flags; /* of a fence or a barrier */
} LitStrength;

typedef enum {
    LIT_CHANGE_CALL, /* a plain access becomes atomic, and one of OpenCL 1.x becomes one of C11 */
    LIT_CHANGE_REMOVE,
    LIT_CHANGE_ADD_BEFORE, /* a fence or a barrier */
    LIT_CHANGE_ADD_AFTER,
} LitCodeChangeKind;

typedef struct {
    LitCodeChangeKind kind;
    int thread;
    const LitNode
        *node; /* the call, or the first node of the statement beside what is added; NULL at the thread's end */
    int loops; /* the number around it */
    gboolean is_barrier; /* of what is added */
    LitStrength to;
    unsigned more_scopes; /* of a new fence: a bit for each other LitScope at which it is repeated */
} LitCodeChange;

LitStrength lit_strength_of(const LitNode *call);
gboolean lit_change_adds(const LitCodeChange *change);
gboolean lit_change_makes_atomic(const LitCodeChange *change);

/* Whether it is a fence or a barrier that is a statement of its own. */
gboolean lit_call_is_removable(const LitNode *call);

/* The line of the call, or the one before or after which something is added. It is that of the listing, if any. */
int lit_change_line(const LitTest *test, const LitCodeChange *change);

/* The column before which something is added, or 0 if it goes before the whole line or after a statement. */
int lit_change_column(const LitTest *test, const LitCodeChange *change);

/* `changes` holds LitCodeChange: at most one that changes or removes a call, and none for a 1.x compare-and-swap. */
LitEdits *lit_changes_edits(const LitTest *test, const GArray *changes);

/* The test with those changes, or NULL if it has outgrown a limit. */
LitTest *lit_changed_test(const LitTest *test, const GArray *changes);

/* The fence or the barrier that a change adds, as a statement. */
char *lit_added_text(gboolean is_opencl, const LitCodeChange *change);

/* change_call.c: gives a call another strength, in the form nearest to the one it has. `name` is where its function is
 * named. With `is_opencl`, an atomic that gets another function states its scope. The caller adds any cast. */
void lit_change_call(LitEdits *edits, const LitNode *call, LitSpan name, LitStrength to, gboolean is_opencl);

/* For change.c: makes the changes of the kind LIT_CHANGE_CALL. */
void lit_change_calls(LitEdits *edits, const LitTest *test, const GArray *changes);
