/* junit.h: a review as a document. JUnit XML, with a suite for each station. */
#pragma once

#include "record/review.h"

char *lit_junit_report(const LitReview *review);
