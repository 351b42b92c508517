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

/* "new", "known", "unclaimed", NULL, or "again" for what the baseline has too, and still closes the gate.
 * Nothing is new or known without a baseline or expectations. */
const char *lit_html_standing(const LitReview *review, const LitFinding *finding);

/* One of the disjoint parts into which the page divides results. */
typedef struct {
    const char *class, *label, *filter;
} LitShare;

enum { LIT_SHARES = 9 };
extern const LitShare lit_shares[LIT_SHARES];

guint lit_share_count(const LitTotals *totals, int share);

/* The shares as one bar. It is decoration: the numbers must stand near it. */
void lit_html_bar(GString *page, const LitTotals *totals);
