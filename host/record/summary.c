#include "record/summary.h"

void lit_totals_add(LitTotals *totals, const LitResult *result)
{
    totals->tests++;
    totals->verdicts[result->verdict]++;
    totals->instances += result->instances;
    totals->excluded += result->verdict == LIT_SKIP && result->excluded;
    totals->triable += result->verdict == LIT_SKIP && result->is_triable;
    totals->caveats += result->verdict == LIT_FAIL && result->caveat;
    if (result->verdict != LIT_PASS)
        return;
    totals->evidence[result->evidence]++;
    totals->sensitive += result->rarest_fault >= LIT_RARE_FAULT;
    totals->multiplexed += result->is_multiplexed != 0;
    totals->forbid_nothing += !result->forbids;
}

void lit_summary_add(LitSummary *summary, const LitResult *result)
{
    gboolean is_unclaimed = lit_result_is_unclaimed(result);
    lit_totals_add(is_unclaimed ? &summary->unclaimed : &summary->claimed, result);
    /* Had it not been tried it would have been a skip, and the run must end as it would have then. */
    LitVerdict verdict = is_unclaimed ? LIT_SKIP : result->verdict;
    summary->by_kind[LIT_ANY_TEST][verdict]++;
    summary->by_kind[LIT_FORBIDDING_TEST][verdict] += result->forbids != 0;
    summary->by_kind[LIT_OVERLAP_TEST][verdict] += result->needs_overlap != 0;
    summary->confident +=
        !is_unclaimed && result->evidence == LIT_BY_CONTROL && result->confidence >= summary->confidence;
}

static gboolean lacks_pass(const guint *verdicts, gboolean spares_failures)
{
    guint untested = verdicts[LIT_INCONCLUSIVE] + verdicts[LIT_SKIP] + verdicts[LIT_ERROR];
    return !verdicts[LIT_PASS] && (untested || (verdicts[LIT_FAIL] && !spares_failures));
}

const char *lit_summary_shortfall(const LitSummary *summary, gboolean spares_failures)
{
    const guint *any = summary->by_kind[LIT_ANY_TEST];
    if (summary->is_audit)
        return any[LIT_KEPT] + any[LIT_BROKEN] ? NULL : "test";
    if (any[LIT_PASS] + any[LIT_FAIL] == 0 || lacks_pass(any, spares_failures))
        return "test";
    if (lacks_pass(summary->by_kind[LIT_FORBIDDING_TEST], spares_failures))
        return "test that forbids an outcome";
    /* Where every such test failed, none went untested. */
    return lacks_pass(summary->by_kind[LIT_OVERLAP_TEST], TRUE) ? "test that needs its threads to run at once" : NULL;
}

static json_t *nonzero_counts(const char *const *names, const guint *counts, int length)
{
    json_t *object = json_object();
    for (int i = 0; i < length; i++)
        if (counts[i])
            json_object_set_new(object, names[i], json_integer(counts[i]));
    return object;
}

static json_t *totals_of(const LitTotals *totals, gboolean is_audit)
{
    if (is_audit)
        return json_pack("{so}", "verdicts", nonzero_counts(lit_audit_verdict_names, totals->verdicts, LIT_VERDICTS));
    return json_pack("{so so si si sI}", "verdicts", nonzero_counts(lit_verdict_names, totals->verdicts, LIT_VERDICTS),
                     "evidence", nonzero_counts(lit_evidence_names, totals->evidence, LIT_EVIDENCES), "folded",
                     totals->multiplexed, "forbid_nothing", totals->forbid_nothing, "instances",
                     (json_int_t)totals->instances);
}

json_t *lit_summary_json(const LitSummary *summary)
{
    json_t *record = json_pack("{ss}", "type", "summary");
    g_autoptr(json_t) claimed = totals_of(&summary->claimed, summary->is_audit);
    g_autoptr(json_t) rest = json_pack(
        "{si si sf so*}", "incidents", summary->incidents, "not_run", summary->not_run, "seconds", summary->seconds,
        "unclaimed", summary->unclaimed.tests ? totals_of(&summary->unclaimed, summary->is_audit) : NULL);
    g_autoptr(json_t) expected =
        nonzero_counts((const char *[]){"triable", "excluded", "known_failures", "known_errors", "left_out"},
                       (guint[]){summary->claimed.triable, summary->claimed.excluded, summary->known_failures,
                                 summary->known_errors, summary->left_out},
                       5);
    json_object_update(record, claimed);
    json_object_update(record, rest);
    json_object_update(record, expected);
    if (summary->confidence > 0)
        json_object_set_new(record, "confident", json_integer(summary->confident));
    return record;
}
