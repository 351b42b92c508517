/* junit.h: a review as JUnit XML, with a suite for each station and one more for what keeps the results from being
 * whole. It holds a failure or an error exactly when the gate is not LIT_GATE_OK. */
#pragma once

#include "review/review.h"

char *lit_junit_report(const LitReview *review);
