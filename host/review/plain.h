/* plain.h: what a result rests on, in words that need no glossary. A record keeps its own terms, which scripts match.
 */
#pragma once

#include "record/result.h"

/* What a pass is worth. */
typedef enum { LIT_STRONG_EVIDENCE, LIT_WEAK_EVIDENCE, LIT_VALUES_ALONE, LIT_UNKNOWN_EVIDENCE, LIT_WORTHS } LitWorth;

typedef struct {
    const char *name;    /* "strong evidence" */
    const char *how;     /* after "passed" */
    const char *meaning; /* short enough to share a line with a count and the above */
} LitWorthWords;

extern const LitWorthWords lit_worths[LIT_WORTHS];
LitWorth lit_worth_of(LitEvidence evidence);

/* The meaning of one pass, which says more than its worth's. */
const char *lit_pass_reason(const LitResult *result);

/* Why the result is neither a pass nor a failure, or the error that cut a failure short. NULL if it does not say. */
const char *lit_plain_reason(const LitResult *result);

/* How its control differs from the test: "with no orders, fences or barriers". NULL if it has none. */
const char *lit_weakening_of(const LitResult *result);

#define LIT_FORBIDS_NOTHING_CLAUSE "the test looks for no outcome that the model forbids, so it could hardly fail"
#define LIT_MULTIPLEXED_CLAUSE "there were too few compute units to run all of the test's work-groups at once"
#define LIT_UNCLAIMED_CLAUSE "tried with features that the device does not claim"
#define LIT_KEPT_CLAUSE "the compiled code allows nothing that the source does not"

/* Before a list such as "3 failures, 1 error". */
#define LIT_EXPECTED_LEAD "Listed in --expectations, and so not held against the run: "
