/* findings.h: the failures of a hunt, merged by cause. Each cause has a file with the smallest test that shows it. */
#pragma once

#include "hunt/reduce.h"

typedef struct LitFindings LitFindings;

/* The files go into `folder`. The reducer must outlive the findings. */
LitFindings *lit_findings_new(const LitReducer *reducer, const char *folder);
void lit_findings_free(LitFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LitFindings, lit_findings_free)

/* Takes up a finished result of the hunt that is resumed. */
void lit_findings_recall(LitFindings *findings, const LitResult *result);

/* Finds the cause of a failure, saves what is new, and finishes the subject in the journal. */
void lit_findings_add(LitFindings *findings, LitSubject *failure);

/* A test that breaks the driver costs many builds, so of those that look as if they would, a round gets few. Returns
 * whether this one may run, and then counts it. */
gboolean lit_findings_admit(LitFindings *findings, const LitTest *test);
void lit_findings_next_round(LitFindings *findings);
