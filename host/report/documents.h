/* documents.h: a review, in each format that `report` and `diff` write. */
#pragma once

#include "review/review.h"

/* terminal/review_text.c: plain text, for a terminal or a mail. The first has the answer, the failures by feature, the
 * changes, and the totals. The second has the changes, with histograms side by side, and then the answer. */
char *lit_text_report(const LitReview *review);
char *lit_text_difference(const LitReview *review);

/* The first, with each family, and each reason why a test neither passed nor failed. */
char *lit_detailed_report(const LitReview *review);

/* Prints one of these three on standard output. A terminal gets its sentences broken between words. */
void lit_text_print(const char *text);

/* html/html.c: one self-contained page. */
char *lit_html_report(const LitReview *review);

/* ci/junit.c: a suite for each configuration, and one more for what keeps the results from being whole. It holds a
 * failure or an error exactly when the gate is closed. */
char *lit_junit_report(const LitReview *review);

/* ci/markdown.c: GitHub's flavour, short enough for a mail or a CI summary. Each list is cut, with a count of the rest.
 */
char *lit_markdown_report(const LitReview *review);

/* ci/review_records.c: the second is a `change` record for each change, and a `review` record with the answer. The
 * first has a merged run for each configuration before those, and so is a result file. */
char *lit_json_report(const LitReview *review);
char *lit_json_difference(const LitReview *review);

/* ci/expectation_lines.c: the lines that would excuse the failures and errors which the review's expectations do not.
 */
char *lit_expectation_lines(const LitReview *review);
