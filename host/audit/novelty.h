/* novelty.h: what a test's compiled code allows that the test does not. */
#pragma once

#include "audit/judgement.h"

/* Points into the changed test. */
typedef struct {
    LitJudged verdict; /* kept, broken or unread */
    char *reason;      /* NULL if it is kept */

    /* If it is broken. */
    LitNovelty novelty;
    char *outcome;
    LitAnalysis *analysis; /* that shows it */
} LitContrasted;

void lit_contrasted_clear(LitContrasted *contrasted);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitContrasted, lit_contrasted_clear)

/* `original` has no race, and both tests observe the same names. `changed` is judged under OpenCL 3.1, where a wider
 * scope is no race. */
LitContrasted lit_contrast_with(const LitAnalysis *original, const LitTest *changed);
