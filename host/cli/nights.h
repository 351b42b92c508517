/* nights.h: the files that `report` and `diff` read, and the exit status of their review. */
#pragma once

#include "cli/cli.h"
#include "review/review.h"

#define STRICT_OPTION(rules)                                                                                           \
    FLAG_OPTION("strict", &(rules)->is_strict, "Only an expectation excuses a failure; earlier results do not")

typedef struct {
    LitPast *past;
    LitMerged *tonight;
    LitExpectations *expectations;
    LitReview *review;
} Nights;

/* Each path of `history` is one night, and all of `baseline` the next. Those two and `expectations` may be NULL.
 * Prints the warnings; on failure it complains. */
gboolean nights_read(Nights *nights, char *const *history, char *const *baseline, char *const *tonight,
                     char *const *expectations, LitGateRules rules);
void nights_clear(Nights *nights);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Nights, nights_clear)

ExitStatus status_of_review(const LitReview *review);
