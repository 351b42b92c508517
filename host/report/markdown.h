/* markdown.h: a review as GitHub-flavoured Markdown, short enough for a mail or a CI summary. Each list is cut, with a
 * count of the rest. */
#pragma once

#include "record/review.h"

char *lit_markdown_report(const LitReview *review);
