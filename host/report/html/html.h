/* html.h: a review as a document. One self-contained page. */
#pragma once

#include "review/review.h"

char *lit_html_report(const LitReview *review);
