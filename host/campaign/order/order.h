/* order.h: which tests share a program, and which programs come first. Each function reorders the subjects, and returns
 * LitBatch that point into them. Each run of `builders` batches is built at the same time, and so has like costs. */
#pragma once

#include "campaign/batch.h"

/* For the least time in all. Tests of one geometry keep their order. */
GArray *lit_batches(GPtrArray *subjects, guint builders);

/* For an early failure: by what is new for its cost. A short list has the batches of lit_batches with one builder. The
 * subjects need no controls yet. */
GArray *lit_batches_by_news(GPtrArray *subjects, const LitTarget *target, guint builders);

/* For a still earlier one: a few small batches of those that cover the most. A short list has none. */
GArray *lit_opening(GPtrArray *subjects, const LitTarget *target);
