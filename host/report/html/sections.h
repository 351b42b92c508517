/* sections.h: the parts of the page. Unless its comment says otherwise, each appends one <section>, or nothing if that
 * would be empty. `groups` is what lit_failure_groups gave, and `roster` what lit_html_roster gave. */
#pragma once

#include "report/html/pool.h"
#include "report/html/roster.h"

/* answer.c */
void lit_html_answer(GString *page, const LitReview *review, const GArray *roster, const GArray *groups);

/* culprits.c: the answer's list of devices. */
void lit_html_culprits(GString *page, const LitReview *review, const GArray *roster, const GArray *groups);

/* failures.c */
void lit_html_failures(GString *page, const LitReview *review, const GArray *groups);
void lit_html_errors(GString *page, const LitReview *review);

/* untested.c. The second gives the borrowed texts under which the section counts a result. */
void lit_html_untested(GString *page, const LitReview *review, const GArray *roster);
GPtrArray *lit_html_reasons(const LitResult *test);

/* matrix.c */
void lit_html_matrix(GString *page, const LitReview *review, const GArray *roster);
void lit_html_devices(GString *page, const LitReview *review);

/* trend.c */
void lit_html_trend(GString *page, const LitReview *review);

/* stories.c: what `litmus explain` says of the forbidden states that were seen, or of what compiled code allows, made
 * from the records alone. Each story has `state`, and either `error` or its parts, as numbers of the pool. Devices
 * share a story, and past a limit the least pressing failures get none. `of_finding` gets a new JSON array of places
 * for each LitFinding that has some. */
json_t *lit_html_stories(const GArray *groups, LitPool *pool, GHashTable *of_finding);

/* data.c: what the page's scripts read, as JSON without any '<', so that it can stand in a <script> element.
 * page_data.js is the other side. */
char *lit_html_data(const LitReview *review, const GArray *roster, const GArray *groups);
