/* exposure.h: when a rare outcome's absence means something. Outcomes come in bursts, so the events are launches. */
#pragma once

#include "record/result.h"

#define LIT_SIGNIFICANCE 0.05

/* That all k launches which showed something fell among the `old` instances and none among the `new`, if nothing has
 * changed: (old / (old + new))^k. */
double lit_chance_of_absence(guint64 k, guint64 old, guint64 new);

/* Those under new seeds. One that was played again gave no new chance to an outcome that needs another. */
guint64 lit_fresh_instances(const LitResult *test);

/* The fewest clean instances after which the failure counts as fixed. */
guint64 lit_exposure_needed(const LitResult *failure);

/* The later result's fresh instances, or 0 if the failure had no chance to show in them. */
guint64 lit_clean_instances(const LitResult *failure, const LitResult *later);

/* Whether the later result has any of the failure's forbidden outcomes. */
gboolean lit_failure_recurs(const LitResult *failure, const LitResult *later);

/* As lit_exposure_needed, for the launches that came before an error. */
guint64 lit_launches_needed(const LitResult *error);

/* An upgrade may rename the device or its platform. If both differ, it may as well be another vendor's. */
gboolean lit_is_same_device(const LitResult *a, const LitResult *b);
