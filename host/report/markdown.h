/* markdown.h: a review as a document. Short enough for a mail or a CI summary. */
#pragma once

#include "record/review.h"

char *lit_markdown_report(const LitReview *review);
