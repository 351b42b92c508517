/* review.h: tonight's results, held against earlier nights and the team's expectations. Every report is a view of
 * this. All strings come from files, so whoever shows one must make it harmless. */
#pragma once

#include "record/change.h"

/* All that the review has on one of tonight's stations. */
typedef struct {
    const LitStation *station;
    const LitStation *baseline; /* the one that it is compared with, or NULL */
    GArray *findings;           /* LitFinding, one for each row */
    GArray *trend;              /* LitTrendPoint, oldest first; the last is tonight's */
} LitStationReview;

/* In the order in which they apply. Each has its exit status. */
typedef enum { LIT_GATE_FAILED, LIT_GATE_INCOMPLETE, LIT_GATE_NOTHING_SHOWN, LIT_GATE_OK } LitGate;

typedef struct {
    GArray *stations; /* LitStationReview */
    GArray *changes;  /* LitChange, by kind. Empty without a baseline and expectations */
    gboolean has_baseline, has_expectations;
    LitSummary summary; /* of all stations */
    guint new_failures, known_failures, unknown_errors, known_errors, new_skips, excluded;
    guint empty_stations; /* that show nothing */
    GPtrArray *gaps;      /* char *: the stations' own, each with its title, and what only the baseline has */
    GPtrArray *notes;     /* char *: what changes no verdict, such as expectations that were not met */
    LitGate gate;
} LitReview;

/* The past may be empty, and the expectations NULL. All three must outlive the review. */
LitReview *lit_review_new(const LitMerged *tonight, const LitPast *past, const LitExpectations *expectations);
void lit_review_free(LitReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitReview, lit_review_free)

/* Judges the difference alone, as `diff` does: an error that the baseline has too is no news, nor is an empty run. */
void lit_review_judge_difference(LitReview *review);

guint lit_review_count(const LitReview *review, LitChangeKind kind);
