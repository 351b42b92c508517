/* markdown.h: a review as GitHub-flavoured Markdown, short enough for a mail or a CI summary. Each list is cut, with a
 * count of the rest. */
#pragma once

#include "review/review.h"

char *lit_markdown_report(const LitReview *review);
