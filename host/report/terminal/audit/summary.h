/* summary.h: the end of an audit on standard output. */
#pragma once

#include "audit/judgement.h"
#include "campaign/journal.h"

/* Tests that share a verdict, and its cause or reason. */
typedef struct {
    LitVerdict verdict;
    char *key;
    gboolean is_excused; /* by the expectations */
    GPtrArray *subjects; /* LitSubject */
} LitAuditGroup;

/* `groups` holds LitAuditGroup, the largest first. */
void lit_audit_summary_print(const GPtrArray *groups, const LitJournal *journal);
