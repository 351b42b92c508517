/* digest.h: what every format of a report says in the same words. */
#pragma once

#include "report/answer.h"

/* The name of the test, with the title of its configuration if there are several. */
char *lit_test_on(const LitReview *review, const LitConfiguration *config, const LitResult *test);

/* The words, and after them the known bug that the test met, if any. */
char *lit_with_bug(const char *words, const LitResult *test);

/* Its disputed outcomes with their counts, in a sentence. NULL if it showed none. */
char *lit_dispute_text(const LitResult *test);

/* The same for its forbidden outcomes. */
char *lit_forbidden_text(const LitResult *test);

/* A sentence on what was seen against the test's own `~exists` or `forall`, but fails no driver; or NULL. */
char *lit_ruled_out_text(const LitResult *test);

/* char *: that sentence after the name of each test that has one. Tests that cannot fail come first. */
GPtrArray *lit_review_disputes(const LitReview *review);
extern const char lit_disputes_heading[], lit_gaps_heading[];

/* "12 pass, 1 fail" */
char *lit_verdicts_text(const LitTotals *totals, gboolean is_audit);

/* A sentence on the skips that --try-unclaimed would try, or NULL if there are none. */
char *lit_triable_text(const LitTotals *totals);

/* A sentence on the tests that it did try, or NULL. */
char *lit_unclaimed_text(const LitTotals *unclaimed);

/* A sentence on so many failures that have a caveat, or NULL if there are none. */
char *lit_caveats_text(guint caveats);

/* That a report is no Khronos conformance result. */
const char *lit_report_disclaimer(const LitReview *review);

/* "seen 1,234 times in 2,000,000 instances, in 12 of 40 launches" for a failure, the evidence for a pass, and the
 * reason otherwise, after any cause; with its known bug and its caveat. */
char *lit_test_gist(const LitResult *test);

/* Shell commands, with every foreign word quoted. The second is NULL unless the test failed or broke the driver. */
char *lit_rerun_command(const LitFinding *finding);
char *lit_repro_command(const LitFinding *finding);

/* The one that gives the details of a result file, with the answer of its run. The expectations may be NULL. */
char *lit_details_command(const char *path, const LitExpectations *expectations);

typedef struct {
    const char *state, *class; /* the class may be NULL */
    gboolean is_forbidden;
    guint64 old, new;
} LitPairedOutcome;

/* LitPairedOutcome, sorted by state. If there are more than will be shown, forbidden ones and those that only one side
 * has come first. Either test may be NULL. */
GArray *lit_paired_outcomes(const LitResult *old, const LitResult *new, guint shown);

/* How rare a fault of the control's kind could be and yet have shown. NULL if the result does not say. */
char *lit_rarest_fault_text(const LitResult *test);
