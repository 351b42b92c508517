/* data.h: what the page's scripts read. page_data.js is the other side. */
#pragma once

#include "review/review.h"

/* JSON without any '<', so that it can stand in a <script> element. `groups` is what lit_failure_groups gave. */
char *lit_html_data(const LitReview *review, const GArray *groups);
