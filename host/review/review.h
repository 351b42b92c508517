/* review.h: tonight's results, held against earlier nights and the team's expectations. Every report is a view of
 * this. All strings come from files, so whoever shows one must make it harmless. */
#pragma once

#include "review/change.h"
#include "review/words.h"

/* All that the review has on one of tonight's configurations. */
typedef struct {
    const LitConfiguration *config;
    const LitConfiguration *baseline; /* the one that it is compared with, or NULL */
    const char *shortfall;            /* as lit_summary_shortfall gives it */
    GArray *findings;                 /* LitFinding, one for each row */
    GArray *trend;                    /* LitTrendPoint, oldest first; the last is tonight's */
} LitConfigurationReview;

typedef struct {
    GArray *configs;         /* LitConfigurationReview */
    GPtrArray *findings;     /* const LitFinding *: those of all configurations */
    GArray *changes;         /* LitChange, by kind. Empty without a baseline and expectations */
    guint simulated, audits; /* of the configurations */
    gboolean has_baseline;
    LitGateRules rules;
    const LitExpectations *expectations; /* or NULL */
    LitSummary summary, audit_summary;   /* of all runs, and of all audits, which are never added up */
    LitGateCounts counts;
    GPtrArray *gaps;  /* char *: the configurations' own, each with its title, and what only the baseline has */
    GArray *losses;   /* LitLoss, for each configuration that has lost most of its evidence */
    GPtrArray *notes; /* char *: what changes no verdict, such as expectations that were not met */
    LitGate gate;
    struct {
        GPtrArray *tonight;
        LitPast *past;
        LitExpectations *expectations;
    } owned;
} LitReview;

/* The past may be empty, and the expectations NULL. All three must outlive the review. */
LitReview *lit_review_new(const GPtrArray *tonight, const LitPast *past, const LitExpectations *expectations,
                          LitGateRules rules);
void lit_review_free(LitReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitReview, lit_review_free)

/* The files of a review. Only `tonight` must be given. */
typedef struct {
    GStrv history;  /* each path is one night, the oldest first */
    GStrv baseline; /* the night after those */
    GStrv tonight, expectations;
} LitReviewPaths;

/* The review owns what it was made from. Adds each file's warnings, also on failure. */
LitReview *lit_review_read(const LitReviewPaths *paths, LitGateRules rules, GPtrArray *warnings, GError **error);

/* Whether the finding's failure is one that closes the gate. */
gboolean lit_review_rejects(const LitReview *review, const LitFinding *finding);

/* Whether any configuration is no audit. If so, the review as a whole has a run's words. */
gboolean lit_review_has_runs(const LitReview *review);
const LitWords *lit_review_words(const LitReview *review);

guint lit_review_count(const LitReview *review, LitChangeKind kind);

/* How many tests have such a finding. One that has it on several configurations counts once. */
guint lit_review_count_tests(const LitReview *review,
                             gboolean (*is_such)(const LitReview *review, const LitFinding *finding));
