/* roster.h: the devices of the page. Each has a finding for every test that it could be compared on, whether it ran
 * that test or not. */
#pragma once

#include "review/review.h"

typedef struct {
    const LitConfigurationReview *review;
    const LitConfiguration *config;
    GPtrArray *findings; /* const LitFinding *: the review's, and then those of `absences` */
    GPtrArray *absences; /* tests that it did not run: others did, or it was to, or their failure here is still open */
    int urgency;
} LitPageDevice;

/* LitPageDevice, the most pressing first. The review must outlive them. */
GArray *lit_html_roster(const LitReview *review);

/* Whether the finding stands for a test that its device did not run. Its result then has only the test and a reason. */
gboolean lit_html_is_absent(const LitFinding *finding);

/* The name of its verdict, or "not run". */
const char *lit_html_verdict(const LitFinding *finding);
