/* review_text.h: a review as plain text, for a terminal or a mail. Control characters are made harmless. */
#pragma once

#include "review/review.h"

/* The answer, the failures by feature, the changes, and the totals by device and family. */
char *lit_text_report(const LitReview *review);

/* The changes, with histograms side by side, and then the answer. */
char *lit_text_difference(const LitReview *review);
