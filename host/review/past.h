/* past.h: what earlier nights leave to compare with. A failure stays open until enough clean instances have fixed it,
 * and a night that is incomplete forgets nothing. */
#pragma once

#include "review/evidence.h"
#include "review/merge.h"

/* One configuration on one night. */
typedef struct {
    char *night; /* its `night` label, or else the time at which it started */
    char *build; /* as lit_configuration_build gives it */
    LitTotals totals;
    gboolean is_complete;
} LitTrendPoint;

typedef struct {
    LitResult *failure; /* the last, unless a rarer one of other outcomes came before */
    GHashTable *states; /* its symptoms, of all nights since it opened */
    guint64 clean;      /* instances since the last */
} LitOpenFailure;

/* One device over the nights, whatever its upgrades have called it. */
typedef struct {
    LitConfiguration *config; /* the last */
    guint night;              /* on which that was, from 1 */
    GHashTable *latest;       /* LitResult by hash */
    GHashTable *passes;       /* the same, as lit_follow_passes keeps them */
    GHashTable *open;         /* LitOpenFailure by hash */
    GArray *trend;            /* LitTrendPoint, oldest first */
} LitHistory;

typedef struct {
    GPtrArray *histories;
    guint nights;
} LitPast;

/* A night is what lit_merge gives. Nights are added oldest first, and may then be freed. The last is the baseline. */
LitPast *lit_past_new(void);
void lit_past_add(LitPast *past, const GPtrArray *night);
void lit_past_free(LitPast *past);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitPast, lit_past_free)

/* For each configuration of a later night, its LitHistory or NULL. */
GPtrArray *lit_past_match(const LitPast *past, const GPtrArray *night);

/* A copy of the history's trend, with the configuration's point at its end. The history may be NULL. */
GArray *lit_trend_until(const LitHistory *history, const LitConfiguration *config);

/* The clean instances since the failure, with those of a later row. */
guint64 lit_open_failure_clean(const LitOpenFailure *open, const LitRow *later);

/* That luck alone kept the failure out of so many. */
double lit_open_failure_chance(const LitOpenFailure *open, guint64 clean);

/* By a later row that does not fail. An audit needs no luck, so one `kept` is enough. */
gboolean lit_open_failure_is_fixed(const LitOpenFailure *open, const LitRow *later);
