/* race_text.h: a race in one sentence, for `check` and for the result of a racy test. */
#pragma once

#include "explain/cause/snapshot.h"

/* The two accesses, their lines, and why nothing orders them. NULL if the test has no race. The caller owns it. */
char *lit_race_text(const LitAnalysis *analysis);

typedef struct {
    char *text;              /* the caller owns it */
    const LitNode *nodes[2]; /* the second may be NULL */
    int threads[2];
} LitRaceReport;

/* The same with the places that it names. The test must be racy. */
LitRaceReport lit_race_report(const LitAnalysis *analysis);

/* Why the scopes of two events, which have these names, are not inclusive. The caller owns it. */
char *lit_scopes_text(const LitSnapshot *snapshot, int a, const char *name_of_a, int b, const char *name_of_b);
