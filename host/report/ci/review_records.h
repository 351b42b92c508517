/* review_records.h: a review as JSON Lines. docs/results.md has the records. */
#pragma once

#include "review/review.h"

/* A result file with one merged run for each station, and then the difference. */
char *lit_json_report(const LitReview *review);

/* A `change` record for each change, and a `review` record with the answer. */
char *lit_json_difference(const LitReview *review);
