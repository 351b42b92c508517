/* reports.h: whether a launch ran as it was planned, from what its work-items reported. `read_back` is the harness
 * buffer from the launch's `read_at` on. */
#pragma once

#include "kernel/launch.h"

typedef struct {
    gboolean is_short, is_misplaced; /* as in LitCounts */
    guint32 most_rendezvous;
    guint64 all_rendezvous;
} LitReports;

/* Fails if the kernel did not run as launched. */
gboolean lit_reports_check(LitReports *reports, const LitLaunch *launch, const guint32 *read_back, GError **error);

/* Whether a work-item says that it wrote a wide result. */
gboolean lit_reports_have_escapes(const LitLaunch *launch, const guint32 *read_back);

/* Sets the error for a kernel that did not run as launched, and returns FALSE. */
gboolean lit_fail_misrun(GError **error, const char *cause);
