/* summary.h: how much a set of results really tested. */
#pragma once

#include "record/result.h"

/* Kinds of test. If results hold one of a kind, one of that kind must pass for them to show anything. */
typedef enum { LIT_ANY_TEST, LIT_FORBIDDING_TEST, LIT_OVERLAP_TEST, LIT_TEST_KINDS } LitTestKind;

enum { LIT_RARE_FAULT = 1000 };

typedef struct {
    guint tests;
    guint verdicts[LIT_VERDICTS];
    guint evidence[LIT_EVIDENCES];     /* of the passes */
    guint multiplexed, forbid_nothing; /* of the passes */
    guint sensitive;                   /* passes whose rarest fault is LIT_RARE_FAULT or rarer */
    guint64 instances;
    guint excluded, triable; /* of the skips */
    guint caveats;           /* of the failures */
} LitTotals;

/* Tests tried with unclaimed features stand apart: they never decide how a run ends. */
typedef struct {
    gboolean is_audit;
    LitTotals claimed, unclaimed;
    guint by_kind[LIT_TEST_KINDS][LIT_VERDICTS];
    guint incidents; /* driver failures that no one test could be blamed for */
    guint not_run;
    guint left_out;    /* by a hunt since it last began, for resembling a known bug */
    double confidence; /* that was asked for, or 0 */
    guint confident;   /* passes whose control gave it */
    double seconds;
    guint known_failures, known_errors; /* the claimed tests with these verdicts that the expectations list */
} LitSummary;

void lit_totals_add(LitTotals *totals, const LitResult *result);
void lit_summary_add(LitSummary *summary, const LitResult *result);

/* Why the results show nothing: "test", "test that forbids an outcome" or the like, of which none passed. NULL if
 * they show something. With `spares_failures`, a kind whose tests all failed needs no pass. An audit shows something
 * if it read a test. */
const char *lit_summary_shortfall(const LitSummary *summary, gboolean spares_failures);

json_t *lit_summary_json(const LitSummary *summary);
