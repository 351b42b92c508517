/* caveats.h: what limits an answer, in sentences: cut loops, guessed values, waits, and the other OpenCL versions.
 * The caller owns each GStrv. */
#pragma once

#include "model/analysis.h"

/* A place in the test that may leave the list of states incomplete. */
typedef struct {
    const LitNode *node;
    const char *subject, *cause; /* "index", "can lie outside its array" */
} LitBlindSpot;

enum { LIT_MAX_BLIND_SPOTS = 4 };

/* Returns how many it found. */
int lit_find_blind_spots(const LitAnalysis *analysis, LitBlindSpot spots[LIT_MAX_BLIND_SPOTS]);

/* The parser's warnings, why the list of states may be incomplete, and what the condition asks in vain, each as
 * "file:line:column: text". */
GStrv lit_explain_warnings(const LitAnalysis *analysis);

/* The waits that end only if another work-item makes progress. */
GStrv lit_explain_waits(const LitAnalysis *analysis);

/* How the other OpenCL versions differ. This analyses the test again where they can. */
GStrv lit_explain_versions(const LitAnalysis *analysis);

/* The sentence of those on the atomics of OpenCL 1.x, if the test forbids less when they have work-group scope; or
 * NULL. This analyses the test again. */
char *lit_explain_failure_caveat(const LitAnalysis *analysis);
