/* findings.h: puts each failure of a hunt down to a cause. Each cause has a file with the smallest test that shows it.
 */
#pragma once

#include "hunt/causes.h"
#include "hunt/reduce.h"

typedef struct {
    const LitReducer *reducer;
    LitJournal *journal;
    const char *folder;
    GPtrArray *causes;    /* LitHuntFinding */
    GHashTable *recorded; /* the hashes of the reduced tests that the journal has */
    gint64 old_news_time; /* spent on catalogued bugs, and on failures that looked like an earlier one */
} LitFindings;

LitFindings lit_findings_new(const LitReducer *reducer, const char *folder);
void lit_findings_clear(LitFindings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitFindings, lit_findings_clear)

/* Takes up a finished result of the hunt that is resumed. */
void lit_findings_recall(LitFindings *findings, const LitResult *result);

/* Finds the cause of a failure, saves what is new, and finishes the subject in the journal. */
void lit_findings_add(LitFindings *findings, LitSubject *failure);
