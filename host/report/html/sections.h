/* sections.h: the parts of the page that need no script. Each appends one <section>, or nothing if it would be
 * empty. `groups` is what lit_failure_groups gave. */
#pragma once

#include "review/review.h"

/* html_answer.c */
void lit_html_answer(GString *page, const LitReview *review);

/* html_failures.c */
void lit_html_failures(GString *page, const LitReview *review, const GArray *groups);
void lit_html_errors(GString *page, const LitReview *review);

/* html_matrix.c */
void lit_html_matrix(GString *page, const LitReview *review);
void lit_html_devices(GString *page, const LitReview *review);

/* html_trend.c */
void lit_html_trend(GString *page, const LitReview *review);
