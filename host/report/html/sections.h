/* sections.h: the parts of the page. Each but the last appends one <section>, or nothing if it would be
 * empty. `groups` is what lit_failure_groups gave. */
#pragma once

#include "review/review.h"

/* answer.c */
void lit_html_answer(GString *page, const LitReview *review);

/* failures.c */
void lit_html_failures(GString *page, const LitReview *review, const GArray *groups);
void lit_html_errors(GString *page, const LitReview *review);

/* matrix.c */
void lit_html_matrix(GString *page, const LitReview *review);
void lit_html_devices(GString *page, const LitReview *review);

/* trend.c */
void lit_html_trend(GString *page, const LitReview *review);

/* data.c: what the page's scripts read, as JSON without any '<', so that it can stand in a <script> element.
 * page_data.js is the other side. */
char *lit_html_data(const LitReview *review, const GArray *groups);
