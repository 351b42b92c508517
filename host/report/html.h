/* html.h: a review as a document. One self-contained page. */
#pragma once

#include "record/review.h"

char *lit_html_report(const LitReview *review);
