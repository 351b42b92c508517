/* calls.h: the accesses, fences and barriers of a lifted kernel, each with its place in the author's text. */
#pragma once

#include "advise/kernel/edits.h"

typedef struct {
    const LitNode *node;
    int thread, line;   /* in the lifted test */
    gboolean is_nested; /* in a branch or a loop that depends on memory */
    gboolean is_signal; /* a load in a wait, or a store that follows other work and may end one */
    LitStretch place;   /* its `span.from` */
    guint tag;          /* of the edit that made it, or 0 */
} LitLiftedCall;

/* In the order of the text. `files` are the LitEdits that it was compiled with. */
GArray *lit_lifted_calls(const LitLifted *lifted, const LitSyntaxTree *tree, const GPtrArray *files);

/* The call or the access in the author's text that it stands for. NULL if that is not known, or may be one of several.
 */
const LitSyntax *lit_code_of_call(const LitSyntaxTree *tree, const LitLiftedCall *call);

/* A place for a new barrier, a new fence, or either. */
typedef struct {
    LitKernelEdit edit;
    gboolean takes_barrier, takes_fence;
} LitKernelPlace;

/* places.c: the LitKernelPlace beside the statements that make these calls, in the order of the text. With `splits`,
 * also those within assignments and branches, but for the `updates`, a set of LitSyntax. */
GArray *lit_kernel_places(const LitSyntaxTree *tree, const GArray *calls, gboolean splits, const GPtrArray *updates);
