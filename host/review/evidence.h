/* evidence.h: whether a night has lost most of what earlier nights had shown. Without this rule, a night on which one
 * test in a hundred still passes would be as green as the night before. */
#pragma once

#include "review/configuration.h"

/* What became of a pass. A failure is no loss: the test has done its work. */
typedef enum {
    LIT_NOW_INCONCLUSIVE,
    LIT_NOW_WITHOUT_CONTROL,
    LIT_NOW_SKIPPED,
    LIT_NOW_ERROR,
    LIT_NOW_MISSING,
    LIT_FATES,
} LitFate;

/* Tests of one thread pass on any machine, and would hide the loss of all others. So each of these counts by itself. */
typedef enum { LIT_ALL_PASSES, LIT_OVERLAP_PASSES, LIT_CONTROL_PASSES, LIT_PASS_KINDS } LitPassKind;

typedef struct {
    const LitConfiguration *config; /* tonight's, or the baseline's if the device is gone */
    LitPassKind kind;               /* the first of which most are lost */
    guint passes, lost;             /* of that kind */
    guint fates[LIT_FATES];         /* of the lost ones */
} LitLoss;

/* `passes` holds LitResult by hash. `tonight` is NULL for a device that is gone. Fills in all of the loss but its
 * configuration. */
gboolean lit_has_lost_most(GHashTable *passes, const LitConfiguration *tonight, LitLoss *loss);

/* The same for an audit, which needs no luck: one test that is no longer read is a loss. */
gboolean lit_has_lost_reading(GHashTable *passes, const LitConfiguration *tonight, LitLoss *loss);

/* Makes `passes` those that the next night is held against. A night that lost most of them does not lower the bar,
 * but for tests that the user has left out. */
void lit_follow_passes(GHashTable *passes, const LitConfiguration *night);
