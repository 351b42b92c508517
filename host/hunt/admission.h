/* admission.h: which of a round's tests run. A hunt is for news, so tests that look like a bug that is known, and
 * costly to meet, get only so much of it. */
#pragma once

#include "hunt/findings.h"

typedef struct LitAdmission LitAdmission;

LitAdmission *lit_admission_new(const LitFindings *findings);
void lit_admission_free(LitAdmission *admission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitAdmission, lit_admission_free)

/* Removes those LitSubject that are not to run, and returns their number. */
guint lit_admit(LitAdmission *admission, GPtrArray *subjects);

/* After the round, when its failures have their findings. */
void lit_admission_learn(LitAdmission *admission, const GPtrArray *subjects);
