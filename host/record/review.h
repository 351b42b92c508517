/* review.h: tonight's results, held against earlier nights and the team's expectations. Every report is a view of
 * this. All strings come from files, so whoever shows one must make it harmless. */
#pragma once

#include "record/expectations.h"
#include "record/merge.h"

/* The most pressing first. */
typedef enum {
    LIT_NEW_FAILURE, /* a forbidden outcome that neither the baseline nor the expectations have */
    LIT_NEW_ERROR,
    LIT_NEW_SKIP,
    LIT_KNOWN_FAILURE, /* failed before in the same way, or is expected to */
    LIT_NOT_SEEN,      /* failed before, and has not had enough clean instances since */
    LIT_FIXED,
    LIT_LOST_EVIDENCE, /* passed by control and now by overlap, or passed and now does not */
    LIT_CHANGED_TEST,  /* the same name, with another hash */
    LIT_WEAK_APPEARED,
    LIT_WEAK_VANISHED,
    LIT_RUNS_AGAIN, /* was an error or a skip */
    LIT_EXCLUDED,   /* the expectations now keep it from being launched */
    LIT_ADDED_TEST,
    LIT_REMOVED_TEST,
    LIT_CHANGE_KINDS,
} LitChangeKind;

typedef struct {
    const char *key;         /* "new-failure" */
    const char *word;        /* "new failure" */
    const char *heading;     /* "New failures" */
    gboolean has_histograms; /* the two are worth showing side by side */
} LitChangeInfo;

extern const LitChangeInfo lit_change_kinds[LIT_CHANGE_KINDS];

typedef struct {
    LitChangeKind kind;
    const LitStation *station;
    const LitSavedTest *old, *new; /* either may be NULL, but not both */
    char *detail;                  /* one sentence, which says how sure it is; may be empty */
    double chance;                 /* that luck alone explains a failure or an outcome coming or going; else -1 */
} LitChange;

/* What the gate makes of one row. */
typedef struct {
    const LitStation *station;
    const LitRow *row;
    const LitSavedTest *test;  /* the row's */
    const LitSavedTest *old;   /* in the baseline, or NULL */
    gboolean is_new_failure;   /* without a baseline or expectations, every claimed failure is */
    const char *unknown_error; /* the reason of an error that no expectation lists, or NULL */
    gboolean is_new_skip;
    const char *link; /* of the expectation that lists its failure or error, or excludes it; or NULL */
    guint changes;    /* a bit for each LitChangeKind */
} LitFinding;

/* One station on one night. */
typedef struct {
    char *night; /* its `night` label, or else the time at which it started */
    char *driver;
    LitTotals totals;
    gboolean is_complete;
} LitTrendPoint;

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
    GPtrArray *gaps;  /* char *: the stations' own, each with its title, and baseline stations that have no results */
    GPtrArray *notes; /* char *: what changes no verdict, such as expectations that were not met */
    LitGate gate;
} LitReview;

typedef struct LitPast LitPast;

/* Earlier nights, oldest first; the last is the baseline. Only the totals and the open failures of the others stay. */
LitPast *lit_past_new(void);
void lit_past_add(LitPast *past, const LitMerged *night);
void lit_past_free(LitPast *past);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitPast, lit_past_free)

/* The past may be empty, and the expectations NULL. All three must outlive the review. */
LitReview *lit_review_new(const LitMerged *tonight, const LitPast *past, const LitExpectations *expectations);
void lit_review_free(LitReview *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitReview, lit_review_free)
