/* expectation_lines.h: the lines of an expectations file that would excuse a review's failures and errors. */
#pragma once

#include "review/review.h"

/* Leaves out what the review's own expectations list. */
char *lit_expectation_lines(const LitReview *review);
