/* text.h: foreign text in the page, and the small pieces of markup that its sections share. */
#pragma once

#include "review/review.h"

/* Control characters but tab and newline, and those that could reorder a line, become U+FFFD. */
char *lit_html_printable(const char *text);

/* The format is markup. Every argument becomes printable text, fit for an element or a quoted attribute. */
void lit_html(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A hyperlink if the text is an http or https address, and otherwise the text. */
void lit_html_link(GString *page, const char *text);

/* "key=value", for a fragment that page.js reads. */
char *lit_html_parameter(const char *key, const char *value);

/* The filters of the list of results. Those that are NULL let all through. */
typedef struct {
    const char *device, *verdict, *status, *family, *feature, *reason;
} LitFilters;

/* Opens a link to those results. The caller closes the <a>. */
void lit_html_results_link(GString *page, const char *class, LitFilters filters);

/* `how` is "crashed" or "hung", and the reason may be NULL. A test with unclaimed features breaks no driver. */
gboolean lit_html_says_driver(const char *reason, const char *how);
gboolean lit_html_broke_driver(const LitResult *test, const char *how);

/* "new", "known", "unclaimed", NULL, or "again" for what the baseline has too, and still closes the gate.
 * Nothing is new or known without a baseline or expectations. */
const char *lit_html_standing(const LitReview *review, const LitFinding *finding);

/* The class of each of the disjoint parts into which bars divide results. Failures come first. */
enum { LIT_SHARES = 7 };
extern const char *const lit_share_classes[LIT_SHARES];

guint lit_share_count(const LitTotals *totals, int share);

/* The shares as one bar, with room for the tests that were not run. It is decoration: the numbers must stand near it.
 */
void lit_html_bar(GString *page, const LitTotals *totals, guint absent);
