/* bugs_met.h: the known bugs that some results met, each with its tests. */
#pragma once

#include "review/review.h"

typedef struct {
    const char *id;
    const char *title; /* or NULL */
    GPtrArray *tests;  /* their names */
} LitBugMet;

/* LitBugMet, in the order in which they are first added. They borrow their texts. */
GArray *lit_bugs_met_new(void);
void lit_bugs_met_add(GArray *bugs, const char *id, const char *test);

/* "3 tests: A, B and 1 more" */
char *lit_tests_text(const GPtrArray *names);

/* char *: a sentence for each bug on each configuration, which says where in the folder to read about it. */
GPtrArray *lit_review_bugs(const LitReview *review, const char *folder);
const char *lit_bugs_heading(const LitReview *review);
