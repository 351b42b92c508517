/* sections.h: the parts of the page. Each but the last two appends one <section>, or nothing if it would be
 * empty. `groups` is what lit_failure_groups gave. */
#pragma once

#include "report/html/pool.h"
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

/* stories.c: what `litmus explain` says of the forbidden states that were seen, made from the records alone. Each story
 * has `state`, and either `error` or its parts, as numbers of the pool. Devices share a story, and past a limit the
 * least pressing failures get none. `of_finding` gets a new JSON array of places for each LitFinding that has some. */
json_t *lit_html_stories(const GArray *groups, LitPool *pool, GHashTable *of_finding);

/* data.c: what the page's scripts read, as JSON without any '<', so that it can stand in a <script> element.
 * page_data.js is the other side. */
char *lit_html_data(const LitReview *review, const GArray *groups);
