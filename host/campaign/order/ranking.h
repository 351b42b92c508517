/* ranking.h: orders tests so that each adds the most aspects, for its cost, to those before it. The order depends on
 * nothing but the tests and the device, so a driver finds its programs in its cache again. */
#pragma once

#include "campaign/subject.h"

typedef struct {
    LitSubject *subject;
    double cost, overhead; /* its own, which is above 0, and its share of its program's */
    double news;           /* filled in: the weight of the aspects that it adds */
} LitRanked;

/* Sorts an array of LitRanked. The aspects of tests that have run before count as met. */
void lit_rank(GArray *tests, const LitTarget *target);
