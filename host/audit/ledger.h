/* ledger.h: an audit is a run in which nothing is launched. So a journal saves it, applies the expectations and the
 * catalogue, feeds a view and gives the gate. */
#pragma once

#include "audit/auditor.h"
#include "campaign/journal.h"

typedef struct {
    LitAuditor *auditor;
    const char *command;  /* of --compiler; NULL if the binary of a device is read */
    LitDeviceInfo device; /* that device. For a command, lit_audit_prepare makes one up */
} LitAudited;

/* Makes the request an audit's. It then points into `audited`. */
void lit_audit_prepare(LitAudited *audited, LitRunRequest *request);

/* Audits the request's shard of the readable LitEntry, and saves the results. Each subject that the view gets has its
 * `judgement` until the view's end, unless a `never` line excludes it. The caller catches the signals, and has the
 * auditor's limits end on lit_stop. Fails only before the audit has begun. */
gboolean lit_audit_run(LitAudited *audited, LitRunRequest request, const GPtrArray *entries, LitGate *gate,
                       GError **error);

/* Audits the LitSubject of a journal that has begun, and finishes each there. Returns their LitJudgement. */
GPtrArray *lit_audit_subjects(LitAuditor *auditor, LitJournal *journal);
