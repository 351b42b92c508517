/* change.h: how each of a configuration's results differs from the past and from the expectations. */
#pragma once

#include "review/gate.h"
#include "review/past.h"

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
    const LitConfiguration *config;
    const LitResult *old, *new; /* either may be NULL, but not both */
    char *detail;               /* one sentence, which says how sure it is; may be empty */
    double chance;              /* that luck alone explains a failure or an outcome coming or going; else -1 */
    gboolean is_unresolved;     /* an earlier failure, known or not seen, that no expectation lists */
} LitChange;

/* All that a review has on one row. */
typedef struct {
    const LitConfiguration *config;
    const LitRow *row;
    const LitResult *test; /* the row's */
    const LitResult *old;  /* in the baseline, or NULL */
    LitStanding standing;
    gboolean is_new_skip;
    guint changes; /* a bit for each LitChangeKind */
} LitFinding;

/* Returns a LitFinding for each row, and appends each LitChange. The history and the expectations may be NULL. */
GArray *lit_find_changes(const LitConfiguration *config, const LitHistory *history, const LitExpectations *expectations,
                         GArray *changes);
