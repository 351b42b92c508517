/* audited.h: what every format of a report says of audited tests. */
#pragma once

#include "review/review.h"

char *lit_audit_gist(const LitResult *test);

/* char *: a sentence for each reason why tests are unread, the commonest first. */
GPtrArray *lit_review_unread(const LitReview *review);
