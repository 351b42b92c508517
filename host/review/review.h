/* review.h: tonight's results, held against earlier nights and the team's expectations. Every report is a view of
 * this. All strings come from files, so whoever shows one must make it harmless. */
#pragma once

#include "review/change.h"

/* All that the review has on one of tonight's stations. */
typedef struct {
    const LitStation *station;
    const LitStation *baseline; /* the one that it is compared with, or NULL */
    const char *shortfall;      /* as lit_summary_shortfall gives it */
    GArray *findings;           /* LitFinding, one for each row */
    GArray *trend;              /* LitTrendPoint, oldest first; the last is tonight's */
} LitStationReview;

/* In the order in which they apply. The last two let the results through. */
typedef enum {
    LIT_GATE_FAILED,
    LIT_GATE_INCOMPLETE,
    LIT_GATE_NOTHING_SHOWN,
    LIT_GATE_UNRESOLVED, /* nothing is new, but an earlier failure is open that no expectation lists */
    LIT_GATE_OK,
} LitGate;

typedef struct {
    gboolean is_strict;     /* only an expectation excuses a failure or an error; the baseline does not */
    gboolean is_difference; /* as `diff` judges: the baseline excuses errors too, and failures alone show something */
} LitGateRules;

typedef struct {
    GArray *stations; /* LitStationReview */
    GArray *changes;  /* LitChange, by kind. Empty without a baseline and expectations */
    gboolean has_baseline, has_expectations;
    LitGateRules rules;
    const LitExpectations *expectations; /* or NULL */
    LitSummary summary;                  /* of all stations */
    guint new_failures, known_failures, unknown_errors, known_errors, new_skips, excluded;
    guint unresolved, unresolved_unseen; /* earlier failures that no expectation lists: seen again, and not seen */
    guint empty_stations;                /* that show nothing */
    GPtrArray *gaps;  /* char *: the stations' own, each with its title, and what only the baseline has */
    GPtrArray *notes; /* char *: what changes no verdict, such as expectations that were not met */
    LitGate gate;
} LitReview;

/* The past may be empty, and the expectations NULL. All three must outlive the review. */
LitReview *lit_review_new(const LitMerged *tonight, const LitPast *past, const LitExpectations *expectations,
                          LitGateRules rules);
void lit_review_free(LitReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitReview, lit_review_free)

/* Whether the finding's failure is one that closes the gate. */
gboolean lit_review_rejects(const LitReview *review, const LitFinding *finding);

guint lit_review_count(const LitReview *review, LitChangeKind kind);
